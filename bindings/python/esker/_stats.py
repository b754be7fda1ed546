"""A window in numbers."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _c as c
from ._arguments import c_text
from ._calls import Handle, Progress, watched_call


@dataclass(frozen=True)
class Stats:
    """The figures of `esker stats`. One that a window lacks is NaN, and `absent` says why, by its group."""

    min: float
    max: float
    mean: float
    deviation: float
    land_pct: float
    histogram: tuple[int, ...]  # Equal bins from `min` to `max`.
    not_finite: int
    mean_slope_deg: float
    max_slope_deg: float
    slope_histogram: tuple[int, ...]  # Bins of 5 degrees.
    depression_pct: float
    concavity: float
    hack_exponent: float
    curvature_skew: float
    grid_bias_4: float
    erosion_score: float
    unit_score: float
    building_score: float
    game_score: float
    absent: Mapping[str, str]  # Under "heights", "slopes", "realism" or "playability".


def measure(world: Handle, grid: Any, layer: str, progress: Progress) -> Stats:
    stats = c.ESK_STATS_DEFAULT()
    watched_call(grid, progress, c.esk_measure, world, c_text(layer, "a layer"), grid, stats)
    heights, slopes, realism, play = stats.heights, stats.slopes, stats.realism, stats.playability
    groups = {"heights": heights, "slopes": slopes, "realism": realism, "playability": play}
    return Stats(heights.min, heights.max, heights.mean, heights.deviation, heights.land_pct, tuple(heights.histogram),
                 heights.not_finite, slopes.mean, slopes.max, tuple(slopes.histogram),
                 realism.depression_pct, realism.concavity, realism.hack_exponent, realism.curvature_skew,
                 realism.grid_bias_4, play.erosion_score, play.unit_score, play.building_score, play.game_score,
                 {name: group.absence.decode() for name, group in groups.items() if group.absence})


def appraise(world: Handle, grid: Any, names: Sequence[str]) -> dict[str, float]:
    appraisal, values = Handle(c.esk_appraisal_destroy, world), {name: ctypes.c_double() for name in names}

    def work_out(error: Any) -> Any:  # As one call, since the appraisal keeps the grid's progress.
        status = c.esk_appraise(world, grid, appraisal.value, error)
        for name, value in values.items():
            status = status or c.esk_appraisal_figure(appraisal, c_text(name, "a figure"), value, error)
        return status
    watched_call(grid, None, work_out)
    return {name: value.value for name, value in values.items()}
