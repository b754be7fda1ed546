#!/bin/bash
# Everything that can be found wrong without running the code.
#
# usage: lint.sh BUILD_FOLDER [STAGE...]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/stages.sh

build=$1
shift

# In the usual build folder, so that what `make test` has built with warnings as errors is not built again.
build_everything() {
    scripts/build.sh "$build" -DESKER_WERROR=ON -DESKER_TESTS=ON -DESKER_JUDGES=ON -DESKER_BENCH=ON \
        -DESKER_VIEWER=ON -DESKER_MPI=ON
}

stage_format() {
    project_files '*.c' '*.h' '*.cpp' | xargs clang-format --dry-run --Werror
}

stage_shell() {
    project_files '*.sh' '*.bash' '*.sbatch' .ci/run | xargs shellcheck --external-sources
}

stage_python() {
    project_files '*.py' | xargs flake8
    project_files '*.py' ':!tests/' | xargs mypy --strict --cache-dir "$build/mypy"
}

# Debian's eslint finds its parts by NODE_PATH, under a Node.js that is not Debian's.
stage_javascript() {
    project_files '*.js' '*.mjs' | NODE_PATH=/usr/share/nodejs xargs eslint --format unix
}

stage_typescript() {
    tsc --project bindings/js
}

# The checks that follow are our own, so first see that they can fail.
stage_self_test() {
    python3 tests/scripts/test_lint.py
}

stage_includes() {
    project_files '*.c' '*.h' '*.cpp' ':!tests/' | xargs scripts/check_includes.py
}

stage_headers() {
    local header compiler
    for header in include/esker/*.h; do
        for compiler in 'gcc -xc -std=c99' 'clang -xc -std=c17' 'g++ -xc++ -std=c++11' 'clang++ -xc++ -std=c++20'; do
            # Twice, to try its guard.
            printf '#include <%s>\n' "${header#include/}"{,} |
                $compiler -Iinclude -Wall -Wextra -Wpedantic -Wconversion -Wundef -Werror -fsyntax-only -
        done
    done
}

stage_warnings() {
    build_everything
}

stage_symbols() {
    build_everything
    scripts/check_symbols.py --core "$build/lib/libesker.a" "$build/lib/libesker-io.a"
}

# A file that the build leaves out, such as a fuzzer, borrows the flags of its nearest neighbour.
stage_tidy() {
    build_everything
    export GLIBC_TUNABLES=${GLIBC_TUNABLES:-glibc.malloc.hugetlb=1} # As in build.sh.
    project_files '*.c' '*.cpp' | xargs -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-1}" clang-tidy --quiet -p "$build" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

(($# > 0)) || set -- format shell python javascript typescript self_test includes headers warnings symbols tidy
run_stages "$@"
