#!/bin/bash
# The tests under every build that could expose a fault, and on some other platforms.
#
# usage: check.sh BUILD_FOLDER [STAGE...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/stages.sh

mkdir -p "$1/check"
release=$1
builds=$(cd "$1/check" && pwd)
shift

export UBSAN_OPTIONS=print_stacktrace=1

# build NAME COMPILER FLAGS [CMAKE_OPTION...]
build() {
    scripts/build.sh "$builds/$1" -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER="$2" -DCMAKE_C_FLAGS="$3" \
        -DESKER_TESTS=ON -DESKER_WERROR=ON "${@:4}"
}

# run_tests NAME [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$builds/$1" --output-on-failure --no-tests=error --label-exclude check "${@:2}"
}

# For the builds that run many times slower.
run_short_tests() {
    ctest --test-dir "$builds/$1" --output-on-failure --no-tests=error --label-exclude 'check|long' "${@:2}"
}

# build_and_run "TEST..." NAME COMPILER FLAGS [CMAKE_OPTION...]: for a build that only some tests have a use for.
build_and_run() {
    ESKER_TARGETS=$1 build "${@:2}"
    run_tests "$2" --tests-regex "^(${1// /|})\$"
}

# The tests whose point is that threads share something.
threaded_tests='base.workers graph.cache graph.features graph.plan ops.lattices world.edits world.sampling world.worlds'
threaded_tests+=' collide.queries collide.space render.renderer scene.map scene.stream scene.volume'
threaded_tests+=' world.cached_tiles world.edit_blobs'

# With chunks of one byte, an arena makes each allocation by itself, where AddressSanitizer can guard it. A char has no
# sign, as on Arm.
build_with_address_sanitizer() {
    local sanitize='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
    sanitize+=" -fsanitize-ignorelist=$PWD/scripts/sanitizer_exceptions.txt"
    build address clang "-O1 -gline-tables-only -funsigned-char $sanitize -DESK_ARENA_CHUNK=1" -DESKER_FUZZ=ON
}

stage_address() {
    build_with_address_sanitizer
    run_short_tests address
}

stage_thread() {
    build_and_run "$threaded_tests ops.table export.batch export.tally formats.readers" \
        thread clang '-O1 -gline-tables-only -fsanitize=thread'
}

stage_debug() {
    build_and_run "$threaded_tests pins" debug gcc '-O0 -g' -DESKER_THREADS=OFF
}

# SIMDe stands in for the AVX-512 instructions, so that those kernels are tested on any processor.
stage_avx512() {
    if grep -qsw avx512dq /proc/cpuinfo; then
        echo 'This processor has AVX-512, so the other stages run those kernels themselves.'
        return
    fi
    local work=$builds/avx512 name
    mkdir -p "$work"
    ESKER_TARGETS='kernels.check ops.table' scripts/build.sh "$release" -DESKER_TESTS=ON
    for name in avx512 dispatch; do # These two take the place of the library's own.
        clang -O1 -ffp-contract=off -DESK_EMULATE_AVX512 -Wall -Wextra -Werror -Wno-psabi -Iinclude -Isrc \
            -c "src/kernels/$name.c" -o "$work/$name.o"
    done
    for name in kernels/test_check ops/test_table; do
        clang -O1 -ffp-contract=off -Iinclude -Isrc -Itests "tests/$name.c" "$work"/{avx512,dispatch}.o \
            "$release"/lib/lib{test-support,esker}.a -lcmocka -lm -pthread -o "$work/test"
        "$work/test"
    done
}

# fuzz NAME [LIBFUZZER_OPTION...]
fuzz() {
    local work=$builds/fuzz/$1
    if ! SEED_FOLDER=$work/corpus "$builds/address/bin/fuzz-$1" -max_total_time="${FUZZ_SECONDS:-14}" -timeout=20 \
        -max_len=2048 -entropic_scale_per_exec_time=1 "${@:2}" -artifact_prefix="$work/" "$work/corpus" 2>"$work/log"; then
        tail -n 60 "$work/log"
        return 1
    fi
    tail -n 1 "$work/log"
}

stage_fuzz() {
    local work=$builds/fuzz programs=$builds/address/bin
    build_with_address_sanitizer
    mkdir -p "$work"/{recipe,files,records,programs}/corpus
    "$programs/fuzz-seeds" "$work/recipe/corpus" "$work/dictionary"
    cat tests/fuzz/recipe.dict >>"$work/dictionary"
    fuzz recipe -dict="$work/dictionary"
    tests/fuzz/file_seeds.sh "$programs/esker" "$work/files/corpus"
    fuzz files
    fuzz records
    fuzz programs
}

# Outside judges, the viewer in its window, and tests too slow for `make test`.
stage_slow() {
    scripts/build.sh "$release" -DESKER_TESTS=ON -DESKER_JUDGES=ON -DESKER_VIEWER=ON -DESKER_MPI=ON
    [[ -d $release/judges/node_modules/gltf-validator ]] ||
        npm install --prefix "$release/judges" --ignore-scripts --no-audit --no-fund gltf-validator@2.0.0-dev.3.10
    scripts/fetch_maplibre.sh "$release"
    ctest --test-dir "$release" --output-on-failure --no-tests=error --label-regex check --exclude-regex '^cli.memory$'
}

# Exports of 32768 samples a side, which take minutes.
stage_memory() {
    scripts/build.sh "$release"
    ESKER=$release/bin/esker /usr/bin/python3 -B tests/cli/check_memory.py
}

# A whole minute of what the stage `slow` does for a few seconds.
stage_load() {
    scripts/build.sh "$release"
    ESKER=$release/bin/esker LOAD_SECONDS=60 /usr/bin/python3 -B tests/cli/check_load.py
}

# judge NAME: a program that is too large to ask every time.
judge() {
    scripts/build.sh "$release"
    ESKER=$release/bin/esker /usr/bin/python3 -B "tests/cli/judge_$1.py"
}

stage_blender() {
    scripts/packages.sh blender
    judge blender
}

stage_qgis() {
    scripts/packages.sh qgis
    judge qgis
}

stage_gazebo() {
    : "${GAZEBO_PYTHON:?must name a Python that has gz.sim8; see docs/building.md}"
    judge gazebo
}

# Those of `make ports` that there is time for.
stage_ports() {
    scripts/ports.sh "$release" clang amalgamation packages subproject editors
}

# Several stages end in one long test, so two lists of them run side by side. Those that share a build are in one, and
# each ends with a stage that can use every core.
run_all_stages() {
    local log=$builds/second.log status=0 second
    run_stages slow ports avx512 debug thread >"$log" 2>&1 &
    second=$!
    run_stages fuzz address &
    wait $! || status=1
    wait $second || status=1
    cat "$log"
    return $status
}

if (($# > 0)); then run_stages "$@"; else run_all_stages; fi
