"""What the command line's tests share. The program under test is named by the variable ESKER."""

import json
import os
import pathlib
import resource
import subprocess
import tempfile
import time
import unittest

import numpy
from PIL import Image

ESKER = os.path.abspath(os.environ["ESKER"])
SOURCE = pathlib.Path(__file__).resolve().parents[2]

LOPSIDED = "x + 1000 * y"
PAINTED = """
height = 40 * perlin(wavelength: 30, octaves: 3)
biome = classify(sea: height < 0, rock: height > 15, else: grass)
color = select(x > 0, "#ff8001", "#0000c0")
"""


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def wait_until(condition, seconds=60, pause=0.02):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(pause)
    return result


def wait_while_running(run, condition):
    """Looks often, so as to catch a process at its work. It also returns if the process ends."""
    wait_until(lambda: condition() or run.poll() is not None, 300, pause=0.001)


def limiting_files_to(size):
    """A `preexec_fn` that stands for a disk which fills."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def feature(shape, coordinates, /, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": shape, "coordinates": coordinates}}


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", **members, "features": features}, indent=1, ensure_ascii=False)


class Case(unittest.TestCase):
    """Runs each test in an empty folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def esker(self, *words, status=0, feed=b"", **options):
        """Runs the program and checks its exit status. The result has `out` and `err` as text."""
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([ESKER, *words], cwd=self.folder, input=feed, stderr=subprocess.PIPE, **options)
        done.out = (done.stdout or b"").decode(errors="replace")
        done.err = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{words}\n{done.err}")
        return done

    def json(self, *words, **options):
        return json.loads(self.esker(*words, "--json", **options).stdout.decode(), parse_constant=refuse_constant)

    def assert_refused(self, cause, *words, status=2, **options):
        before = self.names()
        done = self.esker(*words, status=status, **options)
        self.assertIn(cause, done.err)
        self.assertEqual(done.out, "")
        self.assertEqual(self.names(), before)

    def names(self):
        return sorted(os.listdir(self.folder))

    def floats(self, *words):
        self.esker("bake", *words, "-o", "floats.npy")
        return numpy.load(self.folder / "floats.npy")

    def pixels(self, name):
        with Image.open(self.folder / name) as image:
            return numpy.array(image)

    def colors(self, name):
        """A picture's palette."""
        with Image.open(self.folder / name) as image:
            return numpy.reshape(image.getpalette(), (-1, 3))


class TargetCase(Case):
    #: No flip or turn maps it to itself, and it crosses sea level.
    LAND = "height = 0.3 * x - 0.1 * y + 9 * perlin(wavelength: 40) - 20\n"

    def export(self, target, *words, recipe=LAND):
        """Exports into the folder "out". Returns the report, and the samples' x, y and height, north row first."""
        report = self.json("bake", "-e", recipe, "--for", target, "-o", "out", *words)
        (width, length, _), (west, south, _), step = report["size"], report["origin"], report["step"]
        heights = self.floats("-e", recipe, f"--size={width}x{length}", f"--step={step}", f"--origin={west},{south}")
        north, east = numpy.mgrid[length - 1:-1:-1, 0:width]
        return report, west + step * east, south + step * north, heights.astype(float)
