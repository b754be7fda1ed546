"""What the Python package's tests share. The package is on PYTHONPATH, and ESKER names the command line."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest
import warnings

import esker

SOURCE = pathlib.Path(__file__).resolve().parents[2]

LAND = """
peak   = 40m
height = peak * perlin(wavelength: 60m, octaves: 3) + 0.1 * x
water  = -8m
biome  = classify(sea: water > height, rock: height > 15, else: grass)
trees  = scatter(on: height, spacing: 9m)
"""


class Case(unittest.TestCase):
    """Runs each test in an empty folder, where a notice that is not expected is a failure."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        warnings.simplefilter("error", esker.Notice)

    def command(self, *words):
        """What the command line reports."""
        done = subprocess.run([os.environ["ESKER"], *words, "--json"], capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def assert_same_files(self, ours, theirs):
        def contents(folder):
            return {path.relative_to(folder): path.read_bytes() for path in pathlib.Path(folder).rglob("*")
                    if path.is_file()}
        ours, theirs = contents(ours), contents(theirs)
        self.assertTrue(ours)
        self.assertEqual(sorted(ours), sorted(theirs))
        self.assertEqual([name for name in ours if ours[name] != theirs[name]], [])
