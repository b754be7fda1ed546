"""Times the Python package against the C call under it, on a 1024 by 1024 grid, for esker-bench.

The difference is far less than that between two processes, so both sides run in this one, turn about. The C side's
arguments are made beforehand. It prints the processor seconds of each side in the pair whose ratio is the median.

usage: python.py PACKAGE_FOLDER reuse|allocate
"""

import ctypes
import sys
import time
from collections.abc import Callable

RECIPE = "perlin(wavelength: 1024, octaves: 8)"
SIDE = 1024
PAIRS = 401


def seconds_of(work: Callable[[], object]) -> float:
    start = time.thread_time()
    work()
    return time.thread_time() - start


def main() -> None:
    folder, memory = sys.argv[1:]
    sys.path.insert(0, folder)
    import esker
    from esker import _c as c

    window = esker.World(RECIPE, threads=1).window(SIDE, 1, (0, 0))
    out = window.sample()
    libc = ctypes.CDLL(None)
    malloc, free, sample_grid = libc.malloc, libc.free, c.library.esk_sample_grid
    malloc.restype = ctypes.POINTER(ctypes.c_float)
    grid = c.ESK_GRID_DEFAULT(nx=SIDE, ny=SIDE)
    world, request, size = window.world._handle.value, ctypes.byref(grid), ctypes.c_size_t(out.nbytes)
    reused = ctypes.c_void_p(out.ctypes.data) if memory == "reuse" else None

    def in_c() -> None:
        values = reused or malloc(size)
        if sample_grid(world, b"height", request, values, None) != 0:
            raise SystemExit("the call in C failed")
        if not reused:
            free(values)

    def in_python() -> None:
        window.sample(out=out if reused else None)

    pairs = [(seconds_of(in_python), seconds_of(in_c)) for _ in range(PAIRS)]
    print(*sorted(pairs, key=lambda pair: pair[0] / pair[1])[PAIRS // 2])


if __name__ == "__main__":
    main()
