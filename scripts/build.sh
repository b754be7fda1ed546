#!/bin/sh
# Configures and builds in a folder: with Ninja, where it is installed and nothing has chosen otherwise.
#
# usage: [ESKER_TARGETS="TARGET..."] build.sh FOLDER [CMAKE_OPTION...]
set -eu

folder=$1
shift
if command -v ninja >/dev/null; then
    export CMAKE_GENERATOR="${CMAKE_GENERATOR:-Ninja}"
fi
# A make above us has a job server that the one below could not reach.
unset MAKEFLAGS
# Huge pages, where glibc has to be asked for them, save clang about a seventh of its time.
export GLIBC_TUNABLES="${GLIBC_TUNABLES:-glibc.malloc.hugetlb=1}"

cmake -S "$(dirname "$0")/.." -B "$folder" --log-level=WARNING "$@" >/dev/null
# shellcheck disable=SC2086 # Several targets.
cmake --build "$folder" --target ${ESKER_TARGETS:-all}
