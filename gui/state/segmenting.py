"""The machine's segments. Once they have been asked for, they are kept up with the coding and the footage."""

from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.claims import Segments, doubts_left, segments_of
from shotseek.engine.api.window.coding import Coding, CodingChanges
from shotseek.engine.api.window.footage import Catalogue, Span
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary


@dataclass(frozen=True)
class _Sources:
    """Two are equal if they teach the machine the same, as they do when only a label's key differs."""

    catalogue: Catalogue | None
    lessons: object
    coding: Coding = field(compare=False)


class Segmenting(QObject):
    """The last segments stay until newer ones come. `claims_in` holds them to what the person has said since."""

    changed = Signal()
    answered = Signal()  # the first outcome since `start`

    def __init__(self, lanes: Lanes, library: OpenLibrary, coding: OpenCoding) -> None:
        super().__init__(library)
        self._library, self._coding = library, coding
        self.started = self._asked = False
        self.segments: Segments | None = None
        self.failure = ""  # why the last run was refused
        self._made_from: _Sources | None = None
        self.lane = lanes.add(quiet=True)
        self.lane.failed.connect(self._fail)
        self.lane.cancelled.connect(self._stop)
        coding.changed.connect(self._follow)
        library.opened.connect(self._forget)
        library.recut.connect(lambda: self._show(None, None))
        library.refreshed.connect(lambda ended: self._follow() if ended else None)

    @property
    def up_to_date(self) -> bool:
        return self._made_from == self._sources

    @property
    def _sources(self) -> _Sources:
        coding = self._coding.current
        lessons = self._coding.groups, coding.changed(CodingChanges(ethogram=dict.fromkeys(coding.ethogram)))
        return _Sources(self._library.catalogue, lessons, coding)

    @property
    def doubts(self) -> list[Span]:
        """The last that are known, so that nobody waits for a retraining to go on correcting."""
        if not (self.segments and self._made_from):
            return []
        return list(doubts_left(self.segments, self._made_from.coding, self._coding.current))

    def start(self) -> None:
        self._asked = True
        self.resume()

    def resume(self) -> None:
        """As `start`, but nobody is waiting to be told the outcome."""
        self.started = True
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        api, catalogue = self._library.api, self._library.catalogue
        if not (self.started and api and catalogue):
            return
        sources = self._sources
        if self.up_to_date:
            self.lane.withdraw()
            self._show(sources, self.segments)
        else:
            work = partial(segments_of, api, catalogue, sources.coding)
            self.lane.replace(work, partial(self._show, sources), request=sources)

    def _show(self, sources: _Sources | None, segments: Segments | None, failure: str = "") -> None:
        self._made_from, self.segments, self.failure = sources, segments, failure
        self.changed.emit()
        if self._asked and (segments or failure):
            self._asked = False
            self.answered.emit()

    def _fail(self, message: str) -> None:
        self._show(None, None, message)

    def _stop(self) -> None:
        """Or the next correction would start what the person has just cancelled."""
        self.started = self._asked = False
        self.changed.emit()

    def _forget(self) -> None:
        self.lane.withdraw()
        self.started = self._asked = False
        self._show(None, None)
