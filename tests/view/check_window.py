"""The viewer, worked through its real window."""

import os
import pathlib
import re
import shlex
import subprocess
import tempfile
import time
import unittest

import numpy
from PIL import Image

from desktop import ESKER, Screen, Viewer, wait_for

RECIPE = """# A test's hills.
extent = 2km
peak = 120m   # how high
paint = "#c08040"
height = peak * perlin(wavelength: 600m, octaves: 2) + 0.02 * x   # rolling
water = -1km
color = select(x < 4km, paint, "#000000")
"""
GREEN = RECIPE.replace("#c08040", "#20d020")


def setUpModule():
    global SCREEN
    SCREEN = Screen()
    unittest.addModuleCleanup(SCREEN.close)


def differ(a, b):
    """Whether a tenth of two pictures differs plainly."""
    return (abs(a - b).max(axis=2) > 8).mean() > 0.1


def is_green(picture):
    """Of the land in the middle."""
    height, width, _ = picture.shape
    red, green, _ = picture[height * 5 // 10:height * 6 // 10, width * 4 // 10:width * 6 // 10].mean(axis=(0, 1))
    return green > red + 20


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.file = self.folder / "w.esk"
        self.file.write_text(RECIPE)

    def open(self, *words, **variables):
        viewer = Viewer(SCREEN, self.folder, "--window", "680x520", *words, **variables)
        self.addCleanup(viewer.close)
        return viewer.take_window()

    def esker(self, *words, status=0, **variables):
        environment = {name: value for name, value in {**SCREEN.environment, **variables}.items() if value is not None}
        done = subprocess.run([ESKER, *map(str, words)], cwd=self.folder, env=environment, capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def image(self, name):
        with Image.open(self.folder / name) as image:
            return numpy.array(image).astype(int)

    def save(self, viewer):
        viewer.press("ctrl+s")
        viewer.expect("news", "Saved")


class Land(Case):
    def test_the_mouse_and_the_keys_move_the_camera_and_the_picture_follows_the_window(self):
        viewer = self.open("w.esk", "--camera", "0,-900,500,0,-30")
        viewer.click("View")
        viewer.settle()
        before = viewer.picture()
        viewer.drag("stage", (0.3, 0.6), (0.7, 0.6))
        x, y, z, yaw, pitch = numbers(viewer.expect("camera", lambda camera: numbers(camera)[3] > 40))
        self.assertLess(x, -400, "it goes around what it looks at")
        self.assertAlmostEqual(z, 500, delta=1)
        viewer.expect_picture(lambda picture: differ(picture, before), "the land to turn")

        viewer.click("stage", button=4, times=3)
        viewer.expect("camera", lambda camera: numbers(camera)[2] < 400)
        viewer.click("small map", 0.75, 0.25)
        viewer.press("3")
        viewer.expect("Walk", "on")
        viewer.settle()
        x, y, z, yaw, pitch = numbers(viewer.value("camera"))
        self.assertLess(numpy.hypot(x - 500, y - 500), 150)
        SCREEN.xdotool("keydown", "w")
        self.addCleanup(SCREEN.xdotool, "keyup", "w")
        viewer.expect("camera", lambda camera: numpy.hypot(*numpy.subtract(numbers(camera)[:2], (x, y))) > 2)
        SCREEN.xdotool("keyup", "w")
        viewer.settle()
        x, y, z, yaw, pitch = numbers(viewer.value("camera"))
        self.assertAlmostEqual(z, float(self.esker("sample", "w.esk", f"{x},{y}").stdout) + 1.7, delta=0.2)

        SCREEN.xdotool("windowsize", viewer.window, 900, 600)
        wait_for(lambda: viewer.box("stage")[0] + viewer.box("stage")[2] == 900, "the stage to grow")
        viewer.expect_picture(lambda picture: picture[-5, -5, 0] > picture[-5, -5, 2] + 10, "brown land in the corner")

    def test_a_walker_climbs_a_ramp_and_is_stopped_by_a_wall_far_from_the_origin(self):
        recipe = "height = max(y, 0) / 4 + 30 * (abs(y - 16) < 4); water = -1km; extent = [2000000km, 100m]"
        viewer = self.open("-e", recipe, "--camera", "900000000,0,+5,0,-89")
        viewer.click("View")
        viewer.settle()
        viewer.press("3")
        viewer.expect("camera", lambda camera: abs(numbers(camera)[2] - 1.7) < 0.1)
        SCREEN.xdotool("keydown", "w", "keydown", "d")
        self.addCleanup(SCREEN.xdotool, "keyup", "w", "keyup", "d")
        x, y, z, *_ = numbers(viewer.expect("camera", lambda camera: numbers(camera)[0] > 9e8 + 18))
        self.assertAlmostEqual(y, 11.7, delta=0.5, msg="it slides along the foot of the wall")
        self.assertAlmostEqual(z, y / 4 + 1.7, delta=0.2)

    def test_a_broken_file_keeps_the_last_world_and_an_idle_window_rests(self):
        viewer = self.open("w.esk")
        good = viewer.settle()
        self.file.write_text(RECIPE.replace("perlin", "perln"))
        viewer.expect("news", "Line 5: there is no op called 'perln'")
        self.assertEqual(viewer.settle(), good)
        self.assertFalse(is_green(viewer.picture()))
        viewer.click("news")
        viewer.expect("mistake", "5: there is no op")

        (self.folder / "draft").write_text(GREEN)
        os.replace(self.folder / "draft", self.file)
        viewer.expect_gone("mistake")
        viewer.expect_picture(is_green, "green land")
        self.assertEqual(viewer.title(), "w.esk - esker")

        def rests_for_a_while():
            """Each frame rewrites the register. The span is a measurement, and load only makes it stricter."""
            def activity():
                ticks = pathlib.Path(f"/proc/{viewer.process.pid}/stat").read_text().split()[13:15]
                return viewer.register.stat().st_mtime_ns, ticks
            before = activity()
            time.sleep(0.5)
            return activity() == before
        wait_for(rests_for_a_while, "no frame and no processor time")

    def test_a_slider_reshapes_the_land_and_each_method_draws_its_own_triangles(self):
        viewer = self.open("w.esk", "--camera", "0,-900,500,0,-30")
        first = viewer.settle()
        before = viewer.picture()
        viewer.drag("peak", (0.6, 0.5), (1, 0.5))
        viewer.settle(after=first)
        before = viewer.expect_picture(lambda picture: differ(picture, before), "higher hills")
        viewer.click("View")
        viewer.click("Wireframe")
        viewer.expect_picture(lambda picture: differ(picture, before), "the wireframe")
        for method in "Clipmaps", "ROAM":
            viewer.settle()
            triangles = viewer.value("Triangles")
            viewer.click(method)
            viewer.expect("Triangles", lambda count, last=triangles: count not in ("0", last))

    def test_a_picked_candidate_is_bred_from_and_can_become_the_recipe(self):
        viewer = self.open("w.esk", "--show", "map")
        viewer.click("Breed")
        viewer.expect("candidate 9", "off")
        viewer.click("candidate 5")
        viewer.expect("candidate 5", "on")
        viewer.click("Breed the picked")
        viewer.expect("Generation", "2")
        viewer.expect("candidate 9", "off")
        viewer.click("candidate 1", times=2)
        viewer.expect("news", "Candidate 1 is now")
        self.save(viewer)
        self.assertRegex(self.file.read_text(),
                         r"(?s)^# A test's hills.\nseed = [1-9]\d*\nextent = 2km\n.*m   # how high")

    def test_brushes_save_an_edits_file_that_other_commands_read(self):
        viewer = self.open("w.esk", "--camera", "0,0,900,0,-90")
        plain = viewer.settle()
        viewer.click("Tools")
        viewer.click("Raise")
        viewer.fill("Radius value", "60")
        viewer.drag("stage", (0.3, 0.5), (0.7, 0.5))
        raised = viewer.settle(after=plain)
        viewer.click("Dig")
        viewer.click("stage")
        viewer.settle(after=raised)
        viewer.press("ctrl+z")
        self.save(viewer)

        def rise(place):
            with_edits, without = (self.esker("sample", "w.esk", place, *more) for more in (["--edits", "w.edits"], []))
            return float(with_edits.stdout) - float(without.stdout)
        self.assertGreater(rise("0,0"), 3)
        self.assertEqual(rise("0,200"), 0)
        self.assertEqual(self.file.read_text(), RECIPE)
        viewer.close()
        self.open("w.esk", "--show", "map").expect("news", "strokes in w.edits")

    def test_boxes_fall_and_those_that_touch_are_red(self):
        self.file.write_text(GREEN)
        viewer = self.open("w.esk", "--camera", "0,-300,300,0,-40")
        viewer.click("Tools")
        viewer.fill("Boxes value", "600")
        viewer.click("Drop boxes")
        viewer.expect("Touching", lambda count: int(count) > 0)
        viewer.expect_picture(lambda picture: (picture[..., 0] > 1.6 * picture[..., 1]).sum() > 20, "red boxes")
        viewer.click("Clear")
        viewer.settle()


class Editing(Case):
    def test_controls_rewrite_the_text_and_keep_its_comments_and_its_line_ends(self):
        self.file.write_bytes(b"\xef\xbb\xbf" + RECIPE.replace("\n", "\r\n").encode())
        viewer = self.open("w.esk", "--show", "map", "--set", "peak=200m")
        first = viewer.settle()
        self.assertEqual(viewer.value("peak"), "200m")
        before = viewer.picture()
        viewer.drag("noise 1/Octaves", (0.3, 0.5), (1, 0.5))
        viewer.expect("noise 1/Octaves", "16")
        viewer.press("ctrl+z")
        viewer.expect("noise 1/Octaves", lambda octaves: octaves == "2")
        viewer.drag("noise 1/Frequency", (0.6, 0.5), (1, 0.5))
        viewer.expect_picture(lambda picture: differ(picture, before), "finer hills")
        viewer.drag("peak", (0.6, 0.5), (1, 0.5))
        viewer.click("noise 1/Algorithm")
        viewer.click("noise 1/simplex")
        viewer.fill("noise 1/Persistence value", "0.4")
        viewer.fill("Seed", "42")
        viewer.expect("Seed", "42")
        self.assertEqual(viewer.title(), "*w.esk - esker")
        self.save(viewer)
        wanted = (RECIPE.replace("perlin(wavelength: 600m", "simplex(wavelength: 37.5m").replace("120m", "600m")
                  .replace("octaves: 2", "octaves: 2, persistence: 0.4").replace("extent", "seed = 42\nextent"))
        self.assertEqual(self.file.read_bytes(), b"\xef\xbb\xbf" + wanted.replace("\n", "\r\n").encode())
        saved = viewer.settle(after=first)
        self.assertIn(saved, self.esker("check", "w.esk").stdout)
        viewer.click("Generate")
        viewer.settle(after=saved)
        self.assertNotEqual(viewer.value("Seed"), "42")

    def test_a_file_that_opens_broken_is_mended_by_typing(self):
        self.file.write_text(RECIPE.replace('"#c08040"', "grean"))
        viewer = self.open("w.esk", "--show", "map")
        viewer.expect("mistake", "4: ")
        viewer.click("text", 0.9, 0.01)
        viewer.press("Down", "Down", "Down", "End", "ctrl+shift+Left")
        viewer.type('"#20d0200')
        viewer.press("BackSpace")
        viewer.type('"')
        viewer.expect_picture(is_green, "green land")
        self.save(viewer)
        self.assertEqual(self.file.read_text(), GREEN)

    def test_the_editor_completes_names_and_describes_the_argument_at_the_caret(self):
        viewer = self.open("w.esk", "--show", "map")
        viewer.click("Recipe")
        viewer.press("ctrl+End")
        viewer.type("more = opensim\twavel\t9m, fractal: rid\t")
        viewer.expect("advice", "fractal: ")
        viewer.type(") * pea\t # pea\t.")
        viewer.expect("text", "\nmore = opensimplex(wavelength: 9m, fractal: ridged) * peak # pea    .")
        viewer.press("Return")
        viewer.type("w = use('#1') + pea\t.")
        viewer.expect("text", "\nw = use('#1') + peak.")

    def test_unsaved_work_is_never_lost_unasked(self):
        viewer = self.open("w.esk", "--show", "map")
        viewer.fill("peak value", "77m")
        viewer.expect("peak", "77m")
        self.file.write_text(GREEN)
        viewer.click("Keep mine")
        viewer.expect_gone("Keep mine")
        viewer.click("Presets")
        viewer.click("dunes")
        viewer.click("Cancel")
        viewer.expect_gone("Cancel")
        self.assertEqual((viewer.value("peak"), self.file.read_text()), ("77m", GREEN))

        (self.folder / "other.esk").write_text("precious")
        viewer.press("ctrl+shift+s")
        viewer.box("Where")
        viewer.type("other.esk")
        viewer.press("Return")
        viewer.box("Replace")
        viewer.press("Escape")
        viewer.expect_gone("Replace")
        viewer.press("ctrl+q")
        viewer.click("Save it")
        self.assertEqual(viewer.process.wait(), 0)
        self.assertEqual(self.file.read_text(), RECIPE.replace("120m", "77m"))
        self.assertEqual((self.folder / "other.esk").read_text(), "precious")

    def test_closing_does_not_pass_over_a_save_from_outside(self):
        viewer = self.open("w.esk", "--show", "map")
        viewer.fill("peak value", "77m")
        viewer.expect("peak", "77m")
        self.file.write_text(GREEN)
        viewer.box("Keep mine")
        viewer.press_close_button()
        viewer.click("Take the file's")
        viewer.expect("peak", "120m")
        viewer.fill("peak value", "77m")
        viewer.press_close_button()
        viewer.click("Discard")
        self.assertEqual((viewer.process.wait(), self.file.read_text()), (0, GREEN))

    def test_strokes_wait_for_their_recipe_and_never_replace_a_file_from_outside(self):
        def dab_and_save(viewer):
            before = viewer.settle()
            viewer.press("b")
            viewer.click("stage")
            viewer.settle(after=before)
            self.save(viewer)
        viewer = self.open("w.esk", "--show", "map")
        dab_and_save(viewer)
        viewer.close()

        self.file.write_text(RECIPE.replace("perlin", "perln"))
        viewer = self.open("w.esk", "--show", "map")
        self.file.write_text(GREEN)
        viewer.expect_picture(is_green, "another world")
        self.file.write_text(RECIPE)
        viewer.expect("news", "strokes in w.edits")
        (self.folder / "w.edits").write_text("precious")
        dab_and_save(viewer)
        self.assertIn("w-2.edits", viewer.value("news"))
        self.assertEqual((self.folder / "w.edits").read_text(), "precious")

    def test_a_recipe_that_is_used_is_watched_too(self):
        (self.folder / "top.esk").write_text('w = use("w.esk"); extent = 2km; height = w.height + 500; color = w.color')
        viewer = self.open("top.esk", "--show", "map")
        viewer.settle()
        self.file.write_text(GREEN)
        viewer.expect_picture(is_green, "green land")


class Maps(Case):
    def test_an_export_is_what_bake_writes_and_one_that_is_cancelled_leaves_nothing(self):
        viewer = self.open("w.esk", "--show", "map")
        viewer.click("Export")
        viewer.click("Select")
        viewer.drag("stage", (0.2, 0.4), (0.6, 0.8))
        viewer.fill("Samples", "65")
        size = viewer.expect("Size", "65").replace(" × ", "x")
        step, origin = viewer.value("Step").replace(" ", ""), viewer.value("Origin").replace(" ", "")
        self.assertAlmostEqual(numbers(origin)[0], -600, delta=25)
        viewer.click("Write the file")
        viewer.expect("news", "Exported w-out.png")
        self.esker("bake", "w.esk", "--size", size, "--step", step, "--origin", origin, "-o", "baked.png")
        self.assertEqual((self.folder / "w-out.png").read_bytes(), (self.folder / "baked.png").read_bytes())

        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        viewer.fill("Samples", "200000")
        viewer.click("Write the file")
        viewer.click("Replace")
        viewer.expect_gone("Replace")
        viewer.click("Cancel")
        viewer.expect("news", "cancelled")
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_a_map_pans_zooms_and_measures(self):
        viewer = self.open("-e", "extent = 1km; height = x / 2 + 1000; north = y", "--show", "map", "--layer", "north")
        viewer.expect("legend", "north")
        viewer.settle()
        viewer.expect_picture(lambda picture: picture[60, 150].sum() > picture[-60, 150].sum() + 200, "a lighter north")
        viewer.drag("stage", (0.6, 0.5), (0.35, 0.5))
        viewer.point("stage")

        def reads_the_slope(text):
            return "north" in text and abs(numbers(text)[2] - 1125) < 3
        x, y, height, north = numbers(viewer.expect("cursor", reads_the_slope))
        self.assertAlmostEqual(x, 250, delta=6)
        viewer.click("stage", button=4, times=4)
        viewer.press("p")
        viewer.drag("stage", (0.25, 0.5), (0.75, 0.5))
        length, low, high = numbers(viewer.expect("profile", lambda text: numbers(text)[0] > 200))
        self.assertAlmostEqual(length, 500 * 0.84 ** 4, delta=6)
        self.assertAlmostEqual(high - low, length / 2, delta=2)
        viewer.press("question")
        viewer.click("Close")
        viewer.expect_gone("Close")


class Screens(Case):
    def test_the_panels_grow_on_a_dense_screen_and_shrink_to_fit_a_small_one(self):
        viewer = self.open("w.esk", "--show", "map", ESKER_SCALE="1.5")
        for width, height, button_height in (1000, 700, 36), (480, 320, 18):
            SCREEN.xdotool("windowsize", viewer.window, width, height)
            wait_for(lambda wanted=button_height: viewer.box("Generate")[3] == wanted, "the panels to suit the window")
            toolbar = [viewer.box(name) for name in ("File", "Presets", "Seed", "Generate", "Orbit", "Sprites", "?")]
            for (x, _, across, _), (next_x, *_) in zip(toolbar, toolbar[1:] + [[width]]):
                self.assertLessEqual(x + across, next_x)
            seed = viewer.value("Seed")
            viewer.click("Generate")
            viewer.expect("Seed", lambda now, last=seed: now != last)

        (self.folder / "w-view.png").write_text("precious")
        viewer.press("F12")
        viewer.expect("news", "w-view-2.png")
        x, y, _, down = viewer.box("Generate")
        self.assertEqual(self.image("w-view-2.png").shape, (320, 480, 3))
        self.assertGreater(self.image("w-view-2.png")[y + down // 2, x + 2, 0], 200, "the button is amber")
        self.assertEqual((self.folder / "w-view.png").read_text(), "precious")


class Command(Case):
    def test_a_screenshot_is_the_same_each_time_with_sky_over_land(self):
        self.file.write_text(GREEN)
        for name in "a.png", "b.png":
            self.esker("view", "w.esk", "--camera", "0,0,+200,90,-12", "--window", "160x120", "--screenshot", name)
        picture = self.image("a.png")
        self.assertEqual(picture.shape, (120, 160, 3))
        self.assertFalse(differ(picture, self.image("b.png")))
        self.assertGreater(picture[0, 80, 2], picture[0, 80, 0])
        self.assertGreater(picture[-1, 80, 1], picture[-1, 80, 2] + 20)

    def test_false_colour_on_the_land_is_that_of_the_map(self):
        words = "-e", "extent = 2km; height = x / 50 + 100", "--layer", "height", "--camera", "0,0,900,0,-90"
        for name, *more in ("land.png",), ("map.png", "--show", "map"):
            self.esker("view", *words, "--window", "120x80", "--screenshot", name, *more)
        land, flat = (self.image(name)[40, 60] for name in ("land.png", "map.png"))  # The middle of either's range.
        self.assertLess(abs(land / land.sum() - flat / flat.sum()).max(), 0.02)

    def test_the_examples_in_the_help_work(self):
        examples = self.esker("view", "--help").stdout.split("\nExamples:\n")[1].splitlines()
        self.assertTrue(examples)
        for _, _, *words in map(shlex.split, examples):
            if "--screenshot" in words:
                self.esker("view", *words)
                self.assertGreater(self.image(words[words.index("--screenshot") + 1]).std(), 10)
            else:
                viewer = self.open(*words)
                self.assertIn(words[0], viewer.title())
                viewer.close()

    def test_a_height_that_varies_with_z_is_shown_as_a_map_with_the_reason(self):
        viewer = self.open("marble")
        viewer.expect("Map", "on")
        viewer.expect("news", "varies with z")
        viewer.press("Escape")
        viewer.expect_gone("news")
        viewer.press("1")
        viewer.expect("news", "varies with z")

    def test_sprites_are_drawn_for_water_in_the_west_and_grass_in_the_east(self):
        self.esker("view", "-e", "extent = 1km; height = x; biome = classify(sea: x < 0, else: grass)", "--show",
                   "sprites", "--window", "300x200", "--screenshot", "s.png")
        west, east = (self.image("s.png")[:, part].mean(axis=(0, 1)) for part in (slice(100), slice(200, 300)))
        self.assertEqual((west.argmax(), east.argmax()), (2, 1))

    def test_what_is_missing_is_named(self):
        nowhere = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"])
        self.assertRegex(self.esker("view", "w.esk", status=1, **nowhere).stderr, r"needs a display.*\n'esker map")
        old = self.esker("view", "w.esk", status=1, MESA_GL_VERSION_OVERRIDE="2.1")
        self.assertRegex(old.stderr, r"needs OpenGL 3\.3.*\n'esker map")
        for cause, *words in (("no file or preset", "nothing"), ("X,Y,Z,YAW,PITCH", "w.esk", "--camera", "1,2,3"),
                              ("not WxH", "w.esk", "--window", "9x9"), ("'map'", "w.esk", "--show", "mapp"),
                              ("'colour'", "w.esk", "--layer", "colour"), ("'pk'", "w.esk", "--set", "pk=1")):
            self.assertIn(cause, self.esker("view", *words, status=2).stderr)
        self.file.write_text("height = (")
        self.assertIn("w.esk:1:10", self.esker("view", "w.esk", "--screenshot", "a.png", status=2).stderr)
        self.assertEqual(os.listdir(self.folder), ["w.esk"])


if __name__ == "__main__":
    unittest.main()
