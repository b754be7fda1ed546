"""An MBTiles file that is killed between its commits keeps what it had, and ends as if it never was."""

import contextlib
import signal
import subprocess
import time
import unittest

import web
from harness import ESKER, Case, wait_while_running

TILES = ["tiles", "-e", "9 * simplex(wavelength: 9km, octaves: 8)", "--zoom", "16", "--bounds", "0,0,15km,15km"]


class Killed(Case):
    def wait_for_commit(self, run):
        """Lets it run until a commit has begun, and so the one before has ended, and then holds it still."""
        pages = self.page_count()
        run.send_signal(signal.SIGCONT)
        wait_while_running(run, lambda: self.page_count() != pages)
        run.send_signal(signal.SIGSTOP)

    def page_count(self):
        """From SQLite's header, which only a commit writes."""
        with contextlib.suppress(FileNotFoundError), (self.folder / "killed.mbtiles").open("rb") as file:
            return file.read(32)[28:]
        return b""

    def test_it_goes_on_from_its_last_commit(self):
        slowly = ["--threads", "1", "--simd", "scalar", "-q"]
        with subprocess.Popen([ESKER, *TILES, *slowly, "-o", "killed.mbtiles"], cwd=self.folder) as run:
            try:
                self.wait_for_commit(run)
                refused = self.esker(*TILES, "-q", "-o", "killed.mbtiles", status=1)
                self.wait_for_commit(run)
                time.sleep(1)  # After which another commit is due.
                self.wait_for_commit(run)
            finally:
                run.kill()
        self.assertIn("in use by another process", refused.err)
        again = self.json(*TILES, "-o", "killed.mbtiles")
        self.assertGreater(min(again["kept"], again["made"]), 0)
        self.esker(*TILES, "-q", "-o", "whole.mbtiles")
        self.assertEqual(*(web.read_tiles(self.folder / name) for name in ("killed.mbtiles", "whole.mbtiles")))


if __name__ == "__main__":
    unittest.main()
