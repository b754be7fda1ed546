"""Encodings, sidecars and tiles, as NumPy and Pillow read them."""

import json
import resource
import unittest

import numpy
from numpy.testing import assert_allclose, assert_array_equal

from harness import PAINTED, Case, limiting_files_to

#: No flip or turn maps it to itself.
SLOPE = ["-e", "x + 30 * y", *"--size 7x4 --step 2 --origin -4,10".split()]
NORTH, EAST = numpy.mgrid[16:9:-2, -4:9:2]
HEIGHTS = EAST + 30 * NORTH

WEIGHED = PAINTED + """
a = perlin(wavelength: 9)
b = 3 * perlin(wavelength: 11)
c = abs(x) / 40 * (y > 0)
"""


class Files(Case):
    def array(self, name, kind, *shape):
        return numpy.fromfile(self.folder / name, kind).reshape(shape)

    def sidecar(self, name):
        return json.loads((self.folder / f"{name}.json").read_bytes())


class Encodings(Files):
    def test_integers_span_the_range(self):
        self.esker("bake", *SLOPE, *"--range 0,65535 -o a.r16 -o a.raw".split())
        self.esker("bake", *SLOPE, *"--range 250,505 --encoding uint8 -o b.raw -o b.png".split())
        assert_array_equal(self.array("a.r16", "<u2", 4, 7), HEIGHTS)
        assert_array_equal(self.array("a.raw", "<u2", 4, 7), HEIGHTS)
        assert_array_equal(self.array("b.raw", "u1", 4, 7), HEIGHTS - 250)
        assert_array_equal(self.pixels("b.png"), HEIGHTS - 250)

    def test_an_ascii_grid_restores_floats_of_every_size(self):
        for recipe in ("pow(10, y) * (1 + x / 8e6)", "pow(10, y) * perlin(wavelength: 3.3)"):
            exact = self.floats("-e", recipe, *"--size 200x25 --step 1 --origin -100,-12 -o a.asc".split())
            assert_array_equal(numpy.loadtxt(self.folder / "a.asc", skiprows=6).astype("f4"), exact)

    def test_rows_can_run_from_the_south_in_each_slice_of_many_strips(self):
        words = "--size 2100x2050x2 --step 1 --origin 0,0,0 --range 0,65535 --south-first -o a.r16 -o a.f32"
        self.esker("bake", "-e", "x + 30 * y + 7 * z", *words.split())
        z, y, x = numpy.ogrid[0:2, 0:2050, 0:2100]
        assert_array_equal(self.array("a.r16", "<u2", 2, 2050, 2100), x + 30 * y + 7 * z)
        assert_array_equal(self.array("a.f32", "<f4", 2, 2050, 2100), x + 30 * y + 7 * z)
        self.assertEqual(self.sidecar("a.r16")["first_row"], "south")

    def test_web_encodings_decode_by_their_published_formulas(self):
        outputs = "-o height:terrain-rgb=a.png -o :terrarium=b.png -o a.npy".split()
        self.esker("bake", "-e", "4000 * perlin(wavelength: 30)", *"--size 50x31 --step 1".split(), *outputs)
        heights = numpy.load(self.folder / "a.npy").astype(float)
        assert_allclose(self.pixels("a.png") @ [65536, 256, 1] / 10 - 10000, heights, atol=0.05001, rtol=0)
        assert_allclose(self.pixels("b.png") @ [256, 1, 1 / 256] - 32768, heights, atol=1 / 511, rtol=0)

    def test_what_a_web_encoding_cannot_hold_is_reported(self):
        done = self.esker("bake", "-e", "x", "--size=3x1", "--step=20km", "-o:terrain-rgb=a.png", "-o:terrarium=b.png")
        self.assertIn("a.png: 1 sample was clipped", done.err)
        self.assertNotIn("b.png: 1 sample", done.err)
        assert_array_equal(self.pixels("a.png")[0, 0], [0, 0, 0])

    def test_normals_are_those_of_the_surface_up_to_its_edges(self):
        outputs = "-o :normal=up.png -o :normal-dx=down.png".split()
        self.esker("bake", "-e", "x * x / 20 + y / 2", *SLOPE[2:], *outputs)
        normals = numpy.stack([-EAST / 10, numpy.full(EAST.shape, -0.5), numpy.ones(EAST.shape)], -1)
        normals /= numpy.linalg.norm(normals, axis=-1, keepdims=True)
        assert_allclose(self.pixels("up.png"), 127.5 + 127.5 * normals, atol=0.501)
        assert_allclose(self.pixels("down.png"), 127.5 + 127.5 * normals * [1, -1, 1], atol=0.501)

    def test_weights_sum_to_full_and_each_is_within_a_level_of_its_share(self):
        outputs = "-o a,b,biome,c:splat=s.png -o a,b,biome,c:masks=m.png -o a,b,c:splat=few.png".split()
        floats = [word for name in ("a", "b", "biome", "c") for word in ("-o", f"{name}={name}.npy")]
        self.esker("bake", "-e", WEIGHED, *"--size 90x61 --step 1".split(), *outputs, *floats)
        a, b, biome, c = (numpy.load(self.folder / f"{name}.npy") for name in ("a", "b", "biome", "c"))
        weights = numpy.stack([a, b, biome == 0, biome == 1, biome == 2, c], -1).clip(0).astype(float)
        splats = numpy.dstack([self.pixels("s_0.png"), self.pixels("s_1.png")]).astype(int)
        assert_array_equal(splats.sum(-1), 255)
        self.assertLess(abs(splats[..., :6] - 255 * weights / weights.sum(-1, keepdims=True)).max(), 1)
        self.assertFalse(splats[..., :6][weights == 0].any())

        names = ["a", "b", "sea", "rock", "grass", "c"]
        self.assertEqual(self.sidecar("s_0.png")["weights"] + self.sidecar("s_1.png")["weights"], names)
        assert_array_equal(numpy.dstack([self.pixels(f"m_{name}.png") for name in names]), splats[..., :6])

        is_bare = (a <= 0) & (b <= 0) & (c <= 0)
        self.assertTrue(is_bare.any())
        self.assertTrue((self.pixels("few.png")[is_bare] == [255, 0, 0, 0]).all())

    def test_a_class_as_an_integer_is_its_index(self):
        outputs = "-o :uint8=a.png -o a.r16 -o a.npy".split()
        self.esker("bake", "-e", PAINTED, *"--size 60x41 --step 2 --layer biome".split(), *outputs)
        assert_array_equal(self.pixels("a.png"), numpy.load(self.folder / "a.npy"))
        assert_array_equal(self.array("a.r16", "<u2", 41, 60), self.pixels("a.png"))
        self.assertEqual(self.sidecar("a.png")["classes"], ["sea", "rock", "grass"])

    def test_a_system_that_may_not_be_in_metres_is_reported(self):
        for code, count in (32633, 0), (27700, 0), (2263, 1):
            warnings = self.json("bake", "-e", "x", "--size=3", f"--crs={code}", "-o", "a.tif")["warnings"]
            self.assertEqual(["if it is in feet" in each for each in warnings], [True] * count)
        self.assert_refused("in degrees", "bake", "-e", "x", "--crs=4301", "-o", "b.tif")

    def test_what_cannot_be_written_is_refused_by_name(self):
        many = ",".join(["biome"] * 11)
        for cause, words in (("did you mean 'terrarium'", "-o :terarium=a.png"), ("use .png, .tif", "-o :normal=a.r16"),
                             ("'color' is not one", "-o color:normal=a.png"), ("use .png, .tif", "-o color=a.exr"),
                             ("only as the encodings splat", "-o height,biome=a.png"),
                             ("'color' is not one", "-o height,color:splat=a.png"),
                             ("limit of 32 weights", f"-o {many}:splat=a.png"),
                             ("the same file", "-o biome,biome:masks=a.png"), ("row order", "--south-first -o a.png"),
                             ("is flat", "--size 2x2x2 -o a.tif"), ("in degrees", "--crs epsg:4326 -o a.tif"),
                             ("such as EPSG:32633", "--crs utm -o a.tif"), ("not a code", "--crs EPSG:900913 -o a.tif"),
                             ("needs --tiles", "--shared-edge -o a.png"), ("cannot be split", "--tiles 6 -o a.png"),
                             ("several files", "--tiles 2 -o /dev/null"),
                             ("not written in order", "--south-first -o /dev/stdout"),
                             ("limit of 100000 files", "--size 999 --tiles 999 -o a.png")):
            self.assert_refused(cause, "bake", "-e", PAINTED, "--size", "5", *words.split())


class Sidecars(Files):
    RECIPE = 'peak = 5m # "quoted", <tagged> & \\ \t é\nheight = peak * perlin(wavelength: 30)\n'

    def test_a_sidecar_reads_a_file_back_in_metres_and_makes_it_again(self):
        name = 'a "b", <c>.png'
        words = "--size 9x6 --step 0.3 --origin -1.1,7 --detail 2 --seed 18446744073709551615 --set peak=900m".split()
        report = self.json("bake", "-e", self.RECIPE, *words, "-o", name, "-o", "a.npy")
        self.assertEqual(report["files"][0]["sidecar"], f"{name}.json")
        said = self.sidecar(name)
        self.assertEqual((said["esker_sidecar"], said["encoding"], said["recipe"]), (1, "uint16", self.RECIPE))
        low, high = said["range"]
        assert_allclose(low + self.pixels(name) / 65535 * (high - low), numpy.load(self.folder / "a.npy"),
                        atol=(high - low) / 131000, rtol=0)

        again = [f"--size={said['width']}x{said['height']}", "--origin={},{}".format(*said["origin"]),
                 f"--range={low},{high}", *(f"--{key}={said[key]}" for key in ("step", "detail", "seed", "layer")),
                 *(f"--set={key}={value}" for key, value in said["set"].items())]
        self.assertEqual(self.json("bake", "-e", said["recipe"], *again, "-o", "b.png")["fingerprint"],
                         said["fingerprint"])
        self.assertEqual((self.folder / "b.png").read_bytes(), (self.folder / name).read_bytes())

    def test_files_that_describe_themselves_have_none(self):
        self.esker("bake", *SLOPE, *"-o a.tif -o a.asc -o a.exr -o /dev/null".split())
        self.assertEqual(self.names(), ["a.asc", "a.asc.json", "a.exr", "a.exr.json", "a.tif"])

    def test_a_sidecar_that_cannot_be_written_stops_its_file(self):
        (self.folder / "a.png.json").mkdir()
        self.assert_refused("is a folder", "bake", *SLOPE, "-o", "a.png")


class Tiles(Files):
    WINDOW = ["-e", PAINTED, *"--size 61x41 --step 1 --origin 3,-8".split()]

    def test_tiles_join_into_the_whole_on_one_range(self):
        self.esker("bake", *self.WINDOW, *"-o h.png -o :normal=n.png".split())
        done = self.esker("bake", *self.WINDOW, *"--tiles 3x2 -o h.png -o :normal=n.png".split())
        self.assertEqual(done.err.count("separate bakes need one range"), 1)
        for name in "hn":
            rows = [numpy.hstack([self.pixels(f"{name}_x{x}_y{y}.png") for x in range(3)]) for y in range(2)]
            assert_array_equal(numpy.vstack(rows), self.pixels(f"{name}.png"))

    def test_tiles_can_share_their_edges(self):
        self.esker("bake", *self.WINDOW, "-o", "h.png")
        self.esker("bake", *self.WINDOW, *"--tiles 3x2 --shared-edge -o h.png".split())
        for y, x in numpy.ndindex(2, 3):
            name = f"h_x{x}_y{y}.png"
            assert_array_equal(self.pixels(name), self.pixels("h.png")[20 * y:20 * y + 21, 20 * x:20 * x + 21])
            self.assertEqual(self.sidecar(name)["origin"], [3 + 20 * x, 12 - 20 * y])

    def test_there_may_be_more_tiles_than_open_files(self):
        self.esker("bake", *self.WINDOW, "--tiles", "10", "-o", "h.r16",
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)))
        self.assertEqual(len(self.names()), 200)


class Failures(Files):
    def test_a_disk_that_fills_at_any_point_changes_no_file(self):
        noise = ["-e", "perlin(wavelength: 3)", "--size", "300x270", "--step", "1"]
        for extension in ("tif", "exr", "asc", "r16", "hfield", "png"):
            old = self.folder / f"a_x1_y0.{extension}"
            words = ["bake", *noise, "--tiles", "2x1", "-o", f"a.{extension}"]
            size = max(file["bytes"] for file in self.json(*words)["files"])
            for name in self.names():
                (self.folder / name).unlink()
            old.write_text("before")
            for limit in (4, size // 2, size - 1):
                self.assert_refused("File too large", *words, status=1, preexec_fn=limiting_files_to(limit))
                self.assertEqual(old.read_text(), "before")


if __name__ == "__main__":
    unittest.main()
