"""Features: the points, lines and polygons of a world."""

from __future__ import annotations

import ctypes
import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy
from numpy.typing import NDArray

from . import _c as c
from ._arguments import Doubles
from ._calls import Handle, Progress, borrow, pointer, watched_call
from ._layers import Layer, find_layer


@dataclass(frozen=True, eq=False)
class Feature:
    """One tree, river or lake. Its id is the same whatever query finds it."""

    id: int
    shape: str  # "point", "line" or "polygon"
    vertices: Doubles  # (n, 3), in metres, and read-only. A river runs downstream.
    ring_ends: tuple[int, ...]
    attributes: Mapping[str, float]
    name: str | None

    @property
    def rings(self) -> list[Doubles]:
        """Of a polygon: its outline, anticlockwise, and then any holes. Each ends where it began."""
        return [self.vertices[begin:end] for begin, end in zip((0, *self.ring_ends), self.ring_ends)]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """As in a .geojson file, but that the classes of places stay numbers."""
        if self.shape == "polygon":
            geometry = {"type": "Polygon", "coordinates": [ring.tolist() for ring in self.rings]}
        elif self.shape == "line":
            geometry = {"type": "LineString", "coordinates": self.vertices.tolist()}
        else:
            geometry = {"type": "Point", "coordinates": self.vertices[0].tolist()}
        properties: dict[str, object] = {name: value if math.isfinite(value) else None
                                         for name, value in self.attributes.items()}
        if self.name:
            properties["name"] = self.name
        return {"type": "Feature", "id": f"0x{self.id:016x}", "geometry": geometry, "properties": properties}


class Features(Sequence[Feature]):
    """What a query found: a sequence of features, and also columns with a row for each."""

    layer: Layer

    def __init__(self, handle: Handle, layer: Layer) -> None:
        self._handle, self.layer = handle, layer

    @functools.cached_property
    def _columns(self) -> tuple[NDArray[numpy.uint64], Doubles, Doubles]:
        ids, positions = numpy.empty(len(self), numpy.uint64), numpy.empty((len(self), 3))
        attributes = numpy.empty((len(self.layer.attributes), len(self)))
        c.esk_python_tabulate(self._handle, len(attributes), pointer(ids, ctypes.c_uint64),
                              pointer(positions, c.esk_vector), pointer(attributes, ctypes.c_double))
        return ids, positions, attributes

    @property
    def ids(self) -> NDArray[numpy.uint64]:
        return self._columns[0]

    @property
    def positions(self) -> Doubles:
        """(n, 3): each point, or the first vertex of each line or polygon."""
        return self._columns[1]

    @property
    def attributes(self) -> Mapping[str, Doubles]:
        return dict(zip(self.layer.attributes, self._columns[2]))

    def __len__(self) -> int:
        return int(c.esk_feature_count(self._handle))

    @overload
    def __getitem__(self, index: int) -> Feature: ...

    @overload
    def __getitem__(self, index: slice) -> list[Feature]: ...

    def __getitem__(self, index: int | slice) -> Feature | list[Feature]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        found, names = c.esk_feature_at(self._handle, range(len(self))[index])[0], self.layer.attributes
        vertices = borrow(self._handle, found.vertices, (found.vertex_count, 3), numpy.float64, writeable=False)
        return Feature(found.id, str(self.layer.shape), vertices, tuple(found.ring_ends[:found.ring_count]),
                       dict(zip(names, found.attributes[:len(names)])), found.name and found.name.decode())

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "FeatureCollection", "features": [feature.__geo_interface__ for feature in self]}

    def __repr__(self) -> str:
        return f"<esker.Features: {len(self)} of {self.layer.name!r}>"


def find_features(world: Handle, name: str, function: Any, query: Any, progress: Progress) -> Features:
    layer, handle = find_layer(world, name), Handle(c.esk_features_destroy, world)
    watched_call(query, progress, function, world, name.encode(), query, handle.value)
    return Features(handle, layer)
