"""Triangles of ground, water and volumes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray

from . import _c as c
from ._arguments import MAX_UINT32, Floats, Length, choose, metres, whole
from ._calls import Handle, Progress, borrow, watched_call
from ._errors import ArgumentError

METHODS = {"greedy": c.ESK_MESH_GREEDY, "fast": c.ESK_MESH_FAST}
FACES = {"open": c.ESK_FACES_OPEN, "closed": c.ESK_FACES_CLOSED, "cut": c.ESK_FACES_CUT}

USUAL_ERROR_STEPS = 1 / 8


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in metres: x east, y north, z up."""

    origin: tuple[float, float, float]  # What `positions` are measured from, so that they stay precise far out.
    positions: Floats  # (vertices, 3)
    normals: Floats  # (vertices, 3), towards the air
    indices: NDArray[numpy.uint32]  # (triangles, 3), anticlockwise seen from the air
    max_error: float  # Of the ground: no sample is further above or below it.

    def __repr__(self) -> str:
        return f"<esker.Mesh: {len(self.positions)} vertices, {len(self.indices)} triangles>"


def mesh_options(step: float, max_error: Length | None, max_triangles: int | None, method: str) -> Any:
    """With the defaults of a mesh file."""
    options = c.ESK_MESH_OPTIONS_DEFAULT(method=choose(method, METHODS, "method"), max_error=USUAL_ERROR_STEPS * step)
    if max_triangles is not None:
        if method != "greedy":
            raise ArgumentError("max_triangles needs the method greedy, which can stop at any count")
        options.max_triangles = whole(max_triangles, "max_triangles", 2, MAX_UINT32)
        options.max_error, options.matches_edges = 0, False
    if max_error is not None:
        options.max_error = metres(max_error)
    return options


def make_mesh(grid: Any, progress: Progress, function: Any, world: Handle, *arguments: object) -> Mesh:
    handle = Handle(c.esk_mesh_destroy, world)
    watched_call(grid, progress, function, world, *arguments, handle.value)
    made = handle.value[0]
    return Mesh((made.origin[0], made.origin[1], made.origin[2]),
                borrow(handle, made.positions, (made.vertex_count, 3), numpy.float32, writeable=True),
                borrow(handle, made.normals, (made.vertex_count, 3), numpy.float32, writeable=True),
                borrow(handle, made.indices, (made.triangle_count, 3), numpy.uint32, writeable=True), made.max_error)
