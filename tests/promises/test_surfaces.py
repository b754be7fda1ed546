"""A program that was written against a release keeps working: no line of the lists here is ever lost or changed."""

import os
import re
import subprocess
import unittest

from surfaces import SOURCE, SURFACES, promised, public_headers


def faults(before, now):
    """A struct may grow, but only past its end: an older program's padding holds anything."""
    sizes = sorted((int(size), name) for line in before for name, size in re.findall(r"(\w+) grows from (\d+)", line))
    ends = {name: size for size, name in sizes}
    for line in sorted(before - now):
        if not re.match(r"struct \w+ grows from", line):
            yield f"broken: {line}"
    for line in sorted(now - before):
        field = re.match(r"field (\w+)\.\w+ at (\d+)", line)
        is_inside = field and int(field[2]) < ends.get(field[1], 0)
        yield f"{'within the old struct' if is_inside else 'new, for surfaces.py to add'}: {line}"


class Surfaces(unittest.TestCase):
    maxDiff = None

    def test_each_surface_is_as_promised(self):
        for surface, lines in SURFACES.items():
            with self.subTest(surface):
                self.assertGreater(len(promised(surface)), 100)
                self.assertEqual(list(faults(promised(surface), set(lines()))), [])

    def test_a_moved_field_and_one_in_old_padding_are_faults(self):
        before = {"struct a grows from 16", "field a.x at 8: bool"}
        self.assertEqual([fault.split(":")[0] for fault in faults(before, {"field a.x at 12: bool"})],
                         ["broken", "within the old struct"])

    def test_the_shared_library_exports_the_cores_functions_and_nothing_else(self):
        listing = subprocess.check_output(["nm", "-D", "--defined-only", os.environ["ESKER_LIBRARY"]], text=True)
        core = subprocess.check_output([os.environ["CC"], "-E", "-Iinclude", "include/esker/esker.h"], cwd=SOURCE,
                                       text=True)
        self.assertEqual({line.split()[-1] for line in listing.splitlines()},
                         {name for name in public_headers().functions if re.search(rf"\b{name}\(", core)})


if __name__ == "__main__":
    unittest.main()
