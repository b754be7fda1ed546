"""What esker map can add to a map."""

import unittest

import numpy

from harness import Case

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

    def test_wrong_values_are_refused(self):
        for interval in ("0", "-5", "often"):
            self.assert_refused("nor auto", "map", *RAMP, "--contours", interval, "-o", "a.png")
        self.assert_refused("absent.ttf", "map", *RAMP, "--legend", "--font", "absent.ttf", "-o", "a.png")
        self.assert_refused("does not take --legend", "bake", *RAMP, "--legend", "-o", "a.png")


if __name__ == "__main__":
    unittest.main()
