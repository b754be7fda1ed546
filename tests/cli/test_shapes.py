"""Drawn shapes come from GeoJSON as ordinary features."""

import csv
import json
import unittest

import numpy

from harness import collection, feature
from importing import Importing, asc_text, terrain

ROAD = [[-400.5, 0, 12], [0, 250, 9], [900, 300, 4]]
FIELD = [[[0, 0, 0], [300, 0, 0], [300, 200, 0], [0, 0, 0]]]
PLAN = collection(feature("LineString", ROAD, kind="road", width=7.5, paved=True),
                  feature("MultiLineString", [[[0, 0], [5, 5]], [[9, 9], [0, 700]]], kind="wall", height=3),
                  feature("Polygon", FIELD, kind="field"),
                  feature("MultiPoint", [[1, 2], [1, 2], [5, 6]], kind="mühle"),
                  {"type": "Feature", "properties": None, "geometry": None})


class Shapes(Importing):
    def features(self, expression, *lines):
        self.said = self.esker("bake", "-e", "; ".join([f"extent = 100km; it = {expression}", *lines]), "--layer", "it",
                               "-o", "out.geojson").err
        return json.loads((self.folder / "out.geojson").read_text())["features"]

    def coordinates(self, *recipe):
        return sorted(each["geometry"]["coordinates"] for each in self.features(*recipe))

    def test_each_sort_is_an_output_and_parts_are_features(self):
        self.save("a.geojson", PLAN)
        self.assertEqual(self.coordinates('shapes("a.geojson").polygons'), [FIELD])
        self.assertEqual(self.coordinates('shapes("a.geojson").lines'),
                         [ROAD, [[0, 0, 0], [5, 5, 0]], [[9, 9, 0], [0, 700, 0]]])
        self.assertEqual(len({each["id"] for each in self.features('shapes("a.geojson").points')}), 3)
        self.assert_refused("pick one with a dot", "check", "-e", 'a = move(shapes("a.geojson"), [1, 1]) + 1')

    def test_where_picks_by_a_property_and_numbers_become_attributes(self):
        self.save("a.geojson", PLAN)
        for where in "kind=road", "Kind = ROAD", "width=7.50", "paved=true":
            [road] = self.features(f'shapes("a.geojson", where: "{where}")')
            self.assertEqual(road["properties"], {"width": 7.5, "paved": 1, "height": None})
        self.assert_refused("'road', 'wall', 'field', 'mühle'",
                            "check", "-e", 'a = shapes("a.geojson", where: "kind=x")')

    def test_names_of_properties_stay_plain_words(self):
        self.save("a.geojson", collection(feature("Point", [500, 2], **{'=a"b,<c': 1, "ID": 2, "x": "3,5"})))
        self.assertEqual(self.features('shapes("a.geojson")')[0]["properties"], {"_a_b__c": 1, "id_": 2, "x_": 3.5})

    def test_an_id_outlasts_edits_to_other_shapes(self):
        [alone] = self.features(f'shapes("{self.save("a.geojson", collection(feature("LineString", ROAD)))}")')
        self.save("a.geojson", PLAN)
        self.assertIn(alone["id"], [each["id"] for each in self.features('shapes("a.geojson").lines')])

    def test_our_own_features_come_back_as_they_were(self):
        self.esker("bake", "-e", "extent = 8m; posts = scatter(on: x, spacing: 1m)", "-o", "posts=a.geojson")
        before = json.loads((self.folder / "a.geojson").read_text())["features"]
        self.assertGreater(len(before), 20)
        self.assertCountEqual(self.features('shapes("a.geojson")'), before)

    def test_our_own_features_come_back_from_the_earth(self):
        world = "bake", "-e", "extent = 8m; posts = scatter(on: x, spacing: 1m)"
        self.esker(*world, "-o", "posts=plain.geojson")
        expected = self.coordinates('shapes("plain.geojson")')
        for place in "--crs=3857", "--offset=500km,5200km", "--crs=2263 --offset=500km,200km":
            self.esker(*world, *place.split(), "-o", "posts=a.geojson")
            self.assert_close(self.coordinates('shapes("a.geojson")'), expected, 1e-8)

    def test_a_system_is_in_degrees_or_metres_by_its_code_or_else_by_a_reported_guess(self):
        for code, y, west, east, length, guess in [(6318, 0, 10, 10.5, 55659.7, ""), (3035, 0, 10, 10.5, 0.5, ""),
                                                   (4547, 3e6, 5e5, 6e5, 1e5, "metres"),
                                                   (8888, 0, 10, 10.5, 55659.7, "degrees")]:
            line = feature("LineString", [[west, y], [east, y]])
            self.save("a.geojson", collection(line, crs={"properties": {"name": f"EPSG:{code}"}}))
            self.assert_close(numpy.ptp(self.coordinates('shapes("a.geojson")')), length, 0.1)
            self.assertEqual(f"EPSG:{code}, was taken to be in {guess}" in self.said, bool(guess))

    def test_a_bare_geometry_with_an_open_ring_is_read(self):
        self.save("a.json", json.dumps({"type": "Polygon", "coordinates": [[[0, 0], [300, 200], [300, 0]]]}))
        self.assertEqual(self.coordinates('shapes("a.json")'), [FIELD])

    def test_it_reads_the_same_however_it_was_saved(self):
        words = ("check", "-e", 'a = shapes("a.geojson"); b = shapes("a.geojson", where: "kind=mühle")')
        self.save("a.geojson", PLAN)
        expected = self.json(*words)["fingerprint"]
        for form in "\ufeff" + PLAN, PLAN.replace("\n", "\r\n\r\n"), PLAN.encode("utf-16"), PLAN.encode("cp1252"), \
                PLAN.lower(), PLAN.replace("features", "FEATURES").replace("width", "Width"), \
                PLAN.replace("7.5", '"7,5"').replace("-400.5", '"-400,5"'), \
                json.dumps(json.loads(PLAN), sort_keys=True):
            self.save("a.geojson", form)
            self.assertEqual(self.json(*words)["fingerprint"], expected)

    def test_degrees_line_up_with_the_elevation_under_them(self):
        land = terrain().round()
        self.save("a.asc", asc_text(land, 0.001, (7, 45)))
        self.save("a.geojson", collection(feature("Point", [7.0405, 45.0335])))
        [[x, y, _]] = self.coordinates('shapes("a.geojson", anchor: dem.anchor)', 'dem = heightmap("a.asc")')
        self.assertIn("a.geojson: its coordinates were taken as degrees", self.said)
        self.assert_close(float(self.esker("sample", "a.asc", f"{x},{y}").out), land[3, 40])

    def test_a_named_system_or_the_recipe_gives_the_units(self):
        line = feature("LineString", [[10.5, 0], [80.5, 0]])
        self.save("a.geojson", collection(line))
        self.assert_refused("give its 'units'", "check", "-e", 'a = shapes("a.geojson")')
        for arguments, ends in [("units: metres", [10.5, 80.5]), ("units: feet", [3.2004, 24.5364]),
                                ("size: 1km, at: [100, 0]", [-400, 600])]:
            self.assert_close(numpy.array(self.coordinates(f'shapes("a.geojson", {arguments})'))[0, :, 0], ends)
        self.save("a.geojson", collection(line, crs={"properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}))
        self.assertEqual(self.coordinates('shapes("a.geojson")'), [[[-35, 0, 0], [35, 0, 0]]])

    def test_the_list_of_features_is_told_from_words_that_look_like_it(self):
        road = feature("LineString", ROAD, features=[1], note='"features": [ ] \\')
        for text in collection(road, name='\\", "features": [', about={"features": [5]}, kind="features"), \
                json.dumps([road]), json.dumps(road):
            self.save("a.geojson", text)
            self.assertEqual(self.coordinates('shapes("a.geojson")'), [ROAD])

    def test_a_fault_in_the_json_is_placed_before_within_or_after_the_features(self):
        point = json.dumps(feature("Point", [500, 2]))
        for fault, lines in [("line 2, column 5", ['{"a": 1,', '"é" 2, "features": [', point, "]}"]),
                             ("line 3, column 6", ['{"features": [', point + ",", '{"é" 2}]}']),
                             ("line 3, column 1", ['{"features": [', point, point, "]}"]),
                             ("line 3, column 1", ['{"features": [', point + ",", "]}"]),
                             ("line 3, column 8", ['{"features": [', point, '], "é" 2}']),
                             ("cut short", ['{"features": [', point]), ("cut short", ['{"features": [', point, "]"])]:
            self.save("a.geojson", "\n".join(lines))
            self.assert_refused(fault, "check", "-e", 'a = shapes("a.geojson")')

    def test_names_stay_text_in_every_file(self):
        names = ['Åby "Øvre", 1\\2', "=1+1", "two\nlines", None]
        self.save("a.geojson", collection(*(feature("Point", [n, 500], Name=name) for n, name in enumerate(names))))
        found = sorted(self.features('shapes("a.geojson")'), key=lambda each: each["geometry"]["coordinates"])
        self.assertEqual([each["properties"].get("name") for each in found], names)
        self.esker("bake", "-e", 'extent = 2km; it = shapes("a.geojson")', "--layer", "it", "-o", "out.csv")
        with open(self.folder / "out.csv", newline="", encoding="utf-8") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: row["x"])
        self.assertEqual([row["name"] for row in rows], [names[0], "'=1+1", names[2], ""])

    def test_joined_sets_keep_their_features_and_attributes_wherever_they_are_moved(self):
        self.save("a.geojson", collection(feature("Point", [1, 500], name="Ash", rank=2)))
        found = self.features("move(join(both, move(a, [0, 20km])), [5, 0])", 'a = shapes("a.geojson")',
                              "both = join(a, points([[7, 8]], width: 3))")
        self.assertEqual(len({each["id"] for each in found}), 3)
        self.assertEqual({tuple(each["geometry"]["coordinates"]): each["properties"] for each in found},
                         {(6, 500, 0): {"rank": 2, "width": None, "name": "Ash"},
                          (6, 20500, 0): {"rank": 2, "width": None, "name": "Ash"},
                          (12, 8, 0): {"rank": None, "width": 3}})
        self.assert_refused("these are polygons, after points", "check", "-e", "a = join(points([[0, 0]]), circle(5))")

    def test_a_mistake_is_named_with_its_feature(self):
        cases = [(feature("Point", [1]), "feature 2 has a position"), (feature("Circle", [1, 2]), "has no geometry"),
                 (feature("Point", [1, 5, 2, 5]), "decimal commas"), (feature("LineString", [[1, 2]]), "one position"),
                 (feature("Polygon", [[[0, 0], [1, 1], [0, 0]]]), "fewer than three corners"),
                 (feature("Polygon", ROAD), "feature 2 has a position"), (feature("Point", [2e9, 0]), "limit of 1e9")]
        for wrong, cause in cases:
            self.save("a.geojson", collection(feature("LineString", ROAD), wrong))
            self.assert_refused(cause, "check", "-e", 'a = shapes("a.geojson")')


if __name__ == "__main__":
    unittest.main()
