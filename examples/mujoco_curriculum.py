"""Bakes a curriculum for a walking robot: four kinds of ground in graded levels, each a folder that MuJoCo loads.

FOLDER/KIND/index.csv lists the terrains of a kind. Run it again with more seeds, and it bakes only the new ones.
"""

import argparse
from pathlib import Path

import numpy
from numpy.typing import NDArray

import esker

# Each is 8 m square, with a level pad in the middle to start on.
COMMON = """
extent     = 8m
difficulty = 1
water      = -10m
away       = smoothstep(60cm, 1.6m, sqrt(x * x + y * y))
off_pad    = max(abs(x), abs(y)) > 75cm
"""
KINDS = {
    "hills": "height = away * difficulty * 80cm * perlin(wavelength: 4m, octaves: 4)",
    "blocks": "height = off_pad * steps(rise: difficulty * 7cm, block: 50cm)",
    "stairs": """pit    = 1.6m + stairs(rise: -16cm, run: 30cm, count: 10, size: 8m, form: pyramid)
                 height = difficulty * (pit + away * 3cm * perlin(wavelength: 1m))""",
    "stones": """height = off_pad * stepping_stones(depth: difficulty * 60cm, stone: 60cm, gap: 15cm, jitter: 0.6,
                                                    uneven: difficulty * 8cm)""",
}


def worst_step(heights: NDArray[numpy.float32]) -> float:
    """The greatest rise from one sample to the next, in metres."""
    return max(float(numpy.abs(numpy.diff(heights, axis=axis)).max()) for axis in (0, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--levels", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=25, help="terrains at each level")
    options = parser.parse_args()
    levels = [round(level / options.levels, 6) for level in range(1, options.levels + 1)]

    for kind, recipe in KINDS.items():
        world = esker.World(COMMON + recipe, name=kind)
        baked = world.window(step="5cm").bake(options.folder / kind / "{difficulty}/{seed}", target="mujoco",
                                              batch=esker.Batch(range(options.seeds), {"difficulty": levels}))
        steps = (worst_step(world.derive(seed=0, set={"difficulty": level}).window(step="5cm").sample())
                 for level in levels)
        print(f"{baked.index}: {baked.worlds} terrains, {baked.worlds - baked.kept} new;",
              "worst step by level, in cm:", *(f"{100 * step:.0f}" for step in steps))


if __name__ == "__main__":
    main()
