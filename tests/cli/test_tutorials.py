"""The tutorials' files and commands, taken from their pages, give what the pages say."""

import csv
import json
import os
import pathlib
import re
import shlex
import subprocess
import unittest

import numpy

import web
from harness import ESKER, SOURCE
from serving import ServerCase

MINER = pathlib.Path(ESKER).parents[1] / "examples/miner"


class Tutorial(ServerCase):
    def follow(self, page):
        """Saves each block that begins with its file's name, and runs each command. Returns what they printed."""
        self.blocks = re.findall(r"^```(\w*)\n(.*?)^```", (SOURCE / "docs/tutorials" / page).read_text("utf-8"),
                                 re.M | re.S)
        printed = []
        for language, text in self.blocks:
            if language == "sh":
                printed += [self.obey(*shlex.split(line, comments=True))
                            for line in text.replace("\\\n", " ").splitlines()]
            elif language != "c":
                path = self.folder / text.split()[1]
                os.makedirs(path.parent, exist_ok=True)
                path.write_text(text, "utf-8")
        return printed

    def obey(self, program, *words):
        if program == "miner":
            return subprocess.check_output([MINER, *words], cwd=self.folder, text=True)
        self.assertEqual(program, "esker")
        if words[0] == "serve":
            return self.serve(*words[1:])
        cache = [] if words[0] == "dungeon" else ["--cache=cache"]  # So that each world is eroded once.
        return self.esker(*words, *cache).out

    def text(self, name):
        return (self.folder / name).read_text("utf-8")


class Tutorials(Tutorial):
    def test_the_miner_digs_a_tunnel_that_its_save_restores_even_if_cut_short(self):
        def blows(printed):
            return [int(line.split()[0]) for line in printed.splitlines()]

        game, rock, air = self.follow("game.md")
        first, second = blows(game)
        self.assertTrue(first > 10 and second == 0)
        self.assertTrue(float(air) < 0 < float(rock))
        whole = (self.folder / "mine.save").read_bytes()
        (self.folder / "mine.save").write_bytes(whole[:-5])
        self.assertEqual(blows(self.obey("miner", "mine.save")), [1, 0])
        self.assertEqual(self.obey("esker", "sample", "mine.esk", "--layer=solid", "0,0,3", "--edits=mine.save"), air)
        for language, text in self.blocks:
            if language == "c":
                self.assertIn(text, (SOURCE / "examples/miner.c").read_text("utf-8"))

    def test_unreal_gets_the_mountain_the_lake_the_pad_and_the_road(self):
        _, corners, bed, _ = self.follow("unreal.md")
        self.assertEqual((corners.split(), bed.strip()), (["215", "215"], "mud"))

        # In metres, as Unreal would make them from the numbers in import.txt.
        notes = self.text("unreal/import.txt")
        scale, place = ([float(number) / 100 for number in re.search(name + " +(.*)", notes)[1].split(",")]
                        for name in ("Scale", "Location"))
        heights = place[2] + (self.pixels("unreal/height.png") - 32768.0) / 128 * scale[2]
        down, across = numpy.indices(heights.shape)
        x, y = place[0] + across * scale[0], -(place[1] + down * scale[1])

        summit = heights.argmax()
        self.assertLess(numpy.hypot(x.flat[summit] + 1600, y.flat[summit] - 1700), 400)
        self.assertTrue(1050 < heights.max() < 1300)
        pad = (abs(x - 900) < 100) & (abs(y - 500) < 70)
        self.assertLess(abs(heights[pad] - 215).max(), 0.03)
        self.assertEqual(self.pixels("unreal/weight_dirt.png")[pad].min(), 255)
        level = float(self.obey("esker", "sample", "vale.esk", "--layer=water", "1500,-900"))
        self.assertLess(heights[numpy.hypot(x - 1500, y + 900) < 300].max(), level - 2)

        lines = [numpy.array(road["geometry"]["coordinates"])
                 for road in json.loads(self.text("unreal/roads.geojson"))["features"]]
        ends = [tuple(line[end, :2].round()) for line in lines for end in (0, -1)]
        self.assertEqual({end for end in ends if ends.count(end) == 1}, {(-1000, -3950), (900, 500)})
        for steps in (numpy.diff(line, axis=0) for line in lines):
            self.assertLess((abs(steps[:, 2]) / numpy.hypot(steps[:, 0], steps[:, 1])).max(), 0.1001)

    @unittest.skipUnless(pathlib.Path(ESKER).with_name("esker-serve").exists(), "needs the server")
    def test_the_site_has_the_tiles_that_are_served(self):
        server, *_ = self.follow("web.md")
        self.assertIn(b"<html", server.get("/").body.lower())
        self.assertEqual({*re.findall(r'source\("(\w+)"', self.text("site/index.html")), "index.html"},
                         set(os.listdir(self.folder / "site")))
        [layer] = json.loads(self.text("site/towns/tiles.json"))["vector_layers"]
        self.assertEqual((layer["id"], "name" in layer["fields"]), ("towns", True))
        for kind in ("map", "surface"):
            self.assertEqual(server.get(f"/{kind}/14/8192/8191.png").body,
                             (self.folder / f"site/{kind}/14/8192/8191.png").read_bytes())
        surface = web.terrain_rgb((self.folder / "site/surface/14/8192/8191.png").read_bytes())
        self.assertEqual((surface.min(), surface.max() > 200), (0, True))

    def test_the_atlas_names_the_capital_and_the_dungeon_is_as_long_as_was_asked(self):
        self.follow("fantasy.md")
        towns = {row["name"]: row for row in csv.DictReader(self.text("towns.csv").splitlines())}
        self.assertEqual([name for name, row in towns.items() if row["rank"] == "city"], ["Highkeep"])
        named = {name for name in towns if f">{name}<" in self.text("realm.svg")}
        self.assertTrue("Highkeep" in named and len(named) > 10)

        cells = {(x, y): cell for y, row in enumerate(self.text("crypt.txt").splitlines())
                 for x, cell in enumerate(row) if cell != "#"}
        front, steps = {place for place, cell in cells.items() if cell == "<"}, 0
        while ">" not in [cells.pop(place) for place in front]:
            front = {near for x, y in front for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))} & set(cells)
            steps += 1
            self.assertTrue(front)
        self.assertGreaterEqual(steps, 90)


if __name__ == "__main__":
    unittest.main()
