"""A grid of heights as something to stand on."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Sequence

import numpy
from numpy.typing import ArrayLike

from . import _c as c
from ._arguments import Doubles, Length, metres, several, whole
from ._calls import Handle, call, pointer
from ._colliders import Collider
from ._errors import ArgumentError
from ._space import GROUP_GROUND, Hits, Space


class Ground(Space):
    """A space that starts with one static body: the triangles between some heights, and what is beneath them.

    `heights` has the shape (ny, nx), south row first, and `origin` is its first sample. Each cell is split from its
    south-west corner to its north-east one.
    """

    body: int

    def __init__(self, heights: ArrayLike, step: Length, origin: Sequence[Length] = (0, 0), *,
                 threads: int = 1) -> None:
        super().__init__(threads=threads)
        values, handle = numpy.ascontiguousarray(heights, numpy.float32), Handle(c.esk_collider_let_go)
        if values.ndim != 2:
            raise ArgumentError(f"heights must have the shape (ny, nx), not {values.shape}")
        ny, nx = (whole(side, "a side of the heights") for side in values.shape)
        grid = c.ESK_HEIGHT_GRID_DEFAULT(values=pointer(values, ctypes.c_float), nx=nx, ny=ny, step=metres(step))
        call(c.esk_ground_collider, grid, None, handle.value)
        position = *map(metres, several(origin, "origin", 2)), 0
        self.body = self.add(Collider(handle, math.inf), position, is_static=True, groups=GROUP_GROUND)
        self._sky, self._floor = float(values.max()) + 1, float(values.min()) - 1
        self.update()

    def _look_down(self, x: ArrayLike, y: ArrayLike) -> Hits:
        origin = numpy.stack(numpy.broadcast_arrays(x, y, self._sky), axis=-1)
        return self.rays(origin, (0, 0, self._floor - self._sky), mask=GROUP_GROUND)

    def height(self, x: ArrayLike, y: ArrayLike) -> Doubles:
        """Of the triangles at some points, which are broadcast together; NaN beyond the edge."""
        hits = self._look_down(x, y)
        return numpy.where(hits.is_hit, hits.point[..., 2], math.nan)[()]

    def normal(self, x: ArrayLike, y: ArrayLike) -> Doubles:
        """Likewise their upward normals, as (..., 3)."""
        hits = self._look_down(x, y)
        return numpy.where(numpy.expand_dims(hits.is_hit, -1), hits.normal, math.nan)
