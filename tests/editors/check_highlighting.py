"""Vim itself, and VS Code's own tokeniser, colour a recipe as its grammar reads it.

usage: NODE_PATH=FOLDER check_highlighting.py, with vscode-textmate and vscode-oniguruma in that folder
"""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
EDITORS = HERE.parents[1] / "editors"

# A line is made of these parts, each with its kind.
LINE = [
    ("seed", "setting"), (" ", ""), ("=", "operator"), ("7", "number"), ("; ", ""), ("x2", "name"), ("=", "operator"),
    ("mix", "op"), ("(", ""), ('"#3a6ea5"', "string"), (", ", ""), ("'it#s'", "string"), (", ", ""),
    ("x", "argument"), (":", ""), ("1.5e-3km", "number"), ("*", "operator"), (".5%", "number"), (", biome3", ""),
    ("==", "operator"), ("land", ""), (".z", "output"), ("-", "operator"), ("z", "coordinate"), (", ", ""),
    ("true", "boolean"), (", extent) ", ""), ('# a "note" = f(1)', "comment"),
]
TEXT = "".join(part for part, _ in LINE)
KINDS = [kind for part, kind in LINE for _ in part]


class Highlighting(unittest.TestCase):
    def test_vim_knows_a_recipe_by_its_name_and_colours_it(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.esk").write_text(TEXT + "\n")
            kinds = "map(range(1, len(getline(1))), {_, column -> synIDattr(synID(1, column, 0), 'name')})"
            subprocess.run(["vim", "-N", "-u", "NONE", "-i", "NONE", "-es", "--cmd", f"set rtp^={EDITORS / 'vim'}",
                            "--cmd", "filetype plugin on | syntax on", "-c", f"call writefile({kinds}, 'kinds')",
                            "-c", "quit", "a.esk"], cwd=folder, stdin=subprocess.DEVNULL, check=True)
            groups = Path(folder, "kinds").read_text().splitlines()
        self.assertEqual([group.removeprefix("esker").lower() for group in groups], KINDS)

    def test_vs_code_colours_it_alike(self):
        done = subprocess.run(["node", HERE / "scopes.js", EDITORS / "vscode", TEXT], check=True, capture_output=True)
        for scope, kind, character in zip(json.loads(done.stdout), KINDS, TEXT, strict=True):
            self.assertIn(kind or "source", scope.split("."), character)


if __name__ == "__main__":
    unittest.main()
