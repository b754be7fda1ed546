"""GDAL, an outside reader, finds the same features in GeoJSON and in CSV as the files say that they hold."""

import json
import subprocess
import unittest

from harness import Case

WOODS = """
height = 40 * perlin(wavelength: 90, octaves: 3)
trees = scatter(on: height, spacing: 9m, density: height > 0)
"""

LAND = """
extent = 4km
land = erode(200 + 0.02 * x - 150 * smoothstep(0, 0.6, radial(1km)), cell: 20m, catchment: 300m)
"""

POINT_COLUMNS = ["-oo", "X_POSSIBLE_NAMES=x", "-oo", "Y_POSSIBLE_NAMES=y", "-oo", "Z_POSSIBLE_NAMES=z"]
CSV_OPTIONS = [*POINT_COLUMNS, "-oo", "AUTODETECT_TYPE=YES", "-oo", "KEEP_GEOM_COLUMNS=NO"]


def numbers_in(nested):
    return [number for part in nested for number in numbers_in(part)] if isinstance(nested, list) else [nested]


class Judge(Case):
    def gdal(self, name, *options):
        """The features as GDAL writes them out again."""
        command = ["ogr2ogr", "-f", "GeoJSON", "/vsistdout/", name, *options]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return json.loads(done.stdout)["features"]

    def assert_read_alike(self, recipe, layer, shape, *window):
        self.esker("bake", "-e", recipe, *window, "-o", f"{layer}=a.geojson", "-o", f"{layer}=a.csv")
        written = json.loads((self.folder / "a.geojson").read_text())["features"]
        self.assertGreater(len(written), 0)
        self.assertEqual(len({feature["id"] for feature in written}), len(written))
        for read in (self.gdal("a.geojson"), self.gdal("a.csv", *CSV_OPTIONS)):
            self.assertEqual(len(read), len(written))
            for theirs, ours in zip(read, written):
                self.assertEqual(theirs["properties"].pop("id", theirs.get("id")), ours["id"])
                self.assertEqual(theirs["geometry"]["type"], shape)
                self.assertEqual(theirs["properties"].keys(), ours["properties"].keys())
                found, expected = (
                    numbers_in([feature["geometry"]["coordinates"], *feature["properties"].values()])
                    for feature in (theirs, ours)
                )
                for number, wanted in zip(found, expected, strict=True):
                    self.assertAlmostEqual(number, wanted, delta=1e-6)

    def test_points_read_alike(self):
        self.assert_read_alike(WOODS, "trees", "Point", "--size", "31", "--step", "10")

    def test_lines_read_alike(self):
        self.assert_read_alike(LAND, "land.rivers", "LineString")

    def test_polygons_read_alike(self):
        self.assert_read_alike(LAND, "land.lakes", "Polygon")


if __name__ == "__main__":
    unittest.main()
