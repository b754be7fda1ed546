"""The folder that keeps a world's tiles between runs."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

from . import _c as c
from ._arguments import c_path
from ._calls import Handle, call
from ._errors import Error, Notice

Method = TypeVar("Method", bound=Callable[..., Any])


class Store(Handle):
    """Shared by a world and all that are derived from it."""

    def __init__(self, folder: str) -> None:
        super().__init__(c.esk_folder_store_close)
        call(c.esk_folder_store_open, c_path(folder), self.value)
        self._has_warned = False

    def warn_of_loss(self) -> None:
        if self._has_warned or self.is_inherited:
            return
        try:
            call(c.esk_folder_store_status, self)
        except Error as loss:
            self._has_warned = True
            warnings.warn(f"not every tile was kept in the cache: {loss}", Notice, stacklevel=3)


def makes_tiles(method: Method) -> Method:
    """For a method of something with a `_store`: afterwards it warns, once, if that could not keep a tile."""
    @functools.wraps(method)
    def checked(self: Any, *arguments: object, **keywords: object) -> object:
        result = method(self, *arguments, **keywords)
        if self._store:
            self._store.warn_of_loss()
        return result
    return cast(Method, checked)
