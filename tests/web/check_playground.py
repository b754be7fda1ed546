"""The playground, in Chromium, from a deep folder of a plain file server. PLAYGROUND is the built page."""

import base64
import functools
import http.server
import io
import json
import os
import pathlib
import shutil
import tempfile
import threading
import time
import unittest
import urllib.parse
import zlib

from PIL import Image

from browser import Browser

WIDTH, HEIGHT = 900, 400
BUSY = "document.querySelector('main').ariaBusy"
ORANGE, BLUE, GREEN = (0xff, 0x80, 0x01), (0, 0, 0xc0), (0, 0xa0, 0)
HALVES = 'extent = 1km\nedge = 100m\ncolor = select(x > edge, "#ff8001", "#0000c0")\n'
PLAIN = 'extent = 1km\ncolor = "#00a000"\n'
MARKUP = '# <img src=x onerror="window.ran = 1"> & Größe ⛰\nheight = "</div><script>window.ran = 1</script>" + 1\n'
# Its first picture would take minutes.
SLOW = "a0 = 99 * perlin(wavelength: 99)\nextent = 40m\nheight = a8\n" + "".join(
    f"a{n + 1} = thermal(a{n}, cell: 0.5m, iterations: 500)\n" for n in range(8))


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def link_to(text):
    return "v=1&recipe=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


class Playground(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(folder.cleanup)
        root = pathlib.Path(folder.name)
        shutil.copytree(os.environ["PLAYGROUND"], root / "site/some where/else")
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0),
                                                 functools.partial(QuietHandler, directory=root / "site"))
        threading.Thread(target=server.serve_forever).start()
        cls.addClassCleanup(server.server_close)
        cls.addClassCleanup(server.shutdown)
        cls.url = f"http://127.0.0.1:{server.server_port}/some%20where/else/"
        cls.browser = Browser(root / "profile", WIDTH, HEIGHT)
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        asked = {each["request"]["url"] for each in self.browser.heard("Network.requestWillBeSent")}
        complaints = self.browser.complaints()
        self.browser.events.clear()
        self.assertEqual([url for url in asked if not url.startswith(self.url)], [])
        self.assertEqual(complaints, [])

    def until(self, condition, what):
        end = time.monotonic() + 25  # Less than the page's own patience with a slow job.
        while not (result := condition()):
            self.assertLess(time.monotonic(), end, f"waited in vain for {what}")
            time.sleep(0.05)
        return result

    def wait(self, script):
        return self.until(lambda: self.browser.value(script), script)

    def go(self, fragment):
        self.browser.open(f"{self.url}#{fragment}")
        self.wait("window.recipe?.value")

    def enter(self, name, value, event="input"):
        self.browser.value(f"{{ const box = document.getElementById('{name}'); box.value = {json.dumps(value)};"
                           f"box.dispatchEvent(new Event('{event}')); }}")

    def pixel_of(self, across):
        """A place on the map's middle row, in shares of its height from its middle."""
        box = self.browser.value("map.getBoundingClientRect().toJSON()")
        return {"x": round(box["x"] + box["width"] / 2 + across * box["height"]),
                "y": round(box["y"] + box["height"] / 2)}

    def wait_for_color(self, across, color):
        place = tuple(self.pixel_of(across).values())
        self.until(lambda: Image.open(io.BytesIO(self.browser.picture())).getpixel(place)[:3] == color, color)

    def linked(self, name):
        return dict(urllib.parse.parse_qsl(self.browser.value("location.hash")[1:])).get(name, "")

    def linked_recipe(self):
        packed = self.linked("recipe")
        return packed and zlib.decompress(base64.urlsafe_b64decode(packed + "==")).decode()

    def mouse(self, kind, across, **more):
        self.browser.call("Input.dispatchMouseEvent", type=kind, **self.pixel_of(across), **more)

    def test_it_opens_on_the_island(self):
        self.go("")
        self.wait(f"seed.value === '7' && {BUSY} === 'false'")
        self.assertEqual(self.browser.value("[preset.value, trouble.textContent]"), ["island", ""])
        picture = Image.open(io.BytesIO(self.browser.picture()))
        red, _, blue = picture.getpixel(tuple(self.pixel_of(0.45).values()))[:3]
        self.assertGreater(blue, red + 30, "the sea is blue")
        self.mouse("mouseMoved", 0)
        self.assertGreater(float(self.wait("place.textContent").split()[0]), 50)

    def test_typing_sliding_and_seeding_change_the_map_the_text_and_the_link(self):
        self.go(link_to(HALVES))
        self.wait_for_color(0.14, ORANGE)
        self.enter("slider-edge", "200")
        self.wait_for_color(0.14, BLUE)
        self.enter("seed", "18446744073709551615")
        expected = self.browser.value("recipe.value")
        self.assertRegex(expected, r"seed *= 18446744073709551615\n(.|\n)*edge = 200m")
        self.until(lambda: self.linked_recipe() == expected, "the link")
        self.browser.value("recipe.select()")
        self.browser.call("Input.insertText", text=PLAIN)
        self.wait_for_color(0.14, GREEN)

    def test_typing_and_sliding_are_undone_and_redone_in_turn(self):
        def press_z(modifiers):
            self.browser.call("Input.dispatchKeyEvent", type="keyDown", key="z", code="KeyZ", modifiers=modifiers)
            return self.browser.value("recipe.value")
        control, shift = 2, 8
        self.go(link_to(HALVES))
        self.browser.value("recipe.focus(), recipe.setSelectionRange(0, 0)")
        self.browser.call("Input.insertText", text="# mine\n")
        self.browser.value("document.getElementById('slider-edge').focus()")
        self.enter("slider-edge", "200")
        typed = "# mine\n" + HALVES
        self.wait_for_color(0.14, BLUE)
        self.assertEqual([press_z(control) for _ in range(3)], [typed, HALVES, HALVES])
        self.wait_for_color(0.14, ORANGE)
        self.assertEqual(self.browser.value("document.getElementById('slider-edge').value"), "100")
        self.assertEqual([press_z(control | shift) for _ in range(2)], [typed, typed.replace("100m", "200m")])

    def test_going_back_from_a_preset_finds_the_edited_recipe(self):
        self.go(link_to(HALVES))
        self.enter("recipe", PLAIN)
        self.enter("preset", "marble", "change")
        self.wait("recipe.value.includes('marble')")
        self.browser.value("history.back()")
        self.wait(f"recipe.value === {json.dumps(PLAIN)}")

    def test_a_mistake_is_marked_at_its_line_and_the_map_stays(self):
        self.go(link_to(HALVES))
        self.wait_for_color(0.3, ORANGE)
        self.enter("recipe", HALVES.replace("x > edge", "x > egde"))
        self.assertRegex(self.wait("trouble.textContent"), r"^Line 3: .*egde.*edge")
        self.assertEqual(self.browser.value("painted.children[2].querySelector('.culprit').textContent"), "egde")
        self.wait_for_color(0.3, ORANGE)
        self.enter("recipe", HALVES)
        self.wait("!trouble.textContent && !document.querySelector('.wrong')")

    def test_dragging_and_zooming_make_a_view_that_a_link_restores(self):
        self.go(link_to(HALVES))
        self.wait_for_color(0, BLUE)
        for kind, across in (("mousePressed", 0.3), ("mouseMoved", 0), ("mouseReleased", 0)):
            self.mouse(kind, across, button="left", clickCount=1)
        self.mouse("mouseWheel", 0, deltaX=0, deltaY=-400)
        self.until(lambda: self.linked("view").endswith("_535"), "half of the whole view's span")
        self.assertAlmostEqual(float(self.linked("view").split("_")[0]), 0.3 * 1070, delta=3)
        self.go(self.browser.value("location.hash")[1:])
        self.wait_for_color(-0.38, ORANGE)
        self.wait_for_color(-0.45, BLUE)

    def test_a_link_of_the_first_release_opens(self):
        self.go("v=1&recipe=eJzLSM1MzyhRsFWwNMhV0FIoSC3KyczTKE8sS81JzUsvybBSMMzO1VRQVgjOO7wsLTUnBwCVZhDa")
        self.assertEqual(self.wait("recipe.value"), "height = 90m * perlin(wavelength: 1km) # Snæfell")

    def test_a_links_text_stays_text(self):
        self.go(link_to(MARKUP) + "&layer=<b>&view=1e308_NaN_-1")
        self.wait("trouble.textContent")
        self.assertEqual(self.browser.value("[recipe.value, painted.children[0].textContent]"),
                         [MARKUP, MARKUP.split("\n")[0]])
        self.assertIsNone(self.browser.value("window.ran ?? document.querySelector('aside :is(img, script)')"))

    def test_a_bad_link_is_named_and_kept(self):
        for fragment, cause in ((link_to(HALVES)[:-9], "damaged"), ("v=2&recipe=x", "version"),
                                (link_to("#" * 50_000_000), "limit"), ("v=1&preset=nowhere", "no preset")):
            with self.subTest(cause):
                self.go(fragment)
                self.assertIn(cause, self.wait("trouble.textContent"))
                self.assertEqual(self.browser.value("location.hash"), f"#{fragment}")

    def test_slow_work_is_abandoned_for_an_edit(self):
        self.go(link_to(SLOW))
        time.sleep(1)
        self.assertEqual(self.browser.value(f"[{BUSY}, trouble.textContent, seed.value]"), ["true", "", ""])
        self.enter("recipe", PLAIN)
        self.wait_for_color(0, GREEN)

    def test_a_phone_has_the_map_above_the_text_and_can_pinch(self):
        resize = functools.partial(self.browser.call, "Emulation.setDeviceMetricsOverride", deviceScaleFactor=1)
        resize(width=360, height=740, mobile=True)
        self.addCleanup(resize, width=WIDTH, height=HEIGHT, mobile=False)
        self.go(link_to(HALVES))
        self.wait_for_color(0.14, ORANGE)
        self.assertTrue(self.browser.value("document.body.scrollWidth === 360 && "
                                           "map.getBoundingClientRect().bottom < recipe.getBoundingClientRect().top"))
        for kind, places in (("touchStart", (-0.1, 0.1)), ("touchMove", (-0.3, 0.3)), ("touchEnd", ())):
            self.browser.call("Input.dispatchTouchEvent", type=kind,
                              touchPoints=[{"id": n, **self.pixel_of(across)} for n, across in enumerate(places)])
        self.wait_for_color(0.14, BLUE)


if __name__ == "__main__":
    unittest.main()
