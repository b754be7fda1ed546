#!/bin/bash
# WebAssembly: the pins under Node.js, the npm package as a user installs it, and the playground in Chromium.
#
# usage: web.sh BUILD_FOLDER [STAGE...]
set -euo pipefail
mkdir -p "$1"
build=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/../.."
source scripts/stages.sh

stage_pins() {
    ctest --test-dir "$build/web" --output-on-failure --no-tests=error
}

# Prints the options that let Node.js read one folder alone. Versions before 20 have none.
confinement() {
    local option
    option=$(node --help | grep -Eom1 -- '^ *--(experimental-)?permission') || return 0
    echo "$option --allow-fs-read=$1/* --no-warnings"
}

stage_package() {
    project=$(mktemp -d)
    trap 'rm -rf "$project"' EXIT
    ISLAND_PIN=$(sed -n 's|{"preset/island", \(.*\)},|\1|p' tests/pins/table.inc)
    VERSION=$(sed -n 's/#define ESK_VERSION "\(.*\)"/\1/p' include/esker/base.h)
    export ISLAND_PIN VERSION
    cp tests/web/test_package.mjs bindings/js/example.ts "$build"/web/esker-*.tgz "$project"
    cd "$project"
    echo '{"type": "module"}' >package.json
    npm install --offline --no-audit --no-fund --loglevel=error ./esker-*.tgz
    tsc --strict --target es2022 --module node16 example.ts
    read -ra options <<<"$(confinement "$project")"
    node "${options[@]}" example.js
    node "${options[@]}" test_package.mjs
}

stage_playground() {
    local python=/usr/bin/python3 # The one that has the system's Pillow.
    [[ -x $python ]] || python=python3
    PLAYGROUND=$build/web/playground PYTHONPATH=tests/cli "$python" -B tests/web/check_playground.py
}

scripts/packages.sh web webtest
scripts/build_web.sh "$build" -DESKER_PINS=ON -DESKER_WERROR=ON
(($# > 0)) || set -- pins package playground
run_stages "$@"
