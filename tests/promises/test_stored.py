"""What a release stored opens in every later one. The files in stored/ were written by 1.0.0, and never change.

tests/scene/test_records.c does the same for edits and chunks, and the pin scene/pieces for what a server streams.
"""

import json
import os
import shutil
import sys
import unittest
from pathlib import Path

import numpy
from numpy.testing import assert_allclose

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "cli"))
from harness import Case  # noqa: E402

WINDOW = ["--size", "17", "--step", "8", "--origin", "100,100"]


class Stored(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(HERE / "stored", self.folder, dirs_exist_ok=True)

    def files(self, folder):
        return {path: path.read_bytes() for path in (self.folder / folder).rglob("*") if path.is_file()}

    def assert_same(self, first, second):
        self.assertEqual((self.folder / first).read_bytes(), (self.folder / second).read_bytes())

    def test_a_recipe_gives_the_same_world(self):
        self.esker("bake", "world.esk", *WINDOW, "-o", "again.npy")
        self.assert_same("again.npy", "heights.npy")

    def test_a_heightmap_reads_back_by_its_sidecar(self):
        assert_allclose(self.floats("heights.png"), numpy.load(self.folder / "heights.npy"), atol=0.01)

    def test_a_cache_gives_the_same_world_and_its_own_release_finds_its_tiles(self):
        before = self.files("cache")
        self.esker("bake", "world.esk", *WINDOW, "--cache", "cache", "-o", "again.npy")
        self.assert_same("again.npy", "heights.npy")
        is_own = self.esker("--version").out.split()[-1] == "1.0.0"
        self.assertEqual(self.files("cache") == before, is_own)

    def test_tile_sets_go_on_with_the_tiles_that_they_have(self):
        for path in ("tiles", "tiles.mbtiles"):
            report = self.json("tiles", "-e", "x / 64", "--bounds", "1,1,9,9", "--zoom", "20-21", "-o", path)
            self.assertEqual((report["kept"], report["made"]), (1, 1), path)

    def test_a_taste_likes_the_same_world(self):
        self.esker("search", "isles.esk", "--model", "taste.json", "--size", "33", "--budget", "16", "-o", "again.esk")
        self.assert_same("again.esk", "liked.esk")

    def test_a_batch_goes_on_from_its_journal(self):
        """The journal knows its files by when they were written, which git does not keep."""
        for name, time in json.loads((self.folder / "batch_times.json").read_text()).items():
            os.utime(self.folder / name, ns=(time, time))
        report = self.json("bake", "isles.esk", "--seed", "1..3", "--size", "3", "-o", "batch/{seed}.npy")["batch"]
        self.assertEqual((report["kept"], report["baked"]), (2, 1))

    def test_a_dungeon_is_dug_again(self):
        self.esker("dungeon", "--seed", "5", "--size", "30x16", "-o", "again.json")
        self.assertEqual(*(json.loads((self.folder / name).read_text()) for name in ("again.json", "dungeon.json")))


if __name__ == "__main__":
    unittest.main()
