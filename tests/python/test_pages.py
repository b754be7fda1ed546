"""The manual's code and the example run. What needs the package mujoco runs where that is installed."""

import importlib.util
import pathlib
import re
import subprocess
import sys
import unittest

import esker
from case import SOURCE, Case


def blocks_of(page):
    return re.findall(r"^```python\n(.*?)^```", (SOURCE / page).read_text(encoding="utf-8"), re.M | re.S)


class Pages(Case):
    def test_the_manual_runs(self):
        names = {}
        exec("".join(blocks_of("docs/python.md")), names)
        self.assertEqual(names["heights"].shape, (257, 257))

    def test_the_manual_names_all_that_is_public(self):
        words = set(re.findall(r"\w+", (SOURCE / "docs/python.md").read_text(encoding="utf-8")))
        methods = [name for kind in (esker.World, esker.Window, esker.Ground, esker.Collider)
                   for name in dir(kind) if not name.startswith("_")]
        self.assertEqual({*esker.__all__, *methods} - words, set())

    def run_tutorial(self, until):
        code, names = "".join(blocks_of("docs/tutorials/mujoco.md")).split(until)[0], {}
        exec(code.replace("SEEDS = 100", "SEEDS = 1"), names)
        self.assertEqual(len(list(pathlib.Path("terrains").glob("*/*/world.xml"))), 10)
        return names

    def test_the_tutorial_bakes(self):
        self.assertEqual(self.run_tutorial("import mujoco")["row"].set, {"difficulty": "1.0"})

    @unittest.skipUnless(importlib.util.find_spec("mujoco"), "needs the package mujoco")
    def test_the_tutorial_holds_in_mujoco(self):
        self.assertEqual(len(self.run_tutorial("\0")["theirs"]), 500)

    def test_the_curriculum_grows_harder(self):
        lines = subprocess.check_output([sys.executable, "-B", SOURCE / "examples/mujoco_curriculum.py", "out",
                                         "--levels=2", "--seeds=1"], text=True).splitlines()
        self.assertEqual(len(list(pathlib.Path("out").glob("*/*/*/world.xml"))), 8)
        self.assertEqual([int(line.split()[-2]) < int(line.split()[-1]) for line in lines], [True] * 4)


if __name__ == "__main__":
    unittest.main()
