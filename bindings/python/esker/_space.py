"""Spaces: many bodies, the pairs that touch, and queries."""

from __future__ import annotations

import contextlib
import ctypes
import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _c as c
from ._arguments import MAX_UINT32, MAX_UINT64, Doubles, Length, metres, rows, several, whole
from ._calls import Handle, call, pointer, record_type
from ._colliders import Collider
from ._errors import ArgumentError, Error

if TYPE_CHECKING:
    from ._world import World

ALL_GROUPS: int = c.ESK_ALL_GROUPS
GROUP_GROUND: int = c.ESK_GROUP_GROUND
GROUP_TREES: int = c.ESK_GROUP_TREES
GROUP_BUILDINGS: int = c.ESK_GROUP_BUILDINGS
GROUP_BRIDGES: int = c.ESK_GROUP_BRIDGES
GROUP_SCENERY: int = c.ESK_GROUP_SCENERY

UNTURNED = (0, 0, 0, 1)
CHANGES = {c.ESK_NEAR_BEGIN: "near_begin", c.ESK_TOUCH_BEGIN: "touch_begin", c.ESK_TOUCH_END: "touch_end",
           c.ESK_NEAR_END: "near_end"}
POSE, RAY, HIT, PAIR = map(record_type, (c.esk_pose, c.esk_ray, c.esk_hit, c.esk_pair))

# Ctrl-C is heard between runs of this many rays.
RAYS_TO_CAST = 65536
RAYS_TO_LOAD = 64

Bodies = NDArray[numpy.uint64]
Flags = NDArray[numpy.bool_]


@dataclass(frozen=True, eq=False)
class Hits:
    """What each ray first meets. Where it meets nothing, `share` is 1 and the rest is zero."""

    is_hit: Flags
    share: Doubles  # Of its travel, from 0 to 1.
    point: Doubles  # (..., 3)
    normal: Doubles  # (..., 3), out of what was hit
    part: NDArray[numpy.uint32]  # The triangle of a mesh or a ground.
    body: Bodies
    user: Bodies  # That body's. For a tree or a building it is the feature's id.


@dataclass(frozen=True, eq=False)
class Pairs:
    """The bodies that touch or are near, a pair to each index."""

    a: Bodies
    b: Bodies
    is_touching: Flags
    is_near: Flags


class Event(NamedTuple):
    change: str  # "near_begin", "touch_begin", "touch_end" or "near_end"
    a: int
    b: int
    user_a: int
    user_b: int


@dataclass(frozen=True, eq=False)
class Contact:
    """How two bodies stand to each other."""

    is_touching: bool
    distance: float  # Negative when they overlap: then b must move that far along the normal to be clear.
    normal: Doubles  # From a towards b.
    on_a: Doubles  # The closest points, or the deepest.
    on_b: Doubles
    points: Doubles  # (n, 3): up to four, where they touch.
    depths: Doubles  # At each of those.


def hits_of(records: NDArray[Any]) -> Hits:
    return Hits(*(records[name][()] for name in Hits.__dataclass_fields__))


def body_of(body: int) -> int:
    return whole(body, "a body", 1, MAX_UINT64)


def bodies_of(bodies: ArrayLike) -> Bodies:
    """A float would lose a body's low bits, and so name another."""
    if isinstance(bodies, numpy.ndarray) and bodies.dtype.kind in "iu":
        return numpy.array(bodies, numpy.uint64, order="C")
    given = numpy.array(bodies, object)
    return numpy.array([body_of(body) for body in given.flat], numpy.uint64).reshape(given.shape)


def filter_of(mask: int, ignore: Sequence[int]) -> Any:
    if len(ignore) > 2:
        raise ArgumentError(f"a query can ignore two bodies, not {len(ignore)}; leave more out by their groups")
    return c.esk_filter(mask=whole(mask, "mask", 0, MAX_UINT32), ignored=tuple(map(body_of, ignore)))


def rays_of(origin: Doubles, travel: Doubles) -> NDArray[Any]:
    rays = numpy.empty(numpy.broadcast_shapes(origin.shape, travel.shape)[:-1], RAY)
    rays["origin"], rays["travel"] = origin, travel
    return rays


class Space:
    """Holds bodies, finds those that touch, and answers queries. It moves nothing by itself.

    With a `world` it also has that world's scenery, loaded wherever bodies and queries go: the ground at
    `ground_step`, and whichever of trees, buildings and bridges are in `scenery`. A body is a whole number, and a
    rotation a quaternion (x, y, z, w). Calls from several threads take turns; `threads` share one call.
    """

    def __init__(self, world: World | None = None, *, ground_step: Length = 2, scenery: int = GROUP_SCENERY,
                 threads: int = 1) -> None:
        self._own, self._threads, self._lock = Handle(c.esk_space_destroy), threads, threading.Lock()
        self._scenery: Handle | None = None
        self._events: list[Event] = []
        self._pairs = numpy.empty(0, PAIR)
        call(c.esk_space_create, c.ESK_SPACE_OPTIONS_DEFAULT(threads=whole(threads, "threads")), self._own.value)
        if world is not None:
            if not hasattr(type(world), "_handle"):
                raise TypeError(f"a space's world must be a World, not {type(world).__name__}")
            options = c.ESK_SCENERY_OPTIONS_DEFAULT(ground_step=metres(ground_step),
                                                    groups=whole(scenery, "scenery", 0, MAX_UINT32))
            self._scenery = Handle(c.esk_scenery_destroy, self._own, world._handle)
            call(c.esk_scenery_create, world._handle, self._own, options, self._scenery.value)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[Handle]:
        if self._own.is_inherited and (self._threads != 1 or self._scenery):
            raise Error("a space with a world or with threads does not survive a fork; make it in the new process")
        with self._lock:
            yield self._own

    def add(self, collider: Collider, position: ArrayLike = (0, 0, 0), rotation: ArrayLike = UNTURNED, *,
            is_static: bool = False, groups: int = 1, mask: int = ALL_GROUPS, nearness: Length = 0,
            user: int = 0) -> int:
        """Returns the new body. Two pair if each has a group in the other's mask, and they are not both static."""
        posed, body = collider._posed(position, rotation), ctypes.c_uint64()
        options = c.ESK_BODY_OPTIONS_DEFAULT(
            collider=posed.collider, pose=posed.pose, is_static=is_static, nearness=metres(nearness),
            groups=whole(groups, "groups", 0, MAX_UINT32), mask=whole(mask, "mask", 0, MAX_UINT32),
            user=whole(user, "user", 0, MAX_UINT64))
        with self._turn() as space:
            call(c.esk_body_add, space, options, body)
        return body.value

    def remove(self, body: int) -> None:
        with self._turn() as space:
            call(c.esk_body_remove, space, body_of(body))

    def move(self, bodies: ArrayLike, position: ArrayLike, rotation: ArrayLike = UNTURNED) -> None:
        """Gives a body, or each of many, a new position and rotation."""
        moved = bodies_of(bodies)
        poses = numpy.empty(moved.shape, POSE)
        poses["position"], poses["rotation"] = rows(position, "position"), rows(rotation, "rotation", 4)
        with self._turn() as space:
            call(c.esk_bodies_move, space, pointer(moved, ctypes.c_uint64), pointer(poses, c.esk_pose), moved.size)

    def update(self) -> list[Event]:
        """Finds the pairs, and returns what has begun and ended since the last update."""
        with self._turn() as space:
            if self._scenery:
                call(c.esk_scenery_update, self._scenery, None, 0)
            self._settle()
            count = ctypes.c_size_t()
            first = c.esk_space_pairs(space, count)
            self._pairs = numpy.empty(count.value, PAIR)
            ctypes.memmove(self._pairs.ctypes.data, first, self._pairs.nbytes)
            events, self._events = self._events, []
        return events

    def _settle(self) -> None:
        call(c.esk_space_update, self._own)
        count = ctypes.c_size_t()
        first = c.esk_space_events(self._own, count)
        self._events += (Event(CHANGES[each.change], each.a, each.b, each.user_a, each.user_b)
                         for each in first[:count.value])

    @property
    def pairs(self) -> Pairs:
        """As the last update found them."""
        return Pairs(*(self._pairs[name] for name in Pairs.__dataclass_fields__))

    def contact(self, a: int, b: int) -> Contact:
        found = c.esk_contact()
        with self._turn() as space:
            call(c.esk_space_contact, space, body_of(a), body_of(b), found)
        points = numpy.frombuffer(found.points, record_type(c.esk_contact_point), found.point_count)
        normal, on_a, on_b = (numpy.frombuffer(vector) for vector in (found.normal, found.on_a, found.on_b))
        return Contact(found.is_touching, found.distance, normal, on_a, on_b, points["position"], points["depth"])

    def rays(self, origin: ArrayLike, travel: ArrayLike, *, mask: int = ALL_GROUPS,
             ignore: Sequence[int] = ()) -> Hits:
        """The first hit from each origin to origin + travel. Both are (..., 3), and are broadcast together."""
        rays = rays_of(rows(origin, "origin"), rows(travel, "travel"))
        return hits_of(self._cast(c.esk_space_rays, rays, filter_of(mask, ignore), HIT))

    def sight(self, origin: ArrayLike, target: ArrayLike, *, mask: int = ALL_GROUPS,
              ignore: Sequence[int] = ()) -> Flags:
        """Whether nothing lies between each origin and its target, which is quicker to learn than what does."""
        eyes = rows(origin, "origin")
        rays = rays_of(eyes, rows(target, "target") - eyes)
        return self._cast(c.esk_space_sight, rays, filter_of(mask, ignore), numpy.dtype(bool))[()]

    def _cast(self, function: Any, rays: NDArray[Any], seen: Any, answer: numpy.dtype[Any]) -> NDArray[Any]:
        answers = numpy.empty(rays.shape, answer)
        with self._turn() as space:
            self._load_along(rays.reshape(-1))
            for first in range(0, rays.size, RAYS_TO_CAST):
                run = rays.reshape(-1)[first:first + RAYS_TO_CAST]
                room = answers.reshape(-1)[first:].ctypes.data_as(function.argtypes[-2])
                call(function, space, pointer(run, c.esk_ray), len(run), seen, room)
        return answers

    def _load_along(self, rays: NDArray[Any]) -> None:
        if not self._scenery:
            return
        loads = c.esk_scenery_describe(self._scenery).loads
        for first in range(0, len(rays), RAYS_TO_LOAD):
            run = rays[first:first + RAYS_TO_LOAD]
            call(c.esk_scenery_load_along, self._scenery, pointer(run, c.esk_ray), len(run))
        if c.esk_scenery_describe(self._scenery).loads != loads:
            self._settle()  # Or each ray would look at each new body in turn.

    def _load_around(self, centre: ArrayLike, radius: float) -> Any:
        zone = c.esk_zone(several(centre, "position", 3), radius)
        if self._scenery:
            call(c.esk_scenery_update, self._scenery, zone, 1)
        return zone

    def sweep(self, collider: Collider, position: ArrayLike, travel: ArrayLike, rotation: ArrayLike = UNTURNED, *,
              mask: int = ALL_GROUPS, ignore: Sequence[int] = ()) -> Hits:
        """What a shape first touches as it slides, however thin that is."""
        posed, way, hit = collider._posed(position, rotation), several(travel, "travel", 3), numpy.empty((), HIT)
        with self._turn() as space:
            self._load_around(numpy.add(position, numpy.divide(way, 2)), collider._reach + math.hypot(*way) / 2)
            call(c.esk_space_sweep, space, posed, c.esk_vector(*way), filter_of(mask, ignore), pointer(hit, c.esk_hit))
        return hits_of(hit)

    def overlap(self, collider: Collider, position: ArrayLike, rotation: ArrayLike = UNTURNED, *,
                mask: int = ALL_GROUPS, ignore: Sequence[int] = ()) -> list[int]:
        """The bodies that touch a shape."""
        posed, seen, count = collider._posed(position, rotation), filter_of(mask, ignore), ctypes.c_size_t(64)
        with self._turn() as space:
            self._load_around(position, collider._reach)
            while True:
                bodies = (ctypes.c_uint64 * count.value)()
                call(c.esk_space_overlap, space, posed, seen, bodies, len(bodies), count)
                if count.value <= len(bodies):
                    return bodies[:count.value]

    def nearest(self, position: ArrayLike, radius: Length, *, count: int = 1, mask: int = ALL_GROUPS,
                ignore: Sequence[int] = ()) -> list[tuple[int, float]]:
        """Up to `count` bodies within `radius`, the nearest first, each with the distance to its surface."""
        with self._turn() as space:
            zone, total = self._load_around(position, metres(radius)), ctypes.c_size_t()
            found = (c.esk_neighbour * min(whole(count, "count"), c.esk_space_describe(space).bodies))()
            call(c.esk_space_nearest, space, zone, filter_of(mask, ignore), found, len(found), total)
        return [(each.body, each.distance) for each in found[:total.value]]
