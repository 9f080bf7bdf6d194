"""A video's transcript, with the words that were searched for. No Qt."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.transcripts import Cue, load_transcript, load_versions
from shotseek.engine.search.highlights import Places, find_words
from shotseek.engine.timeline import Span


@dataclass(frozen=True, eq=False)
class Reading:
    """A line for each cue."""

    lines: list[str]
    hits: list[Places]  # in UTF-16 units, as Qt counts
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, library: StoredLibrary, said: str, video_id: int) -> "Reading":
        """Of several transcripts, the one that has the words most."""
        versions = (said and load_versions(library, video_id)) or [load_transcript(library, video_id)]
        return max((cls._of_cues(cues, said) for cues in versions), key=lambda each: sum(map(len, each.hits)))

    @classmethod
    def _of_cues(cls, cues: list[Cue], said: str) -> "Reading":
        lines = [" ".join(cue.text.split()) for cue in cues]
        hits = [
            places if line.isascii() else [(_units(line[:start]), _units(line[:end])) for start, end in places]
            for line, places in zip(lines, find_words(said, lines), strict=True)
        ]
        return cls(lines, hits, np.array([cue.start for cue in cues]), np.array([cue.end for cue in cues]))

    def during(self, span: Span) -> list[int]:
        return np.flatnonzero((self.starts < span.end) & (self.ends > span.start)).tolist()

    def best_during(self, span: Span) -> int | None:
        """The line with the most words found."""
        return max(self.during(span), key=lambda line: len(self.hits[line]), default=None)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
