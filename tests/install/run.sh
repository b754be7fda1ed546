#!/bin/bash
# Installs and packages a clean copy of the tracked files, moves the result, removes the copy, and then uses what is left
# as a stranger would.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

prefix=$work/moved
quietly make -C "$work/source" install package PREFIX=/opt/esker DESTDIR="$work/staged"
mv "$work/staged/opt/esker" "$prefix"
mkdir "$work/tarball"
tar -C "$work/tarball" --strip-components 1 -xf "$work"/source/build/packages/esker-*.tar.gz
dpkg-deb --extract "$work"/source/build/packages/esker_*.deb "$work/deb"
[[ $(dpkg-deb --field "$work"/source/build/packages/esker_*.deb Depends) == *libtiff* ]]
rm -rf "$work/source" "$work/staged"

# Runs the two programs in the current folder, which must agree with the installed command line.
try_programs() {
    "$prefix/bin/esker" sample -e '300m * perlin(wavelength: 2km, octaves: 8)' -1516,2600 -1516,2600 >expected
    ./chunk >actual
    same_numbers expected actual
    ./bake
    cmp "$work/expected.png" island.png
}

# bake_island PREFIX FILE
bake_island() {
    "$1/bin/esker" bake island --size 65 --step 50 --origin 0,0 --range 0,1500 --quiet -o "$2"
}

# by_pkg_config LANGUAGE COMPILER
by_pkg_config() {
    local flags=(-Wall -Wextra -Wpedantic -Werror -x "$1")
    # shellcheck disable=SC2046 # Several flags. PKG_CONFIG_LIBDIR hides the system's packages from the core.
    "$2" "${flags[@]}" "$here/chunk.c" -o chunk $(PKG_CONFIG_LIBDIR=$PKG_CONFIG_PATH pkg-config --cflags --libs esker)
    # shellcheck disable=SC2046
    "$2" "${flags[@]}" "$here/bake.c" -o bake $(pkg-config --cflags --libs esker-io)
}

# by_cmake LANGUAGE
by_cmake() {
    cmake -S "$here" -B . -DLANGUAGE="$1" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
        --no-warn-unused-cli >/dev/null
    cmake --build . >/dev/null
}

bake_island "$prefix" "$work/expected.png"
for file in man/man1/esker.1 bash-completion/completions/esker zsh/site-functions/_esker \
    fish/vendor_completions.d/esker.fish vim/vimfiles/syntax/esker.vim esker/vscode/package.json; do
    test -s "$prefix/share/$file"
done

PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name esker.pc)")
export PKG_CONFIG_PATH
for way in 'by_pkg_config c cc' 'by_pkg_config c++ c++' 'by_cmake C' 'by_cmake CXX'; do
    cd "$(mktemp -d -p "$work")"
    $way
    try_programs
    echo "built and ran against the installed copy: $way"
done

# shellcheck disable=SC2046
cc "$here/island.c" -o heights $(pkg-config --cflags --libs esker-shared)
[[ $(objdump -p heights) =~ NEEDED\ +libesker\.so\.[0-9] ]]
same_numbers <(./heights) <("$prefix/bin/esker" sample island 0,0 1000,-500)
echo 'built and ran against the shared library'

for package in tarball deb/usr; do
    diff <(cd "$prefix" && find . | sort) <(cd "$work/$package" && find . | sort)
    bake_island "$work/$package" packaged.png
    cmp "$work/expected.png" packaged.png
    echo "baked the island from the package: $package"
done
