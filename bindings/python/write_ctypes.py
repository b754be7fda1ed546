"""Writes the module esker._c: each name of the C headers that the package uses as `c.NAME`, declared for ctypes.

It reads only the plain C that the headers keep to. tests/python/test_layout.py holds its result to the compiler's.

usage: write_ctypes.py FILE
"""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
HEADERS = [*sorted(HERE.parents[1].glob("include/esker/*.h")), HERE / "glue.h"]

PREAMBLE = '''"""The C library, for ctypes. Written from its headers by write_ctypes.py."""

import ctypes
import os

library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libesker-python.so"))


def _function(name, result, *arguments):
    function = library[name]
    function.restype, function.argtypes = result, arguments
    return function


def _fill(target, values):
    for index, value in enumerate(values):
        name = None if isinstance(target, ctypes.Array) else target._fields_[index][0]
        if isinstance(value, list):
            _fill(getattr(target, name) if name else target[index], value)
        elif value and name:
            setattr(target, name, value)
        elif value:
            target[index] = value
    return target


def _default(struct, values):
    pattern = bytes(_fill(struct(), values))

    def make(**fields):
        made = struct.from_buffer_copy(pattern)
        made.__init__(**fields)
        return made
    return make

'''

SCALARS = {"void": "None"} | {
    name: "ctypes.c_" + re.sub(r"(?<=\d)_t", "", name)
    for name in "bool char int float double size_t int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t"
    .split()}
WORDS = {"NULL": "None", "true": "True", "false": "False"}


class Declarator(NamedTuple):
    name: str
    type: str  # As C spells it in a cast: "const char *", "double[3]", "bool (*)(void *user)".


def split_declaration(text: str) -> list[Declarator]:
    """Takes apart "const double *x, y[2]" or "bool (*report)(void *user)"."""
    if callback := re.fullmatch(r"(.*)\(\*(\w+)\)(\(.*\))", text):
        return [Declarator(callback[2], f"{callback[1]}(*){callback[3]}")]
    base = re.match(r"(const )?(struct )?\w+ ", text)
    parts = [re.fullmatch(r" ?((?:\*|const )*)(\w+)(\[.*\])?", part) for part in text[base.end():].split(",")] \
        if base else []
    if not base or not all(parts):
        raise SystemExit(f"write_ctypes.py cannot read the declaration '{text}'")
    return [Declarator(part[2], f"{base[0]}{part[1]}".strip() + (part[3] or "")) for part in parts if part]


def parameter_types(text: str) -> list[str]:
    """An array is passed as a pointer."""
    return [re.sub(r"\[.*\]", " *", split_declaration(part.strip())[0].type) for part in text.split(",")
            if part != "void"]


class Headers:
    """The declarations in the headers, and the Python for those that have been asked for, each after what it needs."""

    def __init__(self, paths: list[Path] = HEADERS) -> None:
        text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
        text = re.sub(r"//.*", "", text).replace("\\\n", " ")
        self.macros: dict[str, str] = dict(re.findall(r"^#define (ESK_\w+) +(\S.*)", text, re.M))
        text = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split())
        self.structs: dict[str, str] = dict(re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", text))
        self.opaque = set(re.findall(r"typedef struct (\w+) \1;", text))
        self.aliases: dict[str, str] = {name: base for base, name in re.findall(r"typedef (\w+) (\w+);", text)}
        self.function_types = set(re.findall(r"typedef \w+ (\w+)\(", text))
        for name, body in re.findall(r"typedef enum (\w+) \{(.*?)\}", text):
            self.aliases[name] = "int"
            self.macros.update(re.findall(r"(\w+) = ([^,]+)", body))
        self.functions = {name: (result.strip(), parameters) for result, name, parameters
                          in re.findall(r"\bESK_\w*API ([\w *]+?)\b(esk_\w+)\(([^;]*)\);", text)}
        self.written: dict[str, str] = {}

    def fields(self, struct: str) -> list[Declarator]:
        return [field for line in self.structs[struct].split(";")[:-1] for field in split_declaration(line.strip())]

    def prototype(self, function: str) -> list[str]:
        """The type of its result, and then those of its parameters."""
        result, parameters = self.functions[function]
        return [result, *parameter_types(parameters)]

    def ctype(self, spelling: str) -> str:
        if callback := re.fullmatch(r"(.*)\(\*\)\((.*)\)", spelling):
            return f"ctypes.CFUNCTYPE({', '.join(map(self.ctype, [callback[1], *parameter_types(callback[2])]))})"
        if array := re.fullmatch(r"(.*?)\[(.*?)\](.*)", spelling):
            return f"({self.ctype(array[1] + array[3])} * ({self.expression(array[2])}))"
        base, stars = re.sub(r"\b(const|struct)\b|[* ]", "", spelling), spelling.count("*")
        while base in self.aliases:
            base = self.aliases[base]
        if stars and base in {"void", "char", *self.opaque, *self.function_types}:
            inner, stars = "ctypes.c_char_p" if base == "char" else "ctypes.c_void_p", stars - 1
        else:
            inner = SCALARS.get(base) or self.need(base)
        return "ctypes.POINTER(" * stars + inner + ")" * stars

    def expression(self, text: str) -> str:
        text = re.sub(r"\b(0x[\da-f]+|\d+)U\b", r"\1", text.strip()).replace("{", "[").replace("}", "]")
        text = re.sub(r"\b(NULL|true|false)\b", lambda word: WORDS[word[0]], text).replace("sizeof", "ctypes.sizeof")
        return re.sub(r"\b(ESK|esk)_\w+", lambda word: self.need(word[0]), text)

    def declare(self, name: str) -> str:
        if name in self.structs:
            fields = "".join(f'\n        ("{field.name}", {self.ctype(field.type)}),' for field in self.fields(name))
            return f"\nclass {name}(ctypes.Structure):\n    __slots__ = ()\n    _fields_ = [{fields}\n    ]\n\n"
        if name in self.functions:
            return f'{name} = _function("{name}", {", ".join(map(self.ctype, self.prototype(name)))})'
        if name not in self.macros:
            raise SystemExit(f"The Python package needs {name}, which the headers do not declare")
        if struct := re.match(r"\{sizeof\((\w+)\)", self.macros[name]):
            return f"{name} = _default({self.need(struct[1])}, {self.expression(self.macros[name])})"
        return f"{name} = {self.expression(self.macros[name])}"

    def need(self, name: str) -> str:
        if name not in self.written:
            self.written[name] = self.declare(name)
        return name

    def need_all_that_the_package_uses(self) -> None:
        for path in sorted(HERE.glob("esker/*.py")):
            for name in re.findall(r"\bc\.((?:esk|ESK)_\w+)", path.read_text(encoding="utf-8")):
                self.need(name)


def main() -> None:
    headers = Headers()
    headers.need_all_that_the_package_uses()
    Path(sys.argv[1]).write_text(PREAMBLE + "\n".join(headers.written.values()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
