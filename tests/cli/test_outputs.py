"""Where output goes, and what a run that fails or is interrupted leaves behind."""

import json
import os
import pty
import signal
import stat
import subprocess
import unittest

from harness import ESKER, Case, limiting_files_to

SMALL = ["-e", "x", "--size", "4"]
ENDLESS_WORK = ["-e", "perlin(wavelength: 99, octaves: 9)", "--size", "200000", "--step", "1"]


class Paths(Case):
    def test_bad_paths_are_refused_before_any_work(self):
        (self.folder / "folder.png").mkdir()
        for path, cause in (("folder.png", "is a folder"), ("absent/a.png", "'absent/' does not exist"),
                            ("a.tga", ".png"), ("plain", ".png"), ("", "empty"), ("./good.png", "the same file")):
            for command in ("bake", "map"):
                self.assert_refused(cause, command, *ENDLESS_WORK, "-o", "good.png", "-o", path)
        self.assert_refused("ends in .png", "map", *ENDLESS_WORK, "-o", "a.npy")

    def test_the_recipe_is_never_overwritten(self):
        (self.folder / "world.esk").write_text("height = x")
        (self.folder / "link.npy").symlink_to("world.esk")
        self.assert_refused("it is the recipe", "bake", "world.esk", "-o", "link.npy")
        self.assertEqual((self.folder / "world.esk").read_text(), "height = x")

    def test_an_elevation_file_that_is_the_world_is_never_overwritten(self):
        self.esker("bake", *SMALL, "-o", "world.tif")
        self.assert_refused("it is the recipe", "bake", "world.tif", "-o", "world.tif")
        self.esker("bake", "world.tif", "-o", "world.png")
        self.assert_refused("it is the recipe", "render", "world.png", "--size=8", "-o", "world.png")
        self.assert_refused("it is the recipe", "search", "world.png", "--goal=max max", "-o", "world.png")

    def test_a_file_that_the_recipe_reads_is_never_overwritten(self):
        self.esker("bake", *SMALL, "-o", "land.tif")
        self.esker("bake", "-e", "spots = points([[1, 2]])", "--size=8", "-o", "spots=spots.geojson")
        (self.folder / "part.esk").write_text('height = heightmap("land.tif")')
        recipe = ("-e", 'height = use("part.esk"); spots = shapes("spots.geojson")', "--size=8")
        self.assert_refused("the recipe reads it", "bake", *recipe, "-o", "./land.tif")
        self.assert_refused("the recipe reads it", "bake", *recipe, "-o", "spots=spots.geojson")
        self.assert_refused("the recipe reads it", "search", *recipe, "--goal=max max", "-o", "part.esk")

    def test_an_equals_sign_after_a_slash_is_part_of_the_path(self):
        self.esker("bake", *SMALL, "-o", "./seed=3.png", "-o", "height=a=b.npy")
        self.assertEqual(self.names(), ["a=b.npy", "a=b.npy.json", "seed=3.png", "seed=3.png.json"])

    def test_pipes_and_devices_are_written_in_place(self):
        self.assertEqual(len(self.esker("bake", *SMALL, "-o", "/dev/stdout").stdout), 4 * 4 * 4)
        self.assertEqual(self.esker("map", *SMALL, "-o", "/dev/stdout").stdout[:4], b"\x89PNG")
        self.assertFalse(self.json("bake", *SMALL, "-o", "/dev/stdout", status=2)["ok"])
        os.mkfifo(self.folder / "pipe.npy")
        reader = os.open(self.folder / "pipe.npy", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        self.esker("bake", *SMALL, "-o", "pipe.npy")
        self.assertEqual(os.read(reader, 6), b"\x93NUMPY")
        self.assertTrue(stat.S_ISFIFO((self.folder / "pipe.npy").stat().st_mode))

    def test_messages_do_not_land_in_a_file_when_standard_error_is_closed(self):
        script = '"$0" bake -e "x * 1e38" --size 9x1 --step 1 -o a.f32 <&- >&- 2>&-'
        subprocess.run(["sh", "-c", script, ESKER], cwd=self.folder, check=True)
        self.assertEqual((self.folder / "a.f32").stat().st_size, 9 * 4)


class Failures(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "old.png").write_text("before")

    def assert_untouched(self):
        self.assertEqual(self.names(), ["old.png"])
        self.assertEqual((self.folder / "old.png").read_text(), "before")

    def test_a_full_disk_changes_no_file(self):
        self.assert_refused("No space left", "bake", *SMALL, "-o", "old.png", "-o", "new.npy", "-o", "/dev/full",
                            status=1)
        self.assert_untouched()

    def test_a_limit_on_file_size_changes_no_file(self):
        self.assert_refused("File too large", "bake", "-e", "x", "--size", "300", "-o", "old.png", "-o", "new.npy",
                            status=1, preexec_fn=limiting_files_to(20000))
        self.assert_untouched()

    def interrupt(self, command, number):
        """Sends a signal once the progress bar shows that the work is under way."""
        screen, terminal = pty.openpty()
        words = [ESKER, command, *ENDLESS_WORK, "--range", "-1,1", "-o", "old.png", "-o", "new.png", "--json"]
        with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE, stderr=terminal,
                              env={**os.environ, "TERM": "xterm"},
                              preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as run:
            os.close(terminal)
            try:
                bar = os.read(screen, 200)
            finally:
                run.send_signal(number)
            report = json.load(run.stdout)
        os.close(screen)
        self.assertIn(b"%", bar)
        self.assertEqual((run.returncode, report["error"]["kind"]), (-number, "cancelled"))
        self.assert_untouched()

    def test_an_interrupted_run_changes_no_file(self):
        self.interrupt("bake", signal.SIGINT)
        self.interrupt("map", signal.SIGTERM)

    def test_a_failed_write_of_results_is_a_failure(self):
        for words in (["--version"], ["ops", "--markdown"], ["new", "island"], ["sample", "-e", "x", "1,2"],
                      ["check", "island", "--json"]):
            with open("/dev/full", "wb") as full:
                self.assert_refused("cannot write to standard output: No space", *words, status=1, stdout=full)


if __name__ == "__main__":
    unittest.main()
