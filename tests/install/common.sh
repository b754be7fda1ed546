# shellcheck shell=bash
# What the tests of installing share: a folder to work in, with a clean copy of the tracked files as `source`.

set -euo pipefail -o errtrace
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
unset MAKEFLAGS BUILD
export CMAKE_BUILD_TYPE=None # Unoptimised, which builds in a quarter of the time.

mkdir "$work/source"
git -C "$here/../.." ls-files -z | tar -C "$here/../.." --null --files-from - -c | tar -C "$work/source" -x

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" && false; }
}

# same_numbers FILE FILE: two of them, and not zero.
same_numbers() {
    paste "$1" "$2" | awk '$1 == 0 || ($1 - $2) ^ 2 > 1e-14 * $1 ^ 2 { wrong = 1 } END { exit wrong || NR != 2 }'
}
