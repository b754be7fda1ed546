"""The pages of the server and of a folder of tiles, in Chromium."""

import functools
import http.server
import io
import math
import threading
import unittest

import numpy
from PIL import Image

import web
from browser import Browser
from harness import Case, wait_until
from serving import ServerCase

NAME = "<img src=x onerror=alert(1)>.esk"
RECIPE = """
extent = 4km
lift = 100
height = lift + 0.05 * x - 0.02 * y + 6 * perlin(wavelength: 900)
paint = select(x > 0, "#ff8001", "#0000c0")
towns = settlements(on: height, spacing: 900m)
"""
IS_DRAWN = "!!window.eskerMap && eskerMap.isStyleLoaded() && eskerMap.loaded()"


def place_of(x, y):
    return 360 * x / web.WIDTH, math.degrees(math.atan(math.sinh(2 * math.pi * y / web.WIDTH)))


class Page(ServerCase):
    def test_the_page_shows_the_served_world_and_follows_it(self):
        (self.folder / NAME).write_text(RECIPE)
        self.server = self.serve(NAME)
        self.browser = Browser(self.folder / "profile", 480, 320)
        self.addCleanup(self.browser.close)
        for step in (self.reports_our_height, self.follows_a_save_across_a_lost_link, self.keeps_names_as_text,
                     self.switches_layers, self.names_towns_and_needs_nothing_from_elsewhere):
            with self.subTest(step.__name__):
                step()

    def go(self, view):
        self.browser.open(f"{self.server.url}#view={view}")
        wait_until(lambda: self.browser.value(IS_DRAWN))

    def wait_for_our_height(self):
        ours = float(self.esker("sample", NAME, "700,-300").out)
        script = "eskerMap.isStyleLoaded() && eskerMap.queryTerrainElevation([{}, {}])".format(*place_of(700, -300))
        wait_until(lambda: abs((self.browser.value(script) or 0) - ours) <= 0.1, 40)

    def reports_our_height(self):
        self.go("17/{1}/{0}".format(*place_of(700, -300)))
        self.wait_for_our_height()

    def follows_a_save_across_a_lost_link(self):
        self.browser.call("Network.setBlockedURLs", urls=["*/surface/*"])
        (self.folder / NAME).write_text(RECIPE.replace("100", "130"))

        def was_asked_for_twice():
            self.browser.value("0")  # Events are read only during a call.
            sent = self.browser.heard("Network.requestWillBeSent")
            urls = {each["requestId"]: each["request"]["url"] for each in sent}
            lost = [urls[each["requestId"]] for each in self.browser.heard("Network.loadingFailed")
                    if each.get("blockedReason")]
            return len(lost) > len(set(lost))
        wait_until(was_asked_for_twice)
        self.browser.call("Network.setBlockedURLs", urls=[])
        self.wait_for_our_height()

    def keeps_names_as_text(self):
        self.assertEqual(self.browser.value("document.querySelector('h1').textContent"), NAME)
        self.assertEqual(self.browser.value("document.images.length"), 0)

    def color_at_corner(self):
        return tuple(numpy.array(Image.open(io.BytesIO(self.browser.picture())))[250, 400, :3])

    def switches_layers(self):
        self.assertNotEqual(self.color_at_corner(), (0xff, 0x80, 0x01))
        self.browser.value("layer.value = 'paint', layer.dispatchEvent(new Event('change'))")
        wait_until(lambda: self.color_at_corner() == (0xff, 0x80, 0x01))
        self.go(self.browser.value("location.hash").removeprefix("#view="))
        self.assertEqual(self.browser.value("[layer.value, Math.round(eskerMap.getZoom())]"), ["paint", 17])
        wait_until(lambda: self.color_at_corner() == (0xff, 0x80, 0x01))

    def names_towns_and_needs_nothing_from_elsewhere(self):
        self.go("12/0/0&relief=off")
        script = "eskerMap.queryRenderedFeatures({layers: ['towns']}).map((town) => town.properties.name)"
        self.esker("bake", NAME, "-o", "towns=towns.csv")
        for name in wait_until(lambda: self.browser.value(script)):
            self.assertIn(name, (self.folder / "towns.csv").read_text())
        asked = {each["request"]["url"] for each in self.browser.heard("Network.requestWillBeSent")}
        self.assertEqual([url for url in asked if not url.startswith((self.server.url, "blob:", "data:"))], [])
        self.assertEqual(self.browser.complaints(), [])


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class FolderPage(Case):
    def setUp(self):
        super().setUp()
        (self.folder / NAME).write_text(RECIPE)
        self.files = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=self.folder))
        threading.Thread(target=self.files.serve_forever).start()
        self.addCleanup(self.files.server_close)
        self.addCleanup(self.files.shutdown)
        self.browser = Browser(self.folder / "profile", 480, 320)
        self.addCleanup(self.browser.close)

    def go(self, folder):
        self.browser.open(f"http://127.0.0.1:{self.files.server_port}/{folder}")

    def test_each_kind_is_shown(self):
        self.esker("tiles", NAME, "--zoom", "12-14", "--kind", "terrarium", "-o", "heights")
        self.esker("tiles", NAME, "--zoom", "12-13", "--layer", "towns", "-o", "towns")
        self.esker("tiles", NAME, "--zoom", "12-13", "--layer", "paint", "-o", "paint")

        self.go("heights/#view=17/{1}/{0}".format(*place_of(700, -300)))
        ours = float(self.esker("sample", NAME, "700,-300").out)
        script = "{} && eskerMap.queryTerrainElevation([{}, {}])".format(IS_DRAWN, *place_of(700, -300))
        wait_until(lambda: abs((self.browser.value(script) or 0) - ours) <= 0.5, 40)
        self.assertEqual(self.browser.value("document.querySelector('h1').textContent"), NAME)

        self.go("towns/")
        wait_until(lambda: self.browser.value(IS_DRAWN + " && eskerMap.queryRenderedFeatures().length"))

        def shows_paint():
            picture = numpy.array(Image.open(io.BytesIO(self.browser.picture())))
            return picture[250, [200, 280], :3].tolist() == [[0, 0, 0xc0], [0xff, 0x80, 0x01]]
        self.go("paint/")
        wait_until(lambda: self.browser.value(IS_DRAWN) and shows_paint())
        self.assertEqual(self.browser.complaints(), [])

        (self.folder / "paint/maplibre-gl.js").unlink()
        self.browser.call("Network.clearBrowserCache")
        self.go("paint/")
        wait_until(lambda: self.browser.value("!!document.querySelector('#map > canvas')") and shows_paint())


if __name__ == "__main__":
    unittest.main()
