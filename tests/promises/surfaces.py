"""All that a program can be written against, as lines of text. test_surfaces.py holds each release's lines to them.

usage: surfaces.py, with the variables that CTest sets; it adds the new lines to the lists beside it
"""

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
sys.path.append(str(SOURCE / "bindings/python"))
import write_ctypes  # noqa: E402

# The library makes these, and hands them out one at a time. Like those that begin with their size, they can grow.
HANDED_OUT = {f"esk_{name}" for name in """
    chunk dungeon figure file_report file_request findings layer lod_frame model noise_result op_info op_output
    op_parameter outline_call parameter preset raster_file shape_file stream_event term text_file tileset_info
    world_info""".split()}


def esker(*words):
    return json.loads(subprocess.check_output([os.environ["ESKER"], *words, "--json"]))


def public_headers():
    return write_ctypes.Headers(sorted(SOURCE.glob("include/esker/*.h")))


def measure(expressions):
    """Their values, by the C compiler."""
    prints = "".join(f'printf("%zu\\n", (size_t)({each}));' for each in expressions)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "measure")
        subprocess.run([os.environ.get("CC", "cc"), "-xc", "-", "-o", program, f"-I{SOURCE}/include"], check=True,
                       input=f"#include <esker/io.h>\n#include <stdio.h>\nint main(void) {{{prints}}}".encode())
        return dict(zip(expressions, map(int, subprocess.check_output(program).split())))


def defaults_of(macro):
    """The values in an initialiser, with those in inner braces kept whole."""
    values, depth = [""], 0
    for character in "".join(macro.split())[1:-1]:
        depth += (character == "{") - (character == "}")
        if character == "," and depth == 0:
            values.append("")
        else:
            values[-1] += character
    return values


def c_lines():
    """Offsets and sizes are those of 64-bit platforms."""
    headers = public_headers()
    for name in headers.functions:
        result, *parameters = headers.prototype(name)
        yield f"function {name}({', '.join(parameters)}) -> {result}"
    for name, value in headers.macros.items():
        if struct := re.match(r"\{sizeof\((\w+)\)", value):
            for field, default in list(zip(headers.fields(struct[1]), defaults_of(value), strict=True))[1:]:
                yield f"default {name}.{field.name} = {default}"
        elif not re.match("ESK_(VERSION|API|BEGIN_C|END_C|EDITION)", name):
            yield f"constant {name} = {value.strip()}"
    fields = [(struct, field) for struct in headers.structs for field in headers.fields(struct)]
    numbers = measure([f"sizeof({struct})" for struct in headers.structs] +
                      [f"offsetof({struct}, {field.name})" for struct, field in fields])
    for struct in headers.structs:
        grows = struct in HANDED_OUT or headers.fields(struct)[0] == ("size", "size_t")
        yield f"struct {struct} {'grows from' if grows else 'is'} {numbers[f'sizeof({struct})']}"
    for struct, field in fields:
        spelling = re.sub(r"(?<=[ *])\w+(?=[,)])", "", field.type).replace(" ,", ",")  # Without parameters' names.
        yield f"field {struct}.{field.name} at {numbers[f'offsetof({struct}, {field.name})']}: {spelling}"


def recipe_lines():
    for op in esker("ops")["ops"]:
        for place, parameter in enumerate(op["parameters"]):
            name = f"{op['name']}({parameter['name']})"
            yield f"{name} is number {place}, {parameter['presence']}, default {parameter['default']}"
            for keyword in parameter["keywords"] or []:
                yield f"{name} takes {keyword}"
        for place, output in enumerate(op["outputs"]):
            yield f"{op['name']}.{output['name'] or ''}" + " is first" * (place == 0)


def command_lines():
    for command in esker("help")["commands"]:
        for option in command["options"]:
            yield f"{command['name']} {option['name']}"


def python_lines():
    import esker as package

    def describe(name, thing):
        yield name
        if inspect.isfunction(thing) or inspect.ismethod(thing):
            for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
                where = "" if parameter.kind == parameter.KEYWORD_ONLY else f" is number {place}"
                yield f"{name}({parameter.replace(annotation=parameter.empty)}){where}"

    for name in package.__all__:
        thing = getattr(package, name)
        yield from describe(name, thing)
        if inspect.isclass(thing):
            for member in {**vars(thing), **vars(thing).get("__annotations__", {})}:
                if not member.startswith("_"):
                    yield from describe(f"{name}.{member}", getattr(thing, member, None))


def javascript_lines():
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", (SOURCE / "bindings/js/types/esker.d.ts").read_text(), flags=re.S)
    yield from re.findall(r"^export (?:function|type|class|interface) (\w+)", text, re.M)
    for name, body in re.findall(r"^export (?:class|interface) (\w+)[^\n]*\{$(.*?)^\}", text, re.M | re.S):
        for member in re.findall(r"^    (?:readonly )?(\w+\??)[:(<]", body, re.M):
            yield f"{name}.{member}"


SURFACES = {"c": c_lines, "recipes": recipe_lines, "commands": command_lines, "python": python_lines,
            "javascript": javascript_lines}


def promised(surface):
    return set((HERE / f"{surface}.txt").read_text().splitlines())


if __name__ == "__main__":
    for surface, lines in SURFACES.items():
        (HERE / f"{surface}.txt").write_text("".join(line + "\n" for line in sorted(promised(surface) | set(lines()))))
