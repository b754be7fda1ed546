"""What esker map can add to a map."""

import unittest

import numpy

from harness import Case, collection, feature

RAMP = ["-e", "300 + x / 2", "--size", "600x400", "--step", "1"]


class Additions(Case):
    def changed_by(self, *options):
        """The rows and the columns of the pixels that the options change."""
        self.esker("map", *RAMP, "-o", "plain.png")
        self.esker("map", *RAMP, *options, "-o", "more.png")
        return numpy.nonzero((self.pixels("plain.png") != self.pixels("more.png")).any(axis=2))

    def test_contours_lie_at_multiples_of_their_interval(self):
        _, columns = self.changed_by("--contours", "0.02km")
        heights = 150 + columns / 2
        self.assertEqual(set(numpy.round(heights / 20)), set(range(8, 23)))
        self.assertLess(abs(heights - 20 * numpy.round(heights / 20)).max(), 2)

    def test_a_chosen_interval_is_reported_and_can_be_given_again(self):
        interval = self.json("map", *RAMP, "--contours", "auto", "-o", "a.png")["files"][0]["contour_interval"]
        done = self.esker("map", *RAMP, "--contours", str(interval), "-o", "b.png")
        self.assertIn(f"contours every {interval:g}", done.err)
        self.assertEqual((self.folder / "a.png").read_bytes(), (self.folder / "b.png").read_bytes())

    def test_the_scale_bar_and_the_legend_keep_to_their_corners(self):
        rows, columns = self.changed_by("--scale-bar")
        self.assertTrue(rows.min() > 200 and columns.max() < 300)
        rows, columns = self.changed_by("--legend")
        self.assertTrue(rows.max() > 300 and columns.min() > 300)

    def test_a_colour_scale_is_told_of_only_where_there_is_one(self):
        words = "--size", "9", "-o", "a.png"
        self.assertIn("colour scale", self.esker("map", "-e", "x", *words).err)
        dirt = "height = 5; biome = classify(sea: 0, else: dirt)"
        self.assertNotIn("colour scale", self.esker("map", "-e", dirt, *words).err)
        red, green, blue = self.pixels("a.png")[4, 4]
        self.assertTrue(red > green > blue)

    def test_wrong_values_are_refused(self):
        for interval in ("0", "-5", "often"):
            self.assert_refused("nor auto", "map", *RAMP, "--contours", interval, "-o", "a.png")
        self.assert_refused("absent.ttf", "map", *RAMP, "--legend", "--font", "absent.ttf", "-o", "a.png")
        self.assert_refused("does not take --legend", "bake", *RAMP, "--legend", "-o", "a.png")


def box(x, y, width, height):
    return [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]


class Places(Case):
    """On flat white ground, where all that is not white is a place."""

    def draw(self, *words, **layers):
        recipe = 'height = 5\ncolor = "#ffffff"\n'
        for name, features in layers.items():
            (self.folder / f"{name}.geojson").write_text(collection(*features))
            recipe += f'{name} = shapes("{name}.geojson", units: metres)\n'
        self.esker("map", "-e", recipe, "-o", "a.png", *(words or "--size 100 --step 1 --origin 0,0".split()))
        return self.pixels("a.png")[::-1].astype(int)

    def test_a_road_has_its_width_the_colour_of_its_class_and_parapets_on_a_bridge(self):
        def across(**properties):
            road = feature("LineString", [[50, -10], [50, 110]], width=12, **properties)
            return self.draw(roads=[road])[40]
        rows = [across(**{"class": n}) for n in range(4)]
        self.assertEqual(len({tuple(row[50]) for row in rows}), 4)
        for row in rows:
            self.assertEqual(list(numpy.nonzero((row == row[50]).all(1))[0]), list(range(45, 56)))
        self.assertLess(across(bridge=1)[57].sum(), across(bridge=0)[57].sum() - 100)

    def test_a_building_smaller_than_a_pixel_tints_it_by_its_area(self):
        def ink(side):
            house = feature("Polygon", [box(395, 395, side, side)], roof=0, height=0)
            return (255 - self.draw(*"--size 20 --step 40 --origin 0,0".split(), buildings=[house])).sum()
        self.assertAlmostEqual(ink(20) / ink(10), 4, delta=0.5)

    def test_a_plot_is_filled_but_for_its_hole(self):
        green = self.draw(parks=[feature("Polygon", [box(10, 10, 80, 80), box(40, 40, 20, 20)])])
        self.assertGreater(green[20, 20, 1], green[20, 20, 0] + 20)
        self.assertTrue((green[43:58, 43:58] == 255).all() and (green[:8] == 255).all())

    def test_windows_join_to_the_bit_at_any_scale(self):
        random = numpy.random.default_rng(5)

        def turned(side):
            angles = random.uniform(0, 6) + numpy.arange(5) % 4 * numpy.pi / 2
            corners = side * numpy.stack([numpy.cos(angles), numpy.sin(angles)], 1)
            return [(random.uniform(0, 300, 2) + corners).tolist()]
        layers = {"roads": [feature("LineString", random.uniform(0, 300, (3, 2)).tolist(), width=n * 5, bridge=n % 2)
                            for n in range(9)],
                  "buildings": [feature("Polygon", turned(9), height=n, roof=n % 5, kind=n % 15) for n in range(60)],
                  "lots": [feature("Polygon", turned(40), use=n - 1) for n in range(8)]}
        for step in (0.25, 4):
            whole = self.draw("--size=600", f"--step={step}", f"--origin={-8 * step},0", **layers)
            part = self.draw("--size=560x41", f"--step={step}", f"--origin={23 * step},{19 * step}", **layers)
            self.assertGreater(len(numpy.unique(part)), 100)
            numpy.testing.assert_array_equal(part, whole[19:60, 31:591])


if __name__ == "__main__":
    unittest.main()
