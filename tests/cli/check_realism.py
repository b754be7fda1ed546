"""The realism figures agree with an outside judge's, on real elevation and on bakes.

ESKER_SHARED names a folder with the judge, tools/realism.py, and the elevation, data/dem. Without it these are skipped.
"""

import json
import os
import pathlib
import subprocess
import sys
import unittest

import numpy

from harness import Case

SHARED = pathlib.Path(os.environ.get("ESKER_SHARED", ""))
FIGURES = ["depression_pct", "concavity", "hack_exponent", "curvature_skew", "grid_bias_4"]

# The judge rounds to three places.
TOLERANCE = 0.0006

PONDS = """
height = 150 + 400 * perlin(wavelength: 2km, octaves: 6, fractal: ridged) + 0.05 * x
water = select(y > 500, 120, 0)
"""


@unittest.skipUnless("ESKER_SHARED" in os.environ, "ESKER_SHARED is not set")
class Realism(Case):
    def assert_judged_alike(self, ours, heights, step):
        numpy.save(self.folder / "judged.npy", heights)
        command = [sys.executable, "-B", SHARED / "tools/realism.py", self.folder / "judged.npy", str(step)]
        theirs = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        for name in FIGURES:
            self.assertAlmostEqual(ours[name], theirs[name], delta=TOLERANCE, msg=name)

    def test_real_elevation(self):
        mountains = numpy.fromfile(SHARED / "data/dem/N44W072.hgt", ">i2").reshape(1201, 1201)[700:1000, 600:1000]
        valley = numpy.loadtxt(SHARED / "data/dem/front_range_srtmgl3.asc", skiprows=6)
        for heights in [mountains, valley]:
            self.assertGreater(heights.min(), 0, "the elevation has voids")
            rows, columns = heights.shape
            done = subprocess.run([os.environ["ESKER_SURVEY"], str(columns), str(rows), "80"], check=True,
                                  input=heights.astype(numpy.float32).tobytes(), stdout=subprocess.PIPE)
            self.assert_judged_alike(json.loads(done.stdout), heights, 80)

    def test_a_bake_of_the_square_that_stats_names(self):
        for world in [["island", "--size", "513"], ["-e", PONDS, "--size", "400x300", "--step", "16"]]:
            ours = self.json("stats", *world)
            origin = ",".join(map(str, ours["square"]["origin"]))
            window = [*world, "--size", str(ours["square"]["size"]), "--step", str(ours["step"]), "--origin", origin]
            surface = numpy.maximum(self.floats(*window), self.floats(*window, "--layer", "water"))
            self.assert_judged_alike(ours, surface, ours["step"])


if __name__ == "__main__":
    unittest.main()
