"""esker tiles and esker merge: what the tiles hold, and that every way of making them gives the same."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import unittest
import zlib

import numpy

import web
from harness import ESKER, SOURCE, Case, wait_while_running

#: 24 tiles, in 3 blocks.
SMALL = ("-e", web.SLOPE, "--zoom", "13-15")


class Tiles(Case):
    def tiles(self, name, *words):
        self.esker("tiles", *words, "-o", name)
        return web.read_tiles(self.folder / name)

    def test_heights_are_those_at_the_pixels_centres_in_web_mercator(self):
        for kind, decode, step in (("terrain-rgb", web.terrain_rgb, 0.1), ("terrarium", web.terrarium, 1 / 256)):
            tiles = self.tiles(kind, "-e", web.SLOPE, "--kind", kind, "--zoom", "14")
            self.assertEqual(set(tiles), {(14, x, y) for x in (8191, 8192) for y in (8191, 8192)})
            for key, png in tiles.items():
                x, y = web.centres(*key)
                self.assertLess(abs(decode(png) - (100 + 0.05 * x - 0.02 * y)).max(), step / 2 + 1e-4)

    def test_a_surface_is_level_over_water(self):
        png = self.tiles("out", "-e", web.SLOPE + "water = 120", "--kind", "surface", "--zoom", "14")[14, 8192, 8191]
        x, y = web.centres(14, 8192, 8191)
        self.assertLess(abs(web.terrain_rgb(png) - numpy.maximum(100 + 0.05 * x - 0.02 * y, 120)).max(), 0.051)

    def test_a_layer_is_shown_in_its_own_colours(self):
        recipe = web.SLOPE + 'paint = select(x > 500, "#ff8001", "#0000c0")'
        png = self.tiles("out", "-e", recipe, "--layer", "paint", "--zoom", "14")[14, 8192, 8191]
        x, _ = web.centres(14, 8192, 8191)
        numpy.testing.assert_array_equal(web.levels(png), numpy.where(x > 500, 0xff8001, 0x0000c0))

    def test_a_folder_and_a_file_hold_the_same_on_any_threads(self):
        for kind in ("map", "features"):
            words = ("-e", web.LAND, "--kind", kind, "--zoom", "12-13")
            tiles = self.tiles(kind, *words, "--threads", "1")
            self.assertGreater(len(set(tiles.values())), 4)
            self.assertEqual(tiles, self.tiles(kind + ".mbtiles", *words, "--threads", "3"))

    def test_tiles_change_only_with_their_version(self):
        """Outputs and caches trust the identity. If these must change, raise ESK_TILES_VERSION with them."""
        words = ("-e", web.SLOPE + "water = 90\nposts = scatter(on: height, spacing: 90m)", "--zoom", "15")
        picture = self.tiles("map", *words, "--kind", "map")[15, 16383, 16383]
        vector = self.tiles("features", *words, "--kind", "features")[15, 16383, 16383]
        version = json.loads((self.folder / "map/tiles.json").read_text())["esker"]["version"]
        self.assertEqual((version, zlib.crc32(web.levels(picture).astype("<u4").tobytes()), zlib.crc32(vector)),
                         (1, 390823611, 4108517535))

    def test_the_tilejson_grows_with_the_output(self):
        self.esker("tiles", "-e", web.SLOPE, "--zoom", "3", "--bounds", "0,0,1km,1km", "-o", "out")
        self.esker("tiles", "-e", web.SLOPE, "--zoom", "5", "--bounds", "-1km,0,1km,4865942.2795", "-o", "out")
        described = json.loads((self.folder / "out/tiles.json").read_text())
        self.assertEqual((described["minzoom"], described["maxzoom"], described["encoding"]), (3, 5, "mapbox"))
        numpy.testing.assert_allclose(described["bounds"], [-0.008983153, 0, 0.008983153, 40], atol=1e-8)

    def test_a_folder_gets_a_page_which_replaces_nothing(self):
        self.esker("tiles", "-e", web.SLOPE, "--zoom", "3", "-o", "out")
        self.assertRegex(self.esker("merge", "out", "-o", "Jo's copy").err, r"try: python3 -m http.server\n")
        page = self.folder / "out/index.html"
        self.assertEqual(page.read_bytes(), (self.folder / "Jo's copy/index.html").read_bytes())
        page.write_text("mine")
        self.esker("tiles", "-e", web.SLOPE, "--zoom", "4", "-o", "out")
        self.assertEqual(page.read_text(), "mine")

    def test_an_endless_world_may_have_features_alone(self):
        for n, choice in enumerate(("--kind=features", "--layer=posts")):
            tiles = self.tiles(f"out{n}", "-e", "posts = scatter(on: 0, spacing: 50m)", choice, "--zoom", "16")
            self.assertEqual((len(tiles), all(b"posts" in tile for tile in tiles.values())), (4, True))

    def test_an_estimate_counts_exactly_and_writes_nothing(self):
        guess = self.json("tiles", *SMALL, "--estimate")
        self.assertEqual(self.names(), [])
        done = self.json("tiles", *SMALL, "-o", "out")
        self.assertEqual((guess["tiles"], done["made"]), (24, 24))
        self.assertLess(abs(guess["estimate"]["bytes"] / done["bytes"] - 1), 0.5)

    def test_an_output_takes_one_world_and_one_kind(self):
        for name in ("out", "out.mbtiles"):
            before = self.tiles(name, "-e", web.SLOPE, "--zoom", "2")
            self.assert_refused("another world", "tiles", *SMALL, "--seed", "5", "-o", name)
            self.assert_refused("another kind", "tiles", *SMALL, "--kind", "terrarium", "-o", name)
            self.assertEqual(web.read_tiles(self.folder / name), before)

    def test_what_is_not_ours_is_left_alone(self):
        (self.folder / "photos").mkdir()
        (self.folder / "photos/cat.png").write_text("cat")
        (self.folder / "notes.mbtiles").write_text("notes " * 50)
        with contextlib.closing(sqlite3.connect(self.folder / "other.mbtiles")) as database:
            database.execute("CREATE TABLE tiles (tile_data)")
        self.assert_refused("something other than", "tiles", *SMALL, "-o", "photos")
        self.assert_refused("something other than", "tiles", *SMALL, "-o", "other.mbtiles")
        self.assert_refused("not an MBTiles", "tiles", *SMALL, "-o", "notes.mbtiles")
        self.assertEqual((self.folder / "notes.mbtiles").read_text(), "notes " * 50)

    def test_mistakes_are_named(self):
        for cause, *words in (("least first", "--zoom", "9-3"), ("0 to 24", "--zoom", "25"), ("K/N", "--shard", "4/3"),
                              ("K/N", "--shard", "0/0"), ("west to east", "--bounds", "5,0,1,1"),
                              ("did you mean 'terrarium'", "--kind", "terarium"), ("no range", "--range", "0,1"),
                              ("past the limit", "--bounds", "0,0,9000km,9000km", "--zoom", "24"),
                              ("no features", "--kind", "features", "--layer", "height")):
            self.assert_refused(cause, "tiles", "-e", web.SLOPE, "-o", "out", *words)
        self.assert_refused("needs one folder", "tiles", *SMALL)
        self.assert_refused("standard output", "tiles", *SMALL, "-o", "-")

    def kill_midway(self, name, *words):
        """Kills a slow run once it has written something. For a file, that is within a transaction."""
        slowly = ("--threads", "1", "--simd", "scalar", "--quiet")
        with subprocess.Popen([ESKER, "tiles", *words, *slowly, "-o", name], cwd=self.folder) as run:
            pattern = f"{name}-journal" if name.endswith(".mbtiles") else f"{name}/*/*/*.png"
            wait_while_running(run, lambda: any(self.folder.glob(pattern)))
            run.kill()
        self.assertEqual(run.returncode, -signal.SIGKILL)

    def test_three_shards_with_one_killed_equal_one_run(self):
        words = ("-e", "9 * simplex(wavelength: 9km, octaves: 8)", "--zoom", "16", "--bounds", "0,0,7km,2km")
        whole = self.tiles("whole", *words)
        for parts in (["a.mbtiles", "b.mbtiles", "c.mbtiles"], ["shared"] * 3):
            self.kill_midway(parts[2], *words, "--shard", "3/3")
            for k in (0, 1):
                self.esker("tiles", *words, "--shard", f"{k + 1}/3", "-o", parts[k])
            self.esker("merge", *dict.fromkeys(parts), "-o", "early", status=2)
            self.assertEqual(self.json("tiles", *words, "--shard", "0/3", "-o", parts[2])["tiles"], len(whole) / 3)
            self.esker("merge", *dict.fromkeys(parts), "-o", "all_" + parts[0])
            self.assertEqual(web.read_tiles(self.folder / ("all_" + parts[0])), whole)
        self.assertEqual(web.read_tiles(self.folder / "shared"), whole)

    def test_a_run_makes_only_what_is_missing(self):
        whole = self.tiles("out", *SMALL)
        lost = self.folder / "out/15/16384/16384.png"
        lost.with_suffix(".png.part").write_bytes(b"half written" * 9999)
        lost.unlink()
        described = self.folder / "out/tiles.json"
        described.write_text(described.read_text().replace("{z}", "/maps/{z}"), "utf-16", newline="\r\n")
        again = self.json("tiles", *SMALL, "-o", "out")
        self.assertEqual((again["made"], again["kept"]), (1, 23))
        self.assertEqual(web.read_tiles(self.folder / "out"), whole)
        described.write_text('{\n"name": "mine",\n}')
        self.assert_refused("'out/tiles.json' is not JSON, at line 3", "tiles", *SMALL, "-o", "out")

    def test_a_merge_needs_every_tile_of_one_world(self):
        words = ("-e", web.LAND, "--kind", "features", "--zoom", "11-12")
        first = self.tiles("a.mbtiles", *words, "--shard", "1/2")
        self.assert_refused("4 of the 8 tiles are in none", "merge", "a.mbtiles", "-o", "all")
        self.esker("tiles", *words, "--shard", "2/2", "--seed", "9", "-o", "odd")
        self.assert_refused("another world", "merge", "a.mbtiles", "odd", "-o", "all")
        second = self.tiles("b", *words, "--shard", "2/2")
        self.esker("merge", "a.mbtiles", "b", "-o", "all")
        self.assertEqual(web.read_tiles(self.folder / "all"), first | second)

    def test_the_slurm_example_equals_one_run(self):
        for task in "01":
            script = SOURCE / "examples/cluster/tiles.sbatch"
            subprocess.run([script, "parts", "2", *SMALL, "-q"], cwd=self.folder, check=True,
                           env=os.environ | {"ESKER": ESKER, "SLURM_ARRAY_TASK_ID": task, "SLURM_CPUS_PER_TASK": "2"})
        self.esker("merge", "parts/0.mbtiles", "parts/1.mbtiles", "-o", "all.mbtiles")
        self.assertEqual(web.read_tiles(self.folder / "all.mbtiles"), self.tiles("whole", *SMALL))

    def test_the_shards_of_a_batch_equal_one_run(self):
        words = ("bake", "-e", "perlin(wavelength: 9)", "--size", "9", "--step", "1", "--seed", "1..7")
        self.esker(*words, "-o", "all/{seed}.f32")
        (self.folder / "all").rename(self.folder / "whole")
        baked = [self.json(*words, "-o", "all/{seed}.f32", "--shard", f"{k}/3")["batch"]["baked"] for k in range(3)]
        self.assertEqual(baked, [3, 2, 2])
        self.assertEqual(self.json(*words, "-o", "all/{seed}.f32")["batch"]["kept"], 7)
        for name in ["index.csv", *(f"{seed}.f32" for seed in range(1, 8))]:
            self.assertEqual((self.folder / "all" / name).read_bytes(), (self.folder / "whole" / name).read_bytes())
        self.assert_refused("shares out a batch", "bake", "hills", "-o", "one.png", "--shard", "1/2")


if __name__ == "__main__":
    unittest.main()
