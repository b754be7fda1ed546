"""The names of towns on maps, and the style atlas."""

import itertools
import json
import unittest
from xml.etree import ElementTree

import numpy

from harness import Case, collection, feature

SVG = "{http://www.w3.org/2000/svg}"
ATLAS = ["--style", "atlas"]
SQUARE = ["--size", "500", "--step", "20", "--origin", "-5000,-5000"]
TOWNS = 'towns = shapes("towns.geojson", units: metres)\n'
BLANK = 'height = 5\ncolor = "#ffffff"\n' + TOWNS


class MapCase(Case):
    def write_towns(self, towns):
        """Each is a name, a place and a rank."""
        features = [feature("Point", list(at), name=name, rank=rank) for name, at, rank in towns]
        (self.folder / "towns.geojson").write_text(collection(*features), "utf-8")

    def draw(self, recipe, *words):
        self.esker("map", "-e", recipe, *words, "-o", "a.png")
        return self.pixels("a.png").astype(int)

    def captions(self, recipe, *words):
        """The text of each, and the box of its capitals: left, top, right and bottom."""
        self.esker("map", "-e", recipe, *ATLAS, *words, "-o", "a.svg")
        found = {}
        for text in ElementTree.parse(self.folder / "a.svg").iter(SVG + "text"):
            x, y, size, length = (float(text.get(name)) for name in ("x", "y", "font-size", "textLength"))
            found[text.text] = (x, y - 0.7 * size, x + length, y)
        return found


class Labels(MapCase):
    def test_names_keep_apart_on_the_page_and_by_their_towns_however_they_crowd(self):
        for seed in range(6):
            random = numpy.random.default_rng(seed)
            places = random.uniform(-5000, 5000, (30 + 60 * seed, 2))
            towns = [(f"Town {n}" + "x" * (n % 7), at, n % 4) for n, at in enumerate(places)]
            self.write_towns(towns)
            boxes = self.captions(BLANK, *SQUARE)
            self.assertGreater(len(boxes), 20)
            for a, b in itertools.combinations(boxes.values(), 2):
                self.assertTrue(a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1])
            for name, (east, north), _ in (town for town in towns if town[0] in boxes):
                (left, top, right, bottom), x, y = boxes[name], 250 + east / 20, 250 - north / 20
                self.assertTrue(0 < left and 0 < top and right < 500 and bottom < 500)
                self.assertLess(max(left - x, x - right, top - y, y - bottom), 45)

    def test_of_two_at_one_place_the_greater_is_named(self):
        self.write_towns([("Small", (0, 0), 0), ("Great", (10, 0), 3)])
        self.assertEqual({"Small", "Great"} & set(self.captions(BLANK, *SQUARE)), {"Great"})

    def test_a_shaded_map_has_a_dot_at_a_town_and_its_name_clear_of_a_road(self):
        self.write_towns([("Ashby", (1000, -2000), 3)])
        for side in (1, -1):
            road = f"roads = line([[1000, -2000], [{1000 + 3000 * side}, -2000]], width: 5m)\n"
            added = (self.draw(BLANK + road, *SQUARE) != self.draw(BLANK + road, *SQUARE, "--no-labels")).any(axis=2)
            self.assertTrue(added[349, 300])
            self.assertGreater(added.sum(), 300)
            self.assertFalse(added[349, 300 + 8 * side::side].any())

    def test_any_name_stays_text(self):
        names = ["<b>&amp;\"'", "Ærøskøbing", "Ψαρά", "]]><script/>"]
        too_long = ("y" * 900, (3000, 0), 1)
        self.write_towns([(name, (0, 1500 * n - 2000), 1) for n, name in enumerate(names)] + [too_long])
        boxes = self.captions(BLANK, *SQUARE, "--title", "A & <B>")
        self.assertEqual(set(boxes), {*names, "A & <B>", "N", "2 km"})


class Atlas(MapCase):
    def test_the_sea_is_where_the_world_has_it(self):
        picture = self.draw("height = (x + 2 * y - 1km) / 999", *SQUARE, *ATLAS)
        is_land = picture[..., 0] - picture[..., 1] > 7
        north, east = numpy.mgrid[4980:-5020:-20, -5000:5000:20]
        inner = (abs(east) < 3500) & (abs(north) < 2000) & (abs(east + 2 * north - 1000) > 150)
        self.assertGreater((is_land == (east + 2 * north > 1000))[inner].mean(), 0.98)

    def test_mountains_and_trees_stand_on_their_own_ground(self):
        picture = self.draw("massif = smoothstep(0, 1, radial(2km, at: [-2km, 2km]))\n"
                            "height = 5 + 900 * (0.6 + 0.4 * perlin(500, salt: \"height\")) * massif\n"
                            "biome = classify(forest: radial(1km, at: [2km, 2km]), else: bare)", *SQUARE, *ATLAS)
        mountains, woods, plain = picture[120:180, 120:180], picture[120:180, 320:380], picture[300:360, 200:260]
        self.assertGreater((mountains.max(axis=2) < 130).mean(), 0.04)
        self.assertLess((mountains[..., 1] > mountains[..., 0]).mean(), 0.01)
        self.assertGreater((woods[..., 1] >= woods[..., 0]).mean(), 0.15)
        self.assertGreater(plain.min(), 130)

    def test_a_road_ends_at_the_edge_of_the_page_however_long_it_is(self):
        self.esker("map", "-e", "height = 5\nroads = line([[-9e8, 0], [9e8, 0]])", *SQUARE, *ATLAS, "-o", "a.svg")
        self.assertLess((self.folder / "a.svg").stat().st_size, 60000)

    def test_a_river_stops_at_the_ground_that_buries_it(self):
        land = "height = flatten(5m, box([4km, 4km], at: [0, 0, 9m]), falloff: 0)\nwater = 6m * (abs(x) < 1m)\n"
        river = "rivers = line([[0, -4km, 6m], [0, 4km, 6m]], width: 2m)"
        bare, drawn = (self.draw(recipe, *ATLAS, *SQUARE)[:, 245:255] for recipe in (land, land + river))
        inked = (bare != drawn).any(axis=(1, 2))
        self.assertEqual((inked[60:145].all(), inked[155:345].any(), inked[355:440].all()), (True, False, True))

    def test_threads_change_no_byte(self):
        files = set()
        for threads in "13":
            self.draw("900 * perlin(4km, octaves: 5)", *SQUARE, *ATLAS, "--threads", threads)
            files.add((self.folder / "a.png").read_bytes())
        self.assertEqual(len(files), 1)

    def test_any_window_of_any_ground_is_drawn(self):
        sizes = {"-5": "1", "5": "3x90", "0 / (x - x)": "90x2", "x * 1e30 * 1e30": "70", "1e-38 * x": "70"}
        for recipe, size in sizes.items():
            picture = self.draw(recipe, *ATLAS, "--size", size, "--step=1km", "--origin=-1e9,-9km", "--title=T")
            self.assertEqual(picture.shape[1], int(size.split("x")[0]))

    def test_what_a_style_lacks_is_refused(self):
        self.assert_refused("atlas", "map", "-e", "x", "--style", "atlass", "-o", "a.png")
        self.assert_refused("style atlas", "map", "-e", "x", "-o", "a.svg")
        self.assert_refused("style atlas", "map", "-e", "x", "--title", "T", "-o", "a.png")
        self.assert_refused("limit of 16384", "map", "-e", "x", *ATLAS, "--size", "16385x9", "-o", "a.png")
        self.assert_refused("no contours", "map", "-e", "x", *ATLAS, "--contours", "5", "-o", "a.png")
        self.assert_refused("'height'", "map", "-e", "a = x", *ATLAS, "--layer", "a", "-o", "a.png")
        self.assert_refused("absent.ttf", "map", "-e", "x", *ATLAS, "--font", "absent.ttf", "-o", "a.svg")


class WideMaps(MapCase):
    def test_an_endless_world_has_no_roads_routed_for_a_wide_map_unless_it_asks(self):
        land = 'height = 5\ncolor = "#ffffff"\n'
        roads = land + "roads = highways(on: 5m, between: points([[-400, 0], [400, 0]]), reach: 600m, cell: 20m)\n"
        for extent, words, has_roads in (("", ["--step", "40"], True), ("", ["--step", "50"], False),
                                         ("", ["--step", "50", "--detail", "50"], True),
                                         ("extent = 4km\n", ["--step", "50"], True)):
            bare, drawn = (self.draw(extent + recipe, "--size", "40", *words) for recipe in (land, roads))
            self.assertEqual((bare != drawn).any(), has_roads, words)


class Export(MapCase):
    def test_roads_buildings_and_towns_keep_their_attributes(self):
        self.write_towns([("Åby, East", (-150, 0), 0), ("Westby", (250, 0), 0)])
        recipe = ('extent = 900m\ntowns = settlements(on: 5m, given: shapes("towns.geojson", units: metres))\n'
                  "ways = highways(on: 5m, between: towns)\nv = village(on: 5m, at: towns, roads: ways.roads)\n"
                  "height = v.height\nroads = join(ways.roads, v.roads)\nbuildings = v.buildings\n")
        layers = {"roads": ("LineString", {"width", "class", "bridge", "paved"}),
                  "buildings": ("Polygon", {"kind", "storeys", "height", "roof"}),
                  "towns": ("Point", {"name", "rank", "population", "radius", "kind"})}
        self.esker("bake", "-e", recipe, *(word for name in layers for word in ("-o", f"{name}=out-{name}.geojson")))
        for name, (shape, attributes) in layers.items():
            features = json.loads((self.folder / f"out-{name}.geojson").read_text())["features"]
            self.assertTrue(features)
            for each in features:
                self.assertEqual(each["geometry"]["type"], shape)
                self.assertNotIn(None, [each["properties"].get(key) for key in attributes])
        self.assertEqual({each["properties"]["name"] for each in features}, {"Åby, East", "Westby"})


if __name__ == "__main__":
    unittest.main()
