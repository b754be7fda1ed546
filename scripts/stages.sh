# shellcheck shell=bash
# What lint.sh and check.sh share: a list of named stages, each a function called stage_NAME.

# Prints the project's files that match the patterns, committed or not.
project_files() {
    local file
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        if [[ -f $file ]]; then echo "$file"; fi
    done
}

# Runs every stage named, even after one fails, and fails if any did.
run_stages() {
    local name start status failed=()
    for name; do
        if ! declare -F "stage_$name" >/dev/null; then
            echo "There is no stage '$name'. There are: $(compgen -A function stage_ | sed 's/^stage_//' | xargs)" >&2
            return 2
        fi
    done
    for name; do
        echo "== $name"
        start=$SECONDS
        # Testing the subshell directly, with `if` or `||`, would switch off `set -e` inside it.
        set +e
        (set -e && "stage_$name")
        status=$?
        set -e
        if ((status != 0)); then failed+=("$name"); fi
        echo "== $name: $( ((status == 0)) && echo passed || echo FAILED) in $((SECONDS - start)) s"
    done
    if ((${#failed[@]} > 0)); then
        echo "Failed: ${failed[*]}" >&2
        return 1
    fi
}
