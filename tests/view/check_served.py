"""esker view URL, through a slow link to a server that goes away and comes back."""

import contextlib
import os
import pathlib
import socket
import socketserver
import subprocess
import sys
import threading
import time
import unittest

from desktop import ESKER, Screen, Viewer, wait_for

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "cli"))
from serving import Server, ServerCase  # noqa: E402

os.environ["no_proxy"] = "*"

RECIPE = """extent = 2km
height = 120m * perlin(wavelength: 600m, octaves: 3) + 0.02 * x
water = -20m
color = select(x < 300m, "#c08040", "#808080")
"""


class Relay(socketserver.BaseRequestHandler):
    """Each request takes 10 ms more, and its answer comes at a megabit a second."""

    def handle(self):
        link = self.server
        try:
            while (request := self.request.recv(65536)) and link.upstream:
                link.paths.append(request.split()[1].decode())
                with socket.create_connection(link.upstream) as upstream:
                    upstream.sendall(request[:-2] + b"Connection: close\r\n\r\n")
                    answer = b"".join(iter(lambda: upstream.recv(65536), b""))
                time.sleep(0.01 + 8 * len(answer) / 1e6)
                self.request.sendall(answer)
        except OSError:
            pass


class Served(ServerCase):
    def setUp(self):
        super().setUp()
        self.screen = Screen()
        self.addCleanup(self.screen.close)
        (self.folder / "w.esk").write_text(RECIPE)
        self.link = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay)
        self.link.daemon_threads, self.link.upstream, self.link.paths = True, None, []
        threading.Thread(target=self.link.serve_forever, args=(0.02,)).start()
        self.addCleanup(self.link.server_close)
        self.addCleanup(self.link.shutdown)
        self.url = f"http://127.0.0.1:{self.link.server_address[1]}/"

    def start_server(self):
        server = Server(self.folder, "w.esk")
        self.addCleanup(server.stop)
        self.link.upstream = server.address
        return server

    def levels_asked(self):
        return [int(path.split("/")[3]) for path in self.link.paths if path.startswith("/chunks/0/")]

    def begin_screenshot(self, source, name):
        words = ["--camera", "0,-500,+30,20,-15", "--window", "240x160", "--screenshot", name]
        return subprocess.Popen([ESKER, "view", source, *words], cwd=self.folder, env=self.screen.environment)

    def test_it_refines_to_the_local_picture_across_a_restart(self):
        server = self.start_server()
        with self.begin_screenshot(self.url + "#view=1/2/3", "served.png") as viewer:
            wait_for(lambda: len(self.levels_asked()) > 60, "some land")
            server.stop()
            asked = len(self.link.paths)
            wait_for(lambda: len(self.link.paths) > asked + 3, "it to ask again")
            self.start_server()
        self.assertEqual((viewer.returncode, self.begin_screenshot("w.esk", "local.png").wait()), (0, 0))
        levels = self.levels_asked()
        self.assertEqual((levels[0], min(levels)), (10, 0))
        served, local = (self.pixels(name).astype(int) for name in ("served.png", "local.png"))
        self.assertGreater(local.std(), 20)
        self.assertLess(abs(served - local).mean(), 2)

    def test_a_flight_goes_on_while_the_server_is_away_and_then_gets_the_land_ahead(self):
        server = self.start_server()
        viewer = Viewer(self.screen, self.folder, self.url, "--window", "240x160", "--camera", "0,-900,900,0,0")
        self.addCleanup(viewer.close)
        viewer.take_window()
        viewer.press("2")
        viewer.settle()
        server.stop()
        known = set(self.link.paths)
        self.screen.xdotool("keydown", "w")
        wait_for(lambda: {path for path in list(self.link.paths) if "/chunks/0/" in path} - known, "new land")
        self.screen.xdotool("keyup", "w")
        server = self.start_server()
        viewer.settle()
        self.assertGreater(server.metric("tiles_made_total"), 0)

    def test_a_window_follows_the_servers_recipe(self):
        self.start_server()
        viewer = Viewer(self.screen, self.folder, self.url, "--window", "680x520", "--show", "map")
        self.addCleanup(viewer.close)
        viewer.take_window()
        (self.folder / "w.esk").write_text(RECIPE.replace("#c08040", "#ff00ff"))
        viewer.expect_picture(lambda picture: (picture[..., 2] - picture[..., 1] > 120).mean() > 0.1, "the new colour")
        viewer.click("Presets")
        viewer.click("hills")
        viewer.click("Breed")
        viewer.expect("candidate 1", "off")

    def test_a_server_that_is_not_there_is_named(self):
        self.assert_refused("cannot reach " + self.url[:-1], "view", self.url)
        self.assert_refused("for the server", "view", self.url, "--seed", "3")
        by_our_link = {**os.environ, "no_proxy": "", "NO_PROXY": "", "http_proxy": self.url}
        self.assert_refused("names no server", "view", "http://", env=by_our_link)

    def test_a_reply_without_end_is_refused(self):
        class Flood(socketserver.BaseRequestHandler):
            def handle(self):
                with contextlib.suppress(OSError):
                    self.request.sendall(b"HTTP/1.0 200 OK\r\n\r\n")
                    while True:
                        self.request.sendall(bytes(1 << 20))
        self.link.RequestHandlerClass = Flood
        self.assert_refused("past the limit of 64 MiB", "view", self.url)


if __name__ == "__main__":
    unittest.main()
