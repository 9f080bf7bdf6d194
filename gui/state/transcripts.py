"""Videos' transcripts, with the words that were searched for."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from shotseek.engine.api import Library
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.transcripts import Places, transcript_with
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.loader import Loader
from shotseek.gui.state.searches import Searches


@dataclass(frozen=True, eq=False)
class TranscriptLines:
    """A line for each cue."""

    lines: list[str]
    found: list[Places]  # in UTF-16 units, as Qt counts
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, library: Library, said: str, video_id: int) -> "TranscriptLines":
        cues, by_character = transcript_with(library, video_id, said)
        lines = [cue.text for cue in cues]
        found = [
            places if line.isascii() else [(_units(line[:start]), _units(line[:end])) for start, end in places]
            for line, places in zip(lines, by_character, strict=True)
        ]
        return cls(lines, found, np.array([cue.start for cue in cues]), np.array([cue.end for cue in cues]))

    def during(self, span: Span) -> list[int]:
        return np.flatnonzero((self.starts < span.end) & (self.ends > span.start)).tolist()

    def best_during(self, span: Span) -> int | None:
        """The line with the most words found."""
        return max(self.during(span), key=lambda line: len(self.found[line]), default=None)


class Transcripts(Loader[int, TranscriptLines]):
    """By video id."""

    def __init__(self, lanes: Lanes, library: OpenLibrary, searches: Searches) -> None:
        super().__init__(lanes, capacity=40)
        self._library, self._searches = library, searches
        for signal in (library.opened, library.outdated, searches.terms_changed):
            signal.connect(self._forget)

    def _forget(self) -> None:
        if api := self._library.api:
            self.use(partial(TranscriptLines.of, api, self._searches.query.said))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
