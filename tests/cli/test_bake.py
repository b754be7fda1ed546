"""Baked files, as NumPy, Pillow and zlib read them."""

import re
import struct
import unittest
import zlib

import numpy
from numpy.testing import assert_array_equal
from PIL import Image

from harness import LOPSIDED, PAINTED, Case

NOISE = "100 * perlin(wavelength: 37, octaves: 4)"


class Formats(Case):
    def test_floats_have_the_north_row_first(self):
        self.esker("bake", "-e", LOPSIDED, *"--size 3x2 --step 2 --origin -4,10 -o a.npy -o a.f32".split())
        expected = numpy.array([[11996, 11998, 12000], [9996, 9998, 10000]], "<f4")
        array = numpy.load(self.folder / "a.npy")
        self.assertEqual(array.dtype, expected.dtype)
        assert_array_equal(array, expected)
        self.assertEqual((self.folder / "a.f32").read_bytes(), expected.tobytes())

    def test_a_volume_is_slices_from_the_lowest(self):
        array = self.floats("-e", "x + 10 * y + 100 * z", *"--size 4x3x2 --step 1 --origin 0,0,5".split())
        z, y, x = numpy.mgrid[5:7, 2:-1:-1, 0:4]
        assert_array_equal(array, x + 10 * y + 100 * z)

    def test_a_window_of_many_strips_is_whole_in_every_format(self):
        window = "--size 2100x2100 --step 1 --origin 0,0 -o a.png -o a.npy".split()
        self.esker("bake", "-e", "x + 30 * y", "--range", "0,65535", *window)
        y, x = numpy.mgrid[2099:-1:-1, 0:2100]
        assert_array_equal(numpy.load(self.folder / "a.npy"), x + 30 * y)
        assert_array_equal(self.pixels("a.png"), x + 30 * y)

    def test_a_png_is_one_sound_zlib_stream_in_sound_chunks(self):
        self.esker("bake", "-e", NOISE, *"--size 1000x700 --step 1 -o a.png".split())
        data, at, chunks = (self.folder / "a.png").read_bytes(), 8, []
        while at < len(data):
            end = at + 8 + int.from_bytes(data[at:at + 4], "big")
            self.assertEqual(zlib.crc32(data[at + 4:end]), int.from_bytes(data[end:end + 4], "big"))
            chunks.append((data[at + 4:at + 8], data[at + 8:end]))
            at = end + 4
        self.assertEqual(chunks[0], (b"IHDR", struct.pack(">IIBBBBB", 1000, 700, 16, 0, 0, 0, 0)))
        self.assertEqual({kind for kind, _ in chunks[1:-1]}, {b"IDAT"})
        self.assertEqual(len(zlib.decompress(b"".join(body for _, body in chunks[1:-1]))), 700 * 2001)

    def test_a_png_holds_the_nearest_grey_of_the_reported_range(self):
        for size in ("1x1", "1x300", "301x1", "257x130", "300000x3"):
            report = self.json("bake", "-e", NOISE, "--size", size, *"--step 1.3 -o a.png -o a.npy".split())
            low, high = report["files"][0]["range"]
            exact = (numpy.load(self.folder / "a.npy").astype(float) - low) / (high - low) * 65535
            self.assertLessEqual(abs(self.pixels("a.png") - exact).max(), 0.5001, size)

    def test_a_colour_is_rgb_and_a_category_a_palette_of_its_classes(self):
        outputs = "-o color=c.png -o biome=b.png -o biome=b.npy".split()
        self.esker("bake", "-e", PAINTED, "--size", "65x40", "--step", "2", *outputs)
        assert_array_equal(self.pixels("c.png")[0, [0, -1]], [[0, 0, 0xc0], [0xff, 0x80, 1]])
        assert_array_equal(self.pixels("b.png"), numpy.load(self.folder / "b.npy"))
        classes = self.json("check", "-e", PAINTED)["layers"][1]["classes"]
        with Image.open(self.folder / "b.png") as image:
            self.assertEqual(bytes(image.getpalette()[:9]).hex(), "".join(each["color"][1:] for each in classes))

    def test_an_extension_works_in_any_letter_case(self):
        self.esker("bake", "-e", "x", "--size", "3", "-o", "A.PNG")
        self.assertEqual(self.pixels("A.PNG").shape, (3, 3))

    def test_threads_and_instruction_sets_change_no_byte(self):
        for command in ("bake", "map"):
            for name, speed in (("a.png", "--threads 1 --simd scalar"), ("b.png", "--threads=7")):
                self.esker(command, "-e", NOISE, "--size", "700x400", "-o", name, *speed.split())
            self.assertEqual((self.folder / "a.png").read_bytes(), (self.folder / "b.png").read_bytes())


class Ranges(Case):
    def test_a_measured_range_is_announced_and_gives_the_same_file_again(self):
        done = self.esker("bake", "-e", NOISE, "--size", "50", "-o", "a.png", "--quiet")
        self.assertIn("separate bakes need one range", done.err)
        self.assertEqual((self.pixels("a.png").min(), self.pixels("a.png").max()), (0, 65535))
        stated = re.search(r"--range (\S+)", done.err)[1]
        again = self.esker("bake", "-e", NOISE, "--size", "50", "-o", "b.png", "-q", "--range", stated)
        self.assertEqual(again.err, "")
        assert_array_equal(self.pixels("a.png"), self.pixels("b.png"))

    def test_height_range_serves_height_and_water_alone(self):
        recipe = "height_range = [-1km, 1km]\nheight = x\nwater = 0\nother = x"
        report = self.json("bake", "-e", recipe, *"--size 3 -o a.png -o water=b.png -o other=c.png -o a.npy".split())
        self.assertEqual([file["range_source"] for file in report["files"]], ["recipe", "recipe", "measured", None])

    def test_clipping_is_counted_and_announced(self):
        done = self.esker("bake", "-e", "x", *"--size 5x1 --step 1 --range -1,100cm -o a.png".split())
        self.assertIn("2 samples were clipped", done.err)
        assert_array_equal(self.pixels("a.png"), [[0, 0, 32768, 65535, 65535]])

    def test_samples_that_are_not_finite_are_announced_in_every_format(self):
        recipe = "huge = x * 1e38 * 9\nheight = select(x > 1.5, huge - huge * 2, huge)"
        done = self.esker("bake", "-e", recipe, *"--size 4x1 --step 1 --origin -1,0 -q -o a.png -o a.npy".split())
        self.assertIn("a.png: 3 samples are NaN or infinite", done.err)
        self.assertIn("a.npy: 3 samples are NaN or infinite", done.err)
        assert_array_equal(numpy.load(self.folder / "a.npy"), [[-numpy.inf, 0, numpy.inf, numpy.nan]])
        assert_array_equal(self.pixels("a.png"), [[0, 0, 65535, 0]])

    def test_a_range_that_no_file_uses_is_announced(self):
        self.assertIn("no effect", self.esker("bake", "-e", "x", *"--size 2 --range 0,1 -o a.npy".split()).err)


class Windows(Case):
    def test_windows_at_one_step_share_their_samples(self):
        for west, inner in (("-3", "-0.9,-2.1"), ("999999000", "999999002.1,-2.1")):
            whole = self.floats("-e", NOISE, "--size", "20", "--step", "30cm", f"--origin={west},-3")
            part = self.floats("-e", NOISE, "--size", "5x4", "--step", "0.3", "--origin", inner)
            self.assertEqual(part.tobytes(), whole[13:17, 7:12].tobytes())

    def test_the_default_window_is_the_whole_extent(self):
        array = self.floats("-e", f"extent = [2km, 1km]\nheight = {LOPSIDED}")
        self.assertEqual(array.shape, (513, 1025))
        self.assertEqual((array[-1, 0], array[0, -1]), (-501000, 501000))

    def test_the_window_that_is_reported_gives_the_same_samples_again(self):
        done = self.esker("bake", "-e", "perlin(2km, 5)", "--size", "33x20", "-o", "a.npy")
        again = self.floats("-e", "perlin(2km, 5)", *re.search(r"window: (.*)", done.err)[1].split())
        assert_array_equal(again, numpy.load(self.folder / "a.npy"))

    def test_detail_is_everything_for_a_bake_and_follows_the_step_for_a_map(self):
        window = ["-e", NOISE, "--size", "8", "--step", "10"]
        self.assertEqual(self.json("bake", *window, "-o", "a.npy")["detail"], 0)
        self.assertEqual(self.json("map", *window, "-o", "a.png")["detail"], 20)
        self.assertEqual(self.json("map", *window, "-o", "a.png", "--detail", "0")["detail"], 0)
        self.assertFalse(numpy.array_equal(self.floats(*window), self.floats(*window, "--detail", "20m")))


class Maps(Case):
    def test_a_map_of_many_strips_has_no_seam(self):
        self.esker("map", "-e", "5 * sin(x * 20) + 1", *"--size 2100 --step 1 -o a.png".split())
        pixels = self.pixels("a.png")
        self.assertEqual(pixels.shape, (2100, 2100, 3))
        self.assertTrue((pixels == pixels[0]).all())
        self.assertGreater(pixels[0, :, 0].std(), 20)

    def test_the_island_is_land_in_a_sea(self):
        self.esker("map", "island", "--size", "129", "-o", "a.png")
        pixels = self.pixels("a.png").astype(int)
        is_blue = pixels[..., 2] > pixels[..., 0] + 35
        self.assertTrue(is_blue[[0, 0, -1, -1], [0, -1, 0, -1]].all())
        self.assertLess(is_blue[48:80, 48:80].mean(), 0.3)

    def test_other_layers_are_shown_by_themselves(self):
        self.esker("map", "-e", PAINTED, *"--size 40 --step 1 --layer color -o a.png -o biome=b.png".split())
        assert_array_equal(self.pixels("a.png")[0, 0], [0, 0, 0xc0])
        self.assertLessEqual(len(numpy.unique(self.pixels("b.png").reshape(-1, 3), axis=0)), 3)

    def test_a_range_fixes_the_colours_across_windows(self):
        for name, size in (("a.png", "4x1"), ("b.png", "9x1")):
            self.esker("map", "-e", "a = x", *f"-o a={name} --range 0,9 --step 1 --origin 0,0 --size {size}".split())
        assert_array_equal(self.pixels("a.png"), self.pixels("b.png")[:, :4])


if __name__ == "__main__":
    unittest.main()
