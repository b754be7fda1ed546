#!/bin/sh
# Debian has no MinGW builds of the libraries that libesker-io needs, but for zlib. This installs their Debian source
# packages in FOLDER and compiles them there, once: static, and with only the parts that esker uses.
#
# usage: windows_libraries.sh FOLDER
set -eu

toolchain=$(cd "$(dirname "$0")/../.." && pwd)/cmake/toolchains/windows.cmake
mkdir -p "$1"
prefix=$(cd "$1" && pwd)
sources=$prefix/sources
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
flags='-O1 -DNDEBUG -w -Wa,-muse-unaligned-vector-move' # GCC does not align the stack for AVX on Windows.

# From where this system takes its own release, with a state of apt's that is kept apart from the system's.
fetch() {
    state=$prefix/apt
    mkdir -p "$state/lists/partial" "$state/parts"
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # The fields are apt's.
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' | grep " $release " | sort -u >"$state/sources.list"
    set -- -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/parts" \
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state"
    apt-get "$@" update
    apt-get "$@" source --only-source libdeflate libpng1.6 tiff openexr freetype jansson sqlite3
}

# usage: archive NAME FLAGS FILE...
archive() {
    name=$1 own_flags=$2
    shift 2
    # shellcheck disable=SC2086 # One word for each flag.
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" x86_64-w64-mingw32-gcc-win32 -c $flags $own_flags -I. -I"$prefix/include"
    x86_64-w64-mingw32-ar rcs "$prefix/lib/lib$name.a" ./*.o
}

# usage: describe PACKAGE SOURCE_FOLDER LIBRARIES
describe() {
    printf 'Name: %s\nDescription: %s\nVersion: %s\nCflags: -I%s\nLibs: -L%s %s\n' "$1" "$1" "${2##*-}" \
        "$prefix/include" "$prefix/lib" "$3" >"$prefix/lib/pkgconfig/$1.pc"
}

# usage: with_cmake SOURCE_FOLDER OPTION...
with_cmake() {
    cmake -G Ninja -B . --toolchain "$toolchain" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_FIND_ROOT_PATH="$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="$flags" -DBUILD_SHARED_LIBS=OFF -S "$@"
    cmake --build . --parallel "$jobs" --target install
}

libdeflate() {
    cp "$1/libdeflate.h" "$prefix/include"
    archive deflate -O2 "$1"/lib/*.c "$1"/lib/x86/*.c
    describe libdeflate "$1" -ldeflate
}

libpng() {
    cp "$1/png.h" "$1/pngconf.h" "$prefix/include"
    cp "$1/scripts/pnglibconf.h.prebuilt" "$prefix/include/pnglibconf.h"
    archive png '' "$1"/png.c "$1"/png[egmprsw]*.c "$1/pngtrans.c"
    describe libpng "$1" '-lpng -lz'
}

tiff() {
    with_cmake "$1" -Dtiff-tools=OFF -Dtiff-tests=OFF -Dtiff-contrib=OFF -Dtiff-docs=OFF -Dcxx=OFF -Dtiff-opengl=OFF \
        -Dccitt=OFF -Dthunder=OFF -Dnext=OFF -Dlogluv=OFF -Dpixarlog=OFF
    describe libtiff-4 "$1" '-ltiff -ldeflate -lz'
}

# OpenEXRCore alone. It needs little from the configuration of the C++ libraries, and nothing of Imath.
openexr() {
    cp "$1"/src/lib/OpenEXRCore/openexr*.h "$prefix/include"
    echo "${1##*-}" | awk -F. '{ print "#define OPENEXR_EXPORT"; split("MAJOR MINOR PATCH", parts, " ")
        for (n = 1; n <= 3; n++) print "#define OPENEXR_VERSION_" parts[n], $n }' >"$prefix/include/OpenEXRConfig.h"
    echo '#define ILMTHREAD_THREADING_ENABLED 1' >IlmThreadConfig.h
    : >ImathConfig.h
    archive OpenEXRCore '' "$1"/src/lib/OpenEXRCore/*.c
    describe OpenEXR "$1" '-lOpenEXRCore -lz'
}

freetype() {
    with_cmake "$1" -DFT_DISABLE_BZIP2=ON -DFT_DISABLE_PNG=ON -DFT_DISABLE_HARFBUZZ=ON -DFT_DISABLE_BROTLI=ON
}

jansson() {
    with_cmake "$1" -DJANSSON_EXAMPLES=OFF -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON
}

sqlite3() {
    make -f "$1/Makefile.linux-gcc" TOP="$1" sqlite3.c
    cp sqlite3.h "$prefix/include"
    archive sqlite3 '-DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_OMIT_JSON -DSQLITE_OMIT_DEPRECATED' sqlite3.c
    describe sqlite3 "$1" -lsqlite3
}

# usage: once STEP FOLDER ARGUMENT...
once() {
    step=$1 folder=$2
    shift 2
    [ ! -e "$prefix/$step.done" ] || return 0
    echo "Libraries for Windows: $step" >&2
    rm -rf "$folder"
    mkdir -p "$folder"
    trap 'tail -n 30 "$prefix/$step.log" >&2' EXIT
    (
        cd "$folder"
        "$step" "$@"
    ) >"$prefix/$step.log" 2>&1
    trap - EXIT
    touch "$prefix/$step.done"
}

mkdir -p "$prefix/include" "$prefix/lib/pkgconfig" "$prefix/notices"
cp /usr/share/doc/libz-mingw-w64/copyright "$prefix/notices/zlib.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$prefix/notices/mingw-w64.txt"
once fetch "$sources"
for library in libdeflate libpng tiff openexr freetype jansson sqlite3; do
    source=$(find "$sources" -maxdepth 1 -type d -name "$library*")
    once $library "$prefix/work/$library" "$source"
    cp "$source/debian/copyright" "$prefix/notices/$library.txt"
done
