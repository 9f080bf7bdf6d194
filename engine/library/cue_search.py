"""Looking phrases up in the index of cues, and placing the cues in spans. Words are in their searchable form."""

import json
import sqlite3
from collections.abc import Sequence

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline, RangeIndex
from shotseek.engine.library.words import END_OF_CUE

_SLIVER_SECONDS = 0.1  # a cue that runs over a cut by less was only timed loosely
PAUSE_SECONDS = 2  # a phrase does not run on across a longer one
_LONGEST_SPLIT_PHRASE = 24  # words


def cues_with(connection: sqlite3.Connection, words: Sequence[str], *, at_start: bool = False) -> np.ndarray:
    """The ids of the cues that hold a phrase."""
    phrase = '{}"{}"'.format("^" if at_start else "", " ".join(words).replace('"', '""'))
    found = connection.execute("SELECT group_concat(rowid) FROM cue_words WHERE cue_words MATCH ?", (phrase,))
    return _numbers(found.fetchone()[0])


def cues_across(connection: sqlite3.Connection, words: Sequence[str]) -> np.ndarray:
    """The ids of the pairs of cues in which a phrase ends one and goes on in the next."""
    candidates = []
    for split in range(1, min(len(words), _LONGEST_SPLIT_PHRASE)):
        seconds = cues_with(connection, words[split:], at_start=True)
        if len(seconds):
            candidates += np.intersect1d(cues_with(connection, [*words[:split], END_OF_CUE]), seconds - 1).tolist()
    found = connection.execute(
        """SELECT group_concat(first.id) FROM json_each(?) AS wanted
           CROSS JOIN cues AS first ON first.id = wanted.value
           CROSS JOIN cues AS next ON next.id = first.id + 1 AND next.transcript_id = first.transcript_id
           JOIN transcripts ON transcripts.id = first.transcript_id JOIN videos ON videos.id = video_id
           WHERE (next.start - first.end) * tick_numerator <= ? * tick_denominator""",
        (json.dumps(candidates), PAUSE_SECONDS),
    )
    firsts = _numbers(found.fetchone()[0])
    return np.union1d(firsts, firsts + 1)


def cues_of_videos(connection: sqlite3.Connection, cue_ids: np.ndarray, video_ids: np.ndarray) -> np.ndarray:
    """Those of some cues that are in some videos. A transcript's ids are consecutive, so no cue is read."""
    edge = "(SELECT id FROM cues WHERE transcript_id = transcripts.id ORDER BY start {0}, id {0} LIMIT 1)"
    ranges = connection.execute(
        f"""SELECT {edge.format("ASC")}, {edge.format("DESC")} + 1
            FROM transcripts WHERE video_id IN (SELECT value FROM json_each(?))""",
        (json.dumps(video_ids.tolist()),),
    )
    edges = np.sort([each for pair in ranges for each in pair if each])
    return cue_ids[np.searchsorted(edges, cue_ids, side="right") % 2 == 1]


class Mentions:
    """Some cues, as far as they lie inside a catalogue's videos."""

    def __init__(self, connection: sqlite3.Connection, catalogue: Catalogue, cue_ids: np.ndarray) -> None:
        columns = connection.execute(  # as a few long strings, since a tuple for each of a million rows is slow
            """SELECT group_concat(transcript_id), group_concat(video_id), group_concat(start), group_concat(end),
                      group_concat(length(text))
               FROM json_each(?) AS wanted CROSS JOIN cues ON cues.id = wanted.value
               CROSS JOIN transcripts ON transcripts.id = transcript_id""",
            (json.dumps(cue_ids.tolist()),),
        )
        transcripts, videos, starts, ends, characters = map(_numbers, columns.fetchone())
        self._catalogue, self._line = catalogue, JoinedTimeline.of(catalogue)
        lengths = self._line.at(videos, ends) - self._line.at(videos, starts)
        shown = lengths > 0
        self.spans = np.rec.fromarrays([videos, starts, starts + lengths], SPAN_TYPE)[shown].view(np.ndarray)
        self.transcripts, self.characters = transcripts[shown], characters[shown]
        self._index = RangeIndex(self._line.edges(self.spans))

    def inside(self, spans: np.ndarray, *, mostly: bool = False) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each span and cue that really overlap: the places of both, and the share of the cue's time.

        With `mostly`, they must share half of one of them.
        """
        owners, cues = self._index.overlapping(self._line.edges(spans))
        outer, own = spans[owners], self.spans[cues]
        ticks = np.minimum(own["end"], outer["end"]) - np.maximum(own["start"], outer["start"])
        of_cue, of_span = ticks / (own["end"] - own["start"]), ticks / (outer["end"] - outer["start"])
        real = np.maximum(of_cue, of_span) >= 0.5
        if not mostly:
            real |= self._catalogue.seconds_in(own["video_id"], ticks) >= _SLIVER_SECONDS
        return owners[real], cues[real], of_cue[real]


def _numbers(joined: str | None) -> np.ndarray:
    return np.fromstring(joined or "", np.int64, sep=",")
