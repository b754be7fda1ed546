"""--edits, with the save that the example game writes."""

import pathlib
import subprocess
import unittest

from harness import ESKER, Case

GAME = pathlib.Path(ESKER).parent.parent / "examples" / "game_loop"


class Edits(Case):
    def test_a_save_changes_every_command_and_only_its_own_world(self):
        subprocess.run([GAME, self.folder / "game.save"], check=True, capture_output=True)
        plain, dug = (self.esker("sample", "hills", "105,0", "105,50", *extra).stdout.split()
                      for extra in ([], ["--edits", "game.save"]))
        self.assertAlmostEqual(float(plain[0]) - float(dug[0]), 1.35, delta=0.4)
        self.assertEqual(plain[1], dug[1])
        window = ["hills", "--size", "16", "--step", "2", "--origin", "90,-16"]
        for command, name in (("bake", "a.npy"), ("map", "a.png")):
            self.esker(command, *window, "-o", name)
            before = (self.folder / name).read_bytes()
            self.esker(command, *window, "-o", name, "--edits", "game.save")
            self.assertNotEqual((self.folder / name).read_bytes(), before)

        self.assert_refused("for another world", "check", "hills", "--seed", "2", "--edits", "game.save")
        self.assert_refused("a batch", "bake", *window, "--seed", "1..2", "-o", "{seed}.npy", "--edits", "game.save")
        (self.folder / "empty.save").touch()
        self.assert_refused("'empty.save': it is empty", "check", "hills", "--edits", "empty.save")
        (self.folder / "cut.save").write_bytes((self.folder / "game.save").read_bytes()[:-1])
        self.assert_refused("'cut.save': this is a blob of edits that was cut short",
                            "check", "hills", "--edits", "cut.save")
        self.assert_refused("not a blob of edits", "check", "hills", "--edits", "a.png")


if __name__ == "__main__":
    unittest.main()
