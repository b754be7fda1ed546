"""Grounds and spaces, against closed forms."""

import itertools
import math
import unittest

import numpy
from numpy.testing import assert_allclose, assert_array_equal

import esker
from case import LAND, Case
from esker import Collider

CORNERS = list(itertools.product((-1, 1), repeat=3))


class Grounds(Case):
    def test_a_cell_is_split_from_south_west_to_north_east(self):
        ground = esker.Ground([[0, 0], [0, 4]], 2, (10, 20))
        assert_allclose(ground.height([11, 11.5, 10.5, 9], [21, 20.5, 21.8, 21]), [2, 1, 1, math.nan])
        assert_allclose(ground.normal(11.5, 20.5), numpy.array([0, -2, 1]) / math.sqrt(5))

    def test_a_windows_ground_passes_through_its_samples_to_the_very_edge(self):
        for step, origin in (2, None), ("5cm", (-4, -4)), (0.3, (1e6 + 0.1, -7.7)):
            window = esker.World(LAND).window((161, 40), step, origin)
            assert_allclose(window.ground().height(window.x, window.y[:, None]), window.sample(), atol=1e-6)

    def test_many_rays_and_sight_lines_over_a_ridge(self):
        ground = esker.World("10 - abs(x)").window(41, 1).ground(threads=2)
        heights = numpy.linspace(1, 19, 70000)
        eyes = numpy.stack(numpy.broadcast_arrays(-15, 0.25, heights), axis=-1)
        assert_array_equal(ground.sight(eyes, eyes + (30, 0, 0)), heights > 10)
        hits = ground.rays(eyes, (30, 0, 0))
        assert_array_equal(hits.is_hit, heights < 10)
        assert_allclose(hits.point[hits.is_hit, 0], heights[hits.is_hit] - 10, atol=1e-9)
        assert_allclose(hits.share, numpy.where(heights < 10, (heights + 5) / 30, 1))


class Spaces(Case):
    def test_bodies_come_near_touch_and_part(self):
        space = esker.Space()
        ball = space.add(Collider.sphere(1), (9, 0, 0), nearness=2, user=7)
        box = space.add(Collider.hull(CORNERS), is_static=True)
        changes = []
        for x in 9, 3, 1.5:
            space.move(ball, (x, 0, 0))
            changes.append([event.change for event in space.update()])
        self.assertEqual(changes, [[], ["near_begin"], ["touch_begin"]])
        pairs, contact = space.pairs, space.contact(box, ball)
        assert_allclose([contact.distance, *contact.normal, *contact.depths], [-0.5, 1, 0, 0, 0.5], atol=1e-6)
        space.remove(ball)
        self.assertEqual([(event.change, event.user_a + event.user_b) for event in space.update()],
                         [("touch_end", 7), ("near_end", 7)])
        self.assertEqual(({*pairs.a, *pairs.b}, list(pairs.is_touching)), ({ball, box}, [True]))
        self.assertRaises(esker.ArgumentError, space.move, ball, (0, 0, 0))

    def test_pairs_and_queries_are_those_of_brute_force(self):
        space, places = esker.Space(threads=2), numpy.random.default_rng(1).uniform(0, 20, (200, 3))
        bodies = numpy.array([space.add(Collider.sphere(1)) for _ in places])
        space.move(bodies, places)
        space.update()
        apart = numpy.linalg.norm(places - places[:, None], axis=-1)
        self.assertEqual(set(map(frozenset, zip(space.pairs.a.tolist(), space.pairs.b.tolist()))),
                         {frozenset(bodies[pair].tolist()) for pair in numpy.argwhere(numpy.triu(apart < 2, 1))})
        self.assertEqual(sorted(space.overlap(Collider.sphere(17), places[0])), list(bodies[apart[0] < 18]))
        nearest = space.nearest(places[0], 50, count=3, ignore=[bodies[0]])
        self.assertEqual([body for body, _ in nearest], list(bodies[numpy.argsort(apart[0])[1:4]]))

    def test_shapes_turn_sweep_and_are_masked(self):
        space, quarter_turn = esker.Space(), (0, 0, 1, 1)
        space.add(Collider.box(4, 1, 1), (10, 0, 0), quarter_turn, groups=2, user=1)
        space.add(Collider.mesh([(20, -5, -5), (20, 5, -5), (20, 0, 5)], [(0, 1, 2)]), user=2)
        hit = space.sweep(Collider.capsule(0.5, 1), (0, 0, 0), (100, 0, 0))
        assert_allclose([hit.share, hit.user], [0.085, 1], atol=1e-5)
        hit = space.rays((0, 0, 0), (100, 0, 0), mask=1)
        assert_allclose([hit.share, hit.user], [0.2, 2])
        self.assertRaisesRegex(esker.ArgumentError, "from 0 to 7", Collider.mesh, CORNERS, [(0, 1, -1)])
        self.assertRaisesRegex(esker.ArgumentError, "last axis", space.rays, (0, 0), (1, 1))

    def test_a_world_is_loaded_wherever_queries_and_bodies_go(self):
        window = esker.World(LAND).window(21, 2, (5000, -7000))
        space, tree = esker.Space(window.world, ground_step=2), window.features("trees")[0]
        x, y = numpy.random.default_rng(2).uniform(0, 40, (2, 100)) + [[5000], [-7000]]
        hits = space.rays(numpy.stack([x, y, 0 * x + 2000], -1), (0, 0, -4000), mask=esker.GROUP_GROUND)
        assert_allclose(hits.point[:, 2], window.ground().height(x, y), atol=1e-6)
        self.assertEqual(space.rays(tree.vertices[0] + (0, 0, 99), (0, 0, -99), mask=esker.GROUP_TREES).user, tree.id)
        self.assertTrue(space.overlap(Collider.sphere(3), (0, 900, float(window.world.sample("height", 0, 900)))))
        space.add(Collider.sphere(3), (-900, 0, float(window.world.sample("height", -900, 0))))
        self.assertIn("touch_begin", [event.change for event in space.update()])


if __name__ == "__main__":
    unittest.main()
