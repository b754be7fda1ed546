#!/usr/bin/env python3
"""Checks what static libraries define, and what the core asks of the C library."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator

# All that the core may call. Nothing here prints, opens a file, ends the program, or rounds differently on another
# platform as sin, exp and pow do; that is the test for a new entry.
ALLOWED_IN_CORE = re.compile(
    r"""
      esk_\w+
    | malloc | free
    | mem(chr|cmp|cpy|move|set) | bcmp
    | str(chr|cmp|cspn|len|ncmp|rchr|spn|str)
    | v?snprintf | strtod | strtoul             # Text in memory.
    | qsort | bsearch
    | (sqrt|floor|ceil|trunc|round|fabs|fmod|frexp|ldexp|copysign|nextafter)f?   # IEEE 754 fixes every bit of these.
    | fe[gs]etround
    | pthread_(create|join|mutex_\w+|cond_\w+) | sched_(getaffinity|yield) | __sched_cpucount | sysconf
    | _GLOBAL_OFFSET_TABLE_ | __cpu_(model|features2|indicator_init) | __stack_chk_fail   # The compiler's own.
    """,
    re.VERBOSE,
)


def symbols(library: str, which: str) -> Iterator[tuple[str, str]]:
    """Pairs of an object file's name and an external symbol in it."""
    command = ["nm", "--portability", "--print-file-name", "--extern-only", which, library]
    for line in subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        place, _, entry = line.rpartition(": ")
        yield place, entry.split()[0]


def unprefixed(library: str) -> Iterator[str]:
    for place, name in symbols(library, "--defined-only"):
        if not name.startswith("esk_"):
            yield f"{place}: defines {name}, which must be static or begin with esk_"


def forbidden(library: str) -> Iterator[str]:
    for place, name in symbols(library, "--undefined-only"):
        plain_name = re.sub(r"^__(\w+)_chk$", r"\1", name)  # As _FORTIFY_SOURCE renames it.
        if not ALLOWED_IN_CORE.fullmatch(plain_name):
            yield f"{place}: uses {name}, which scripts/check_symbols.py does not allow in the core"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--core", required=True, help="the core library")
    parser.add_argument("others", nargs="*", help="libraries that may call anything")
    arguments = parser.parse_args()

    found = list(forbidden(arguments.core))
    for library in [arguments.core, *arguments.others]:
        found += unprefixed(library)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
