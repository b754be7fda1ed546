"""Mixed load on esker serve ends with no errors and flat memory. It lasts LOAD_SECONDS, or else a few."""

import collections
import concurrent.futures
import itertools
import os
import pathlib
import random
import re
import select
import socket
import time
import unittest

import web
from harness import wait_until
from serving import SLOW, ServerCase, slow_tile, status_of

SECONDS = float(os.environ.get("LOAD_SECONDS", 4))
CLIENTS = 6

#: Caches and arenas are full after about this many tiles, however long a busy machine takes over them.
WARMING_TILES = 60


def some_path(chance):
    zoom = chance.choice((13, 15, 17, 17))
    reach = max(2 ** zoom // 20100, 1)
    x, y = (2 ** zoom // 2 + chance.randrange(-reach, reach) for _ in "xy")
    return chance.choice((f"/terrain-rgb/{zoom}/{x}/{y}.png", f"/terrarium/{zoom}/{x}/{y}.png",
                          f"/map/{zoom}/{x}/{y}.png", f"/features/{zoom}/{x}/{y}.pbf",
                          f"/layers/water/{zoom}/{x}/{y}.png", f"/chunks/{x % 2}/{zoom % 3}/{x % 7}/{y % 7}",
                          "/style.json", "/metrics", "/map/9/255/255.png"))


def load(server, seed, end):
    """Counts statuses, as (expected, given). However busy the machine is, it makes both kinds of request."""
    chance, statuses, connection = random.Random(seed), collections.Counter(), server.connect()
    while time.monotonic() < end or len(statuses) < 2:
        path, whim = some_path(chance), chance.random()
        if whim < 0.1:
            server.ask(path).close()
        elif whim < 0.2:
            statuses[400, status_of(server.ask("/.." + path))] += 1
        else:
            connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
            response = connection.getresponse()
            response.read()
            statuses[200, response.status] += 1
    connection.close()
    return statuses


class Load(ServerCase):
    def test_mixed_load_gives_no_errors_and_memory_stays_flat(self):
        recipe = self.folder / "land.esk"
        recipe.write_text(web.LAND)
        server = self.serve("land.esk", "--tile-cache", "1MB", "--cache-limit", "4MB", "--threads", "2")
        proc, resident = pathlib.Path(f"/proc/{server.process.pid}"), []
        descriptors = len(os.listdir(proc / "fd"))
        with concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool:
            for turn in itertools.count(1):
                if server.metric("tiles_made_total") >= WARMING_TILES:
                    break
                recipe.write_text(f"seed = {100 + turn}\n{web.LAND}")
                seeds = range(turn * CLIENTS, (turn + 1) * CLIENTS)
                list(pool.map(lambda seed: load(server, seed, time.monotonic() + 1), seeds))
            clients = [pool.submit(load, server, seed, time.monotonic() + SECONDS) for seed in range(CLIENTS)]
            for tick in range(30):
                time.sleep(SECONDS / 30)
                resident.append(int(re.search(r"VmRSS:\s*(\d+)", (proc / "status").read_text())[1]) / 1024)
                if tick % 3 == 0:
                    recipe.write_text(f"seed = {tick}\n{web.LAND}")
        statuses = sum((client.result() for client in clients), collections.Counter())
        print(f"{dict(statuses)}; {server.metric('tiles_made_total'):.0f} made; MiB:", *map(round, resident[2::3]))
        self.assertEqual(set(statuses), {(200, 200), (400, 400)})
        self.assertEqual(server.metric("tiles_failed_total"), 0)
        self.assertGreater(server.metric("reloads_total"), 2)
        self.assertLess(max(resident[20:]), 1.2 * max(resident[:15]))
        wait_until(lambda: server.metric("requests_in_hand") == 1 and len(os.listdir(proc / "fd")) <= descriptors + 1)

    def test_a_stop_answers_those_who_wait_and_refuses_newcomers(self):
        server = self.serve("-e", SLOW)
        waiting = server.ask(slow_tile(0))
        wait_until(lambda: server.metric("requests_in_hand") == 2)
        server.process.terminate()

        def is_refused():
            with socket.socket() as newcomer:
                return newcomer.connect_ex(server.address) != 0
        wait_until(is_refused)
        self.assertEqual(select.select([waiting], [], [], 0)[0], [], "the time of grace is not over")
        self.assertEqual(status_of(waiting), 503)
        self.assertEqual(server.process.wait(60), 0)


if __name__ == "__main__":
    unittest.main()
