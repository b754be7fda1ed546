"""What the tests of web tiles share."""

import contextlib
import gzip
import io
import sqlite3

import numpy
from PIL import Image

WIDTH = 40075016.68557849

#: No flip or turn maps it to itself. It is eroded, so that its tiles lean on the cache.
LAND = """
extent = 4km
land = erode(0.05 * x - 0.02 * y + 90 * perlin(wavelength: 900, octaves: 3), cell: 40m)
height = land.height
water = land.water
rivers = land.rivers
"""
SLOPE = "extent = 4km\nheight = 100 + 0.05 * x - 0.02 * y\n"

#: Shapes whose places and areas are known, and a name that would be markup.
SHAPES = """{"type": "FeatureCollection", "features": [
{"type": "Feature", "properties": {"level": 7.5}, "geometry": {"type": "Polygon", "coordinates": [
  [[-300, 100], [500, 100], [500, 700], [-300, 700], [-300, 100]],
  [[100, 200], [100, 300], [300, 300], [300, 200], [100, 200]]]}},
{"type": "Feature", "properties": {"level": 2}, "geometry": {"type": "LineString",
  "coordinates": [[-900, 50], [400, 50], [400, 900]]}}]}"""


def read_tiles(path):
    """Every tile of a folder or an MBTiles file, by (zoom, column, row from the north)."""
    if path.suffix != ".mbtiles":
        files = [file for file in path.rglob("*") if file.is_file() and file.parent != path]
        return {(int(f.parts[-3]), int(f.parts[-2]), int(f.name[:-4])): f.read_bytes() for f in files}
    with contextlib.closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT zoom_level, tile_column, tile_row, tile_data FROM tiles").fetchall()
    return {(z, x, 2 ** z - 1 - y): data if data[1:4] == b"PNG" else gzip.decompress(data) for z, x, y, data in rows}


def levels(png):
    return numpy.array(Image.open(io.BytesIO(png))).astype(float) @ [65536, 256, 1]


def terrain_rgb(png):
    return levels(png) / 10 - 10000


def terrarium(png):
    return levels(png) / 256 - 32768


def centres(zoom, column, row):
    """The x and y of a tile's pixels."""
    down, across = numpy.mgrid[0:256, 0:256] + 0.5
    side = WIDTH / 2 ** zoom
    return (column + across / 256) * side - WIDTH / 2, WIDTH / 2 - (row + down / 256) * side
