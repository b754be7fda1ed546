"""What a world's layers are, and room for their samples."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy

from . import _c as c
from ._arguments import Floats, c_text
from ._calls import Handle
from ._errors import ArgumentError, exception_of

KINDS = {c.ESK_KIND_CONSTANT: "constant", c.ESK_KIND_FIELD: "field", c.ESK_KIND_CATEGORY: "category",
         c.ESK_KIND_COLOR: "color", c.ESK_KIND_FEATURES: "features"}
SHAPES = {c.ESK_SHAPE_POINT: "point", c.ESK_SHAPE_LINE: "line", c.ESK_SHAPE_POLYGON: "polygon"}

FIRST_FLOAT = ctypes.c_float * 0


@dataclass(frozen=True)
class Layer:
    """A name in a recipe, or one of its outputs as "name.output"."""

    name: str
    kind: str  # "constant", "field", "category", "color" or "features"
    is_volume: bool  # Whether it varies with z.
    classes: tuple[str, ...]  # Of a category, whose samples are indices into these.
    colors: tuple[int, ...]  # Theirs, as 0xRRGGBB.
    shape: str | None  # Of features: "point", "line" or "polygon".
    attributes: tuple[str, ...]  # Of features.
    cell: float  # Of the erosion that it reads, and so a good step for it; otherwise 0.


def describe_layer(layer: Any) -> Layer:
    classes = layer.classes[:layer.class_count]
    return Layer(layer.name.decode(), KINDS[layer.kind], layer.is_volume,
                 tuple(each.name.decode() for each in classes), tuple(each.color for each in classes),
                 SHAPES[layer.shape] if layer.kind == c.ESK_KIND_FEATURES else None,
                 tuple(name.decode(errors="replace") for name in layer.attribute_names[:layer.attribute_count]),
                 layer.cell)


def find_layer(world: Handle, name: str) -> Layer:
    error = c.esk_error()
    found = c.esk_world_find_layer(world, c_text(name, "a layer"), error)
    if not found:
        raise exception_of(error)
    return describe_layer(found[0])


def sample_layers(layer: str | Sequence[str], shape: tuple[int, ...], out: Floats | None = None) -> tuple[Floats, Any]:
    """An array for the samples of a layer or of several, and the esk_layer_buffers that point into it."""
    if isinstance(layer, str):
        names = [layer]
    elif isinstance(layer, Sequence):
        names, shape = list(layer), (len(layer), *shape)
    else:
        raise TypeError(f"a layer must be a name or a list of names, not {type(layer).__name__}")
    if out is None:
        out = numpy.empty(shape, numpy.float32)
    elif not (isinstance(out, numpy.ndarray) and out.shape == shape and out.dtype == numpy.float32
              and out.flags.carray):
        raise ArgumentError(f"out must be a contiguous, writeable array of float32 with the shape {shape}")
    buffers = (c.esk_layer_buffer * len(names))()
    for index, name in enumerate(names):
        buffers[index] = c_text(name, "a layer"), FIRST_FLOAT.from_buffer(out.data, index * out.nbytes // len(names))
    return out, buffers
