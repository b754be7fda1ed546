#!/bin/sh
# Builds for Windows with MinGW, in BUILD_FOLDER/ports/windows, and tests under Wine: the pins against esker.dll, and
# then, unless told `core`, the zip package against the Linux program, which it builds in BUILD_FOLDER.
#
# usage: windows.sh BUILD_FOLDER [core]
set -eu

mkdir -p "$1/ports/windows"
release=$(cd "$1" && pwd)
work=$release/ports/windows
cd "$(dirname "$0")/../.."

# A Wine of our own, with no display, which stays up between programs and is ended with this script.
start_wine() {
    export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
    unset DISPLAY WAYLAND_DISPLAY
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill || true' EXIT
    wineserver --persistent
    wine wineboot </dev/null >"$work/wineboot.log" 2>&1
}

build() {
    scripts/build.sh "$work/build" --toolchain "$PWD/cmake/toolchains/windows.cmake" -DBUILD_SHARED_LIBS=ON \
        -DESKER_PINS=ON -DESKER_WERROR=ON "$@"
}

# A DLL that needs another of the compiler's would still pass the tests, if Wine happened to find that.
refuse_other_dlls() {
    x86_64-w64-mingw32-objdump --private-headers "$1" |
        awk -v file="$1" '/DLL Name:/ && $3 !~ /^(KERNEL32|ADVAPI32|msvcrt)\.dll$/ { print file, "needs", $3; found = 1 }
                          END { exit found }'
}

run_pins() {
    refuse_other_dlls "$work/build/bin/esker.dll"
    start_wine
    ctest --test-dir "$work/build" --tests-regex '^pins' --output-on-failure --no-tests=error
}

if [ "${2:-}" = core ]; then
    scripts/packages.sh windows
    build -DESKER_PROGRAMS=OFF
    run_pins
    exit
fi

scripts/packages.sh build test windows windows-io
scripts/ports/windows_libraries.sh "$work/libraries"
ESKER_TARGETS=esker-cli scripts/build.sh "$release"
build -DESKER_PROGRAMS=ON -DCMAKE_PREFIX_PATH="$work/libraries" -DESKER_NOTICES="$work/libraries/notices"
refuse_other_dlls "$work/build/bin/esker.exe"
run_pins
rm -rf "$work/build/packages"
cpack --config "$work/build/CPackConfig.cmake"
ESKER=$release/bin/esker ESKER_ZIP=$(echo "$work"/build/packages/*.zip) /usr/bin/python3 -B tests/ports/check_windows.py
