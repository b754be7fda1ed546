"""A procedural world engine: a short recipe and a seed become terrain, rivers, forests and towns.

    world = esker.World.open("island", seed=3)
    window = world.window(size=513)
    heights = window.sample()                # [j, i] lies at (window.x[i], window.y[j]): the south row is first
    window.bake("out", target="unreal")

x is east, y is north, z is up and sea level is 0. Lengths are in metres.
"""

from . import _c as c
from ._bake import Baked, Batch, File, Output, Row
from ._colliders import Collider
from ._errors import ArgumentError, Error, LimitError, Notice, OutOfMemoryError, ReadError, RecipeError, WriteError
from ._features import Feature, Features
from ._ground import Ground
from ._layers import Layer
from ._map import Map
from ._mesh import Mesh
from ._space import ALL_GROUPS, GROUP_BRIDGES, GROUP_BUILDINGS, GROUP_GROUND, GROUP_SCENERY, GROUP_TREES, Contact, \
    Event, Hits, Pairs, Space
from ._stats import Stats
from ._window import Window
from ._world import Preset, World, presets

__version__: str = c.esk_version().decode()
del c

__all__ = [
    "World", "Window", "Layer", "Preset", "presets",
    "Feature", "Features", "Mesh", "Map", "Stats",
    "Output", "Batch", "Baked", "File", "Row",
    "Ground", "Space", "Collider", "Hits", "Pairs", "Event", "Contact",
    "ALL_GROUPS", "GROUP_GROUND", "GROUP_TREES", "GROUP_BUILDINGS", "GROUP_BRIDGES", "GROUP_SCENERY",
    "Error", "ArgumentError", "RecipeError", "LimitError", "OutOfMemoryError", "ReadError", "WriteError", "Notice",
]
