"""Calling the library: failures, progress and Ctrl-C, and who owns its memory. ctypes releases the GIL in each call."""

from __future__ import annotations

import ctypes
import os
import signal
import threading
import weakref
from collections.abc import Callable, Iterator
from itertools import count, takewhile
from typing import Any, NoReturn, Optional

import numpy
from numpy.typing import DTypeLike, NDArray

from . import _c as c
from ._errors import exception_of

Progress = Optional[Callable[[float], object]]

# The public one tries its result as an enumeration and catches the failure, which costs more than all the rest here.
get_handler = getattr(signal, "_signal", signal).getsignal


def call(function: Any, *arguments: object) -> None:
    """Calls a function whose last parameter is an esk_error, and raises that."""
    error = c.esk_error()
    if function(*arguments, error) != c.ESK_OK:
        raise exception_of(error)


def callback(struct: Any, field: str, function: Callable[..., object]) -> None:
    setattr(struct, field, type(getattr(struct, field))(function))


def hears_interrupts() -> bool:
    """Whether Ctrl-C would raise KeyboardInterrupt here."""
    return (threading.get_ident() == threading.main_thread().ident
            and get_handler(signal.SIGINT) is signal.default_int_handler)


def watched_call(request: Any, progress: Progress, function: Any, *arguments: object) -> None:
    """Like call, for one that reports to `request.progress`. Ctrl-C ends it, and so does an exception in `progress`."""
    raised: list[BaseException] = []
    watch = c.esk_python_watch(hears_interrupts=hears_interrupts())
    if progress:
        callback(watch.listener, "report", listener(progress, raised))
    error = c.esk_error()
    try:
        request.progress = c.esk_python_begin_watch(watch)
        status = function(*arguments, error)
    finally:
        c.esk_python_end_watch(watch)
    if watch.was_interrupted:
        raise KeyboardInterrupt
    if raised:
        raise raised.pop()
    if status != c.ESK_OK:
        raise exception_of(error)
    if progress:
        progress(1.0)


def listener(progress: Callable[[float], object], raised: list[BaseException]) -> Callable[[object, float], bool]:
    def report(_: object, done: float) -> bool:
        try:
            if done < 1 and not raised:
                progress(done)
        except BaseException as exception:  # It cannot pass through C, so it waits for the call to end.
            raised.append(exception)
        return not raised
    return report


def listed(function: Any, *arguments: object) -> Iterator[Any]:
    """The items of a function such as esk_preset_at, which gives NULL past the last."""
    return takewhile(bool, (function(*arguments, index) for index in count()))


class Handle:
    """Something that the library made. It is destroyed when nothing refers to it, and before what it `needs`.

    A process that is forked leaves alone what it inherits, whose threads it does not have.
    """

    def __init__(self, destroy: Any, *needs: object) -> None:
        self._as_parameter_ = destroy.argtypes[0]()
        self._process = os.getpid()
        weakref.finalize(self, release, destroy, self._as_parameter_, self._process, needs).atexit = False

    @property
    def value(self) -> Any:
        """The pointer or the struct, for a call to fill in."""
        return self._as_parameter_

    @property
    def is_inherited(self) -> bool:
        return self._process != os.getpid()

    def __reduce__(self) -> NoReturn:
        raise TypeError("features, colliders and spaces cannot be pickled; arrays, and a list of features, can")


def release(destroy: Any, value: object, process: int, needs: object) -> None:
    if process == os.getpid():
        destroy(value)


class Borrowed:
    """The base of an array over the library's memory, which keeps that memory's owner alive."""

    def __init__(self, owner: Handle, interface: dict[str, object]) -> None:
        self.owner, self.__array_interface__ = owner, interface


def borrow(owner: Handle, start: Any, shape: tuple[int, ...], dtype: DTypeLike, writeable: bool) -> NDArray[Any]:
    if 0 in shape:
        return numpy.empty(shape, dtype)
    data = ctypes.cast(start, ctypes.c_void_p).value, not writeable
    return numpy.asarray(Borrowed(owner, {"version": 3, "data": data, "shape": shape,
                                          "typestr": numpy.dtype(dtype).str}))


def pointer(array: NDArray[Any], item: Any) -> Any:
    """To a contiguous array. Unlike NumPy's own, it keeps the array alive even from a field of a struct."""
    start = (item * 0).from_address(array.ctypes.data)
    start.array = array
    return start


def record_type(struct: Any) -> numpy.dtype[numpy.void]:
    """A struct as NumPy's type, in which a vector or a rotation is a row of numbers."""
    rows = {c.esk_vector: ("f8", 3), c.esk_rotation: ("f8", 4)}
    names = [name for name, _ in struct._fields_]
    return numpy.dtype({"names": names, "formats": [rows.get(kind, kind) for _, kind in struct._fields_],
                        "offsets": [getattr(struct, name).offset for name in names], "itemsize": ctypes.sizeof(struct)})
