#!/bin/bash
# esker on every platform and in every package. Each stage installs what it lacks.
#
# usage: ports.sh BUILD_FOLDER [STAGE...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/stages.sh

mkdir -p "$1/ports"
release=$(cd "$1" && pwd)
builds=$release/ports
shift

# run_pins NAME [CMAKE_OPTION...]
run_pins() {
    scripts/build.sh "$builds/$1" -DESKER_PROGRAMS=OFF -DESKER_PINS=ON -DESKER_WERROR=ON "${@:2}"
    ctest --test-dir "$builds/$1" --output-on-failure --no-tests=error
}

# refuse_fused DISASSEMBLER OBJECT_OR_LIBRARY: a pin shows a fused multiply-add only where it happens to change a result.
refuse_fused() {
    "$1" --disassemble "$2" |
        awk '/>:$/ { name = $2 } /\t(v?fn?m(add|sub)|fc?ml[as])/ { print "fused, in", name; found = 1 } END { exit found }'
}

stage_clang() {
    run_pins clang -DCMAKE_C_COMPILER=clang -DBUILD_SHARED_LIBS=ON
}

stage_arm64() {
    scripts/packages.sh arm64
    run_pins arm64 --toolchain "$PWD/cmake/toolchains/arm64.cmake"
    refuse_fused aarch64-linux-gnu-objdump "$builds/arm64/lib/libesker.a"
}

stage_windows() {
    scripts/ports/windows.sh "$release"
}

stage_web() {
    scripts/ports/web.sh "$release"
}

stage_python() {
    scripts/ports/python.sh "$release"
}

# The two files in someone else's build, with all the leave that gcc can be given to vectorise and fuse, short of
# -ffast-math. The pins take the best kernels, so two tests hold those to all the others.
stage_amalgamation() {
    local work=$builds/amalgamation test
    make --no-print-directory amalgamation BUILD="$release"
    mkdir -p "$work/esker"
    cp "$release"/amalgamation/esker.[ch] "$work/esker"
    g++ -xc++ -Wall -Wextra -Werror -fsyntax-only "$work/esker/esker.h"
    gcc -O3 -march=native -fno-math-errno -fno-trapping-math -c "$work/esker/esker.c" -o "$work/esker.o"
    refuse_fused objdump "$work/esker.o"

    gcc -I"$work" -Itests tests/pins/*.c tests/support/stand_ins.c "$work/esker.o" -lm -o "$work/pins"
    "$work/pins" | tee "$work/log"
    grep -qv '^scalar:' "$work/log" # The vector paths are there.
    "$work/pins" --simd scalar noise/ mesh/ collision/ scene/

    for test in kernels/test_check ops/test_table; do
        gcc -O1 -ffp-contract=off -Iinclude -Isrc -Itests "tests/$test.c" \
            tests/support/{support,laws,features,forms,stand_ins}.c "$work/esker.o" -lcmocka -lm -o "$work/test"
        "$work/test"
    done
}

stage_packages() {
    scripts/packages.sh package
    tests/install/run.sh
}

stage_subproject() {
    tests/install/subproject.sh
}

stage_editors() {
    scripts/packages.sh editors
    [[ -d $builds/editors/node_modules/vscode-textmate ]] ||
        npm install --prefix "$builds/editors" --ignore-scripts --no-audit --no-fund vscode-textmate@9 vscode-oniguruma@2
    NODE_PATH=$builds/editors/node_modules /usr/bin/python3 -B tests/editors/check_highlighting.py
}

# Debian has no actionlint.
stage_workflow() {
    PATH=$PATH:$builds/actionlint/bin
    if ! command -v actionlint >/dev/null; then
        command -v micromamba >/dev/null || { echo 'This needs actionlint, or micromamba to install it.' >&2 && false; }
        micromamba create --yes --quiet --prefix "$builds/actionlint" --override-channels --channel conda-forge actionlint
    fi
    actionlint .github/workflows/*.yml
}

(($# > 0)) || set -- clang arm64 windows web python amalgamation packages subproject editors workflow
run_stages "$@"
