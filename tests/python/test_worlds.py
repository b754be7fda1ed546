"""Making worlds, sampling them, and how calls fail or are stopped."""

import concurrent.futures
import gc
import multiprocessing
import os
import pathlib
import pickle
import shutil
import signal
import threading
import unittest

import numpy
from numpy.testing import assert_array_equal

import esker
from case import LAND, Case

ENDLESS_WORK = "thermal(90m * perlin(wavelength: 300m, octaves: 8), cell: 1m, iterations: 200)"


def sum_of(window):
    return float(window.sample().sum())


class Worlds(Case):
    def test_a_world_is_described_as_the_command_line_does(self):
        world = esker.World.open("island", seed=2**64 - 1, set={"peak": "0.9km", "extent": ["8km", 4000]})
        report = self.command("check", "island", f"--seed={2**64 - 1}", "--set=peak=900", "--set=extent=[8km, 4km]")
        self.assertEqual(world.fingerprint, report["fingerprint"])
        self.assertEqual((world.seed, world.extent, world.parameters["peak"]), (2**64 - 1, (8000, 4000), 900))
        self.assertEqual(world.text, esker.presets()["island"].text)
        self.assertEqual((world.layers["rivers"].shape, world.layers["height"].kind), ("line", "field"))
        self.assertEqual(esker.World(LAND).layers["biome"].classes, ("sea", "rock", "grass"))

    def test_deriving_keeps_what_it_does_not_change(self):
        world = esker.World(LAND, seed=4, set={"peak": 7})
        self.assertEqual(world.derive(seed=numpy.int64(5)), esker.World(LAND, seed=5, set={"peak": 7}))
        self.assertEqual(world.derive(set={"peak": numpy.float32(0.5)}), esker.World(LAND, seed=4, set={"peak": 0.5}))
        self.assertEqual(world.derive("x"), esker.World("x"))
        self.assertNotEqual(world.derive(seed=5), world)

    def test_the_later_seed_wins_however_it_is_given_and_in_a_pickle_too(self):
        world = esker.World(LAND, seed=4).derive(set={"seed": 5})
        self.assertEqual([pickle.loads(pickle.dumps(each)).seed for each in (world, world.derive(seed=6))], [5, 6])

    def test_a_file_keeps_its_oblong_cells_where_it_can(self):
        heights = numpy.random.default_rng(1).integers(0, 99, (5, 7))
        numpy.savetxt("land.asc", heights, "%d", comments="",
                      header="ncols 7\nnrows 5\nxllcorner 0\nyllcorner 0\ndx 30\ndy 20")
        window = pickle.loads(pickle.dumps(esker.World.open("land.asc").window()))
        self.assertEqual((window.size, window.step, window.y_step), ((7, 5), 30, 20))
        assert_array_equal(window.sample()[::-1], heights)
        assert_array_equal(window.world.sample("height", window.x, window.y[:, None])[::-1], heights)
        os.mkdir("ours"), os.mkdir("theirs")
        window.bake("ours/land.tif")
        self.command("bake", "land.asc", "-o", "theirs/land.tif")
        self.assert_same_files("ours", "theirs")

        square = window.world.window(step=20)
        self.assertEqual(square.y_step, 20)
        assert_array_equal(window.mesh().positions, square.mesh().positions)
        assert_array_equal(window.map(), square.map())
        self.assertEqual(window.stats().mean, square.stats().mean)
        self.assertEqual(window.figures("mean"), square.figures("mean"))
        self.assertEqual(window.ground().height(3, 4), square.ground().height(3, 4))
        for baked in (window.bake_maps("map.png"), window.bake_meshes("land.obj"),
                      window.bake("{seed}.npy", batch=esker.Batch([1]))):
            self.assertEqual((baked.window.size, baked.window.y_step), (square.size, 20))

    def test_an_elevation_file_is_a_world_whose_arguments_can_be_set(self):
        window = esker.World(LAND).window((9, 7), 3, (-12, -9))
        window.bake("land.npy")
        world = esker.World.open(pathlib.Path("land.npy"))
        assert_array_equal(world.window().sample(), window.sample())
        self.assertEqual(world.derive(set={"cell": 6}).extent, (48, 36))

    def test_the_cache_folder_outlives_the_world_that_opened_it(self):
        child = esker.World("blur(perlin(wavelength: 9), radius: 3, cell: 1)", cache="tiles").derive(seed=2)
        gc.collect()
        child.window(8, 1).sample()
        self.assertTrue(os.listdir("tiles"))

    def test_a_cache_that_loses_tiles_warns_once_and_changes_no_result(self):
        text = "blur(perlin(wavelength: 9), radius: 3, cell: 1)"
        world = esker.World(text, cache="tiles").derive(seed=2)
        shutil.rmtree("tiles")
        pathlib.Path("tiles").touch()
        with self.assertWarnsRegex(esker.Notice, "not every tile was kept") as caught:
            heights = world.window(8, 1).sample()
        self.assertEqual(caught.filename, __file__)
        assert_array_equal(heights, esker.World(text, seed=2).window(8, 1).sample())
        world.derive(seed=3).sample("height", 0, 0)


class Sampling(Case):
    def test_rows_run_from_the_south_and_slices_from_below(self):
        world = esker.World("height = x + 100 * y\nsolid = height + 10000 * z")
        window = world.window((4, 3), "50cm", (-1.25, "2m"))
        assert_array_equal(window.x, [-1.25, -0.75, -0.25, 0.25])
        assert_array_equal(window.sample(), window.x + 100 * window.y[:, None])
        box = world.window((4, 3, 2), 1, (0, 0, 5))
        assert_array_equal(box.sample("solid"), box.x + 100 * box.y[:, None] + 10000 * box.z[:, None, None])

    def test_a_file_has_the_same_samples_from_the_north(self):
        report = self.command("bake", "-e", LAND, "--size=33x20", "--detail=30", "-o", "land.npy")
        window = esker.World(LAND).window((33, 20), detail=30)
        self.assertEqual((window.step, list(window.origin)), (report["step"], report["origin"][:2]))
        assert_array_equal(window.sample()[::-1], numpy.load("land.npy"))

    def test_points_broadcast_and_agree_with_the_grid(self):
        window = esker.World(LAND).window((5, 4), 3)
        both = window.sample(["height", "biome"])
        assert_array_equal(window.world.sample(["height", "biome"], window.x, window.y[:, None]), both)
        assert_array_equal(window.world.sample("height", list(window.x[::-2]), int(window.y[1])), both[0, 1, ::-2])
        self.assertEqual(esker.World("x + 10 * y + 100 * z").sample("height", 1, 2, 3), 321)
        self.assertEqual(window.world.sample("height", [], []).shape, (0,))

    def test_samples_go_straight_into_an_array_that_fits(self):
        window, room = esker.World(LAND).window((5, 4), 3), numpy.zeros((4, 5), numpy.float32)
        self.assertIs(window.sample(out=room), room)
        assert_array_equal(room, window.sample())
        for unfit in room.T, room.astype(float), numpy.zeros((4, 10), numpy.float32)[:, ::2]:
            self.assertRaisesRegex(esker.ArgumentError, r"shape \(4, 5\)", window.sample, out=unfit)


class Lengths(Case):
    def test_a_length_may_have_a_unit(self):
        world, space = esker.World(LAND), esker.Space()
        self.assertEqual(world.nearest("trees", "1km", "-2km").ids, world.nearest("trees", 1000, -2000).ids)
        for shape in (esker.Collider.sphere("50cm"), esker.Collider.capsule("50cm", "1km"),
                      esker.Collider.box("50cm", 1, "2m")):
            space.add(shape, nearness="1cm")
        numpy.testing.assert_allclose([gap for _, gap in space.nearest((2, 0, 0), "1km", count=3)], [1.5] * 3)


class Failures(Case):
    def test_a_mistake_has_its_place_even_in_another_process(self):
        with self.assertRaises(ValueError) as caught:
            esker.World("a = 1\nheight = perlim()", name="hill.esk")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((type(error), error.line, error.column), (esker.RecipeError, 2, 10))
        self.assertRegex(str(error), "(?s)hill.esk:2:10.*perlin")

    def test_each_refusal_names_its_cause(self):
        world = esker.World(LAND)
        window = world.window(9, 1)
        for kind, cause, work in [
            (esker.ReadError, "did you mean 'island'", lambda: esker.World.open("iland")),
            (esker.RecipeError, "World.open", lambda: esker.World("island")),
            (TypeError, "World.open", lambda: esker.World(pathlib.Path("a.esk"))),
            (esker.ArgumentError, "zero character", lambda: esker.World("1\0 + 2")),
            (esker.ArgumentError, "seed must be from 0", lambda: world.derive(seed=-1)),
            (TypeError, "seed must be a whole number", lambda: world.derive(seed=1.5)),
            (esker.ArgumentError, "size must be from 1", lambda: world.window(2**32 + 5)),
            (esker.ArgumentError, "step must be above 0", lambda: world.window(step=0)),
            (esker.ArgumentError, "origin takes 2 or 3", lambda: world.window(origin=5)),
            (esker.ArgumentError, "deg", lambda: world.window(step="5deg")),
            (esker.ArgumentError, "height", lambda: window.sample("heigth")),
            (esker.ArgumentError, "1e", lambda: world.sample("height", 2e9, 0)),
            (esker.ArgumentError, "unreal, unity", lambda: window.bake("out", target="unreel")),
            (TypeError, "not None", lambda: world.sample("height", 1, None, 3)),
            (esker.ArgumentError, "saved as .png", lambda: window.map().save("map.jpg")),
            (TypeError, "body must be a whole number", lambda: esker.Space().move([1.0], (0, 0, 0))),
            (TypeError, "must be a World", lambda: esker.Space("island")),
            (esker.WriteError, "space", lambda: window.bake("/dev/full")),
            (esker.LimitError, "limit", lambda: world.window(5000, 1).stats()),
            (MemoryError, "limit", lambda: esker.World(LAND, memory_limit=1000)),
            (MemoryError, "limit of 1536$", lambda: esker.World(LAND, cache_limit="2GB", memory_limit="1.5 KiB")),
            (esker.ArgumentError, "with its unit", lambda: esker.World(LAND, cache_limit="2000")),
        ]:
            with self.subTest(cause):
                self.assertRaisesRegex(kind, cause, work)
        self.assertEqual(os.listdir(), [])


class Stopping(Case):
    def test_ctrl_c_ends_a_call_and_leaves_no_file(self):
        """The work would take hours. The timer runs only if the call has let go of the GIL."""
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        window = esker.World(ENDLESS_WORK, threads=3).window(1000, 600)
        for work in window.sample, lambda: window.bake("land.png"):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
                work()
        self.assertEqual(os.listdir(), [])
        self.assertRaises(KeyboardInterrupt, signal.raise_signal, signal.SIGINT)
        self.assertEqual(esker.World("7").sample("height", 0, 0), 7)

    def test_a_programs_own_handler_is_left_alone(self):
        heard = []
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, lambda *_: heard.append(1)))
        window = esker.World("7", threads=1).window(3, 1)
        assert_array_equal(window.sample(progress=lambda done: done < 1 and signal.raise_signal(signal.SIGINT)), 7)
        self.assertTrue(heard)

    def test_an_exception_in_progress_ends_the_call(self):
        with self.assertRaises(ZeroDivisionError):
            esker.World(ENDLESS_WORK).window(100000, 1).bake("land.png", progress=lambda done: 1 / 0)

    def test_progress_rises_to_one(self):
        shares = []
        esker.World(LAND).window(300, 1).sample(progress=shares.append)
        self.assertEqual((shares[0], shares[-1], sorted(shares)), (0, 1, shares))


class Sharing(Case):
    def test_threads_share_a_world(self):
        world = esker.World(LAND)
        windows = [world.window(100, 1, (100 * n, 0)) for n in range(8)]
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(sum_of, windows)), [sum_of(window) for window in windows])

    def test_a_pickle_finds_its_files_from_another_folder_and_sees_them_change(self):
        os.mkdir("worlds")
        pathlib.Path("worlds/base.esk").write_text(LAND)
        pathlib.Path("worlds/top.esk").write_text('lift = 1\nheight = use("base.esk").height + lift', encoding="utf-16")
        world = esker.World.open("worlds/top.esk", seed=3).derive(set={"lift": 2})
        first, second = pickle.dumps(world.window(5, 2)), pickle.dumps(world.derive(seed=4))
        os.chdir("worlds")
        assert_array_equal(pickle.loads(first).sample(), world.window(5, 2).sample())
        pathlib.Path("base.esk").write_text("height = 0")
        self.assertRaisesRegex(esker.ReadError, "has changed", pickle.loads, second)

    def test_a_forked_process_can_use_and_drop_a_world_whose_threads_have_started(self):
        held = [esker.World(LAND, threads=3).window(300, 1)]
        expected = sum_of(held[0])

        def work():
            assert all(sum_of(held[0]) == expected for _ in range(5))
            held.clear()
            gc.collect()
        child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
        child.start()
        child.join(60)
        self.assertEqual(child.exitcode, 0)

    def test_a_pool_takes_windows(self):
        windows = [esker.World(LAND, seed=seed).window(20, 1) for seed in range(3)]
        with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            self.assertEqual(list(pool.map(sum_of, windows)), [sum_of(window) for window in windows])


if __name__ == "__main__":
    unittest.main()
