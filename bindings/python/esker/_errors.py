"""The library's statuses, as exceptions."""

from __future__ import annotations

from typing import Any

from . import _c as c


class Error(Exception):
    """Any failure of esker's. `line` and `column` count from 1 for a mistake in a recipe, and are otherwise 0."""

    line: int = 0
    column: int = 0


class ArgumentError(Error, ValueError):
    """The call was wrong: an unknown layer, say, or a position too far out."""


class RecipeError(Error, ValueError):
    """The recipe, or a value set in it, has a mistake."""


class LimitError(Error, ValueError):
    """The input is past a documented limit."""


class OutOfMemoryError(Error, MemoryError):
    """Memory ran out, or `memory_limit` was reached."""


class ReadError(Error, OSError):
    """An input file is missing or unreadable."""


class WriteError(Error, OSError):
    """An output file could not be written."""


class Notice(UserWarning):
    """Something to know about a call that succeeded, such as samples that were clipped."""


KINDS: dict[int, type[Error]] = {
    c.ESK_ERROR_ARGUMENT: ArgumentError,
    c.ESK_ERROR_RECIPE: RecipeError,
    c.ESK_ERROR_LIMIT: LimitError,
    c.ESK_ERROR_MEMORY: OutOfMemoryError,
    c.ESK_ERROR_READ: ReadError,
    c.ESK_ERROR_WRITE: WriteError,
}

for public in (Error, Notice, *KINDS.values()):
    public.__module__ = "esker"  # As tracebacks should show it.


def exception_of(error: Any) -> Error:
    made = KINDS.get(error.status, Error)(error.message.decode(errors="replace"))
    made.line, made.column = error.line, error.column
    return made
