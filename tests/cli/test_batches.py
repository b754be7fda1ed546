"""Batches: every combination, their index, and going on after a stop."""

import csv
import signal
import subprocess
import unittest

import numpy

from harness import ESKER, Case, limiting_files_to, wait_while_running

RECIPE = "peak = 10m\nwide = 30m\nheight = peak * perlin(wavelength: wide)\nother = 2 * height"
BAKE = ["bake", "-e", RECIPE, "--size", "9x6", "--step", "2"]


class Batch(Case):
    def index(self, name="index.csv"):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(file))

    def counts(self, *words, **options):
        batch = self.json(*words, **options)["batch"]
        return batch["baked"], batch["kept"]

    def contents(self, folder):
        return {path.relative_to(self.folder / folder): path.read_bytes()
                for path in (self.folder / folder).rglob("[!.]*") if path.is_file()}


class Combinations(Batch):
    def test_each_combination_is_what_a_single_bake_gives(self):
        self.esker(*BAKE, "--seed", "3..4,18446744073709551615", "--set", "peak=1m, 2km", "--set", "wide=7",
                   "-o", "all/{seed}/{peak}.npy", "-o", "all/{seed}/{peak}.png")
        rows = self.index("all/index.csv")
        self.assertEqual([(row["seed"], row["peak"]) for row in rows],
                         [(seed, peak) for seed in ("3", "4", "18446744073709551615") for peak in ("1m", "2km")])
        for row in rows:
            alone = self.json(*BAKE, "--seed", row["seed"], f"--set=peak={row['peak']}", "--set=wide=7", "-o", "a.png")
            heights = numpy.load(self.folder / row["path"])
            self.assertEqual((self.folder / row["path_2"]).read_bytes(), (self.folder / "a.png").read_bytes())
            self.assertEqual(row["fingerprint"], alone["fingerprint"])
            self.assertEqual([float(row[key]) for key in ("height_min", "height_max", "range_low", "range_high")],
                             [heights.min(), heights.max(), *alone["files"][0]["range"]])

    def test_threads_change_no_byte(self):
        made = []
        for threads in ("1", "5"):
            self.esker(*BAKE, "--seed", "1..40", "--threads", threads, "-o", "all/{seed}.png")
            made.append(self.contents("all"))
            (self.folder / "all").rename(self.folder / threads)
        self.assertEqual(len(made[0]), 81)
        self.assertEqual(*made)

    def test_heights_are_in_the_index_whatever_is_written(self):
        heights = self.floats(*BAKE[1:], "--seed", "2")
        for words in ([*BAKE, "-o", "other={seed}.npy"], [*BAKE, "-o", "{seed}.tmx"], [*BAKE, "-o", "{seed}.ply"],
                      ["map", *BAKE[1:], "--detail", "0", "-o", "{seed}.png"],
                      [*BAKE, "--for", "mujoco", "-o", "{seed}"], [*BAKE, "--tiles", "2", "-o", "{seed}.r16"]):
            self.esker(*words, "--seed", "1..2")
            row = self.index()[1]
            self.assertEqual((float(row["height_min"]), float(row["height_max"])), (heights.min(), heights.max()))
        self.assertTrue((self.folder / "2/world.xml").is_file())

    def test_each_extent_gets_its_own_window(self):
        self.esker("bake", "-e", "x", "--step", "1", "--set", "extent=[8, 4],20", "-o", "{extent}.npy")
        self.assertEqual([numpy.load(self.folder / f"{name}.npy").shape for name in ("8_4", "20")], [(5, 9), (21, 21)])

    def test_each_size_of_a_file_gets_its_own_window(self):
        self.esker("bake", "-e", "x", "--size", "33x17", "--step", "1", "-o", "land.npy")
        recipe = 'wide = 32m; height = heightmap("land.npy", size: wide); extent = height.extent'
        self.esker("bake", "-e", recipe, "--set", "wide=16m,64m", "-o", "{wide}.npy")
        for name in "16m.npy", "64m.npy":
            numpy.testing.assert_allclose(numpy.load(self.folder / name), numpy.load(self.folder / "land.npy"))
        self.assert_refused("cannot vary 'size'", "bake", "land.npy", "--set", "size=16m,64m", "-o", "all/{size}.npy")

    def test_braces_alone_make_a_batch_of_one(self):
        self.esker(*BAKE, "--seed", "5", "--set", "peak=3", "-o", "{seed}_{peak}_{ x}.npy")
        self.assertEqual([row["path"] for row in self.index()], ["5_3_{ x}.npy"])

    def test_clipping_is_counted(self):
        done = self.esker("bake", "-e", "x", *"--size 5x1 --step 1 --range -1,1 --seed 1,2 -o {seed}.png".split())
        self.assertIn("clipped in 2 files", done.err)
        self.assertEqual([row["clipped"] for row in self.index()], ["2", "2"])

    def test_names_stay_text_in_the_index(self):
        self.esker(*BAKE, "--set", "peak=-5,-5m,+2 km", "-o", '=a "b",\n<c>{peak}.npy', "--index", "i.csv")
        self.assertEqual([(row["peak"], row["path"]) for row in self.index("i.csv")],
                         [(value, f'./=a "b",\n<c>{name}.npy')
                          for value, name in (("-5", "-5"), ("'-5m", "-5m"), ("'+2 km", "+2_km"))])
        self.assertTrue(all((self.folder / row["path"]).is_file() for row in self.index("i.csv")))

    def test_a_wrong_batch_is_refused_before_anything_is_made(self):
        for cause, words in (("needs {seed}", "--seed 1..2 -o a/b.png"), ("not a comma", "--set peak=1,5km -o a.png"),
                             ("needs {seed}", "--seed 1..2 -o a/{seed}.png -o b.png"),
                             ("{peek}, which", "--seed 1,2 -o a/{seed}{peek}.png"),
                             ("twice", "--seed 1,1 -o {seed}.png"),
                             ("twice", "--seed 1,11 --set peak=1,11 -o {seed}{peak}.png"),
                             ("peak=oops", "--set peak=1,oops -o a/{peak}.png"),
                             ("peak=", "--set peak=1, -o {peak}.png"),
                             ("not a known format", "--seed 1..9 -o a/{seed}/b.tga"),
                             ("limit of 1000000", "--seed 0..18446744073709551615 -o {seed}.png"),
                             ("limit of 1000000", "--seed 1..600000 --set peak=1,2 -o {seed}_{peak}.png"),
                             ("--seed 1,2", "--set seed=1,2 -o {seed}.png")):
            self.assert_refused(cause, *BAKE, *words.split())
        self.assert_refused("takes one", "stats", "-e", "x", "--seed", "1..2")
        (self.folder / "index.csv").write_text("my own notes")
        self.assert_refused("not a batch's index", *BAKE, "--seed", "1..2", "-o", "{seed}.png")


class Resuming(Batch):
    WORDS = [*BAKE, "--seed", "1..6", "-o", "all/{seed}.png"]

    def test_only_what_has_changed_is_baked_again(self):
        self.assertEqual(self.counts(*self.WORDS), (6, 0))
        whole = self.contents("all")
        self.assertEqual(self.counts(*self.WORDS), (0, 6))
        for name in ("1.png", "2.png.json", "index.csv"):
            (self.folder / "all" / name).unlink()
        (self.folder / "all/3.png").write_text("damaged")
        self.assertEqual(self.counts(*self.WORDS), (3, 3))
        self.assertEqual(self.contents("all"), whole)
        self.assertEqual(self.counts(*self.WORDS, "--seed", "5..8"), (2, 2))
        for change in ("--set=peak=11m", "--range=-9,9", "--step=3", "--layer=other", "--encoding=uint8", "--detail=9"):
            self.assertEqual(self.counts(*self.WORDS, change), (6, 0))
            self.assertEqual(self.counts(*self.WORDS), (6, 0))

    def test_a_damaged_journal_only_costs_work(self):
        self.esker(*self.WORDS, "--threads", "1")
        whole, journal = self.contents("all"), self.folder / "all/.index.csv.done"
        record = journal.read_bytes()
        journal.write_bytes(record[:130] + b"x" + record[131:-40])
        self.assertEqual(self.counts(*self.WORDS), (2, 4))
        self.assertEqual(self.counts(*self.WORDS), (0, 6))
        self.assertEqual(self.contents("all"), whole)

    def test_a_full_disk_keeps_the_finished_worlds(self):
        words = ["bake", "-e", "x", *"--step 1 --set extent=4,6,200,8 --threads 1 -o {extent}/a.npy".split()]
        done = self.esker(*words, status=1, preexec_fn=limiting_files_to(9000))
        self.assertIn("File too large; in the batch, at seed 0, extent=200", done.err)
        self.assertEqual(self.names(), [".index.csv.done", "4", "6", "index.csv"])
        self.assertEqual([row["extent"] for row in self.index()], ["4", "6"])
        self.assertEqual(self.counts(*words), (2, 2))

    def stop_midway(self, number):
        """The last world never ends, so the signal always finds work under way."""
        words = ["bake", "-e", "perlin(wavelength: 9, octaves: 9)", *"--step 1 --threads 1 -o {extent}.png".split()]
        with subprocess.Popen([ESKER, *words, "--set", "extent=4,6,8,200km"], cwd=self.folder, stderr=subprocess.PIPE,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
            journal = self.folder / ".index.csv.done"
            wait_while_running(run, lambda: journal.exists() and b"8.png.json" in journal.read_bytes())
            run.send_signal(number)
            message = run.stderr.read().decode()
        self.assertEqual(run.returncode, -number)
        self.assertEqual([name for name in self.names() if "png" in name and "json" not in name],
                         ["4.png", "6.png", "8.png"])
        return message, [*words, "--set", "extent=4,6,8,10"]

    def test_after_an_interruption_it_goes_on(self):
        message, again = self.stop_midway(signal.SIGINT)
        self.assertIn("the same command goes on", message)
        self.assertEqual(len(self.index()), 3)
        self.assertEqual(self.counts(*again), (1, 3))

    def test_after_being_killed_it_goes_on(self):
        self.assertEqual(self.counts(*self.stop_midway(signal.SIGKILL)[1]), (1, 3))
        self.assertEqual(len(self.index()), 4)


if __name__ == "__main__":
    unittest.main()
