"""Worlds: making them, describing them, and asking about points."""

from __future__ import annotations

import ctypes
import functools
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy
from numpy.typing import ArrayLike

from . import _c as c
from ._arguments import MAX_UINT64, Bytes, Floats, Length, Path, Value, byte_count, c_array, c_path, c_text, choose, \
    metres, names_of, spell, whole
from ._calls import Handle, Progress, call, listed, pointer, watched_call
from ._errors import Notice, ReadError, RecipeError
from ._features import Features, find_features
from ._layers import Layer, describe_layer, layer_buffers
from ._store import Store, makes_tiles
from ._window import Window, request_window

NOTEBOOK_SIDE = 512


@dataclass(frozen=True)
class Recipe:
    """What a world is: enough to make it again in another process."""

    text: str | None  # None to open `name`.
    name: str | None
    seed: int | None
    overrides: tuple[tuple[str, str], ...]

    def options(self) -> Any:
        options = c.ESK_WORLD_OPTIONS_DEFAULT(loader=c.esk_file_loader(), name=self.name and c_path(self.name))
        if self.seed is not None:
            options.has_seed, options.seed = True, whole(self.seed, "a seed", 0, MAX_UINT64)
        options.overrides = c_array(c.esk_override, (
            c.esk_override(c_text(name, "a name to set"), c_text(value, name)) for name, value in self.overrides))
        options.override_count = len(self.overrides)
        return options


class Running(NamedTuple):
    """How a world runs, which changes no result."""

    threads: int
    simd: str
    cache: str | None
    cache_limit: Bytes
    memory_limit: Bytes


@dataclass(frozen=True)
class Preset:
    name: str
    summary: str
    text: str = field(repr=False)


def presets() -> dict[str, Preset]:
    """The recipes that are built in, by name."""
    found = (Preset(each[0].name.decode(), each[0].summary.decode(), each[0].text.decode())
             for each in listed(c.esk_preset_at))
    return {preset.name: preset for preset in found}


def overrides_of(values: Mapping[str, Value] | None) -> tuple[tuple[str, str], ...]:
    return tuple((name, spell(value)) for name, value in (values or {}).items())


def compile_world(recipe: Recipe, running: Running, store: Store | None) -> Handle:
    options = recipe.options()
    options.threads = whole(running.threads, "threads")
    options.simd = choose(running.simd, names_of(c.esk_simd_name), "instruction set")
    options.cache_limit = byte_count(running.cache_limit, "cache_limit")
    options.memory_limit = byte_count(running.memory_limit, "memory_limit")
    if store:
        options.store = store.value
    handle = Handle(c.esk_world_destroy, store)
    if recipe.text is None:
        call(c.esk_world_open, options.name, options, handle.value)
    else:
        call(c.esk_world_create, c_text(recipe.text, "a recipe"), options, handle.value)
    return handle


class World:
    """A recipe and a seed, compiled. It never changes, may be used from many threads at once, and can be pickled.

    `text` is a recipe, or a lone expression for the height. Files that it names are found beside `name`, or in the
    current folder. `seed` and `set` override it, as `--seed` and `--set` do. The rest changes only the speed:
    `threads` share one call, with 0 for one per processor; `cache` is a folder that keeps tiles between runs; and the
    limits are in bytes or have a unit, as "2GB" does, with 0 for the usual cache and for no limit on memory.
    """

    name: str
    text: str
    seed: int
    edition: int
    extent: tuple[float, float] | None  # Metres east-west and north-south, around the origin; None if endless.
    height_range: tuple[float, float] | None
    fingerprint: str
    threads: int

    def __init__(self, text: str, *, seed: int | None = None, set: Mapping[str, Value] | None = None,
                 name: Path | None = None, threads: int = 0, simd: str = "best", cache: Path | None = None,
                 cache_limit: Bytes = 0, memory_limit: Bytes = 0) -> None:
        c_text(text, "a recipe's text (World.open takes a file or a preset)")
        recipe = Recipe(text, None if name is None else os.fspath(name), seed, overrides_of(set))
        try:
            self._begin(recipe, Running(threads, simd, full_path(cache), cache_limit, memory_limit))
        except RecipeError as error:
            if text in presets() or os.path.isfile(text):
                error.args = f"{error}\nThis takes a recipe's text; for a file or a preset, use World.open({text!r})",
            raise
        self._warn()

    @classmethod
    def open(cls, source: Path, *, seed: int | None = None, set: Mapping[str, Value] | None = None, threads: int = 0,
             simd: str = "best", cache: Path | None = None, cache_limit: Bytes = 0,
             memory_limit: Bytes = 0) -> World:
        """A recipe file, a preset, or an elevation file, for which `set` also gives the arguments of `heightmap`."""
        world = cls.__new__(cls)
        world._begin(Recipe(None, os.fspath(source), seed, overrides_of(set)),
                     Running(threads, simd, full_path(cache), cache_limit, memory_limit))
        world._warn()
        return world

    def derive(self, text: str | None = None, *, seed: int | None = None,
               set: Mapping[str, Value] | None = None) -> World:
        """A world that shares this one's threads and cache: with another seed or parameters, or with new `text`."""
        change = recipe = Recipe(text, None, seed, overrides_of(set))
        if text is None:
            keeps_seed = seed is None and "seed" not in dict(change.overrides)
            recipe = replace(self._recipe, seed=self._recipe.seed if keeps_seed else seed,
                             overrides=tuple(dict(self._recipe.overrides + change.overrides).items()))
        world, handle = type(self).__new__(type(self)), None
        if recipe.text is not None:  # An elevation file is opened afresh, since `set` may change how it is read.
            parent, options = self._handle, change.options()
            handle = Handle(c.esk_world_destroy, self._store)
            call(c.esk_world_derive, parent, None if text is None else c_text(text, "a recipe"), options, handle.value)
        world._begin(recipe, self._running, handle, self._store if handle else None)
        return world

    def _begin(self, recipe: Recipe, running: Running, handle: Handle | None = None,
               store: Store | None = None) -> None:
        self._store = store or (Store(running.cache) if running.cache else None)
        self._own = handle or compile_world(recipe, running, self._store)
        info = c.esk_world_describe(self._own)[0]
        self.name, self.text = os.fsdecode(info.name), info.text.decode(errors="replace")
        self.seed, self.edition, self.threads = info.seed, info.edition, info.threads
        self.extent = (info.extent[0], info.extent[1]) if info.has_extent else None
        self.height_range = (info.height_range[0], info.height_range[1]) if info.has_height_range else None
        self.fingerprint = info.fingerprint.decode()
        if recipe.text is None and not c.esk_is_elevation_file(info.name):
            recipe = replace(recipe, text=self.text)
        if recipe.name and not c.esk_preset_find(c_path(recipe.name)):  # Another process may be in another folder.
            recipe = replace(recipe, name=full_path(recipe.name))
        self._recipe, self._running = recipe, running

    def _warn(self) -> None:
        for notice in listed(c.esk_world_notice_at, self._own):
            warnings.warn(notice.decode(errors="replace"), Notice, stacklevel=3)

    @property
    def _handle(self) -> Handle:
        if self._own.is_inherited:
            again = restore(self._recipe, self._running, self.fingerprint, os.getpid())
            self._store, self._own = again._store, again._own
        return self._own

    @functools.cached_property
    def layers(self) -> Mapping[str, Layer]:
        """All that can be sampled or found, in the order written."""
        found = (describe_layer(each[0]) for each in listed(c.esk_world_layer_at, self._handle))
        return {layer.name: layer for layer in found}

    @property
    def parameters(self) -> Mapping[str, float]:
        """The plain numbers that `set` can change, in metres or degrees."""
        return {each[0].name.decode(): each[0].value for each in listed(c.esk_world_parameter_at, self._handle)}

    def window(self, size: int | Sequence[int] | None = None, step: Length | None = None,
               origin: Sequence[Length] | None = None, *, detail: Length | None = None) -> Window:
        """A grid of samples to read, mesh, measure, draw or bake. What is left out is chosen to show the world.

        `size` is the samples a side, or (nx, ny), or (nx, ny, nz). `origin` is the south-west sample. `detail` is the
        smallest feature that matters: by default everything, and for a map two steps. With none of the first three,
        an elevation file keeps its own cells, even if they are not square.
        """
        return Window(self, request_window(size, step, origin, detail))

    @makes_tiles
    def sample(self, layer: str | Sequence[str], x: ArrayLike, y: ArrayLike, z: ArrayLike | None = None, *,
               detail: Length = 0, progress: Progress = None) -> Floats:
        """A layer at points, whose coordinates are broadcast together. A list of layers adds a first axis."""
        if x is None or y is None:
            raise TypeError("x and y must be numbers or arrays, not None")
        axes = numpy.broadcast_arrays(*(numpy.asarray(axis, numpy.float64) for axis in (x, y, z) if axis is not None))
        points = c.ESK_POINTS_DEFAULT(count=axes[0].size, detail=metres(detail))
        for name, axis in zip("xyz", axes):
            setattr(points, name, pointer(numpy.ascontiguousarray(axis), ctypes.c_double))
        values, buffers = layer_buffers(layer, axes[0].shape)
        watched_call(points, progress, c.esk_sample_points_layers, self._handle, buffers, len(buffers), points)
        return values[()]

    @makes_tiles
    def nearest(self, layer: str, x: Length, y: Length, *, count: int = 1, radius: Length = 1000, detail: Length = 0,
                progress: Progress = None) -> Features:
        """Up to `count` features within `radius` of a point, the nearest first."""
        query = c.ESK_NEAR_QUERY_DEFAULT(x=metres(x), y=metres(y), count=whole(count, "count"), radius=metres(radius),
                                         detail=metres(detail))
        return find_features(self._handle, layer, c.esk_find_nearest, query, progress)

    def _main_layer(self) -> str | None:
        """What to show, and to choose a window by."""
        if c.esk_world_find_layer(self._handle, b"height", None):
            return "height"
        sampled = [layer.name for layer in self.layers.values() if layer.kind != "features"]
        return next((name for name in ("solid", "color", *reversed(sampled)) if name in sampled), None)

    def _repr_png_(self) -> bytes | None:
        layer = self._main_layer()
        window = self.window(step=max(self.extent) / NOTEBOOK_SIDE) if self.extent else self.window(NOTEBOOK_SIDE)
        return window.map(layer)._repr_png_() if layer else None

    def __repr__(self) -> str:
        span = "{:g} by {:g} m".format(*self.extent) if self.extent else "endless"
        return f"<esker.World {self.name!r}, seed {self.seed}, {span}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __reduce__(self) -> tuple[object, ...]:
        return unpickle, (self._recipe, self._running, self.fingerprint)


def full_path(path: Path | None) -> str | None:
    return None if path is None else os.path.abspath(path)


def unpickle(recipe: Recipe, running: Running, fingerprint: str) -> World:
    return restore(recipe, running, fingerprint, os.getpid())


@functools.lru_cache(maxsize=1)
def restore(recipe: Recipe, running: Running, fingerprint: str, process: int) -> World:
    """Each process keeps the last, so that a pool's worker does not lose its cache of tiles between tasks."""
    world = World.__new__(World)
    world._begin(recipe, running)
    if world.fingerprint != fingerprint:
        raise ReadError(f"'{world.name}' is no longer the same world: a file that it reads has changed")
    return world
