"""The Windows package under Wine: the same bytes as on Linux, and what only Windows has."""

import json
import os
import pty
import re
import select
import signal
import sqlite3
import struct
import subprocess
import unittest

from wine import ODD, PACKAGE, SOURCE, WINDOWS, Case, contents, on_drive, wait_until

LAND = """
rise = 60m
extent = 1km
height_range = [-100m, 100m]
height = rise * perlin(wavelength: 300m, octaves: 4)
water = 0m
biome = classify(sea: height < 0, rock: height > 15, else: grass)
trees = scatter(height, spacing: 60m)
"""
SMALL = ["land.esk", "--size", "33"]
LONG_BAKE = ["bake", "-e", "perlin(wavelength: 90, octaves: 16)", "--size", "30000", "--step", "1", "--range", "-1,1",
             "--threads", "1", "-o", "old.png"]
SQUARE = {"type": "Feature", "properties": {"name": ODD},
          "geometry": {"type": "Polygon", "coordinates": [[[0, 0], [90, 0], [90, 90], [0, 90], [0, 0]]]}}
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"


def outputs(*names):
    return [word for name in names for word in ("-o", name)]


def dump(database):
    connection = sqlite3.connect(database)
    try:
        return sorted(connection.iterdump())
    finally:
        connection.close()


class LandCase(Case):
    def setUp(self):
        super().setUp()
        self.give("land.esk", LAND)


class SameBytes(LandCase):
    def test_the_package_bakes_the_island(self):
        self.both("bake", "island", "--size", "129", *outputs("island.png", "rivers=rivers.geojson"))

    def test_rasters_are_written_and_read_back(self):
        names = [f"{ODD}.{extension}" for extension in ("png", "r16", "raw", "tif", "exr", "asc", "npy", "f32")]
        self.both("bake", *SMALL, "--crs", "EPSG:32633", "--offset", "500km,5200km", *outputs(*names, "a.hfield"))
        for name in names:
            self.both("sample", name, "10,20", "-130.5,77")
        self.both("bake", *SMALL, "--tiles", "2", "--shared-edge", "--json", *outputs(
            "biome=biome.png", "biome:splat=splat.png", ":normal=normal.png", ":terrain-rgb=rgb.png"))

    def test_features_voxels_and_tile_maps(self):
        self.both("bake", *SMALL, *outputs("trees=trees.csv", "trees=trees.geojson"))
        self.both("bake", *SMALL, *outputs(f"biome={ODD}.tmx", "biome=map.tmj"))
        self.both("bake", "-e", "9 * perlin(wavelength: 9, dims: 3) - z", "--size", "16x16x16", "--step", "1",
                  *outputs("cloud.vox", "cloud.npy"))

    def test_every_target(self):
        for target in ("unreal", "unity", "godot", "blender", "gazebo", "mujoco", "tiled", "qgis"):
            size = "127" if target == "unreal" else "33"
            self.both("bake", "land.esk", "--size", size, "--for", target, "-o", f"{ODD}/{target}")

    def test_meshes(self):
        self.both("mesh", *SMALL, *outputs("a.glb", "a.obj", "a.ply", "a.stl"))
        self.both("mesh", "-e", "5 * perlin(wavelength: 9, dims: 3) - z", "--size", "17", "--step", "1", "-o", "b.obj")

    def test_maps_with_words(self):
        with open(FONT, "rb") as font:
            self.give(f"{ODD}.ttf", font.read())
        self.both("map", "land.esk", "--size", "300", "--legend", "--scale-bar", "--contours", "auto", "-o", "a.png")
        self.both("map", "land.esk", "--size", "300", "--legend", "--font", f"{ODD}.ttf", "-o", "b.png")
        self.both("map", "village", "--size", "400", "--style", "atlas", "--title", "Île", *outputs("c.png", "c.svg"))

    def test_pictures(self):
        self.both("render", "land.esk", "--size", "48x27", "--samples", "2", "--reach", "2km",
                  *outputs("a.png", "a.exr", "depth=depth.npy", "class=class.png"))
        self.give(f"{ODD}.csv", "0,0,200,0,-20\r\n50,0,200,30,-20\r\n")
        self.both("render", "land.esk", "--size", "32x18", "--path", f"{ODD}.csv", "-o", "frame.png")

    def test_dungeons(self):
        self.both("dungeon", "--seed", "3")
        self.both("dungeon", "--size", "30x20", *outputs("a.txt", "a.json", "a.png", "a.svg", "b.tmx", "c.tmj"))

    def test_web_tiles_and_their_merging(self):
        tiles = ["tiles", "land.esk", "--zoom", "13-14", "--quiet"]
        for kind in ("terrain-rgb", "map", "features"):
            self.both(*tiles, "--kind", kind, "-o", f"{ODD}/{kind}")
        for part in "12":
            self.both(*tiles, "--shard", f"{part}/2", "-o", f"{ODD}{part}.mbtiles", but=".mbtiles")
        self.both("merge", f"{ODD}1.mbtiles", f"{ODD}2.mbtiles", "--quiet", "-o", "all.mbtiles", but=".mbtiles")
        self.assertEqual(dump(self.here / "all.mbtiles"), dump(self.there / "all.mbtiles"))

    def test_a_batch_goes_on_where_it_stopped(self):
        batch = ["bake", *SMALL, "--set", "rise=10m,20m", "-o", ODD + "/{seed}_{rise}.npy", "--json"]
        self.both(*batch, "--seed", "1..2", but=".done")
        first = (self.here / ODD / "1_10m.npy").stat()
        self.both(*batch, "--seed", "1..3", but=".done")
        self.assertEqual((self.here / ODD / "1_10m.npy").stat().st_mtime_ns, first.st_mtime_ns)

    def test_commands_that_print(self):
        for words in (["--version"], ["--help"], ["help", "bake"], ["new"], ["new", "hills"], ["ops"],
                      ["ops", "--markdown"], ["check", "land.esk"], ["stats", *SMALL], ["stats", *SMALL, "--json"],
                      ["find", "land.esk", "--where", "height > 20m"],
                      ["sample", "-e", "x * 1e-9", "1e-20,0", "1e9,0", "0.1,0", "--json"]):
            self.assertTrue(self.both(*words).stdout)

    def test_searching_and_learning(self):
        self.give(f"{ODD}/other.esk", LAND.replace("300m", "200m"))
        self.give(f"{ODD}/play.csv", "seed,rating\r\n1,4\r\n2,1\r\n3,5\r\n4,2\r\n5,2\r\nother.esk,3\r\n")
        self.both("learn", "land.esk", f"{ODD}/play.csv", "--size", "33", "-o", f"{ODD}.json")
        self.both("search", *SMALL, "--model", f"{ODD}.json", "--budget", "6", "-o", "liked.esk")
        self.both("search", *SMALL, "--goal", "land_pct = 30..70", "--budget", "8", "--diverse", "2", "-o", "two.esk")

    def test_a_comparison_differs_only_in_its_times(self):
        words = ["compare", "--algorithm", "perlin", "--runs", "2", "--area", "2", "-o", "report.html"]
        self.windows(*words), self.linux(*words)
        ours, theirs = (re.findall(r"data:image/png[^\"]+", (folder / "report.html").read_text())
                        for folder in (self.here, self.there))
        self.assertTrue(ours)
        self.assertEqual(ours, theirs)

    def test_either_reads_the_cache_of_the_other(self):
        words = ["sample", "hills", "0,0", "--threads", "1", "--json", "--cache"]
        self.both(*words, f"{ODD}/cache")
        for run, folder in ((self.windows, on_drive(self.there)), (self.linux, str(self.here))):
            self.assertEqual(json.loads(run(*words, f"{folder}/{ODD}/cache").stdout)["cache"]["tiles_made"], 0)


class Paths(LandCase):
    def test_a_recipe_names_files_beside_itself(self):
        self.give(f"{ODD}/parts/{ODD}.geojson", json.dumps(SQUARE))
        self.both("bake", *SMALL, "-o", f"{ODD}/parts/{ODD}.tif")
        self.give(f"{ODD}/{ODD}.esk", f'plan = shapes("parts/{ODD}.geojson", units: metres).polygons\r\n'
                                      f'height = heightmap("parts/{ODD}.tif") + distance(plan, reach: 200m)\r\n')
        expected = self.both("sample", f"{ODD}/{ODD}.esk", "120,30").stdout
        for path in (f"{ODD}\\{ODD}.esk", on_drive(self.here / ODD / f"{ODD}.esk"), f"Z:{ODD}\\{ODD}.esk"):
            self.assertEqual(self.windows("sample", path, "120,30").stdout, expected)
        raster = on_drive(self.here / ODD / "parts" / f"{ODD}.tif")
        expected = self.linux("sample", f"{ODD}/parts/{ODD}.tif", "120,30").stdout
        self.assertEqual(self.windows("sample", raster, "120,30").stdout, expected)
        self.assertEqual(self.windows("sample", "-e", f'heightmap("{raster}")', "120,30").stdout, expected)

    def test_outputs_take_drives_and_backslashes(self):
        root = on_drive(self.here)
        for words in (["bake", *SMALL, *outputs("@a.npy", "biome=@b.tmx", ":normal=@c.png", "@seed=3.npy")],
                      ["bake", *SMALL, "--for", "godot", "-o", "@new/folders/"],
                      ["tiles", "land.esk", "--zoom", "13", "-o", "@web/tiles"],
                      ["tiles", "land.esk", "--zoom", "13", "-o", "@web/tiles.mbtiles"]):
            self.windows(*(word.replace("/", "\\").replace("@", root + "\\") for word in words))
            self.linux(*(word.replace("@", "./") for word in words))
        self.assert_same_files(but=".mbtiles")
        self.windows("bake", *SMALL, "--seed", "1..2", "-o", "all\\{seed}\\a.npy")
        self.assertEqual(sorted(os.listdir(self.here / "all")), [".index.csv.done", "1", "2", "index.csv"])

    def test_a_path_may_be_longer_than_260(self):
        deep = "/".join(["deep" * 20] * 4)
        self.both("bake", *SMALL, "--for", "godot", "-o", deep)
        self.give(f"{deep}/flight.csv", "0,0,200,0,-20\n")
        self.both("render", "land.esk", "--size", "16x9", "--path", f"{deep}/flight.csv", "-o", f"{deep}/a.png")
        self.both("sample", "-e", "blur(x, radius: 8)", "0,0", "--threads", "1", "--cache", deep)

    def test_one_file_is_known_by_any_spelling(self):
        self.assert_refused("the same file", "bake", *SMALL, *outputs("é.npy", ".\\É.NPY"))
        os.link(self.here / "land.esk", self.here / "twin.npy")
        self.assert_refused("it is the recipe", "bake", *SMALL, "-o", "TWIN.npy")
        self.give("play.json", "seed,rating\n1,4\n2,1\n3,5\n4,2\n5,2\n6,3\n")
        self.assert_refused("would be lost", "learn", "land.esk", "play.json", "-o", on_drive(self.here / "PLAY.json"))

    def test_wildcards_are_not_expanded(self):
        self.assert_refused("'*.esk'", "check", "*.esk")


class Streams(LandCase):
    def test_input_is_binary(self):
        self.assertEqual(self.both("sample", "-e", "x + y", feed=b"1,2\r\n3,4\n").stdout, b"3\n7\n")
        self.assertEqual(self.both("sample", "-e", "x + y", feed="1,2\r\n3,4".encode("utf-16")).stdout, b"3\n7\n")
        with_ctrl_z = "# \u041a\n5,0\n".encode("utf-16")  # Which would end a stream of text.
        self.assertEqual(self.both("sample", "-e", "x", feed=with_ctrl_z).stdout, b"5\n")
        self.both("sample", "/dev/stdin", "1,2", feed=LAND.encode("utf-16"))

    def test_output_is_binary(self):
        words = ["bake", "land.esk", "--size", "129", "--quiet", "-o", "/dev/stdout"]
        floats = self.both(*words).stdout
        self.assertEqual(len(floats), 4 * 129 * 129)
        self.assertTrue(b"\n" in floats and b"\x1a" in floats)
        with open(self.here / "redirected", "wb") as file:
            self.windows(*words, stdout=file)
        self.assertEqual((self.here / "redirected").read_bytes(), floats)
        self.assertIn("which --json needs", self.windows(*words, "--json", status=2).err)

    def test_nul_takes_any_number_of_files(self):
        self.windows("bake", *SMALL, *outputs("NUL", "water=nul", "biome=/dev/null"))
        self.assertEqual(os.listdir(self.here), ["land.esk"])

    def test_a_dungeon_is_played_at_a_console(self):
        keyboard, terminal = pty.openpty()
        game = subprocess.Popen([*WINDOWS, "dungeon", "--play", "--size", "30x20"], stdin=terminal, stdout=terminal,
                                stderr=terminal, start_new_session=True)
        self.addCleanup(os.close, keyboard), self.addCleanup(os.close, terminal)
        self.addCleanup(game.wait), self.addCleanup(game.kill)
        screen = bytearray()

        def shows(pattern):
            if select.select([keyboard], [], [], 0)[0]:
                screen.extend(os.read(keyboard, 65536))
            return re.search(pattern, re.sub(rb"\033\[[0-9;?]*[A-Za-z]|\s", b"", screen))

        wait_until(lambda: shows(b"Steps:0"))
        os.write(keyboard, b"\033[A\033[B\033[C\033[Dq")
        wait_until(lambda: shows(rb"exit\.Steps:[1-4]\."))
        self.assertEqual(game.wait(60), 0)


class Failures(LandCase):
    def start_long_bake(self):
        self.give("old.png", "old")
        bake = subprocess.Popen([*WINDOWS, *LONG_BAKE], cwd=self.here, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(bake.stderr.close), self.addCleanup(bake.wait), self.addCleanup(bake.kill)
        wait_until(lambda: any(path.stat().st_size for path in self.here.glob(".esker-*")))
        return bake

    def test_mistakes_have_the_same_words_and_statuses(self):
        self.give(f"{ODD}.esk", "height = perlim()\n")
        self.give("folder.tif/a", "")
        for words in (["check", f"{ODD}.esk"], ["check", f"{ODD}.esk", "--json"], ["check", "nothing.esk"], ["bkae"],
                      ["check", "folder.tif"], ["bake", *SMALL, "-o", "no/a.png"], ["bake", *SMALL, "-o", "folder.tif"],
                      ["bake", *SMALL, *outputs("a.png", "nothing=b.png")],
                      ["sample", "land.esk", "0,0", "--cache", "land.esk"],
                      ["map", *SMALL, "--legend", "--font", "land.esk", "-o", "a.png"]):
            self.both(*words, status=2)
        self.both("find", "land.esk", "--where", "height > 1km", status=1)

    def test_a_name_that_windows_forbids_is_refused(self):
        self.assert_refused("Windows does not allow that name", "bake", *SMALL, "-o", "what?.png")

    def test_a_file_that_is_open_elsewhere_stops_them_all(self):
        self.give("a.npy", "old")
        self.give("hold.c", '#include <stdio.h>\nint main(void) { return fopen("held.npy", "w") && getchar() < 0; }')
        self.run_in(self.here, ["x86_64-w64-mingw32-gcc-win32", "hold.c", "-o", "hold.exe"])
        with subprocess.Popen(["wine", "hold.exe"], cwd=self.here, stdin=subprocess.PIPE):
            wait_until((self.here / "held.npy").exists)
            for names in (["a.npy", "new.npy", "held.npy"], ["a.npy", "held.npy", "new.npy"]):
                self.assert_refused("'held.npy': another program has it open", "bake", *SMALL, *outputs(*names),
                                    status=1)

    def test_old_files_are_replaced(self):
        self.give("a.npy", "old"), self.give("b.npy", "old")
        self.both("bake", *SMALL, *outputs("a.npy", "b.npy"))
        self.assertNotEqual((self.here / "a.npy").read_bytes(), b"old")

    def test_ctrl_c_changes_nothing(self):
        bake = self.start_long_bake()
        bake.send_signal(signal.SIGINT)
        self.assertIn(b"interrupted", bake.stderr.readline())
        self.assertEqual(bake.wait(60), 0xC000013A & 0xFF)  # What a Linux parent sees of STATUS_CONTROL_C_EXIT.
        self.assert_same_files()

    def test_a_killed_bake_leaves_nothing(self):
        self.start_long_bake().kill()
        wait_until(lambda: not list(self.here.glob(".esker-*")))
        self.assertEqual(contents(self.here), contents(self.there))

    def test_the_programs_that_are_not_ported_say_so(self):
        for command in ("serve", "view"):
            self.assert_refused(f"esker-{command} is not available on Windows", command, "land.esk", status=1)


class Headers(Case):
    STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{PACKAGE}/include"]
    FILES = sorted((PACKAGE / "include" / "esker").glob("*.h"))

    def use_everything(self, first=""):
        """Writes a file that includes every header, and starts a struct from each of their defaults."""
        text = "".join(header.read_text() for header in self.FILES)
        defaults = re.findall(r"#define (ESK_\w+_DEFAULT)[\s\\]+\{\s*sizeof\((\w+)\)", text)
        self.assertGreater(len(defaults), 20)
        self.give("all.c", first + "".join(f"#include <esker/{header.name}>\n" for header in self.FILES) +
                  "".join(f"{kind} from_{macro} = {macro};\n" for macro, kind in defaults))

    def test_they_suit_msvc(self):
        self.use_everything()
        clang = ["clang", "--target=x86_64-pc-windows-msvc", "-fms-compatibility", "-ffreestanding", "-fsyntax-only"]
        for language in (["-xc", "-std=c11"], ["-xc++", "-std=c++14"]):
            for use in ([], ["-DESK_DLL"]):
                self.run_in(self.here, [*clang, *language, *use, *self.STRICT, "-Wgnu", "all.c"])

    def test_they_may_follow_windows_h(self):
        self.use_everything("#include <windows.h>\n#define small char\n")  # As Microsoft's own defines it.
        for compiler in (["x86_64-w64-mingw32-gcc-win32"], ["x86_64-w64-mingw32-g++-win32", "-xc++", "-std=c++11"]):
            self.run_in(self.here, [*compiler, "-fsyntax-only", "-DESK_DLL", *self.STRICT, "all.c"])

    def test_they_read_alike_in_every_code_page(self):
        self.assertEqual([header.name for header in self.FILES if not header.read_bytes().isascii()], [])

    def test_the_dll_exports_only_what_they_declare(self):
        exports = set(re.findall(r"^\s+(\w+) @", (PACKAGE / "lib" / "esker.def").read_text(), re.MULTILINE))
        declared = {name for header in self.FILES
                    for name in re.findall(r"^ESK_API [^(;]*?(\w+)\(", header.read_text(), re.MULTILINE)}
        self.assertLessEqual(exports, declared)
        self.assertIn("esk_world_create", exports)

    def test_a_program_in_cpp_uses_the_packaged_dll(self):
        program = PACKAGE / "bin" / "island.exe"
        self.run_in(self.here, ["x86_64-w64-mingw32-g++-win32", "-DESK_DLL", *self.STRICT, "-static", "-o", program,
                                SOURCE / "tests" / "install" / "island.c", PACKAGE / "lib" / "libesker.dll.a"])
        ours, theirs = self.run_in(self.here, ["wine", program]), self.linux("sample", "island", "0,0", "1000,-500")
        self.assertEqual(*([struct.pack("f", float(word)) for word in done.stdout.split()] for done in (ours, theirs)))


if __name__ == "__main__":
    unittest.main()
