"""The C compiler agrees with all that write_ctypes.py declared."""

import ctypes
import os
import subprocess
import sys
import unittest

from esker import _c as c

from case import SOURCE, Case

sys.path.append(str(SOURCE / "bindings/python"))
import write_ctypes  # noqa: E402

# Enumerations count as int, whether or not the compiler gives them a sign.
CODE = """
#define CODE(x) _Generic((x), _Bool: '?', char: 'c', unsigned char: 'B', int: 'i', unsigned: 'i', long: 'l', \\
                         unsigned long: 'L', float: 'f', double: 'd', \\
                         default: __builtin_classify_type(x) == __builtin_classify_type("") ? '*' : '{')
"""


def code_of(kind):
    if issubclass(kind, ctypes.Structure):
        return "{"
    is_pointer = issubclass(kind, (ctypes._Pointer, ctypes._CFuncPtr, ctypes.c_char_p, ctypes.c_void_p))
    return "*" if is_pointer else kind._type_.replace("I", "i")


def facts_of_value(lvalue, kind):
    yield f"sizeof({lvalue}) == {ctypes.sizeof(kind)}"
    if issubclass(kind, ctypes.Array):
        yield from facts_of_value(f"({lvalue})[0]", kind._type_)
        return
    yield f"CODE({lvalue}) == '{code_of(kind)}'"
    if issubclass(kind, ctypes._Pointer):
        yield from facts_of_value(f"*({lvalue})", kind._type_)


def facts_of(name, headers):
    made = getattr(c, name)
    if name in headers.structs:
        yield f"sizeof({name}) == {ctypes.sizeof(made)}"
        for field, kind in made._fields_:
            yield f"offsetof({name}, {field}) == {getattr(made, field).offset}"
            yield from facts_of_value(f"(({name} *)0)->{field}", kind)
    elif name in headers.functions:
        result, *parameters = spellings = headers.prototype(name)
        yield f"__builtin_types_compatible_p(__typeof__({name}), {result} ({', '.join(parameters) or 'void'}))"
        yield f"{len(parameters)} == {len(made.argtypes)} && {int(result == 'void')} == {int(made.restype is None)}"
        for spelling, kind in zip(spellings, [made.restype, *made.argtypes]):
            if kind:
                yield from facts_of_value(f"*({spelling} *)0", kind)
    elif callable(made):
        data = "".join(f"\\x{byte:02x}" for byte in bytes(made()))
        yield f'({{ static const {type(made()).__name__} s = {name}; memcmp(&s, "{data}", sizeof s) == 0; }})'
    else:
        yield f"{name} == {made}"


class Layout(Case):
    def refuted(self, facts):
        includes = "".join(f'#include "{path}"\n' for path in SOURCE.glob("include/esker/*.h"))
        checks = "".join(f'if (!({fact})) puts("{index}");\n' for index, fact in enumerate(facts))
        program = f'{includes}#include "glue.h"\n#include <stdio.h>\n#include <string.h>\n{CODE}int main() {{{checks}}}'
        subprocess.run([os.environ.get("CC", "cc"), "-w", "-xc", "-", "-o", "facts", f"-I{SOURCE}/include",
                        f"-I{SOURCE}/bindings/python"], input=program.encode(), check=True)
        return [facts[int(index)] for index in subprocess.check_output("./facts").split()]

    def test_every_struct_prototype_default_and_constant(self):
        headers = write_ctypes.Headers()
        headers.need_all_that_the_package_uses()
        facts = list(dict.fromkeys(fact for name in headers.written for fact in facts_of(name, headers)))
        self.assertGreater(len(facts), 1000)
        false = list(facts_of_value("((esk_grid *)0)->step", ctypes.c_float))
        self.assertEqual(self.refuted(facts + false), false)

    def test_a_field_that_c_lacks_cannot_be_set(self):
        with self.assertRaises(AttributeError):
            c.ESK_GRID_DEFAULT(stride=2)
        with self.assertRaises(AttributeError):
            c.esk_tiling().width = 2


if __name__ == "__main__":
    unittest.main()
