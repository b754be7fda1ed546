#!/bin/bash
# Builds a game that brings esker in by FetchContent, and then by add_subdirectory, with no way to find another library.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

git -C "$work/source" init --quiet --initial-branch main
git -C "$work/source" add --all
git -C "$work/source" -c user.name=test -c user.email= commit --quiet --message 'A copy'

# build_game FETCHES ESKER
build_game() {
    quietly cmake -S "$here/subproject" -B "$work/game" -DFETCHES="$1" -DESKER="$2" \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    quietly cmake --build "$work/game"
    quietly cmake --install "$work/game" --prefix "$work/$1"
    [[ $(cd "$work/$1" && find . ! -type d) == ./bin/island ]]
}

build_game ON "$work/source"
build_game OFF "$work/game/_deps/esker-src" # The same files, which need not be compiled again.
rm -rf "$work/source" "$work/game"
same_numbers <("$work/ON/bin/island") <("$work/OFF/bin/island")
