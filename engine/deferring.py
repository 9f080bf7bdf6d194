"""Imports that are carried out when they are first used, so that a command loads only what it needs.

    with deferred_imports():
        import cv2
        from scipy.optimize import minimize

mypy and import-linter see ordinary imports. Each name is a stand-in, which can be called, asked for an attribute, or
named in an annotation that is not evaluated. tests/test_start.py refuses any other use, as in `except`.
"""

import builtins
import sys
import threading
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

_swapping = threading.RLock()
_stand_ins: list["_StandIn"] = []


class _StandIn:
    """For a module, or for a name in one."""

    def __init__(self, module: str, name: str | None = None) -> None:
        self.__names = module, name
        self.__found: tuple[ModuleType, str | None] | None = None
        _stand_ins.append(self)

    def _imported(self) -> Any:
        if self.__found is None:
            module, name = import_module(self.__names[0]), self.__names[1]
            is_submodule = name and not hasattr(module, name)
            self.__found = (import_module(f"{module.__name__}.{name}"), None) if is_submodule else (module, name)
        module, name = self.__found
        return getattr(module, name) if name else module

    def __getattr__(self, name: str) -> Any:
        return getattr(self._imported(), name)

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        return self._imported()(*arguments, **named)

    def __repr__(self) -> str:
        return f"<deferred {'.'.join(filter(None, self.__names))}>"


class deferred_imports:
    """Its block holds import statements alone. Those of other modules and threads go on as usual meanwhile."""

    def __enter__(self) -> None:
        _swapping.acquire()
        self._importer: object = sys._getframe(1).f_globals
        self._usual, builtins.__import__ = builtins.__import__, self._import  # type: ignore[assignment]

    def __exit__(self, *_: object) -> None:
        self._importer = None
        if builtins.__import__ == self._import:  # PySide puts in its own, which may by now be calling ours
            builtins.__import__ = self._usual
        _swapping.release()

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> object:
        if globals is None or globals is not self._importer:
            return self._usual(name, globals, locals, fromlist, level)
        if fromlist:
            return SimpleNamespace(**{each: _StandIn(name, each) for each in fromlist})
        if "." in name:
            raise ImportError(f"To defer {name}, import it with `from`.")
        return _StandIn(name)


def import_deferred() -> None:
    """Carries out all that has been put off, and all that this puts off in turn."""
    for stand_in in _stand_ins:  # which grows meanwhile
        stand_in._imported()
