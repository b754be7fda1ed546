"""Layers of features, in each command."""

import csv
import json
import unittest

from harness import Case

WOODS = ["-e", "height = 100 + x / 4\ntrees = scatter(on: height, spacing: 20m)"]
WINDOW = ["--size", "201", "--step", "2"]


class Features(Case):
    def test_both_formats_hold_what_the_report_counts(self):
        outputs = ["-o", "trees=a.geojson", "-o", "trees=a.csv", "-o", "a.npy"]
        files = self.json("bake", *WOODS, *WINDOW, *outputs)["files"]
        features = json.loads((self.folder / "a.geojson").read_text())["features"]
        rows = list(csv.DictReader((self.folder / "a.csv").read_text().splitlines()))
        self.assertGreater(len(features), 100)
        self.assertEqual([each.get("features") for each in files], [len(features), len(rows), None])
        self.assertNotIn("min", files[0])
        for feature, row in zip(features, rows):
            x, y, z = feature["geometry"]["coordinates"]
            self.assertEqual([feature["id"], x, y, z], [row["id"], *(float(row[axis]) for axis in "xyz")])
            self.assertTrue(-200 <= x < 200 and -200 <= y < 200)
            self.assertAlmostEqual(z, 100 + x / 4, places=3)
        self.assertIn(f"trees, {len(rows)} features", self.esker("bake", *WOODS, *WINDOW, *outputs).err)

    def test_check_lists_the_shape_and_the_attributes_that_a_bake_has(self):
        layer = self.json("check", *WOODS)["layers"][1]
        self.assertEqual([layer["kind"], layer["shape"]], ["features", "point"])
        self.esker("bake", *WOODS, *WINDOW, "--layer", "trees", "-o", "a.csv")
        header = (self.folder / "a.csv").read_text().splitlines()[0]
        self.assertEqual(header.split(","), ["id", "x", "y", "z", *layer["attributes"]])
        self.assertIn(f"features: points with {', '.join(layer['attributes'])}\n", self.esker("check", *WOODS).out)

    def test_a_world_of_features_alone_gets_a_window(self):
        words = ["-e", "trees = scatter(on: 0, spacing: 50m)", "-o", "trees=a.csv"]
        self.assertGreater(self.json("bake", *words)["files"][0]["features"], 10)

    def test_a_command_that_needs_values_says_how_to_get_features(self):
        for words in (["sample", "0,0"], ["stats"], ["map", "-o", "a.png"]):
            self.assert_refused("-o trees=trees.geojson", *words, *WOODS, "--layer", "trees")

    def test_a_format_that_does_not_suit_the_layer_is_refused(self):
        self.assert_refused(".geojson", "bake", *WOODS, "-o", "trees=a.png")
        self.assert_refused("holds features", "bake", *WOODS, "-o", "a.csv")
        self.assert_refused("-o trees.geojson", "bake", *WOODS, "--layer", "trees")


if __name__ == "__main__":
    unittest.main()
