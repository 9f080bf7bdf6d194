"""Things that views ask for while painting, loaded off the GUI thread into a bounded cache."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from shotseek.gui.state.lane import message_for
from shotseek.gui.state.lanes import Lanes

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_MOST_WANTED = 48  # about two screens; older requests have scrolled away
_BATCH = 6


class Loader(QObject, Generic[Key, Value]):
    """`get` never waits. It returns None, and `loaded` fires when there is more to show."""

    loaded = Signal()
    arrived = Signal(object)  # the keys that were loaded, or None when all were forgotten

    def __init__(self, lanes: Lanes, capacity: int) -> None:
        super().__init__(lanes)
        self.lane = lanes.add()
        self._capacity = capacity
        self._load: Callable[[Key], Value] | None = None
        self._cache: OrderedDict[Key, Value | None] = OrderedDict()
        self._wanted: OrderedDict[Key, None] = OrderedDict()
        self.lane.busy_changed.connect(self._start_next)

    def use(self, load: Callable[[Key], Value] | None) -> None:
        """Forget everything, and load with this from now on."""
        self._load = load
        self._cache.clear()
        self._wanted.clear()
        self.lane.cancel()
        self.loaded.emit()
        self.arrived.emit(None)

    def get(self, key: Key) -> Value | None:
        if key in self._cache:
            self._cache.move_to_end(key)
            return self._cache[key]
        self._wanted[key] = None
        self._wanted.move_to_end(key)
        if len(self._wanted) > _MOST_WANTED:
            self._wanted.popitem(last=False)
        self._start_next()
        return None

    def _start_next(self) -> None:
        if self.lane.busy or not self._wanted or not (load := self._load):
            return
        keys = [self._wanted.popitem()[0] for _ in range(min(_BATCH, len(self._wanted)))]
        self._cache.update(dict.fromkeys(keys))  # so that one that fails is not asked for again and again
        self.lane.submit(lambda _: [self._or_none(load, key) for key in keys], partial(self._store, keys))

    def _or_none(self, load: Callable[[Key], Value], key: Key) -> Value | None:
        try:
            return load(key)
        except Exception as error:
            self.lane.failed.emit(message_for(error))
            return None

    def _store(self, keys: list[Key], values: list[Value | None]) -> None:
        self._cache.update(zip(keys, values, strict=True))
        while len(self._cache) > self._capacity:
            self._cache.popitem(last=False)
        self.loaded.emit()
        self.arrived.emit(keys)
