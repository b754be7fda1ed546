"""Each target's files, read with the numbers that were printed, by the formulas that the program documents."""

import json
import unittest
from xml.etree import ElementTree

import numpy
from numpy.testing import assert_allclose, assert_array_equal

from harness import PAINTED, TargetCase, limiting_files_to

TARGETS = "unreal unity godot blender gazebo mujoco tiled qgis".split()
OFF_CENTRE = "--step 1.5 --origin 100,-300".split()
WOODED = PAINTED + "water = 3\ntrees = scatter(on: height, spacing: 9)\n"


class Numbers(TargetCase):
    def assert_within_a_level(self, found, heights):
        assert_allclose(found, heights, atol=numpy.ptp(heights) / 131000, rtol=0)

    def test_unreals_numbers_restore_the_land(self):
        report, x, y, heights = self.export("unreal", "--size", "200x100", *OFF_CENTRE)
        told, values = report["settings"], self.pixels("out/height.png").astype(float)
        self.assertEqual((values.shape, told["Number of Components"]), ((127, 253), [2, 1]))
        down, across = numpy.indices(values.shape)
        found = told["Location"] + numpy.dstack([across, down, (values - 32768) / 128]) * told["Scale"]
        assert_allclose(found[..., :2] / [100, -100], numpy.dstack([x, y]))
        self.assert_within_a_level(found[..., 2] / 100, heights)

    def test_unitys_numbers_restore_the_land_in_tiles(self):
        report, x, y, heights = self.export("unity", "--size", "100x50", "--tiles", "3x2", *OFF_CENTRE)
        told = report["settings"]
        self.assertEqual((report["size"][:2], told["Resolution"]), ([97 + 96, 129], 65))
        (west, low, south), (side, relief, _) = told["Position"], told["Terrain Size"]
        for j, i in numpy.ndindex(2, 3):
            values = numpy.fromfile(self.folder / f"out/height_x{i}_y{j}.raw", "<u2").reshape(65, 65)
            part = numpy.s_[64 * j:64 * j + 65, 64 * i:64 * i + 65]
            self.assertEqual((west + i * side, south - j * side), (x[part].min(), y[part].min()))
            assert_allclose(low + values[::-1] / 65536 * relief, heights[part], atol=relief / 131000, rtol=0)

    def test_godots_numbers_place_the_land_in_whole_regions(self):
        report, x, y, _ = self.export("godot", "--size", "300x100", *OFF_CENTRE)
        told = report["settings"]
        self.assertEqual((report["size"][:2], told["Region Size"], told["Vertex Spacing"]), ([512, 256], 256, 1.5))
        assert_array_equal(numpy.add([x[0, 0], 0, -y[0, 0]], told["World Origin"]), 0)

    def test_gazebo_spans_all_16_bits_whatever_the_recipes_range(self):
        report, x, y, heights = self.export("gazebo", "--size", "41x26", *OFF_CENTRE,
                                            recipe=self.LAND + "height_range = [-1km, 1km]")
        values = self.pixels("out/height.png")
        self.assertEqual((values.shape, values.min(), values.max()), ((65, 65), 0, 65535))
        picture = ElementTree.parse(self.folder / "out/world.sdf").find(".//visual//heightmap")
        size, place = (numpy.array(picture.find(tag).text.split(), float) for tag in ("size", "pos"))
        assert_allclose([*size[:2], *place[:2]], [numpy.ptp(x), numpy.ptp(y), x.mean(), y.mean()])
        self.assert_within_a_level(place[2] + values / 65535 * size[2], heights)
        for tag in ("uri", "texture/diffuse", "texture/normal"):
            self.assertTrue((self.folder / "out" / picture.find(tag).text).is_file())


class Strays(TargetCase):
    def last_note(self, *words):
        self.esker("bake", "-e", WOODED, "--for", "unity", "--size", "33", "--step", "1", "-o", "out", *words)
        return (self.folder / "out/import.txt").read_text().splitlines()[-1]

    def test_what_an_earlier_export_left_is_kept_and_told_of(self):
        first = self.last_note()
        for name in ("height.raw.meta", "heights.raw", "mine.png"):
            (self.folder / "out" / name).touch()
        self.assertEqual(self.last_note(), first)
        self.assertEqual(self.last_note("--no-features"), "trees.csv was there before, and is no part of this export.")
        self.assertRegex(self.last_note("--tiles", "2"), r"^color.png and \d more were there before")
        self.assertTrue((self.folder / "out/color.png").exists())


class Windows(TargetCase):
    def window(self, target, *words, recipe="extent = [800, 300]\nheight = x"):
        report = self.json("bake", "-e", recipe, "--for", target, "-o", "out", *words)
        return *report["size"][:2], report["step"], len(report["warnings"])

    def test_unless_told_a_target_gets_the_extent_at_its_usual_size(self):
        self.assertEqual(self.window("unreal"), (1009, 505, 800 / 1008, 0))
        self.assertEqual(self.window("unity"), (1025, 1025, 800 / 1024, 0))
        self.assertEqual(self.window("godot"), (1024, 512, 800 / 1023, 0))
        self.assertEqual(self.window("tiled"), (129, 49, 800 / 128, 0))

    def test_the_step_is_kept_and_the_window_grows_with_a_warning(self):
        self.assertEqual(self.window("unity", "--size", "101"), (129, 129, 8, 1))
        self.assertEqual(self.window("unreal", "--step", "4"), (253, 127, 4, 1))
        self.assertEqual(self.window("unreal", "--size", "4034x2", "--step", "1"), (4065, 255, 1, 1))
        self.assertEqual(self.window("unreal", "--size", "127", "--step", "1"), (127, 127, 1, 0))
        self.assertEqual(self.window("mujoco", "--size", "7x5", "--step", "1"), (7, 5, 1, 0))

    def test_each_of_unreals_tiles_has_a_legal_size(self):
        self.assertEqual(self.window("unreal", "--size=200", "--step=1", "--tiles=2"), (254, 254, 1, 1))
        self.assertEqual(self.window("unreal", *"--size=200 --step=1 --tiles=2 --shared-edge".split()),
                         (253, 253, 1, 1))
        self.assertEqual(self.pixels("out/height_x1_y1.png").shape, (127, 127))

    def test_an_elevation_file_is_resampled_to_fit(self):
        self.esker("bake", "-e", self.LAND, "--size", "41", *OFF_CENTRE, "-o", "land.tif")
        report = self.json("bake", "land.tif", "--for", "unity", "-o", "out")
        self.assertEqual((report["size"][0], report["settings"]["Terrain Size"][0]), (65, 60))
        self.assertEqual(report["warnings"], [])

    def test_a_terrain_that_reaches_beyond_its_file_is_reported(self):
        self.esker("bake", "-e", self.LAND, "--size", "41x21", *OFF_CENTRE, "-o", "land.tif")
        [warning] = self.json("bake", "land.tif", "--for", "unity", "-o", "out")["warnings"]
        self.assertIn("60 m from south to north, and the file only 30 m", warning)

    def test_a_centred_terrain_is_at_exactly_0(self):
        (self.folder / "a.asc").write_text("ncols 129 nrows 67 dx 23.88738478844337 dy 30.8403701705592" + " 7" * 8643)
        self.assertEqual(self.json(*"bake a.asc --for mujoco -o out".split())["settings"]["geom pos"], [0, 0, 7])


class Folders(TargetCase):
    def test_each_target_writes_heights_masks_and_features_and_saves_what_it_prints(self):
        for target in TARGETS:
            folder = self.folder / f'{target}/a "b", <c>=d'
            words = ["bake", "-e", WOODED, "--for", target, "--size", "33", "--step", "2", "-o", str(folder)]
            self.assertEqual(self.esker(*words).out, (folder / "import.txt").read_text())
            files = self.json(*words)["files"]
            self.assertLessEqual({"height", "biome", "trees"}, {file["layer"] for file in files})
            self.assertEqual({str(path) for path in folder.iterdir()},
                             {file[key] for file in files for key in ("path", "sidecar") if key in file})

    def test_the_project_for_qgis_names_each_file_and_may_have_voids(self):
        recipe = WOODED + "ground = sqrt(x) * 1e38 * 1e38"
        files = self.json("bake", "-e", recipe, *"--for qgis --size 9 --step 9 -o ground=out".split())["files"]
        self.assertGreater(files[0]["not_finite"], 0)
        sources = {each.text for each in ElementTree.parse(self.folder / "out/project.qgs").iter("datasource")}
        self.assertEqual(sources, {"./height.tif", "./water.tif", "./biome.tif", "./color.tif", "./trees.geojson"})

    def test_features_can_be_left_out(self):
        files = self.json("bake", "-e", WOODED, *"--for qgis --size 9 --no-features -o out".split())["files"]
        self.assertEqual({file["layer"] for file in files}, {"height", "water", "biome", "color"})
        self.assert_refused("needs --for", "bake", "-e", WOODED, "--no-features", "-o", "a.png")

    def test_further_outputs_share_the_window(self):
        self.esker("bake", "-e", PAINTED, *"--for unreal --size 99 -o out -o height,biome:masks=out/own.png".split())
        self.assertEqual(json.loads((self.folder / "out/own_height.png.json").read_text())["width"], 127)
        assert_array_equal(sum(self.pixels(f"out/weight_{name}.png") for name in ("sea", "rock", "grass")), 255)

    def test_what_a_target_cannot_take_is_refused_and_leaves_no_folder(self):
        for cause, words in (("did you mean 'unreal'", "--for unrael -o a/b"), ("needs a folder", "--for unity"),
                             ("more tiles", "--for unity --size 4098 -o a/b"),
                             ("one piece", "--for godot --tiles 2 -o a"),
                             ("takes no range", "--for gazebo --range 0,1 -o a"),
                             ("is flat", "--for qgis --size 3x3x3 -o a"),
                             ("no place on the Earth", "--for unity --crs 32633 -o a"),
                             ("settles the encodings", "--for unity --encoding uint8 -o a"),
                             ("field of heights", "--for unity -o biome=a"),
                             ("not a known format", "--for unity -o a/b/c -o a/b.tga"),
                             ("a file is in the folder's place", "--for unity -o /dev/null")):
            self.assert_refused(cause, "bake", "-e", PAINTED, *words.split())
        self.assert_refused("needs ground everywhere", "bake", "-e", "x * 1e38", *"--for mujoco --step 9 -o a".split())

    def test_a_disk_that_fills_leaves_the_folder_as_it_was(self):
        limit = limiting_files_to(3000)
        words = ["bake", "-e", WOODED, *"--for mujoco --size 9 -o out".split()]
        self.assert_refused("File too large", *words, "--step", "99", status=1, preexec_fn=limit)
        self.esker(*words, "--step", "1")
        before = {path: path.read_bytes() for path in (self.folder / "out").iterdir()}
        self.assert_refused("File too large", *words, "--step", "99", status=1, preexec_fn=limit)
        self.assertEqual({path: path.read_bytes() for path in (self.folder / "out").iterdir()}, before)


if __name__ == "__main__":
    unittest.main()
