"""Shaded maps in memory."""

from __future__ import annotations

import ctypes
import os
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import DTypeLike, NDArray

from . import _c as c
from ._arguments import Length, Path, c_path, c_text, interval, metres
from ._calls import Handle, Progress, call, pointer, watched_call
from ._errors import ArgumentError

DETAIL_STEPS = 2  # Anything smaller would only speckle a map.


@dataclass(frozen=True, eq=False)
class Map:
    """A picture from above. A notebook shows it, and NumPy and Matplotlib take it for its pixels."""

    pixels: NDArray[numpy.uint8]  # (ny, nx, 3) in sRGB, with the north row first like any picture.
    range: tuple[float, float]  # What the ends of its colour scale stand for.

    def _checked_pixels(self) -> NDArray[numpy.uint8]:
        if self.pixels.ndim != 3 or self.pixels.shape[2] != 3:
            raise ArgumentError(f"a map's pixels must have the shape (ny, nx, 3), not {self.pixels.shape}")
        return numpy.ascontiguousarray(self.pixels, numpy.uint8)

    def save(self, path: Path) -> None:
        """Writes a PNG."""
        if os.path.splitext(os.fsdecode(path))[1].lower() not in (".png", ""):
            raise ArgumentError(f"cannot write '{os.fsdecode(path)}': a map is saved as .png")
        pixels = self._checked_pixels()
        call(c.esk_write_picture, c_path(path), pixels.shape[1], pixels.shape[0], pointer(pixels, ctypes.c_uint8))

    def _repr_png_(self) -> bytes:
        pixels = self._checked_pixels()
        height, width, _ = pixels.shape
        lines = numpy.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # Each begins with its filter, which is none.
        chunks = b"IHDR" + struct.pack(">IIBBxxx", width, height, 8, 2), b"IDAT" + zlib.compress(lines.data), b"IEND"
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return self.pixels.astype(self.pixels.dtype if dtype is None else dtype, copy=bool(copy))

    def __repr__(self) -> str:
        return f"<esker.Map: {self.pixels.shape[1]} by {self.pixels.shape[0]} pixels>"


def contour_interval(contours: Length | bool) -> float:
    """0 has it chosen."""
    return 0 if isinstance(contours, bool) else metres(contours)


def draw_map(world: Handle, grid: Any, layer: str, range: Sequence[Length] | None, contours: Length | bool,
             progress: Progress) -> Map:
    style = c.ESK_MAP_STYLE_DEFAULT(layer=c_text(layer, "a layer"), has_contours=bool(contours),
                                    contour_interval=contour_interval(contours))
    watched_call(grid, None, c.esk_fit_map_style, world, grid, style)
    if range is not None:
        style.range = interval(range, "range")
    pixels = numpy.empty((grid.ny, grid.nx, 3), numpy.uint8)
    watched_call(grid, progress, c.esk_draw_map, world, grid, style, pointer(pixels, ctypes.c_uint8))
    return Map(pixels, (style.range.low, style.range.high))
