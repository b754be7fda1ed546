"""Rasters that other programs wrote, and our own, are read with the right value at the right place."""

import json
import unittest

import numpy
from PIL import Image

from importing import Importing, asc_text, geotags, png_bytes, terrain, tiff_bytes

LAND = terrain()
WHOLE = LAND.round()

# Metres in a degree of longitude and of latitude at 45 degrees, on WGS 84.
DEGREE_AT_45 = numpy.array([78846.8, 111131.8])


class Formats(Importing):
    def test_png_of_every_depth_and_colour_type(self):
        for color_type, bands, depths in (0, 1, (1, 2, 4, 8, 16)), (2, 3, (8, 16)), (4, 2, (8, 16)), (6, 4, (8, 16)):
            for depth in depths:
                with self.subTest(color_type=color_type, depth=depth):
                    greys = (LAND / 1000 * (2 ** depth - 1)).round().astype(int)
                    bits = numpy.repeat(greys, bands, axis=1)[..., None] >> numpy.arange(depth)[::-1] & 1
                    self.save("a.png", png_bytes(53, 37, depth, color_type, numpy.packbits(bits.reshape(37, -1), 1)))
                    self.assert_close(self.read("a.png", range="[-50,950]"), greys / (2 ** depth - 1) * 1000 - 50)

    def test_a_palette_gives_its_greys(self):
        indices = (LAND / 4).astype("u1")
        self.save("a.png", png_bytes(53, 37, 8, 3, indices, (b"PLTE", bytes(255 - n // 3 for n in range(768)))))
        self.assert_close(self.read("a.png", range="[0,255]"), 255 - indices)

    def test_heights_spelt_in_colours_are_recognised(self):
        for name, numbers in ("Terrain-RGB", (WHOLE + 10000) * 10), ("Terrarium", (WHOLE + 32768) * 256):
            colors = numbers.astype(int)[..., None] >> numpy.array([16, 8, 0]) & 255
            Image.fromarray(colors.astype("u1")).save(self.folder / "a.png")
            self.assert_close(self.read("a.png"), WHOLE)
            self.assertIn(name, self.said)

    def test_npy_of_any_type_order_and_shape(self):
        forms = [WHOLE.astype(kind) for kind in ("<f2", "<f4", ">f8", "<i2", ">i4", "<i8")]
        for values in *forms, numpy.asfortranarray(WHOLE), WHOLE[None], WHOLE[..., None]:
            self.assert_close(self.read(self.save("a.npy", values)), WHOLE, 0)

    def test_tiff_with_a_scale_an_offset_and_feet(self):
        items = {"scale": 0.5, "offset": -100, "unittype": "ft"}
        metadata = "".join(f'<Item name="a" sample="0" role="{role}">{text}</Item>' for role, text in items.items())
        tags = {**geotags(10, 0, 0, {1024: 1, 3076: 9002}), 42112: metadata}
        self.save("a.tif", tiff_bytes(WHOLE.astype("u2"), tags))
        self.assert_close(self.read("a.tif"), (WHOLE / 2 - 100) * 0.3048)
        self.assert_close(self.extent("a.tif"), [52 * 3.048, 36 * 3.048])
        self.assert_close(self.read("a.tif", height_units="metres"), WHOLE / 2 - 100)

    def test_a_tiff_that_begins_in_the_south_is_turned_only_if_it_is_on_the_earth(self):
        matrix = {34264: [10.0, 0.0, 0.0, 0.0, 0.0, 10.0] + [0.0] * 9 + [1.0]}
        self.save("a.tif", tiff_bytes(LAND, {**matrix, 34735: [1, 1, 0, 1, 3072, 0, 1, 32633]}))
        self.assert_close(self.read("a.tif"), LAND[::-1])
        self.assert_close(self.read(self.save("a.tif", tiff_bytes(LAND, matrix))), LAND)
        self.assertIn("'first_row'", self.said)

    def test_an_srtm_tile_is_placed_by_its_name(self):
        values = terrain(1201, 1201).round()
        self.save("s46e010.HGT", values.astype(">i2").tobytes())
        recipe = 'heightmap("s46e010.HGT", anchor: [10, -45])'
        points = ["0,0", "{},{}".format(*DEGREE_AT_45 * [0.5, -0.25])]
        found = self.esker("sample", "-e", recipe, *points).out.split()
        self.assert_close(list(map(float, found)), [values[0, 0], values[300, 600]], 0.01)
        (self.folder / "s46e010.HGT").rename(self.folder / "tile.hgt")
        self.assert_refused("give its 'cell'", "check", "tile.hgt")

    def test_an_asc_reads_the_same_however_it_was_saved(self):
        values = LAND.round(2) - 400
        text = asc_text(values, cell=2.5)
        forms = ["\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.upper(), text.title(),
                 "\n" + text.replace("\n", " \n\n"), text.replace(".", ","), text.replace(" ", "\t"), text.rstrip(),
                 text.replace(".", ",").replace(" ", ";"), text.replace("-", "\u2212"), text.replace(" ", "\xa0"),
                 text.encode("utf-16"), text.encode("utf-16-be")]
        self.assert_close(self.read(self.save("a.asc", text)), values)
        expected = self.json("check", "a.asc")["fingerprint"]
        for n, form in enumerate(forms):
            self.assertEqual(self.json("check", self.save("a.asc", form))["fingerprint"], expected, n)

    def test_commas_that_could_part_thousands_are_not_guessed_at(self):
        self.save("a.asc", asc_text(numpy.array([["1,250", "900"]])))
        self.assert_refused("line 6 has '1,250'", "check", "a.asc")


class OwnExports(Importing):
    RECIPE = "x * x / 900 + y / 2"
    WINDOW = ["--size", "40x23", "--step", "2.5", "--origin", "1000,-300"]

    def test_each_comes_back_in_metres_where_it_was(self):
        expected = self.floats("-e", self.RECIPE, *self.WINDOW)
        step = numpy.ptp(expected) / 65535
        cases = [("a.png", step), ("a.r16", step), ("a.raw", step, "--south-first"), ("a.npy", 0), ("a.f32", 0),
                 ("a.exr", 0), ("a.exr", 0, "--encoding=float32-rgb"), ("a.tif", 0), ("a.asc", 0),
                 ("a.tif", step, "--encoding=uint16"), ("a.asc", 0, "--offset=500000,4000000"),
                 ("a.tif", 0, "--crs=EPSG:32633", "--offset=500000,4000000"), ("a.png", 0.06, "--encoding=terrain-rgb"),
                 ("a.png", 0.004, "--encoding=terrarium"), ("a.raw", 257 * step, "--encoding=uint8")]
        for name, tolerance, *words in cases:
            with self.subTest(name=name, words=words):
                self.esker("bake", "-e", self.RECIPE, *self.WINDOW, *words, "-o", name)
                self.assert_close(self.read(name), expected, tolerance)
                window = self.json("bake", name, "-o", "again.npy")
                self.assertEqual((window["step"], window["origin"]), (2.5, [1000, -300, 0]))

    def test_a_geotiff_of_colours_says_what_they_are(self):
        self.esker("bake", "-e", "20km + x", "--size=3", "--step=1", "-o", ":terrarium=a.tif", "-o", ":normal=b.tif")
        self.assert_close(self.read("a.tif"), [[19999, 20000, 20001]] * 3)
        self.assertEqual(self.said, "")
        self.assert_refused("not one of heights", "check", "b.tif")
        self.esker("check", "-e", 'image("b.tif")')

    def test_a_window_of_another_size_or_step_still_covers_the_file(self):
        self.esker("bake", "-e", self.RECIPE, *self.WINDOW, "-o", "a.npy")
        expected = numpy.load(self.folder / "a.npy")
        self.assert_close(self.read("a.npy", "--size", "79x45")[::2, ::2], expected, 0)
        self.assert_close(self.read("a.npy", "--step", "1.25")[::2, ::2], expected, 0)
        self.assert_close(self.read("a.npy", "--step", "2.5", "--size", "4x3"), expected[10:13, 18:22], 0)

    def test_a_map_and_statistics_are_of_a_useful_size(self):
        self.save("small.npy", LAND[:27])
        self.save("long.npy", numpy.zeros((2, 8193)))
        self.assertEqual(self.json("map", "small.npy", "-o", "map.png")["size"], [1025, 513, 1])
        self.assertEqual(self.json("stats", "small.npy")["size"], [53, 27, 1])
        self.assertEqual(self.json("stats", "long.npy")["size"], [4097, 1, 1])

    def test_a_sidecar_reads_the_same_however_it_was_saved(self):
        self.esker("bake", "-e", self.RECIPE, *self.WINDOW, "-o", "a.r16")
        expected, text = self.read("a.r16"), (self.folder / "a.r16.json").read_text()
        for form in "\ufeff" + text.replace("\n", "\r\n\r\n"), text.encode("utf-16"), text.replace("2.5,", '"2,5",'), \
                json.dumps({key.upper(): value for key, value in json.loads(text).items()}):
            self.save("a.r16.json", form)
            self.assert_close(self.read("a.r16"), expected, 0)

    def test_a_sidecar_that_cannot_be_trusted_is_refused(self):
        self.esker("bake", "-e", self.RECIPE, *self.WINDOW, "-o", "a.png")
        text = (self.folder / "a.png.json").read_text()
        for old, new, cause in [('"width": 40', '"width": 41', "its sidecar says 41 by 23"),
                                ('sidecar": 1', 'sidecar": 2', "version 2"), ("2.5,", "2,5,", "decimal comma")]:
            self.save("a.png.json", text.replace(old, new))
            self.assert_refused(cause, "check", "a.png")


class WhatAFileCannotTell(Importing):
    def test_the_size_and_byte_order_of_raw_samples_are_found(self):
        for shape in (65, 65), (37, 53), (32, 128), (120, 50):
            for kind in "<u2", ">u2":
                greys = (terrain(*shape) * 60).astype(kind)
                self.assert_close(self.read(self.save("a.raw", greys.tobytes()), range="[0,65535]", encoding="uint16"),
                                  greys, 0)
                self.assertEqual("big-endian" in self.said, kind == ">u2")
        greys = (terrain(33, 33) / 4).astype("u1")
        self.save("a.raw", greys.tobytes())
        self.assert_close(self.read("a.raw", range="[0,255]", first_row="south"), greys[::-1])

    def test_what_has_no_one_sane_reading_is_asked_for_by_name(self):
        noise = numpy.random.default_rng(1).integers(0, 65536, (30, 50)).astype(">u2")
        self.save("a.raw", noise.tobytes())
        words = []
        for name, value in ("byte_order", "big"), ("columns", 50), ("range", "[0,65535]"):
            self.assert_refused(f"--set {name}=", "check", "a.raw", *words)
            words.append(f"--set={name}={value}")
        self.assert_close(self.read("a.raw", *words), noise, 0)
        self.assert_refused("give its 'encoding'", "check", self.save("a.raw", bytes(64 * 64)))

    def test_a_file_with_no_size_takes_the_extent_or_says_that_it_has_none(self):
        self.read(self.save("a.npy", LAND))
        self.assertIn("1 m apart", self.said)
        self.assertEqual(self.extent("a.npy", size="5200m"), [5200, 3600])
        self.assert_close(self.read("a.npy", extent="[520,360]"), LAND)
        self.assertEqual(self.said, "")


class Ground(Importing):
    def test_degrees_become_distances_on_the_ground(self):
        expected = DEGREE_AT_45 * [0.052, 0.036]
        self.save("a.tif", tiff_bytes(LAND, geotags(0.001, 7, 45.0185, {1024: 2})))
        self.assert_close(self.extent("a.tif"), expected, 0.01)
        self.save("a.asc", asc_text(WHOLE, 0.001, (7, 44.9815)))
        self.assert_close(self.extent("a.asc"), expected, 0.01)
        self.assert_close(self.extent("a.asc", units="metres"), [0.052, 0.036])

    def test_cells_that_are_not_square_are_baked_as_they_are_and_come_back_so(self):
        self.save("a.asc", asc_text(WHOLE, 0.001, (7, 44.9815)))
        self.assert_close(self.read("a.asc"), WHOLE, 0)
        for name in "b.tif", "b.asc", "b.exr", "b.f32":
            self.esker("bake", "a.asc", "-o", name)
            self.assert_close(self.read(name), WHOLE, 0)
            self.assert_close(self.extent(name), self.extent("a.asc"))
        self.esker("bake", "a.asc", "--tiles=1x2", "--shared-edge", "-o", "c.npy")
        for name, y, row in ("c_x0_y0.npy", 10, 8), ("c_x0_y1.npy", -10, 28):
            self.assert_close(float(self.esker("sample", name, f"0,{y * 111.1318}").out), WHOLE[row, 26], 0.01)
        self.assertEqual(self.json("bake", "a.asc", "-o", "b.tmx")["size"][1], 51)
        self.assertEqual(self.json("bake", "a.asc", "-o", "b.vox")["size"], [256] * 3)

    def test_normals_allow_for_cells_that_are_not_square(self):
        self.save("a.npy", 40.0 * numpy.mgrid[:5, :5][0])
        self.esker("bake", "a.npy", "--set=cell=[10,30]", "--encoding=normal", "-o", "a.png")
        self.assert_close(self.pixels("a.png")[2, 2], 127.5 * (1 + numpy.array([0, 0.8, 0.6])), 0.6)

    def test_a_prj_gives_the_units(self):
        self.save("a.asc", asc_text(WHOLE))
        self.save("a.prj", 'PROJCS["a",GEOGCS["b",UNIT["Degree",0.017]],UNIT["Foot_US",0.3048006096012192]],'
                           'VERTCS["c",UNIT["Foot",0.3048]]')
        self.assert_close(self.extent("a.asc"), numpy.array([520, 360]) * 1200 / 3937)
        self.assert_close(self.read("a.asc"), WHOLE * 0.3048)

    def test_a_world_file_places_a_picture(self):
        self.save("all.asc", asc_text(WHOLE))
        recipe = 'height = heightmap("all.asc"); part = heightmap("a.tif", anchor: height.anchor, outside: 0)'
        expected = numpy.zeros_like(WHOLE)
        expected[:9, 40:] = WHOLE[:9, 40:]
        self.save("a.tif", tiff_bytes(WHOLE[:9, 40:].astype("f4")))
        plain = "10.0\n0\n0\n-10.0\n500405.0\n4000365.0\n"
        for name, text in ("a.tfw", plain), ("a.TFW", "\ufeff" + plain.replace("\n", "\r\n\r\n")), \
                ("a.tifw", plain.replace(".", ",")), ("a.wld", plain.encode("utf-16")):
            self.save(name, text)
            self.assert_close(self.floats("-e", recipe, "--layer", "part"), expected, 0)
            (self.folder / name).unlink()

    def test_a_world_file_has_the_units_of_its_prj_and_says_nothing_of_greys(self):
        self.save("a.png", png_bytes(3, 2, 8, 0, [[1, 2, 3], [4, 5, 6]]))
        self.save("a.pgw", "100 0 0 -50 2e6 7e5")
        self.save("a.prj", 'PROJCS["a",UNIT["Foot",0.3048]]')
        self.assert_close(self.extent("a.png", range="[0,9]"), [60.96, 15.24])
        self.assert_refused("give the 'range'", "check", "a.png")

    def test_a_world_file_that_cannot_be_trusted_is_refused(self):
        self.save("a.npy", WHOLE)
        for text, cause in [("9 1 1 -9 0 0", "turned from north"), ("9 0 0 -9 0", "5 of a world file's six"),
                            ("9 0 0 -9 0 0 0", "after a world"), ("9 0 0 -9 nan 0", "not a number"),
                            ("0 0 0 -9 0 0", "cells cannot be")]:
            self.save("a.wld", text)
            self.assert_refused(cause, "check", "a.npy")

    def test_a_files_centre_as_the_offset_puts_an_export_back_on_it(self):
        self.save("a.asc", asc_text(WHOLE))
        self.esker("bake", "a.asc", "--offset=500265,4000185", "-o", "b.asc")
        self.assertIn("xllcorner 500000\nyllcorner 4000000\n", (self.folder / "b.asc").read_text())

    def test_files_with_one_anchor_line_up(self):
        self.save("all.asc", asc_text(WHOLE))
        self.save("part.asc", asc_text(WHOLE[:9, 40:], corner=(500400, 4000280)))
        recipe = 'height = heightmap("all.asc"); part = heightmap("part.asc", anchor: height.anchor, outside: 0)'
        expected = numpy.zeros_like(WHOLE)
        expected[:9, 40:] = WHOLE[:9, 40:]
        self.assert_close(self.floats("-e", recipe, "--layer", "part"), expected, 0)

    def test_voids_are_filled_and_counted_however_they_are_marked(self):
        voids = numpy.hypot(*numpy.mgrid[-20:17, -25:28]) < 4
        files = [("a.asc", asc_text(numpy.where(voids, 0, WHOLE), more="nodata_value 0\n")),
                 ("a.npy", numpy.where(voids, numpy.nan, WHOLE)), ("a.npy", numpy.where(voids, -3.4e38, WHOLE)),
                 ("a.tif", tiff_bytes(numpy.where(voids, -1, WHOLE), {42113: "-1"})),
                 ("a.tif", tiff_bytes(numpy.where(voids, -32768, WHOLE).astype("i2")))]
        for name, contents in files:
            filled = self.read(self.save(name, contents))
            self.assertIn(f"{voids.sum()} of its {voids.size} samples are voids", self.said)
            self.assert_close(filled[~voids], WHOLE[~voids], 0)
            self.assert_close(filled, WHOLE, 30)
            self.assert_close(self.read(name, "--layer", "height.known"), ~voids, 0)

    def test_a_trench_or_a_white_summit_is_not_taken_for_a_void(self):
        for values in -9999 - (WHOLE - WHOLE[5, 5]), numpy.linspace(0, 65535, 16).reshape(4, 4):
            self.assert_close(self.read(self.save("a.npy", values)), values, 0)

    def test_smoothing_restores_the_slopes_that_8_bits_lost(self):
        land = terrain(300, 400)
        Image.fromarray((land / 8).round().astype("u1")).save(self.folder / "a.png")
        stepped = self.read("a.png", range="[0,2040]")
        self.assertIn("steps of 8 m", self.said)
        smooth = self.read("a.png", range="[0,2040]", steps="smooth")
        self.assert_close(smooth, stepped, 4.001)
        self.save("a.png", png_bytes(400, 300, 16, 0, numpy.repeat((land / 8).round().astype("u1"), 2, axis=1)))
        self.assert_close(self.read("a.png", range="[0,2040]", steps="smooth"), smooth, 1e-3)
        for axis in 0, 1:
            self.assertLess(numpy.diff(smooth - land, axis=axis).std(), numpy.diff(stepped - land, axis=axis).std() / 8)

    def test_elevation_can_be_eroded_and_given_detail(self):
        self.save("a.asc", asc_text(WHOLE, cell=60))
        self.save("a.esk", 'dem = heightmap("a.asc"); extent = dem.extent\n'
                           "worn = erode(dem, cell: 20m, strength: 0.4).height\n"
                           "height = dem + 3m * perlin(wavelength: 50m)")
        worn, rough, plain = (self.floats("a.esk", "--step=30", "--layer", name) for name in ("worn", "height", "dem"))
        self.assert_close(plain[::2, ::2], WHOLE, 0)
        self.assertTrue(0.5 < (rough - plain).std() and abs(rough - plain).max() <= 3)
        self.assertGreater((plain - worn).max(), 10)
        self.assertGreater(numpy.corrcoef(worn.ravel(), plain.ravel())[0, 1], 0.9)


class Recipes(Importing):
    def test_paths_are_from_the_recipe_that_names_them(self):
        self.save("main.esk", 'height = use("parts/part.esk")')
        self.save("parts/part.esk", 'height = heightmap("data\\a.npy")')
        self.save("parts/data/a.npy", numpy.full((2, 2), 7.0))
        self.save("data/a.npy", numpy.full((2, 2), 9.0))
        self.assertEqual(self.esker("sample", "main.esk", "0,0").out, "7\n")

    def test_a_world_may_have_an_awkward_name(self):
        for name in "it's <1>, #2.npy", 'the "big" one.npy', "höhe.NPY.npy":
            self.assert_close(self.read(self.save(f"a b/{name}", WHOLE)), WHOLE, 0)

    def test_the_fingerprint_follows_the_samples_and_not_the_format(self):
        changed = WHOLE.copy()
        changed[20, 20] += 1
        files = [("a.npy", WHOLE), ("a.tif", tiff_bytes(WHOLE.astype("i2"))), ("a.npy", changed)]
        first, same, other = (self.json("check", self.save(*file))["fingerprint"] for file in files)
        self.assertEqual(first, same)
        self.assertNotEqual(first, other)

    def test_an_image_gives_each_channel_from_0_to_1(self):
        pixels = numpy.random.default_rng(2).integers(0, 256, (5, 7, 4))
        red, green, blue, alpha = pixels.transpose(2, 0, 1) / 255
        channels = {"red": red, "green": green, "blue": blue, "alpha": alpha,
                    "grey": (0.2126 * red + 0.7152 * green + 0.0722 * blue) * alpha,
                    "color": pixels[..., :3] @ [65536, 256, 1]}
        for name in "a.png", "a.tif":
            Image.fromarray(pixels.astype("u1")).save(self.folder / name)
            for channel, expected in channels.items():
                recipe = f'paint = image("{name}", size: 600m, at: [1km, 2km], channel: {channel})'
                window = "--size=7x5", "--step=100", "--origin=700,1800"
                self.assert_close(self.floats("-e", recipe, "--layer=paint", *window), expected)


if __name__ == "__main__":
    unittest.main()
