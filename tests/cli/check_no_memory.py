"""Each allocation is refused in turn, those within other people's libraries too.

A run must then say that memory ran out and leave no partial file, or give just what it usually does.
libtiff and FreeType may also crash, as docs/limits.md says.
"""

import os
import shutil
import subprocess
import unittest

from harness import ESKER, LOPSIDED, Case


class NoMemory(Case):
    def run_refusing(self, number, words):
        """Returns the run, and the files that it wrote."""
        out = self.folder / "out"
        out.mkdir()
        variables = {**os.environ, "LD_PRELOAD": os.environ["REFUSING_MALLOC"], "REFUSE": str(number)}
        done = subprocess.run([ESKER, *words, "--threads=1"], cwd=self.folder, env=variables, capture_output=True)
        files = {path.name: path.read_bytes() for path in out.iterdir()}
        shutil.rmtree(out)
        return done, files

    def assert_noticed(self, *words, may_crash=False):
        whole, wanted = self.run_refusing(0, words)
        self.assertEqual(whole.returncode, 0, whole.stderr)
        failures, wrong = 0, []
        for number in range(1, int(whole.stderr.split()[-1]) + 1):
            done, files = self.run_refusing(number, words)
            has_failed = done.returncode == 1 and b"memory" in done.stderr and files in ({}, wanted)
            failures += has_failed
            if may_crash and done.returncode < 0 and not files:
                continue
            if not has_failed and (done.returncode, done.stdout, files) != (0, whole.stdout, wanted):
                wrong.append(f"allocation {number}: status {done.returncode}, {done.stderr[:150]}")
        self.assertEqual(wrong, [])
        self.assertGreater(failures, 0)

    def test_reading_json_notices(self):
        (self.folder / "a.geojson").write_text('{"type": "Point", "coordinates": [1234567890.123456789e-6, 5]}')
        self.assert_noticed("sample", "-e", "distance(shapes('a.geojson'), reach: 2km)", "0,0")

    def test_reading_a_tiff_notices(self):
        self.esker("bake", "-e", LOPSIDED, "--size=4", "--step=3", "--origin=90,20", "--encoding=uint16", "-o", "a.tif")
        self.assert_noticed("sample", "a.tif", "93,23", may_crash=True)

    def test_writing_a_tiff_notices(self):
        self.assert_noticed("bake", "-e", LOPSIDED, "--size=4", "--crs=EPSG:32633", "-o", "out/a.tif", may_crash=True)

    def test_lettering_notices(self):
        self.assert_noticed("map", "-e", "x", "--size=200x60", "--scale-bar", "-o", "out/a.png", may_crash=True)

    def test_writing_and_reading_openexr_notice(self):
        self.assert_noticed("bake", "-e", LOPSIDED, "--size=4", "-o", "out/a.exr")
        self.esker("bake", "-e", LOPSIDED, "--size=4", "-o", "a.exr")
        self.assert_noticed("sample", "a.exr", "1,1")


if __name__ == "__main__":
    unittest.main()
