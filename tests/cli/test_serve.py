"""esker serve, over loopback."""

import gzip
import re
import socket
import unittest
import urllib.parse

import web
from harness import wait_until
from serving import SLOW, ServerCase, slow_tile, status_of

TILE = "/terrain-rgb/14/8192/8191.png"
QUICK_TILE = "/layers/plain/17/9/9.png"


class Tiles(ServerCase):
    def test_it_serves_what_esker_tiles_writes_at_the_addresses_of_its_tilejson(self):
        server = self.serve("-e", web.LAND)
        self.assertTrue(server.url.startswith("http://127.0.0.1:"))
        for name in ("terrain-rgb", "terrarium", "surface", "map", "features", "layers/land.flow", "layers/rivers"):
            choice = "--layer=" + name[7:] if "/" in name else "--kind=" + name
            self.esker("tiles", "-e", web.LAND, choice, "--zoom", "12", "--bounds=-9,1,-1,9", "-o", name)
            url = server.json(f"/{name}.json")["tiles"][0].format(z=12, x=2047, y=2047)
            self.assertTrue(url.startswith(server.url + name))
            response = server.get(url[len(server.url) - 1:])
            self.assertEqual(response.body, web.read_tiles(self.folder / name)[12, 2047, 2047], name)
            self.assertIn("immutable", response.headers["Cache-Control"])
            self.assertEqual(response.headers["Access-Control-Allow-Origin"], "*")

    def test_the_style_names_sources_that_are_there_as_the_client_reaches_them(self):
        server = self.serve("-e", web.LAND)
        style = server.json("/style.json")
        self.assertEqual([layer["id"] for layer in style["layers"]], ["beyond", "map", "rivers"])
        for source in style["sources"].values():
            self.assertEqual(server.json(urllib.parse.urlsplit(source["url"]).path)["tilejson"], "3.0.0")
        behind_proxy = server.get("/map.json", Host="maps.example", X_Forwarded_Proto="https")
        self.assertIn(b'"https://maps.example/map/{z}', behind_proxy.body)

    def test_tags_compression_and_preflight(self):
        server = self.serve("-e", web.LAND)
        for path in ("/features/12/2047/2047.pbf", "/page.js"):
            plain = server.get(path, Accept_Encoding="br, gzip;q=0")
            self.assertEqual(plain.headers["Cache-Control"], "no-cache")
            self.assertEqual(gzip.decompress(server.get(path, Accept_Encoding="br, gzip").body), plain.body)
            again = server.get(path, If_None_Match='"other", ' + plain.headers["ETag"])
            self.assertEqual((again.status, again.body), (304, b""))
            self.assertEqual(server.get(path, If_None_Match='"other"').status, 200)
            self.assertEqual(int(server.get(path, "HEAD").headers["Content-Length"]), len(plain.body))
        self.assertIn("GET", server.get(TILE, "OPTIONS").headers["Access-Control-Allow-Methods"])

    def test_bad_requests_get_their_4xx(self):
        (self.folder / "secret.txt").write_text("secret")
        server = self.serve("-e", web.SLOPE)
        statuses = {
            400: ["/../secret.txt", "/map/../../secret.txt", "/%2e%2e/secret.txt", "/layers/..%2fsecret.txt.json",
                  "/map/a/b/c.png", "/map/1/0.png", "/map/-1/0/0.png", "/map/1/1/" + "9" * 40 + ".png", "/map/",
                  "/healthz%00", "/chunks/0/1/2", "/chunks/0/-1/0/0"],
            404: ["/secret.txt", "/map/25/0/0.png", "/map/3/8/0.png", "/map/14/0/0.png", "/map/0/0/0.jpg", "/layers/",
                  "/map/4294967296/0/0.png", "/layers/absent/0/0/0.png", "/layers/absent.json", "/chunks/1/0/0/0",
                  "/chunks/0/21/0/0", "/chunks/0/0/-99999999/0"],
            410: ["/chunks/0/0/0/0?v=stale"],
            414: ["/" + "a" * 1024, "/healthz?" + "a" * 20000],
        }
        for status, paths in statuses.items():
            for path in paths:
                self.assertEqual(status_of(server.ask(path)), status, path[:80])
        for status, request in ((405, b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n"),
                                (413, b"GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999999\r\n\r\n"),
                                (431, b"GET / HTTP/1.1\r\nHost: a\r\nLong: " + b"a" * 20000 + b"\r\n\r\n"),
                                (400, b'GET /map.json HTTP/1.1\r\nHost: "><b>\r\n\r\n'),
                                (400, b"GET / HTTP/1.1\r\nno colon\r\n\r\n")):
            self.assertEqual(status_of(server.send(request)), status, request[:60])
        self.assertEqual(server.get("/healthz").body, b"ok\n")

    def test_the_log_has_a_line_for_each_request_and_no_control_characters(self):
        server = self.serve("-e", web.SLOPE, "--log", "access.log")
        size = len(server.get(TILE).body)
        status_of(server.ask('/\x1b[2J"'))
        server.stop()
        first, second = (self.folder / "access.log").read_text().splitlines()
        self.assertRegex(first, rf'^127.0.0.1 - - \[.*\] "GET {TILE} HTTP/1.1" 200 {size} [\d.]+$')
        self.assertIn(r'"GET /\x1b[2J\x22 HTTP/1.1" 404', second)

    def test_the_cache_of_tiles_keeps_to_its_limit(self):
        server = self.serve("-e", "perlin(wavelength: 900)", "--tile-cache", "30kB")
        sizes = [len(server.get(f"/terrain-rgb/15/{column}/9.png").body) for column in range(20)]
        self.assertGreater(sum(sizes), 30000)
        self.assertLessEqual(server.metric("tile_cache_bytes"), 30000)
        server.get("/terrain-rgb/15/19/9.png")
        self.assertEqual((server.metric("tile_hits_total"), server.metric("tiles_made_total")), (1, 20))

    def test_a_tile_too_large_for_the_cache_does_not_empty_it(self):
        server = self.serve("-e", "height = 9000 * value(wavelength: 1); plain = 1", "--tile-cache", "30kB")
        server.get(QUICK_TILE)
        self.assertGreater(len(server.get("/terrarium/17/9/9.png").body), 30000)
        server.get(QUICK_TILE)
        self.assertEqual(server.metric("tile_hits_total"), 1)

    def test_mistakes_at_the_start_are_named(self):
        server = self.serve("-e", "x")
        self.assert_refused("in use", "serve", "-e", "x", "--port", str(server.address[1]), status=1)
        self.assert_refused("not an address", "serve", "-e", "x", "--port", "0", "--host", "1.2.3.4.5")
        self.assert_refused("did you mean", "serve", "-e", "perlim(wavelength: 9)", "--port", "0")


class Saves(ServerCase):
    def test_a_save_takes_effect_and_a_broken_one_leaves_the_last_world_up(self):
        recipe, used = self.folder / "land.esk", self.folder / "used.esk"
        recipe.write_text("height = 5")
        server = self.serve("land.esk")
        tag = server.get(TILE).headers["ETag"]

        def height():
            return round(web.terrain_rgb(server.get(TILE).body)[0, 0])
        used.write_text("height = 7")
        recipe.write_text('part = use("used.esk")\nheight = part.height')
        wait_until(lambda: height() == 7)
        self.assertEqual(server.get(TILE, If_None_Match=tag).status, 200)
        used.write_text("height = 8")
        wait_until(lambda: height() == 8)

        recipe.write_text("\nheight = perlim()")
        wait_until(lambda: server.json("/world.json")["mistake"] == {"line": 2})
        self.assertIn("land.esk:2:", server.messages.read_text())
        self.assertEqual((height(), server.metric("recipe_broken")), (8, 1))
        recipe.write_bytes("height = 9".encode("utf-16"))
        wait_until(lambda: height() == 9 and server.metric("recipe_broken") == 0)

    def test_the_last_of_many_files_is_watched(self):
        for n in range(40):
            (self.folder / f"{n}.esk").write_text("height = 1")
        (self.folder / "land.esk").write_text("".join(f'p{n} = use("{n}.esk")\n' for n in range(40)) +
                                              "height = " + " + ".join(f"p{n}.height" for n in range(40)))
        server = self.serve("land.esk")
        (self.folder / "39.esk").write_text("height = 11")
        wait_until(lambda: round(web.terrain_rgb(server.get(TILE).body)[0, 0]) == 50)

    def test_pieces_follow_the_order_of_lines_which_the_fingerprint_does_not(self):
        lines = ["height = x", "many = scatter(on: height, spacing: 9m)", "few = scatter(on: height, spacing: 90m)"]
        recipe = self.folder / "land.esk"
        recipe.write_text("\n".join(lines))
        server = self.serve("land.esk")
        catalog, many = (server.get(f"/chunks/{path}").body for path in ("catalog", "1/0/0/0"))
        recipe.write_text("\n".join(lines[n] for n in (0, 2, 1)))
        wait_until(lambda: server.get("/chunks/catalog").body != catalog)
        self.assertLess(len(server.get("/chunks/1/0/0/0").body), len(many) / 10)
        self.assertEqual(server.get("/chunks/1/0/0/0?v=" + re.search(b"[0-9a-f]{32}", catalog)[0].decode()).status, 410)


class Load(ServerCase):
    def busy_server(self, *words):
        """A server whose one thread is taken, and the client that has taken it."""
        server = self.serve("-e", SLOW, "--threads", "1", *words)
        self.assertEqual(server.get(QUICK_TILE).status, 200)
        hog = server.ask(slow_tile(0))
        self.addCleanup(hog.close)
        wait_until(lambda: server.metric("requests_in_hand") == 2 and server.metric("tiles_queued") == 0)
        return server, hog

    def test_many_requests_make_a_tile_once_and_a_vanished_client_frees_its_thread(self):
        server, hog = self.busy_server()
        waiting = [server.ask("/layers/plain/17/8/8.png") for _ in range(20)]
        wait_until(lambda: server.metric("tile_joins_total") == 19)
        hog.close()
        self.assertEqual([status_of(each) for each in waiting], [200] * 20)
        self.assertEqual((server.metric("tiles_made_total"), server.metric("tiles_cancelled_total")), (2, 1))

    def test_a_full_queue_gives_503_and_what_is_made_is_still_served(self):
        server, _ = self.busy_server("--queue", "2")
        waiting = [server.ask(slow_tile(column)) for column in (1, 2)]
        wait_until(lambda: server.metric("tiles_queued") == 2)
        refused = server.get(slow_tile(3))
        self.assertEqual((refused.status, refused.headers["Retry-After"]), (503, "1"))
        self.assertEqual(server.get(QUICK_TILE).status, 200)
        for each in waiting:
            each.close()
        wait_until(lambda: server.metric("tiles_queued") == 0)

    def test_slow_clients_hold_up_nobody(self):
        server = self.serve("-e", "9000 * value(wavelength: 1)", "--threads", "1")
        path = "/terrarium/17/9/9.png"
        stalled = [server.send(b"GET /healthz HTT") for _ in range(50)]
        deaf = socket.socket()
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(server.address)
        deaf.sendall(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode() * 100)
        self.assertGreater(len(server.get(path).body), 100000)
        self.assertEqual(server.get(TILE).status, 200)
        for each in (*stalled, deaf):
            each.close()

    def test_metrics_are_in_the_form_of_prometheus(self):
        server = self.serve("-e", web.SLOPE)
        server.get(TILE)
        lines = server.get("/metrics").body.decode().splitlines()
        self.assertIn('esker_responses_total{code="200"} 1', lines)
        for line in lines:
            self.assertTrue(re.fullmatch(r'# (HELP|TYPE) \w+ .+|\w+(\{\w+="[^"]+"\})? [\d.]+', line), line)


if __name__ == "__main__":
    unittest.main()
