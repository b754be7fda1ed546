"""Shapes to collide."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy
from numpy.typing import ArrayLike

from . import _c as c
from ._arguments import Length, metres, rows, several
from ._calls import Handle, call, pointer
from ._errors import ArgumentError


class Collider:
    """A shape about its own origin, in metres. It never changes, and any number of bodies may share it."""

    def __init__(self, value: Any, reach: float) -> None:
        """Use sphere, capsule, box, hull or mesh."""
        self._value, self._reach = value, reach

    @classmethod
    def sphere(cls, radius: Length) -> Collider:
        return cls(c.esk_sphere_collider(metres(radius)), metres(radius))

    @classmethod
    def capsule(cls, radius: Length, half_length: Length) -> Collider:
        """Along z, with the centres of its ends at -half_length and half_length."""
        lengths = metres(radius), metres(half_length)
        return cls(c.esk_capsule_collider(*lengths), sum(lengths))

    @classmethod
    def box(cls, half_x: Length, half_y: Length, half_z: Length) -> Collider:
        halves = metres(half_x), metres(half_y), metres(half_z)
        return cls(c.esk_box_collider(*halves), math.hypot(*halves))

    @classmethod
    def hull(cls, points: ArrayLike) -> Collider:
        """The convex hull of (n, 3) points."""
        corners, handle = numpy.ascontiguousarray(rows(points, "points")), Handle(c.esk_collider_let_go)
        call(c.esk_hull_collider, pointer(corners, c.esk_vector), corners.size // 3, None, handle.value)
        return cls(handle, float(numpy.linalg.norm(corners, axis=-1).max()))

    @classmethod
    def mesh(cls, positions: ArrayLike, indices: ArrayLike) -> Collider:
        """Triangles, from (n, 3) positions and (m, 3) indices. It is a surface: what is wholly inside is clear."""
        vertices = numpy.ascontiguousarray(rows(positions, "positions"), numpy.float32)
        given = rows(indices, "indices")
        if not numpy.all((given >= 0) & (given < vertices.size // 3) & (given == numpy.floor(given))):
            raise ArgumentError(f"indices must be whole numbers from 0 to {vertices.size // 3 - 1}")
        triangles, handle = numpy.ascontiguousarray(given, numpy.uint32), Handle(c.esk_collider_let_go)
        mesh = c.esk_mesh(vertex_count=vertices.size // 3, positions=pointer(vertices, ctypes.c_float),
                          triangle_count=triangles.size // 3, indices=pointer(triangles, ctypes.c_uint32))
        call(c.esk_mesh_collider, mesh, None, handle.value)
        return cls(handle, float(numpy.linalg.norm(vertices, axis=-1).max(initial=0)))

    def _posed(self, position: ArrayLike, rotation: ArrayLike) -> Any:
        """An esk_posed, which lasts as long as this does."""
        pose = c.esk_pose(position=several(position, "position", 3), rotation=several(rotation, "rotation", 4))
        return c.esk_posed(collider=self._value.value if isinstance(self._value, Handle) else self._value, pose=pose)
