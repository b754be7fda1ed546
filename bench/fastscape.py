"""Times FastScape (Braun and Willett, 2013) raising a mountain from nothing, for esker-bench.

It prints the processor seconds of all the steps, and of the median one. The set-up is the library's quickest: a linear
stream-power law, one flow direction, and neither deposition nor diffusion.
"""

import argparse
import importlib
import statistics
import time
from typing import Any

# Loaded by name, since neither is there when this file's types are checked.
fastscape: Any = importlib.import_module("fastscapelib_fortran")
numpy: Any = importlib.import_module("numpy")

CELL_METRES = 8.0
STEP_YEARS = 1e5
UPLIFT_METRES_A_YEAR = 1e-3
ERODIBILITY = 2e-5
AREA_EXPONENT = 0.5
SLOPE_EXPONENT = 1.0

# Codes of the library's: sediment erodes as rock does; water takes the steepest way alone; all four edges are outlets.
AS_BEDROCK = -1.0
ONE_FLOW_DIRECTION = -2.0
FIXED_EDGES = 1111


def set_up(side: int) -> None:
    count = side * side
    fastscape.fastscape_init()
    fastscape.fastscape_set_nx_ny(side, side)
    fastscape.fastscape_setup()
    fastscape.fastscape_set_xl_yl(CELL_METRES * (side - 1), CELL_METRES * (side - 1))
    fastscape.fastscape_set_dt(STEP_YEARS)
    fastscape.fastscape_init_h(numpy.random.default_rng(1).random(count))
    fastscape.fastscape_set_erosional_parameters(numpy.full(count, ERODIBILITY), AS_BEDROCK, AREA_EXPONENT,
                                                 SLOPE_EXPONENT, numpy.zeros(count), AS_BEDROCK, 0.0, 0.0,
                                                 ONE_FLOW_DIRECTION)
    fastscape.fastscape_set_u(numpy.pad(numpy.full((side - 2, side - 2), UPLIFT_METRES_A_YEAR), 1).ravel())
    fastscape.fastscape_set_bc(FIXED_EDGES)


def time_step() -> float:
    start = time.process_time()
    fastscape.fastscape_execute_step()
    return time.process_time() - start


def check_eroded(side: int, steps: int) -> None:
    heights = numpy.zeros(side * side)
    fastscape.fastscape_copy_h(heights)
    uplift = steps * STEP_YEARS * UPLIFT_METRES_A_YEAR
    if not (numpy.isfinite(heights).all() and 1 < heights.mean() < uplift / 2):
        raise SystemExit(f"FastScape did not erode: {uplift} m of uplift left a mean height of {heights.mean()} m")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", type=int, help="samples a side")
    parser.add_argument("steps", type=int, help="how many steps to take")
    arguments = parser.parse_args()

    set_up(arguments.side)
    seconds = [time_step() for _ in range(arguments.steps)]
    check_eroded(arguments.side, arguments.steps)
    print(sum(seconds), statistics.median(seconds))


if __name__ == "__main__":
    main()
