"""MuJoCo, as an outside judge, loads the world file, and its rays find our heights."""

import ctypes
import ctypes.util
import unittest

import numpy
from numpy.testing import assert_allclose

from harness import PAINTED, TargetCase

mujoco = ctypes.CDLL(ctypes.util.find_library("mujoco") or "libmujoco.so")
mujoco.mj_loadXML.restype = mujoco.mj_makeData.restype = ctypes.c_void_p
mujoco.mj_ray.restype = ctypes.c_double
Vector = ctypes.c_double * 3

SKY = 1000


class Judge(TargetCase):
    def cast_down(self, x, y):
        problem = ctypes.create_string_buffer(1000)
        model = ctypes.c_void_p(mujoco.mj_loadXML(bytes(self.folder / "out/world.xml"), None, problem, len(problem)))
        self.assertTrue(model, problem.value)
        data, geom = ctypes.c_void_p(mujoco.mj_makeData(model)), ctypes.c_int()
        mujoco.mj_forward(model, data)

        def cast(east, north):
            return SKY - mujoco.mj_ray(model, data, Vector(east, north, SKY), Vector(0, 0, -1), None, 1, -1,
                                       ctypes.byref(geom))
        heights = numpy.vectorize(cast)(x, y)
        mujoco.mj_deleteData(data)
        mujoco.mj_deleteModel(model)
        return heights

    def assert_rays_find_the_samples(self, *words, **options):
        _, x, y, heights = self.export("mujoco", *words, **options)
        # A hair towards the middle, since a ray along the very edge may miss.
        assert_allclose(self.cast_down(x + 1e-6 * numpy.sign(x.mean() - x + 0.1),
                                       y + 2e-6 * numpy.sign(y.mean() - y + 0.1)), heights, atol=1e-4, rtol=0)

    def test_a_ray_cast_down_gives_our_height(self):
        self.assert_rays_find_the_samples(*"--size 41x26 --step 1.5 --origin 100,-300".split())

    def test_a_colour_layer_moves_no_height(self):
        self.assert_rays_find_the_samples(*"--size 20x33 --step 2".split(), recipe=PAINTED)

    def test_level_ground_has_its_height(self):
        self.assert_rays_find_the_samples(*"--size 2x3 --step 5".split(), recipe="-7")


if __name__ == "__main__":
    unittest.main()
