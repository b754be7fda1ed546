"""The same refusals within a little memory and processor time, which sanitizers would not fit in."""

import resource
import unittest

import numpy

import test_bad_files
from harness import limiting_files_to
from importing import png_bytes, tiff_bytes

MOST_BYTES = 128 << 20
MOST_SECONDS = 2


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))


def cap():
    cap_memory()
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


class Capped(test_bad_files.BadFiles):
    def assert_refused(self, cause, *words, **options):
        super().assert_refused(cause, *words, preexec_fn=cap, **options)

    def test_a_file_that_does_not_fit_fails_cleanly(self):
        self.save("a.tif", tiff_bytes(numpy.zeros((9, 9), "f4"), {256: [9000], 257: [9000], 259: [8]}))
        self.assert_refused("out of memory", "check", "a.tif", status=1)
        self.save("a.geojson", '{"type": "LineString", "coordinates": [' + "[1,2]," * 3000000 + "[3,4]]}")
        self.assert_refused("out of memory", "check", "-e", 'a = shapes("a.geojson")', status=1)

    def test_a_png_larger_than_the_memory_is_unpacked_to_the_disk(self):
        self.save("a.png", png_bytes(8193, 8193, 16, 0, (bytes([row % 256, 0]) * 8193 for row in range(8193))))
        words = "sample", "a.png", "--set=range=[0,65535]", "0,4000", "4096,-4095"
        self.assertEqual(self.esker(*words, preexec_fn=cap_memory).out.split(), [str(96 * 256), str(255 * 256)])
        done = self.esker(*words, status=1, preexec_fn=limiting_files_to(999))
        self.assertIn("TMPDIR names another folder", done.err)


if __name__ == "__main__":
    unittest.main()
