#!/usr/bin/env python3
"""Checks that each folder includes only from the rows below its own, and programs only from the public headers.

usage: check_includes.py FILE...     (paths from the root of the repository, which is the current folder)
"""

import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The folders of src/, from the bottom up. Those in one row do not know each other.
ROWS = [
    "base",
    "kernels",
    "geometry",
    "recipe graph land places collide",
    "ops",
    "world",
    "scene",
    "render search",
    "formats",
    "export",
]
ROW_OF = {f"src/{name}": row for row, names in enumerate(ROWS) for name in names.split()}

# The programs that `esker` starts read their options with its code.
COMMAND_LINE = "apps/cli"

PUBLIC = "include/esker"
# A public header belongs to the row that implements it. Those not named here only declare types and the core's face,
# and any folder may include them.
HOME_OF_HEADER = {
    "volume.h": "src/scene",
    "scenery.h": "src/scene",
    "character.h": "src/collide",
    "colliders.h": "src/collide",
    "space.h": "src/collide",
    "io.h": "src/formats",
    "bake.h": "src/formats",
    "batch.h": "src/formats",
    "files.h": "src/formats",
    "results.h": "src/formats",
    "tiles.h": "src/formats",
    "map.h": "src/scene",
    "window.h": "src/scene",
    "materials.h": "src/scene",
    "render.h": "src/render",
    "figures.h": "src/search",
    "search.h": "src/search",
    "taste.h": "src/search",
    "compare.h": "src/formats",
}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def folder_of(path: str) -> str:
    """The part of the house that a file belongs to, such as src/base, apps/cli or bench."""
    parts = path.split("/")
    return "/".join(parts[:2]) if parts[0] in ("src", "apps", "include") else parts[0]


def resolve(name: str, includer: str) -> str | None:
    """The project's file that an include names, if it names one."""
    for base in (posixpath.dirname(includer), "src", "include"):
        path = posixpath.normpath(posixpath.join(base, name))
        if Path(path).is_file():
            return path
    return None


def objection(includer: str, included: str) -> str | None:
    own, other = folder_of(includer), folder_of(included)
    if own == other:
        return None
    if own.startswith("apps/") and other == COMMAND_LINE:
        return None
    if own not in ROW_OF:
        return None if other == PUBLIC else f"{own} may include public headers only"
    if other == PUBLIC:
        other = HOME_OF_HEADER.get(posixpath.basename(included), own)
    if own == other or ROW_OF.get(other, len(ROWS)) < ROW_OF[own]:
        return None
    return f"{other} is not in a row below {own}"


def findings(path: str) -> Iterator[str]:
    if path.startswith("src/") and folder_of(path) not in ROW_OF:
        yield f"{path}: {folder_of(path)} has no row in scripts/check_includes.py"
        return
    for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        included = resolve(match[1], path) if match else None
        if included and (reason := objection(path, included)):
            yield f"{path}:{number}: includes {included}, but {reason}"


def main() -> None:
    found = [finding for path in sys.argv[1:] for finding in findings(path)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
