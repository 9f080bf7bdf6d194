"""Loops that numba compiles. It is imported when one is first called, and `precompiling` fills its cache ahead."""

import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_wrapping = threading.RLock()


def compiled(*signatures: str, **options: object) -> Callable[[Function], Function]:
    """As numba's `njit`, cached, and without Python's lock.

    A signature gives the arguments that Shotseek passes, such as "const int8[:,:], float32[:], int64". Arrays are
    contiguous, and `const` ones read-only, as a store is. Other types work too, but their first call waits to compile.
    """

    def wrap(function: Function) -> Function:
        return cast(Function, Loop(function, signatures, options))

    return wrap


class Loop:
    def __init__(self, function: Callable[..., Any], signatures: tuple[str, ...], options: dict[str, object]) -> None:
        update_wrapper(self, function)
        self._function, self._signatures, self._options = function, signatures, {"nogil": True, **options}
        self._dispatcher: Any = None

    def __call__(self, *arguments: object) -> Any:
        return self.dispatcher(*arguments)

    @property
    def dispatcher(self) -> Any:
        if self._dispatcher is None:
            from numba import njit

            with _wrapping:
                self._dispatcher = self._dispatcher or self._wrapped(njit)
        return self._dispatcher

    def _wrapped(self, njit: Callable[..., Any]) -> Any:
        names = self._function.__globals__
        for name in self._function.__code__.co_names:  # numba can call only its own functions
            if isinstance(called := names.get(name), Loop):
                names[name] = called.dispatcher
        try:
            return njit(cache=True, **self._options)(self._function)
        except RuntimeError:  # there is no folder that it can write to
            return njit(**self._options)(self._function)

    @property
    def signatures(self) -> list[tuple[object, ...]]:
        """In numba's types."""
        return [tuple(map(_type_named, signature.split(", "))) for signature in self._signatures]


def _type_named(text: str) -> object:
    from numba import types

    name, _, axes = text.removeprefix("const ").partition("[")
    element = getattr(types, name)
    return types.Array(element, axes.count(":"), "C", readonly=text.startswith("const ")) if axes else element
