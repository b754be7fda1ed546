"""Runs the Windows package under Wine, beside the Linux program. ESKER names that program, and ESKER_ZIP the package.

scripts/ports/windows.sh makes both, and starts Wine.
"""

import atexit
import os
import pathlib
import subprocess
import tempfile
import time
import unittest
import zipfile

SOURCE = pathlib.Path(__file__).resolve().parents[2]

#: No code page holds it all, and its last letter takes two units of UTF-16.
ODD = "é Ж 日本 🌋"


def unpack_package():
    folder = tempfile.TemporaryDirectory(suffix=ODD)
    atexit.register(folder.cleanup)
    with zipfile.ZipFile(os.environ["ESKER_ZIP"]) as package:
        package.extractall(folder.name)
    (root,) = pathlib.Path(folder.name).iterdir()
    return root


PACKAGE = unpack_package()
LINUX = [os.path.abspath(os.environ["ESKER"])]
WINDOWS = ["wine", str(PACKAGE / "bin" / "esker.exe")]


def on_drive(path):
    """As Windows spells it, from the root."""
    return "Z:" + str(path).replace("/", "\\")


def contents(folder):
    """Everything under a folder: the bytes of each file, and None for each folder. Only one build may have
    MapLibre to copy, so that is left out."""
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")
            if not path.name.startswith("maplibre-gl")}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("it did not happen within a minute")
        time.sleep(0.02)


class Case(unittest.TestCase):
    """Gives each test two empty folders, `here` for Windows and `there` for Linux."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.here, self.there = (pathlib.Path(folder.name) / system / ODD for system in ("windows", "linux"))
        self.here.mkdir(parents=True)
        self.there.mkdir(parents=True)

    def give(self, name, content):
        for folder in (self.here, self.there):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def run_in(self, folder, command, status=0, feed=b"", **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(command, cwd=folder, input=feed, stderr=subprocess.PIPE, timeout=300, **options)
        done.err = done.stderr.decode()
        self.assertEqual(done.returncode, status, f"{command}\n{done.err}")
        return done

    def windows(self, *words, **options):
        return self.run_in(self.here, [*WINDOWS, *words], **options)

    def linux(self, *words, **options):
        return self.run_in(self.there, [*LINUX, *words], **options)

    def assert_same_files(self, but=()):
        ours, theirs = contents(self.here), contents(self.there)
        self.assertEqual(sorted(ours), sorted(theirs))
        self.assertEqual([name for name in ours if ours[name] != theirs[name] and not name.endswith(but)], [])

    def both(self, *words, but=(), **options):
        """Runs a command on each. They must print the same and leave the same files, `but` those with some endings."""
        ours, theirs = self.windows(*words, **options), self.linux(*words, **options)
        self.assertEqual(ours.stdout, theirs.stdout, words)
        self.assertEqual(ours.err, theirs.err, words)
        self.assert_same_files(but)
        return ours

    def assert_refused(self, cause, *words, status=2):
        before = contents(self.here)
        self.assertIn(cause, self.windows(*words, status=status).err)
        self.assertEqual(contents(self.here), before)
