"""Python's values as C's. ctypes would wrap a number that is too large and cut a string at a zero, so these refuse."""

from __future__ import annotations

import ctypes
import numbers
import operator
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex, TypeVar, Union

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _c as c
from ._calls import call, listed
from ._errors import ArgumentError

Path = Union[str, "os.PathLike[str]"]
Length = Union[float, str]  # Metres, or with a unit: "5cm".
Value = Union[float, str, Sequence[Union[float, str]]]  # As in a recipe: 3, "900m", ["8km", "4km"].
Bytes = Union[int, str]  # A count, or with a unit: "2GB".
Floats = NDArray[numpy.float32]
Doubles = NDArray[numpy.float64]

MAX_INT = 2**31 - 1
MAX_UINT32 = 2**32 - 1
MAX_UINT64 = 2**64 - 1
MAX_SIZE = ctypes.c_size_t(-1).value

# As on the command line.
BYTE_UNITS = {"b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12, "k": 2**10, "m": 2**20, "g": 2**30,
              "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}

Choice = TypeVar("Choice")


def c_text(text: str, what: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise ArgumentError(f"{what} has a zero character in it")
    return text.encode(errors="surrogateescape")


def c_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError(f"the path {path!r} has a zero character in it")
    return encoded


def c_array(item: Any, values: Iterable[object]) -> Any:
    values = tuple(values)
    return (item * len(values))(*values)


def whole(value: SupportsIndex, what: str, low: int = 0, high: int = MAX_INT) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be a whole number, not {value!r}") from None
    if not low <= number <= high:
        raise ArgumentError(f"{what} must be from {low} to {high}, not {number}")
    return number


def byte_count(size: Bytes, what: str) -> int:
    if not isinstance(size, str):
        return whole(size, what, 0, MAX_SIZE)
    parts = re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+) ?([a-z]+)", size.lower())
    count = float(parts[1]) * BYTE_UNITS.get(parts[2], 0) if parts else 0
    if not 1 <= count < MAX_SIZE:
        raise ArgumentError(f"{what}: {size!r} is not a size above 0 with its unit, such as 500MB or 2GiB")
    return int(count)


def quantity(value: float | str, unit: int) -> float:
    if not isinstance(value, str):
        return float(value)
    number = ctypes.c_double()
    call(c.esk_parse_number, c_text(value, "a number"), unit, number)
    return number.value


def metres(length: Length) -> float:
    return quantity(length, c.ESK_UNIT_LENGTH)


def several(values: Any, what: str, *counts: int) -> tuple[Any, ...]:
    """The items of a tuple, a list or an array, which must have one of the counts."""
    if isinstance(values, str) or not hasattr(values, "__len__") or len(values) not in counts:
        raise ArgumentError(f"{what} takes {' or '.join(map(str, counts))} numbers, not {values!r}")
    return tuple(values)


def interval(ends: Sequence[float | str], what: str) -> Any:
    return c.esk_interval(*(quantity(end, c.ESK_UNIT_ANY) for end in several(ends, what, 2)))


def rows(values: ArrayLike, what: str, width: int = 3) -> Doubles:
    array = numpy.asarray(values, numpy.float64)
    if array.shape[-1:] != (width,):
        raise ArgumentError(f"the last axis of {what} must have {width} numbers, but the shape is {array.shape}")
    return array


def spell(value: object) -> str:
    """A value as a recipe writes it."""
    if isinstance(value, str):
        return value
    if isinstance(value, (bool, numpy.bool_)):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(value)
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, (Sequence, numpy.ndarray)):
        return f"[{', '.join(map(spell, value))}]"
    raise TypeError(f"a recipe's value must be a number, a str or a list, not {value!r}")


def choose(name: str, choices: Mapping[str, Choice], what: str) -> Choice:
    if name not in choices:
        raise ArgumentError(f"there is no {what} called {name!r}; there are {', '.join(choices)}")
    return choices[name]


def names_of(function: Any) -> dict[str, int]:
    """The values of an enumeration, by the names that a function such as esk_target_name gives them."""
    return {name.decode(): value for value, name in enumerate(listed(function))}
