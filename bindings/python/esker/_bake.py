"""Writing files, for one world or a batch of them."""

from __future__ import annotations

import csv
import ctypes
import os
import pathlib
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _c as c
from ._arguments import MAX_UINT64, Path, Value, c_array, c_path, c_text, choose, names_of, several, spell, whole
from ._calls import Handle, Progress, callback, watched_call
from ._errors import ArgumentError, Notice
from ._map import DETAIL_STEPS

if TYPE_CHECKING:
    from ._window import Window

MODEL_KINDS = {"buildings": c.ESK_MODEL_BUILDING, "roads": c.ESK_MODEL_ROAD, "trees": c.ESK_MODEL_TREE}
MODEL_LEVELS = {"near": c.ESK_MODEL_NEAR, "middle": c.ESK_MODEL_MIDDLE, "far": c.ESK_MODEL_FAR,
                "solid": c.ESK_MODEL_SOLID}


@dataclass(frozen=True)
class Output:
    """A file with a layer or an encoding of its own, as in `-o LAYER:ENCODING=FILE`."""

    path: Path
    layer: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Batch:
    """Makes a bake one of every combination of `seeds` and the values in `set`, several at once.

    Each path must hold `{seed}` and `{NAME}` for what varies. The same call goes on where an earlier one stopped.
    """

    seeds: Iterable[int] | None = None
    set: Mapping[str, Iterable[Value]] = field(default_factory=dict)
    index: Path | None = None  # By default index.csv, in the last folder before the braces.
    shard: tuple[int, int] | None = None  # (K, N) bakes only share K of N, counted from 0, and writes no index.


@dataclass(frozen=True)
class File:
    """What went into a file."""

    path: pathlib.Path
    layer: str | None
    encoding: str  # A few words, such as "16-bit grey PNG".
    bytes: int
    range: tuple[float, float] | None  # What the ends of its integers or colours stand for.
    values: tuple[float, float]  # Of a raster: its lowest and highest finite samples.
    clipped: int
    not_finite: int
    feature_count: int
    triangle_count: int


@dataclass(frozen=True)
class Row:
    """One world of a batch. `world.derive(seed=row.seed, set=row.set)` makes it again."""

    seed: int
    set: Mapping[str, str]
    fingerprint: str
    paths: tuple[pathlib.Path, ...]  # One for each output.


@dataclass(frozen=True)
class Baked:
    """What a bake did."""

    window: Window  # As it was baked: a target may need a larger one than was asked for.
    files: list[File] = field(repr=False)  # Those that this call wrote.
    settings: Mapping[str, str] = field(repr=False)  # What to type into a target; empty for a batch.
    worlds: int
    kept: int  # Of those, the ones that an earlier call had finished.
    index: pathlib.Path | None  # A batch's table of its worlds, as CSV.

    def rows(self) -> list[Row]:
        """Reads the index, which has all of a batch's worlds, whichever call baked them."""
        if self.index is None:
            raise ArgumentError("only a whole batch has an index")
        with open(self.index, newline="", encoding="utf-8-sig", errors="surrogateescape") as file:
            names, *table = ([re.sub(r"^'(?=[-+=@\s])", "", cell) for cell in row] for row in csv.reader(file))
        fingerprint, path = (len(names) - 1 - names[::-1].index(name) for name in ("fingerprint", "path"))
        return [Row(int(row[0]), dict(zip(names[1:fingerprint], row[1:])), row[fingerprint],
                    tuple(map(pathlib.Path, row[path:]))) for row in table]


def outputs_of(world: Handle, outputs: Sequence[Path | Output], layer: str, encoding: str = "usual",
               south_first: bool = False) -> Any:
    """An esk_bake_request for them. What is said of all files passes over those of features."""
    if not outputs:
        raise ArgumentError("there is no file to write")
    request, encodings = c.ESK_BAKE_REQUEST_DEFAULT(output_count=len(outputs)), names_of(c.esk_encoding_name)
    request.outputs = made = (c.esk_output * len(outputs))()
    for each, given in zip(made, outputs):
        output = given if isinstance(given, Output) else Output(given)
        each.path, each.layer = c_path(output.path), c_text(output.layer or layer, "a layer")
        found = c.esk_world_find_layer(world, each.layer, None)
        is_raster = not found or found[0].kind != c.ESK_KIND_FEATURES
        each.encoding = choose(output.encoding or (encoding if is_raster else "usual"), encodings, "encoding")
        each.is_south_first = south_first and is_raster
    return request


def omit_parts(style: Any, names: Collection[str]) -> None:
    for name in [names] if isinstance(names, str) else names:
        kind = choose(name, {"water": None, **MODEL_KINDS}, "part of a mesh")
        if kind is None:
            style.omits_water = True
        else:
            style.omits_models[kind] = True


def seed_runs(seeds: Iterable[int]) -> Iterator[Any]:
    if isinstance(seeds, range) and seeds.step == 1 and seeds:
        pairs = [(seeds[0], seeds[-1])]
    else:
        pairs = [(seed, seed) for seed in seeds]
    if not pairs:
        raise ArgumentError("a batch's seeds are empty; leave them out to keep the world's own")
    return (c.esk_seed_run(*(whole(seed, "a seed", 0, MAX_UINT64) for seed in pair)) for pair in pairs)


def sweep_of(name: str, values: Iterable[Value]) -> Any:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"a batch needs a list of values for {name!r}, not {values!r}")
    texts = c_array(ctypes.c_char_p, (c_text(spell(value), name) for value in values))
    return c.esk_sweep(name=c_text(name, "a name to set"), values=texts, value_count=len(texts))


def batch_request(batch: Batch, window: Window, draws_maps: bool) -> Any:
    request = c.ESK_BATCH_REQUEST_DEFAULT(window=ctypes.pointer(window._c_request()), draws_maps=draws_maps)
    if batch.seeds is not None:
        request.seeds = runs = c_array(c.esk_seed_run, seed_runs(batch.seeds))
        request.seed_run_count = len(runs)
    request.sweeps = c_array(c.esk_sweep, (sweep_of(*sweep) for sweep in batch.set.items()))
    request.sweep_count = len(batch.set)
    request.index = None if batch.index is None else c_path(batch.index)
    if batch.shard is not None:
        request.shard, request.shard_count = (whole(number, "a shard") for number in several(batch.shard, "shard", 2))
    if window._request.detail is not None:
        request.detail = window._request.detail
    elif draws_maps:
        request.detail_steps = DETAIL_STEPS
    return request


class Reports:
    """Gathers what the library says of each file."""

    def __init__(self, request: Any, is_batch: bool) -> None:
        self.files: list[File] = []
        self.settings: dict[str, str] = {}
        self.faults: dict[str, list[pathlib.Path]] = {}
        self.needs_one_range = is_batch and not request.target

    def add(self, _: object, pointer: Any) -> None:
        report = pointer[0]
        has_range = report.range_source != c.ESK_RANGE_UNUSED
        file = File(pathlib.Path(os.fsdecode(report.path)), report.layer and report.layer.decode(),
                    (report.encoding or b"").decode(), report.bytes,
                    (report.range.low, report.range.high) if has_range else None,
                    (report.values.low, report.values.high), report.clipped, report.not_finite, report.feature_count,
                    report.triangle_count)
        self.files.append(file)
        for setting in report.settings[:report.setting_count]:
            self.settings[setting.name.decode()] = setting.text.decode()
        faults = {
            "samples were clipped to the range": report.clipped,
            "samples are NaN or infinite": report.not_finite,
            "each world's range was measured alone; give the batch a range, or set height_range":
                self.needs_one_range and report.range_source == c.ESK_RANGE_MEASURED
                and report.contents == c.ESK_CONTENTS_RASTER,
            "no font was found, so the map has no words; name one with `font`": report.lacks_font,
            "the window is too wide for some models, which were left out": any(report.lacks_models),
            f"floats are too coarse so far out, so positions are from {tuple(report.moved_from)}":
                any(report.moved_from),
        }
        for fault in filter(faults.get, faults):
            self.faults.setdefault(fault, []).append(file.path)

    def notices(self) -> Iterator[str]:
        for fault, (first, *others) in self.faults.items():
            yield f"{first} and {len(others)} more: {fault}" if others else f"{first}: {fault}"


def bake_files(function: Any, asked: Window, window: Window, request: Any, batch: Batch | None,
               progress: Progress) -> Baked:
    world, draws_maps, reports = window.world._handle, function is c.esk_bake_maps, Reports(request, bool(batch))
    callback(request, "written", reports.add)
    if batch is None:
        grid = window._grid(DETAIL_STEPS if draws_maps else 0)
        watched_call(grid, progress, function, world, grid, request)
        baked = Baked(window, reports.files, reports.settings, 1, 0, None)
    else:
        many, done = batch_request(batch, window, draws_maps), c.ESK_BATCH_REPORT_DEFAULT()
        watched_call(many, progress, c.esk_bake_batch, world, many, request, done)
        index = pathlib.Path(os.fsdecode(done.index)) if done.index else None
        baked = Baked(window, reports.files, {}, done.worlds, done.kept, index)
    notices = list(reports.notices())
    if window.size != asked.size and (asked._request.size or asked._request.step and window.world.extent):
        notices.append(f"the target does not take {asked.size} samples, so the window grew to {window.size}")
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=4)
    return baked
