"""Features, meshes, statistics, maps and files are those of the command line."""

import gc
import io
import json
import math
import os
import pathlib
import pickle
import unittest
import weakref

import numpy
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import esker
from case import LAND, Case

WINDOW = "-e", LAND, "--size=65x49", "--step=2"


def window_of_land():
    return esker.World(LAND).window((65, 49), 2)


class Features(Case):
    def test_each_shape_reads_as_its_geojson_file_does(self):
        regions = "extent = 4km\nland = polygon_map(radial(radius: 1500m))\nheight = land.height"
        for text, layer, step in (LAND, "trees", 1), (regions, "land.regions", 20), (regions, "land.borders", 20):
            world = esker.World(text)
            self.command("bake", "-e", text, "--size=41", f"--step={step}", "-o", f"{layer}=found.geojson")
            theirs = sorted(json.loads(pathlib.Path("found.geojson").read_text())["features"], key=lambda f: f["id"])
            ours = world.window(41, step).features(layer).__geo_interface__["features"]
            self.assertGreater(len(ours), 1)
            self.assertEqual(ours, theirs)

    def test_columns_agree_with_the_features(self):
        trees = window_of_land().features("trees")
        self.assertEqual(list(trees.ids), [tree.id for tree in trees])
        assert_array_equal(trees.positions, [tree.vertices[0] for tree in trees])
        for name in trees.layer.attributes:
            assert_array_equal(trees.attributes[name], [tree.attributes[name] for tree in trees])
        self.assertEqual([tree.id for tree in pickle.loads(pickle.dumps(trees[-2:]))], list(trees.ids[-2:]))

    def test_the_nearest_are_those_of_brute_force(self):
        window = window_of_land()
        trees = window.features("trees")
        order = numpy.argsort(numpy.hypot(*(trees.positions[:, :2] - (3, 4)).T))
        assert_array_equal(window.world.nearest("trees", 3, 4, count=5, radius=40).ids, trees.ids[order[:5]])
        self.assertEqual(window.world.nearest("trees", 3, 4, radius="1mm").positions.shape, (0, 3))


class Meshes(Case):
    def test_the_ground_has_the_samples_as_its_vertices(self):
        window = window_of_land()
        mesh = window.mesh(max_error=0)
        self.assertEqual(mesh.indices.shape, (2 * 64 * 48, 3))
        x, y, z = (mesh.positions + mesh.origin).T
        assert_array_equal(window.world.sample("height", x, y), z)
        self.assertLessEqual(len(window.mesh(max_triangles=100).indices), 100)
        self.assertTrue(0 < window.mesh(max_error="50cm", method="fast").max_error <= 0.5)
        assert_array_equal(window.mesh("water").positions[:, 2], -8)

    def test_a_ball_has_its_volume(self):
        mesh = esker.World("solid = 10 - sqrt(x * x + y * y + z * z)").window(49, 0.5).mesh("solid")
        assert_allclose(numpy.linalg.det((mesh.positions + mesh.origin)[mesh.indices]).sum() / 6, 4189, rtol=0.01)

    def test_an_array_is_the_librarys_memory_and_keeps_it_alive(self):
        for take in lambda window: window.mesh().positions, lambda window: window.features("trees")[0].vertices:
            array = take(window_of_land())
            owner, copy, part = weakref.ref(array.base.owner), array.copy(), array[:, 1]
            del array
            gc.collect()
            take(window_of_land().world.derive(seed=1).window(65, 2))
            assert_array_equal(part, copy[:, 1])
            self.assertIsNotNone(owner())
            del part
            self.assertIsNone(owner())


class Figures(Case):
    def test_statistics_have_the_names_and_values_of_the_command(self):
        window = esker.World(LAND, set={"water": -99}).window(100, 2)
        report = self.command("stats", "-e", LAND, "--set=water=-99", "--size=100", "--step=2")
        ours = {**vars(window.stats()), **window.figures("walkable_pct", "summits")}
        ours = {name: None if value != value else value for name, value in ours.items()}
        self.assertEqual(json.loads(json.dumps(ours)), {name: report[name] for name in ours})

    def test_a_figure_that_is_absent_says_why(self):
        stats = esker.World("-5").window(9, 1).stats()
        self.assertTrue(math.isnan(stats.mean_slope_deg) and stats.absent["slopes"])


class Maps(Case):
    def test_a_map_has_the_commands_pixels_in_every_form(self):
        self.command("map", *WINDOW, "--contours=5", "-o", "theirs.png")
        drawn = window_of_land().map(contours=5)
        drawn.save("ours.png")
        for picture in "theirs.png", "ours.png", io.BytesIO(drawn._repr_png_()):
            with Image.open(picture) as image:
                assert_array_equal(image, numpy.asarray(drawn))

    def test_a_notebook_shows_any_world_that_has_a_field(self):
        sizes = {"extent = [2km, 1km]\nheight = x": (513, 257), "grain = perlin(wavelength: 9)": (512, 512)}
        for text, size in sizes.items():
            with Image.open(io.BytesIO(esker.World(text)._repr_png_())) as image:
                self.assertEqual(image.size, size)


class Files(Case):
    def assert_bakes_alike(self, bake, command, *words):
        for folder in "ours", "theirs":
            os.mkdir(folder)
        os.chdir("theirs")
        self.command(command, *words)
        os.chdir("../ours")
        baked = bake(window_of_land())
        os.chdir("..")
        self.assert_same_files("ours", "theirs")
        return baked

    def test_layers_and_their_options_bake_as_by_the_command(self):
        outputs = "h.tif", esker.Output("n.png", encoding="normal"), esker.Output(pathlib.Path("t.csv"), "trees")
        baked = self.assert_bakes_alike(
            lambda window: window.bake(*outputs, encoding="uint8", range=(-60, "60m"), tiles=(2, 1), shared_edge=True,
                                       crs=32633, offset=(5e5, 4e6)),
            "bake", *WINDOW, *"-o h.tif -o :normal=n.png -o trees=t.csv --encoding uint8 --range -60,60 --tiles 2x1 "
            "--shared-edge --crs EPSG:32633 --offset 5e5,4e6".split())
        self.assertEqual(baked.files[0].range, (-60, 60))
        self.assertEqual([file.bytes for file in baked.files],
                         [os.path.getsize("ours" / file.path) for file in baked.files])

    def test_rows_from_the_south_are_the_samples_as_they_are(self):
        window = window_of_land()
        window.bake("land.f32", south_first=True)
        self.assertEqual(pathlib.Path("land.f32").read_bytes(), window.sample().tobytes())

    def test_a_target_grows_the_window_and_says_so(self):
        with self.assertWarnsRegex(esker.Notice, "grew to"):
            baked = self.assert_bakes_alike(lambda window: window.bake("out", target="unreal", features=False),
                                            "bake", *WINDOW, *"--for unreal --no-features -o out".split())
        self.assertEqual(baked.window.size, (127, 127))
        self.assertTrue(baked.settings)

    def test_maps_bake_as_by_the_command(self):
        self.assert_bakes_alike(lambda window: window.bake_maps("map.svg", style="atlas", title="Ås & <b>"),
                                "map", *WINDOW, "--style=atlas", "--title=Ås & <b>", "-o", "map.svg")

    def test_meshes_bake_as_by_the_command(self):
        self.assert_bakes_alike(
            lambda window: window.bake_meshes("a.glb", max_error=1, colors="vertices", omit=["water"], models="far"),
            "mesh", *WINDOW, *"-o a.glb --max-error 1 --colors vertices --no-water --models far".split())

    def test_a_batch_lists_its_worlds_and_goes_on(self):
        window = window_of_land()
        window.bake("{peak}/{seed}.npy", batch=esker.Batch(range(2), {"peak": ["-5m", 2.5]}))
        baked = window.bake("{peak}/{seed}.npy", batch=esker.Batch([0, 1, 7], {"peak": ["-5m", 2.5]}))
        self.assertEqual((baked.worlds, baked.kept, len(baked.files), len(baked.rows())), (6, 4, 2, 6))
        for row in baked.rows():
            world = window.world.derive(seed=row.seed, set=row.set)
            self.assertEqual(world.fingerprint, row.fingerprint)
            assert_array_equal(numpy.load(row.paths[0])[::-1], world.window(window.size, 2).sample())

    def test_a_shard_draws_its_share_of_the_maps(self):
        batch = esker.Batch(range(4), shard=(1, 2))
        self.assertEqual(window_of_land().bake_maps("{seed}.png", batch=batch).worlds, 2)
        self.command("map", *WINDOW, "--seed=3", "-o", "theirs.png")
        self.assertEqual(pathlib.Path("3.png").read_bytes(), pathlib.Path("theirs.png").read_bytes())

    def test_what_was_lost_is_announced(self):
        with self.assertWarnsRegex(esker.Notice, "a.png: samples were clipped") as caught:
            window_of_land().bake("a.png", range=(0, 1))
        self.assertEqual(caught.filename, __file__)
        with self.assertWarnsRegex(esker.Notice, "and 1 more: each world's range"):
            window_of_land().bake("{seed}.png", batch=esker.Batch([1, 2]))


if __name__ == "__main__":
    unittest.main()
