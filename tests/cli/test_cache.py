"""--cache saves work, and never changes a byte of a result."""

import itertools
import subprocess
import unittest

from harness import ESKER, Case, limiting_files_to, wait_while_running

RECIPE = """
lift = 0
soft = blur(300 * perlin(wavelength: 900, octaves: 3), radius: 40m)
height = soft + lift
"""
WINDOW = ["--size", "150", "--step", "20"]
WORK = ["-e", RECIPE, *WINDOW]
CACHE = ["--cache", "kept/tiles"]


class Cache(Case):
    def setUp(self):
        super().setUp()
        self.expected = self.esker("bake", *WORK, "-o", "/dev/stdout").stdout

    def files(self):
        return sorted(path for path in (self.folder / "kept").rglob("*") if path.is_file())

    def bake_and_compare(self):
        """Returns how many tiles were computed, and how many read."""
        cache = self.json("bake", *WORK, *CACHE, "-o", "a.f32")["cache"]
        self.assertTrue((self.folder / "a.f32").read_bytes() == self.expected)
        return cache["tiles_made"], cache["tiles_loaded"]

    def start(self, *words):
        run = subprocess.Popen([ESKER, "bake", "-q", *CACHE, *words], cwd=self.folder)
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        return run

    def test_a_limit_on_memory_costs_work_and_changes_no_byte(self):
        made = []
        for limit in ("1GiB", "1kB"):
            report = self.json("bake", "-e", "blur(perlin(wavelength: 9), radius: 3, cell: 1)", "--threads=1",
                               "--size=600", "--step=1", "--cache", limit, "--cache-limit", limit, "-o", f"{limit}.f32")
            made.append(((self.folder / f"{limit}.f32").read_bytes(), report["cache"]["tiles_loaded"]))
        self.assertEqual(made[0][0], made[1][0])
        self.assertEqual((made[0][1], made[1][1] > 0), (0, True))

    def test_a_second_run_computes_nothing(self):
        made, loaded = self.bake_and_compare()
        self.assertTrue(made > 3 and loaded == 0)
        self.assertEqual(self.bake_and_compare(), (0, made))

    def test_every_command_that_samples_reads_it(self):
        self.bake_and_compare()
        for words in (["sample", "-e", RECIPE, "0,0"], ["stats", *WORK],
                      ["map", *WORK, "--detail", "0", "-o", "a.png"]):
            cached = self.json(*words, *CACHE)
            self.assertGreater(cached.pop("cache")["tiles_loaded"], 0)
            self.assertEqual(cached, self.json(*words))

    def test_an_edit_recomputes_only_what_it_touches(self):
        self.bake_and_compare()
        self.assertEqual(self.json("stats", *WORK, *CACHE, "--set", "lift=5")["cache"]["tiles_made"], 0)
        self.assertEqual(self.json("stats", *WORK, *CACHE, "--seed", "5")["cache"]["tiles_loaded"], 0)

    def test_damaged_tiles_are_computed_again_and_mended(self):
        made, _ = self.bake_and_compare()
        another = self.files()[-1].read_bytes()
        damages = [lambda data: another, lambda data: b"", lambda data: data[:-1], lambda data: data + b"\0",
                   lambda data: bytes(len(data)), lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:]]
        self.assertGreater(made, len(damages))
        for path, damage in zip(self.files()[:-1], itertools.cycle(damages)):
            path.write_bytes(damage(path.read_bytes()))
        self.assertEqual(self.bake_and_compare(), (made - 1, 1))
        self.assertEqual(self.bake_and_compare(), (0, made))

    def test_runs_can_share_it(self):
        runs = [self.start(*WORK, "-o", f"{n}.f32") for n in range(4)]
        for n, run in enumerate(runs):
            self.assertEqual(run.wait(), 0)
            self.assertTrue((self.folder / f"{n}.f32").read_bytes() == self.expected)
        self.assertEqual(self.bake_and_compare()[0], 0)

    def test_a_killed_run_leaves_tiles_that_serve(self):
        # A strip of the same samples, so long that it is still at work when it is killed.
        run = self.start(*WORK, "--size", "100000x150", "--origin", "-1500,-1500", "--threads", "1", "-o", "b.f32")
        wait_while_running(run, lambda: len(self.files()) >= 6)
        run.kill()
        self.assertEqual(run.wait(), -9)
        self.assertGreater(self.bake_and_compare()[1], 0)

    def test_tiles_that_cannot_be_written_are_a_warning(self):
        done = self.esker("bake", *WORK, *CACHE, "-o", "/dev/stdout", preexec_fn=limiting_files_to(100))
        self.assertTrue(done.stdout == self.expected)
        self.assertIn("not every tile was kept", done.err)
        self.assertEqual(self.files(), [])

    def test_a_path_that_is_no_folder_is_refused(self):
        (self.folder / "file").write_text("mine")
        self.assert_refused("'file'", "stats", *WORK, "--cache", "file")
        self.assert_refused("empty", "stats", *WORK, "--cache", "")
        self.assertEqual((self.folder / "file").read_text(), "mine")


if __name__ == "__main__":
    unittest.main()
