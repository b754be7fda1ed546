#!/usr/bin/env python3
"""Writes the core library as esker.c and esker.h, which need no include path and no flags.

usage: amalgamate.py BUILD_FOLDER/generated OUTPUT_FOLDER
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = ROOT / "include/esker/esker.h"

INCLUDE = re.compile(r'\s*#\s*include\s*(?:"([^"]+)"|<(esker/[^>]+)>)')
GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1$", re.MULTILINE)
# The kernels' templates have no guards and are compiled once for each instruction set, so every copy needs its own
# names. All that they define begins like this.
TEMPLATE_NAME = re.compile(r"\b[vV]_\w+")
INSTRUCTION_SETS = ("scalar", "sse2", "avx2", "avx512", "neon", "simd128")

# Feature macros work only before the first system header.
PREAMBLE = """\
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "esker.h"\
"""


def notice(what: str) -> str:
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8").splitlines()
    lines = [f"{what} of esker, a procedural world engine. Made by `make amalgamation`.", "", *licence]
    return "\n".join(f"// {line}".rstrip() for line in lines)


def core_sources() -> list[Path]:
    """The sources of the folders that CMakeLists.txt names as the core."""
    match = re.search(r"esker_sources\(core_sources ([^)]+)\)", (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))
    if not match:
        sys.exit("CMakeLists.txt no longer lists the core's folders with esker_sources(core_sources ...)")
    return [source for folder in match[1].split() for source in sorted((ROOT / "src" / folder).glob("*.c"))]


class Amalgam:
    def __init__(self, generated: Path) -> None:
        self.search_path = [ROOT / "src", ROOT / "include", generated]
        self.guarded: dict[Path, list[str]] = {}  # In an order where each follows those that it includes.

    def find(self, name: str, includer: Path) -> Path:
        for folder in [includer.parent, *self.search_path]:
            if (folder / name).is_file():
                return (folder / name).resolve()
        sys.exit(f"{includer}: cannot find {name}")

    def expand(self, path: Path) -> Iterator[str]:
        """A file's lines with guardless includes in place. Guarded headers are set aside for the top of the output,
        since their first mention may be under an #if that is false."""
        yield f"// {path.parent.name}/{path.name}"
        for line in path.read_text(encoding="utf-8").splitlines():
            match = INCLUDE.match(line)
            if not match:
                yield line
                continue
            header = self.find(match[1] or match[2], path)
            if not GUARD.search(header.read_text(encoding="utf-8")):
                yield from self.expand(header)
            elif header not in self.guarded:
                self.guarded[header] = list(self.expand(header))

    def source_text(self, source: Path) -> str:
        text = "\n".join(self.expand(source))
        if source.parent.name == "kernels" and source.stem in INSTRUCTION_SETS:
            return TEMPLATE_NAME.sub(rf"\g<0>_{source.stem}", text)
        return text

    def header(self) -> str:
        self.guarded[PUBLIC] = list(self.expand(PUBLIC))
        return "\n\n".join([notice("The header"), *map("\n".join, self.guarded.values())]) + "\n"

    def source(self, sources: list[Path]) -> str:
        """All that the header has not already given."""
        given = len(self.guarded)
        bodies = [self.source_text(source) for source in sources]
        headers = ["\n".join(lines) for lines in list(self.guarded.values())[given:]]
        return "\n\n".join([notice("The core library"), PREAMBLE, *headers, *bodies]) + "\n"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    amalgam, folder = Amalgam(Path(sys.argv[1])), Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "esker.h").write_text(amalgam.header(), encoding="utf-8")
    (folder / "esker.c").write_text(amalgam.source(core_sources()), encoding="utf-8")
    print(f"Wrote {folder}/esker.h and esker.c. Build with: cc -O2 game.c esker.c -lm")


if __name__ == "__main__":
    main()
