"""Layers of features, in each command."""

import csv
import json
import re
import unittest

from harness import SOURCE, Case, collection, feature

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
        for tree, row in zip(features, rows):
            x, y, z = tree["geometry"]["coordinates"]
            self.assertEqual([tree["id"], x, y, z], [row["id"], *(float(row[axis]) for axis in "xyz")])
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

    def exported(self, shape, coordinates, rows):
        """The properties of features once they have been read and baked again, as GeoJSON and as CSV."""
        features = [feature(shape, coordinates, **row, name=f"n{n:02}") for n, row in enumerate(rows)]
        (self.folder / "in.geojson").write_text(collection(*features))
        self.esker("bake", "-e", 'a = shapes("in.geojson")', *WINDOW, "-o", "a=a.geojson", "-o", "a=a.csv")
        written = [each["properties"] for each in json.loads((self.folder / "a.geojson").read_text())["features"]]
        table = csv.DictReader((self.folder / "a.csv").read_text().splitlines())
        return [sorted(each, key=lambda row: row["name"]) for each in (written, table)]

    def test_each_class_of_a_place_is_written_and_read_as_its_name_in_the_header(self):
        header = (SOURCE / "include/esker/places.h").read_text()
        ring = [[[0, 0], [9, 0], [0, 9], [0, 0]]]
        site = "Point", [1, 2], "rank population radius kind"
        road = "LineString", ring[0], "width class bridge paved"
        house = "Polygon", ring, "kind style storeys height base roof facing rise uphill"
        for (shape, coordinates, names), name, prefix, count in (
                (site, "rank", "RANK", 4), (site, "kind", "STYLE", 4), (road, "class", "ROAD", 4),
                (road, "paved", "PAVING", 3), (house, "kind", "BUILDING", 13), (house, "style", "STYLE", 6),
                (house, "roof", "ROOF", 5), (("Polygon", ring, "use"), "use", "PLOT", 5)):
            words = {int(number): word.lower() for word, number in re.findall(rf"ESK_{prefix}_(\w+) = (\d+)", header)}
            named = [words[n] for n in range(count)]
            given = [*range(count), *named, named[1].upper(), count, 0.5]
            rows = [{**dict.fromkeys(names.split(), 1), name: value} for value in given]
            features, table = self.exported(shape, coordinates, rows)
            self.assertEqual([row[name] for row in features], [*named, *named, named[1], count, 0.5])
            self.assertEqual([row[name] for row in table], [*named, *named, named[1], str(count), "0.5"])

    def test_numbers_of_other_features_stay_numbers(self):
        ring = [[0, 0], [9, 0], [0, 9], [0, 0]]
        for shape, coordinates in (("Point", [1, 2]), ("LineString", ring), ("Polygon", [ring])):
            row = {"rank": 1, "kind": 2, "class": 0, "use": 1}
            self.assertEqual(self.exported(shape, coordinates, [row])[0], [{**row, "name": "n00"}])

    def test_a_bake_of_roads_warns_of_the_places_that_have_none(self):
        def warnings(places, *outputs):
            recipe = f"extent = 3km\nways = highways(on: 5m, between: points({places}), reach: 200m)\nheight = 5m"
            return self.json("bake", "-e", recipe, "--size", "9", "-o", *outputs)["warnings"]

        self.assertEqual(warnings("[[0, 0], [300, 0]]", "ways=a.csv"), [])
        self.assertEqual(warnings("[[0, 0], [300, 0], [-900, 40]]", "a.npy"), [])
        self.assertEqual(warnings("[[0, 0], [300, 0], [-900, 40]]", "ways=a.csv"),
                         ["no road reaches the place at -900,40; the layer ways.stranded has it"])
        self.assertIn("2 places", warnings("[[0, 0], [900, 0]]", "ways.roads=a.csv")[0])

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
