"""What a world's layers are, and room for their samples."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy

from . import _c as c
from ._arguments import Floats, c_array, c_text
from ._calls import Handle, hears_interrupts, pointer
from ._errors import ArgumentError, exception_of

KINDS = {c.ESK_KIND_CONSTANT: "constant", c.ESK_KIND_FIELD: "field", c.ESK_KIND_CATEGORY: "category",
         c.ESK_KIND_COLOR: "color", c.ESK_KIND_FEATURES: "features"}
SHAPES = {c.ESK_SHAPE_POINT: "point", c.ESK_SHAPE_LINE: "line", c.ESK_SHAPE_POLYGON: "polygon"}

FLOAT = numpy.dtype(numpy.float32)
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


def room_for(shape: tuple[int, ...], out: Floats | None) -> Floats:
    if out is None:
        return numpy.empty(shape, FLOAT)
    if not (isinstance(out, numpy.ndarray) and out.shape == shape and out.dtype == FLOAT and out.flags.carray):
        raise ArgumentError(f"out must be a contiguous, writeable array of float32 with the shape {shape}")
    return out


def sample_layer(world: Handle, layer: str, grid: Any, values: Floats) -> Floats:
    """The commonest call, by the shortest way."""
    error = c.esk_error()
    status = c.esk_python_sample(world.value, c_text(layer, "a layer"), grid, hears_interrupts(),
                                 FIRST_FLOAT.from_buffer(values.data), error)
    if status != c.ESK_OK:
        raise KeyboardInterrupt() if status == c.ESK_ERROR_CANCELLED else exception_of(error)
    return values


def layer_buffers(layer: str | Sequence[str], shape: tuple[int, ...], out: Floats | None = None) -> tuple[Floats, Any]:
    """An array for the samples of a layer or of several, and the esk_layer_buffers that point into it."""
    if not isinstance(layer, Sequence):
        raise TypeError(f"a layer must be a name or a list of names, not {type(layer).__name__}")
    names = [layer] if isinstance(layer, str) else layer
    values = room_for(shape if isinstance(layer, str) else (len(names), *shape), out)
    return values, c_array(c.esk_layer_buffer, (
        (c_text(name, "a layer"), pointer(part, ctypes.c_float))
        for name, part in zip(names, values.reshape(len(names), math.prod(shape)))))
