#!/bin/sh
# Builds the core for WebAssembly in BUILD_FOLDER/web, and there the npm package's tarball and the playground.
#
# usage: build_web.sh BUILD_FOLDER [CMAKE_OPTION...]
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
folder=$1/web
shift

# What the environment says of the compiler and its flags is meant for this machine.
unset CC CFLAGS LDFLAGS
"$root/scripts/build.sh" "$folder" --toolchain "$root/cmake/toolchains/wasm.cmake" "$@"
rm -f "$folder"/esker-*.tgz
tarball=$(cd "$folder" && npm pack --loglevel=error ./package)
echo "The package: npm install $folder/$tarball"
echo "The playground: python3 -m http.server --bind 127.0.0.1 --directory $folder/playground"
