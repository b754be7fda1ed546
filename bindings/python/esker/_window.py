"""Windows: a grid over a world, and all that can be made of one."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy

from . import _c as c
from ._arguments import Doubles, Floats, Length, Path, c_path, c_text, choose, interval, metres, names_of, \
    several, whole
from ._bake import MODEL_LEVELS, Baked, Batch, Output, bake_files, omit_parts, outputs_of
from ._calls import Progress, call, watched_call
from ._errors import ArgumentError
from ._features import Features, find_features
from ._ground import Ground
from ._layers import find_layer, layer_buffers, room_for, sample_layer
from ._map import DETAIL_STEPS, Map, contour_interval, draw_map
from ._mesh import FACES, Mesh, make_mesh, mesh_options
from ._stats import Stats, appraise, measure
from ._store import Store, makes_tiles

if TYPE_CHECKING:
    from ._world import World

VOLUME_SIDE = 257  # A volume has many slices, so by default it has fewer samples a side than a map.
MOST_SHOWN = 2049  # Samples a side of a window that a notebook draws unasked.
SQUARE_ENOUGH = 1e-12  # Cells whose sides differ by less than this share are square.


class Request(NamedTuple):
    """As much of a window as was said."""

    size: tuple[int, ...]
    step: float
    origin: tuple[float, ...]
    detail: float | None
    target: int = c.ESK_TARGET_NONE
    tiling: tuple[int, int, bool] = (1, 1, False)
    volume: str | None = None  # The layer whose surface its slices must hold.
    is_square: bool = False  # Whether its cells must be, even over a file whose own are not.


def counts_of(size: int | Sequence[int], what: str, *lengths: int) -> tuple[int, ...]:
    counts = several(size, what, *lengths) if hasattr(size, "__len__") else (size, size)
    return tuple(whole(count, what, 1) for count in counts)


def request_window(size: int | Sequence[int] | None, step: Length | None, origin: Sequence[Length] | None,
                   detail: Length | None) -> Request:
    if step is not None and not metres(step) > 0:
        raise ArgumentError(f"step must be above 0, not {step!r}")
    return Request(() if size is None else counts_of(size, "size", 2, 3), 0 if step is None else metres(step),
                   () if origin is None else tuple(map(metres, several(origin, "origin", 2, 3))),
                   None if detail is None else metres(detail))


def axis_of(first: int, count: int, step: float, offset: float) -> Doubles:
    return numpy.arange(first, first + count, dtype=numpy.float64) * step + offset


def is_tiled_map(output: Path | Output) -> bool:
    return os.fsdecode(output.path if isinstance(output, Output) else output).lower().endswith((".tmx", ".tmj"))


class Window:
    """A grid over a world, from World.window. Sample [j, i] lies at (x[i], y[j]), so the south row comes first."""

    world: World

    def __init__(self, world: World, request: Request) -> None:
        self.world, self._request, self._planned = world, request, c.ESK_GRID_DEFAULT()
        asked, tiling = self._c_request(), c.esk_tiling(*request.tiling)
        call(c.esk_plan_target_window, world._handle, asked, request.target, tiling, self._planned)
        if request.volume:
            watched_call(self._planned, None, c.esk_fit_volume_window, world._handle, request.volume.encode(),
                         self._planned)
            self._planned.progress = c.esk_progress()
        if not (request.size or request.step or request.origin or request.target or request.is_square):
            self._keep_oblong_cells()
        grid = self._planned
        grid.detail = request.detail or 0
        self._shape = (grid.nz, grid.ny, grid.nx) if grid.nz > 1 or len(request.size) == 3 else (grid.ny, grid.nx)

    def _keep_oblong_cells(self) -> None:
        own_grid, grid = c.esk_world_describe(self.world._handle)[0].own_grid, self._planned
        if own_grid and abs(own_grid[0].cell[1] / own_grid[0].cell[0] - 1) >= SQUARE_ENOUGH:
            file, grid.i0, grid.j0 = own_grid[0], 0, 0
            (grid.nx, grid.ny), (grid.step, grid.y_step) = file.counts, file.cell
            grid.x_offset, grid.y_offset = file.origin

    def _square(self) -> Window:
        """The same ground on square cells, which all but samples, features and plain bakes need."""
        return Window(self.world, self._request._replace(is_square=True)) if self._planned.y_step else self

    @property
    def _store(self) -> Store | None:
        return self.world._store

    def _c_request(self) -> Any:
        size, step, origin = self._request[:3]
        asked = c.ESK_WINDOW_REQUEST_DEFAULT(step=step, origin=origin, origin_axes=len(origin))
        asked.nx, asked.ny, asked.nz = (*size, 0, 0, 0)[:3]
        if not step and not self.world.extent:
            layer = self._request.volume or self.world._main_layer()
            asked.layer, asked.step = (layer.encode(), 0) if layer else (None, 1)  # Features alone have no scale.
        return asked

    def _grid(self, detail_steps: float = 0) -> Any:
        """A copy for one call, which may set its progress."""
        grid = c.esk_grid.from_buffer_copy(self._planned)
        if self._request.detail is None:
            grid.detail = detail_steps * grid.step
        return grid

    def _around(self, layer: str) -> Window:
        """With slices that hold the surface of a volume, if it has none."""
        size, step, origin = self._request[:3]
        if len(size) == 3 or not find_layer(self.world._handle, layer).is_volume:
            return self._square()
        size = size or (self.size if step and self.world.extent else (VOLUME_SIDE, VOLUME_SIDE))
        if len(origin) == 3:
            return Window(self.world, self._request._replace(size=(*size, size[0])))
        return Window(self.world, self._request._replace(size=size, volume=layer))

    @property
    def size(self) -> tuple[int, ...]:
        """(nx, ny), or for a box (nx, ny, nz). An array of its samples has these the other way round."""
        return self._shape[::-1]

    @property
    def step(self) -> float:
        """Metres between samples."""
        return float(self._planned.step)

    @property
    def y_step(self) -> float:
        """Metres between rows. It is `step`, unless the window is a file's own cells and they are not square."""
        return float(self._planned.y_step or self._planned.step)

    @property
    def origin(self) -> tuple[float, ...]:
        """The south-west sample, of the lowest slice."""
        axes = self.x, self.y, self.z
        return tuple(float(axis[0]) for axis in axes[:max(len(self.size), len(self._request.origin))])

    @property
    def x(self) -> Doubles:
        """Of each column, from the west."""
        return axis_of(self._planned.i0, self._planned.nx, self.step, self._planned.x_offset)

    @property
    def y(self) -> Doubles:
        """Of each row, from the south."""
        return axis_of(self._planned.j0, self._planned.ny, self.y_step, self._planned.y_offset)

    @property
    def z(self) -> Doubles:
        """Of each slice, from the lowest."""
        return axis_of(self._planned.k0, self._planned.nz, self.step, self._planned.z_offset)

    def sample(self, layer: str | Sequence[str] = "height", *, out: Floats | None = None,
               progress: Progress = None) -> Floats:
        """A layer as float32 of the shape (ny, nx) or (nz, ny, nx), south row first, in a new array or in `out`.

        A list of layers adds a first axis, and computes once what they share.
        """
        if isinstance(layer, str) and progress is None:
            values = sample_layer(self.world._handle, layer, self._planned, room_for(self._shape, out))
        else:
            grid = self._grid()
            values, buffers = layer_buffers(layer, self._shape, out)
            watched_call(grid, progress, c.esk_sample_grid_layers, self.world._handle, buffers, len(buffers), grid)
        if self.world._store:  # Not by makes_tiles, whose call would show in the time of a quick grid.
            self.world._store.warn_of_loss()
        return values

    @makes_tiles
    def features(self, layer: str, *, progress: Progress = None) -> Features:
        """Those that meet the window, whole and in order of id. Windows that share an edge share no point."""
        x, y = self.x, self.y
        query = c.ESK_AREA_QUERY_DEFAULT(x=(x[0], x[-1]), y=(y[0], y[-1]), detail=self._planned.detail)
        return find_features(self.world._handle, layer, c.esk_find_features, query, progress)

    @makes_tiles
    def mesh(self, layer: str = "height", *, max_error: Length | None = None, max_triangles: int | None = None,
             method: str = "greedy", faces: str = "closed", progress: Progress = None) -> Mesh:
        """A field as ground within `max_error`, by default an eighth of a step; `water` where it is wet; or a volume.

        `faces` says what happens where a volume's rock meets the box: "open", "closed" or "cut".
        """
        world, ends = self.world._handle, choose(faces, FACES, "kind of faces")
        options = mesh_options(self._square().step, max_error, max_triangles, method)
        grid = (self._square() if layer == "water" else self._around(layer))._grid()
        if layer == "water":
            return make_mesh(grid, progress, c.esk_mesh_world_water, world, grid, options)
        if find_layer(world, layer).is_volume:
            return make_mesh(grid, progress, c.esk_mesh_volume, world, layer.encode(), grid, ends)
        return make_mesh(grid, progress, c.esk_mesh_layer, world, layer.encode(), grid, options)

    def ground(self, layer: str = "height", *, threads: int = 1, progress: Progress = None) -> Ground:
        """The triangles between the samples, for heights, rays and collision."""
        window = self._square()
        return Ground(window.sample(layer, progress=progress), window.step, window.origin[:2], threads=threads)

    @makes_tiles
    def stats(self, layer: str = "height", *, progress: Progress = None) -> Stats:
        """Heights, slopes, realism and playability."""
        return measure(self.world._handle, self._square()._grid(), layer, progress)

    @makes_tiles
    def figures(self, *names: str) -> dict[str, float]:
        """Any figures that a goal of `esker search` can name, such as "summits" or "max(slope(height))"."""
        return appraise(self.world._handle, self._square()._grid(), names)

    @makes_tiles
    def map(self, layer: str = "height", *, range: Sequence[Length] | None = None, contours: Length | bool = False,
            progress: Progress = None) -> Map:
        """A coloured, shaded picture. `contours` is their interval, or True to have one chosen."""
        return draw_map(self.world._handle, self._square()._grid(DETAIL_STEPS), layer, range, contours, progress)

    @makes_tiles
    def bake(self, *outputs: Path | Output, layer: str = "height", target: str | None = None, features: bool = True,
             range: Sequence[Length] | None = None, encoding: str = "usual", south_first: bool = False,
             tiles: int | Sequence[int] = 1, shared_edge: bool = False, crs: int | None = None,
             offset: Sequence[Length] = (0, 0), batch: Batch | None = None, progress: Progress = None) -> Baked:
        """Writes layers in one pass, as `esker bake` does: all of the files or none. Extensions pick the formats.

        With a `target`, such as "unreal" or "mujoco", the first output is a folder for all that the program needs.
        """
        request = outputs_of(self.world._handle, outputs, layer, encoding, south_first)
        request.omits_features = not features
        if range is not None:
            request.has_range, request.range = True, interval(range, "range")
        request.place = 0 if crs is None else whole(crs, "crs", 1), *map(metres, several(offset, "offset", 2))
        columns, rows = counts_of(tiles, "tiles", 2)
        targets = {name: value for name, value in names_of(c.esk_target_name).items() if value}
        planned = self._request._replace(target=0 if target is None else choose(target, targets, "target"),
                                         tiling=(columns, rows, shared_edge),
                                         is_square=batch is not None or any(map(is_tiled_map, outputs)))
        request.target, request.tiling = planned.target, planned.tiling
        return bake_files(c.esk_bake, self, Window(self.world, planned), request, batch, progress)

    @makes_tiles
    def bake_maps(self, *outputs: Path | Output, layer: str = "height", style: str = "relief",
                  range: Sequence[Length] | None = None, contours: Length | bool = False, scale_bar: bool = False,
                  legend: bool = False, labels: bool = True, title: str | None = None, font: Path | None = None,
                  batch: Batch | None = None, progress: Progress = None) -> Baked:
        """Writes maps as `esker map` does, with the names of towns. The style "atlas" can also be an .svg."""
        request = outputs_of(self.world._handle, outputs, layer)
        request.is_atlas = choose(style, {"relief": False, "atlas": True}, "style of map")
        if range is not None:
            request.has_range, request.range = True, interval(range, "range")
        request.has_contours, request.contour_interval = bool(contours), contour_interval(contours)
        request.has_scale_bar, request.has_legend, request.omits_labels = scale_bar, legend, not labels
        request.title = None if title is None else c_text(title, "a title")
        request.font = None if font is None else c_path(font)
        return bake_files(c.esk_bake_maps, self, self._square(), request, batch, progress)

    @makes_tiles
    def bake_meshes(self, *outputs: Path | Output, layer: str = "height", max_error: Length | None = None,
                    max_triangles: int | None = None, method: str = "greedy", colors: str = "usual",
                    omit: Collection[str] = (), models: str | None = None, base: Length = 0,
                    progress: Progress = None) -> Baked:
        """Writes .glb, .obj, .ply or .stl, as `esker mesh` does. `omit` may name water, trees, roads and buildings."""
        request = outputs_of(self.world._handle, outputs, layer)
        style, options = request.mesh, mesh_options(self._square().step, max_error, max_triangles, method)
        if max_error is not None:
            style.has_max_error, style.max_error = True, options.max_error
        style.max_triangles, style.is_fast = options.max_triangles, options.method == c.ESK_MESH_FAST
        style.colors, style.base = choose(colors, names_of(c.esk_mesh_colors_name), "way of colouring"), metres(base)
        if models is not None:
            style.has_model_level, style.model_level = True, choose(models, MODEL_LEVELS, "level of models")
        omit_parts(style, omit)
        window = self._around(request.outputs[0].layer.decode())
        return bake_files(c.esk_bake_meshes, window, window, request, None, progress)

    def _repr_png_(self) -> bytes | None:
        layer = self.world._main_layer()
        is_shown = self._planned.nz == 1 and max(self.size) <= MOST_SHOWN
        return self.map(layer)._repr_png_() if layer and is_shown else None

    def __repr__(self) -> str:
        step = f"{self.step}, y_step={self.y_step}" if self._planned.y_step else self.step
        return f"<esker.Window of {self.world.name!r}: size={self.size}, step={step}, origin={self.origin}>"

    def __reduce__(self) -> tuple[object, ...]:
        return Window, (self.world, self._request)
