"""esker search, esker learn and esker find"""

import unittest

import numpy
from PIL import Image, ImageDraw

from harness import Case

ISLE = """# An isle.
extent = 8km
peak = 500m  # how high
size = 2km
east = 0m
height = peak * (radial(radius: size, at: [east, 0]) + 0.4 * perlin(wavelength: 2km, octaves: 3))
"""
SEARCH = ["search", "isle.esk", "--size", "33"]


class IsleCase(Case):
    def setUp(self):
        super().setUp()
        self.write("isle.esk", ISLE)

    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))

    def found(self, *words, **options):
        return self.json(*SEARCH, *words, **options)["found"]


class Search(IsleCase):
    def test_stats_agrees_with_the_report_on_the_recipe_that_is_written(self):
        found, = self.found("--goal", "land_pct = 35..45", "--goal", "islands >= 2", "--goal", "max fairness(4)",
                            "--vary", "size=1km..4km", "--set", "peak=700m", "--budget", "80", "-o", "found.esk")
        stats = self.json("stats", "found.esk", "--size", "33")
        self.assertEqual([goal["value"] for goal in found["goals"]], [stats[goal["figure"]] for goal in found["goals"]])
        self.assertTrue(35 <= stats["land_pct"] <= 45 and stats["islands"] >= 2)
        self.assertIn("peak = 700m  # how high\n", (self.folder / "found.esk").read_text())

    def test_a_goal_that_is_not_met_is_named_and_the_best_is_still_written(self):
        words = ["--goal", "lakes >= 1", "--goal", "islands > 0", "--budget", "20ms", "-o", "best.esk"]
        done = self.esker(*SEARCH, *words, status=1)
        self.assertRegex(done.out, r"lakes >= 1 +0 +NOT MET\n +islands > 0 +\d+ +met")
        self.assertIn("'lakes >= 1' was not met", done.err)
        self.assertIn("best.esk", self.names())
        self.assertFalse(self.json(*SEARCH, *words, status=1)["ok"])

    def test_diverse_worlds_come_with_a_sheet_and_are_the_same_on_any_threads(self):
        words = ["--goal", "land_pct = 20..30", "--vary", "size=1km..4km", "--diverse", "3", "-o", "a.esk"]
        self.assertEqual(self.found(*words, "--threads", "1", "--simd", "scalar"), self.found(*words, "--threads", "5"))
        self.assertEqual(self.names(), ["a_1.esk", "a_2.esk", "a_3.esk", "a_sheet.png", "isle.esk"])
        sheet = self.pixels("a_sheet.png").astype(int)
        self.assertGreater(abs(sheet[12:269, 12:269] - sheet[12:269, 281:538]).mean(), 3)

    def test_a_sketch_places_the_land(self):
        sketch = Image.new("L", (120, 80))
        ImageDraw.Draw(sketch).ellipse((60, 20, 120, 60), fill=255)
        sketch.save(self.folder / "sketch.png")
        self.found("--like", "sketch.png", "--vary", "east=-3km..3km", "--budget", "48", "-o", "found.esk")
        columns = numpy.nonzero(self.floats("found.esk", "--size", "33") > 0)[1]
        self.assertAlmostEqual(columns.mean(), 24, delta=1.5)

    def test_the_sheet_never_replaces_the_example(self):
        Image.linear_gradient("L").save(self.folder / "a.png")
        self.assert_refused("it is the example", *SEARCH, "--like", "a.png", "-o", "./a.png")

    def test_an_example_without_a_range_gets_advice_that_works(self):
        Image.linear_gradient("L").save(self.folder / "a.png")
        self.assert_refused("in a recipe", *SEARCH, "--like", "heights=a.png")
        self.write("a.esk", 'extent = 8km\nheight = heightmap("a.png", range: [0m, 900m], size: 8km)\n')
        found, = self.found("--like", "a.esk", "--budget", "8")
        self.assertGreater(found["goals"][0]["value"], 0)

    def test_too_few_seeds_are_not_called_too_alike(self):
        done = self.esker(*SEARCH, "--goal", "land_pct > 1", "--vary", "seed=1..2", "--diverse", "3", status=1)
        self.assertIn("too few to choose from", done.err)

    def test_an_elevation_file_gives_its_relief_and_its_share_of_land(self):
        self.esker("bake", "isle.esk", "--seed", "99", "--set", "peak=1500m", "--set", "size=3km", "--size", "65",
                   "-o", "real.tif")
        found, = self.found("--like", "real.tif", "--vary", "peak=100m..4000m", "--vary", "size=1km..4km")
        self.assertAlmostEqual(float(found["values"]["peak"][:-1]), 1500, delta=300)
        self.assertAlmostEqual(float(found["values"]["size"][:-2]), 3, delta=0.3)

    def test_a_dungeon_is_searched_by_its_own_figures(self):
        report = self.json("dungeon", "--goal", "loops = 0", "--goal", "dead_ends >= 9", "--vary", "loops=0..1")
        self.assertEqual(report["figures"]["loops"], 0)
        self.assertGreaterEqual(report["figures"]["dead_ends"], 9)
        self.assertIn("tried 2000", self.esker("dungeon", "--size", "12", "--goal", "rooms > 9", status=1).err)
        self.assert_refused("it has rooms", "dungeon", "--goal", "lakes > 1")

    def test_mistakes_are_refused_before_the_work(self):
        goal = ["--goal", "max lakes", "--budget", "1h"]
        self.assert_refused("needs a goal", *SEARCH)
        self.assert_refused("did you mean 'lakes'", *SEARCH, "--goal", "laks > 1")
        self.assert_refused("contradicts", *SEARCH, "--goal", "lakes > 1", "--goal", "lakes = 1")
        self.assert_refused("nor a time", *SEARCH, *goal, "--budget", "soon")
        self.assert_refused("neither .esk", *SEARCH, *goal, "-o", "found.tif")
        self.assert_refused("nowhere", *SEARCH, *goal, "-o", "nowhere/found.esk")
        self.assert_refused("gone.png", *SEARCH, *goal, "--like", "sketch=gone.png")


class Find(IsleCase):
    def test_the_place_can_be_sampled(self):
        place = self.esker("find", "isle.esk", "--where", "height > 100m", "--near", "-4km,1km").out.strip()
        self.assertAlmostEqual(float(self.esker("sample", "isle.esk", place).out), 102, delta=2)

    def test_no_place_and_a_wrong_condition_are_told_apart(self):
        self.assert_refused("no such place", "find", "isle.esk", "--where", "height > 9km", status=1)
        self.assert_refused("max(A, B)", "find", "isle.esk", "--where", "x > 1 or y > 1")
        self.assert_refused("did you mean 'height'", "find", "isle.esk", "--where", "hieght > 1")


class Learn(IsleCase):
    #: A simulated player who likes high peaks.
    ROWS = [(seed, 200 + 130 * (seed * 7 % 12), 1 + seed * 7 % 12 / 4) for seed in range(12)]
    CLEAN = "seed,peak,rating\n" + "".join(f"{seed},{peak},{rating}\n" for seed, peak, rating in ROWS)

    def learn(self, text, encoding="utf-8"):
        self.write("t.csv", text, encoding)
        return self.json("learn", "isle.esk", "t.csv", "--size", "17", "-o", "taste.json")

    def test_a_search_suits_the_taste_that_was_learnt(self):
        self.assertGreater(self.learn(self.CLEAN)["accuracy"], 0.8)
        found, = self.found("--model", "taste.json", "--vary", "peak=200m..1600m", "--budget", "32")
        self.assertGreater(float(found["values"]["peak"][:-1]), 1300)
        model = (self.folder / "taste.json").read_text()
        self.write("next.json", model.replace('"version": 1', '"version": 2'))
        self.assert_refused("version 2", *SEARCH, "--model", "next.json")
        self.assert_refused("not a model", *SEARCH, "--model", "t.csv")

    def test_a_table_reads_the_same_as_spreadsheets_save_it(self):
        clean = self.learn(self.CLEAN)["traits"]
        european = self.CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
        remarks = 'Notes,Rating (1-5),Seed,peak\n' + "".join(f'"a; b,\nc","{r}",{s}.0,{p}m\n' for s, p, r in self.ROWS)
        for text, encoding in [("Seed rating;;\r\n;;\r\n" + european + ";;\r\n", "utf-8-sig"), (remarks, "utf-8"),
                               ("Übersicht\n" + european.replace(";", "\t"), "utf-16")]:
            self.assertEqual(self.learn(text, encoding)["traits"], clean)

    def test_both_ways_of_writing_choices_agree(self):
        ranked = "winner,loser\n" + "".join(f"{n},{n + 9}\n" for n in range(8))
        lettered = "a;b;choice\n1;2;tie\n" + "".join(f"{n + 9};{n};B\n" if n % 2 else f"{n};{n + 9};{n}\n"
                                                     for n in range(8))
        clean = self.learn(ranked)["traits"]
        self.assertEqual(self.learn(lettered)["traits"], clean)
        self.assertEqual(self.learn("World score\n" + lettered)["traits"], clean)

    def test_a_column_of_row_numbers_is_no_comment(self):
        numbered = "".join(f"{n or '#'},{line}\n" for n, line in enumerate(self.CLEAN.splitlines()))
        self.assertEqual(self.learn(numbered)["traits"], self.learn(self.CLEAN)["traits"])

    def test_the_model_never_replaces_the_table(self):
        self.write("t.txt", self.CLEAN)
        self.assert_refused("it is the table", "learn", "isle.esk", "t.txt", "--size", "17", "-o", "./t.txt")
        self.assertEqual((self.folder / "t.txt").read_text(), self.CLEAN)

    def test_a_table_that_cannot_be_read_rightly_is_refused_by_its_cause(self):
        for text, cause in [("seed,rating\n1,4,5\n", "line 2: it has 3 cells"), ("1,4\n2,5\n", "needs a header"),
                            ("seed;rating\n1;1,250\n", "thousands or decimals"), ("seed,rating\n1,good\n", "'good'"),
                            ("seed;rating\n1,2E+19;3\n", "long seed"), ("a,b,choice\n4,5,6\n", "the choice is '6'"),
                            ("seed,peak,rating\n1,,4\n", "peak is empty"),
                            ("seed,rating\n1,4\n", "from 5"), ("seed,rating\n" + "1,4\n" * 6, "the same")]:
            self.write("t.csv", text)
            self.assert_refused(cause, "learn", "isle.esk", "t.csv", "--size", "17", "-o", "taste.json")


if __name__ == "__main__":
    unittest.main()
