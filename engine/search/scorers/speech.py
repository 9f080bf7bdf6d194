"""Words that are said. A span must hold them all, or failing that as many as any shot does."""

import math
import sqlite3
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.cue_search import PAUSE_SECONDS, Mentions, cues_across, cues_of_videos, cues_with
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.search.scorers.scorer import TermScorer
from shotseek.engine.search.spans import shot_spans
from shotseek.engine.search.spoken_terms import MOST_TERMS, searchable_terms

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5  # BM25's k1 and b
_USUAL_CHARACTERS = 40  # in a cue
_TOGETHER_SECONDS = 15  # words that are further apart do not make one passage
_NEVER = np.iinfo(np.int64).max


@dataclass(frozen=True)
class _Term:
    rarity: float
    mentions: Mentions

    def scores(self, spans: np.ndarray, mostly: bool) -> tuple[np.ndarray, np.ndarray]:
        """The spans that hold it, and their BM25 scores. A span's best transcript counts, so a copy adds nothing."""
        owners, cues, shares = self.mentions.inside(spans, mostly=mostly)
        amounts = shares / (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * self.mentions.characters[cues] / _USUAL_CHARACTERS)
        slots = self.mentions.transcripts.max(initial=0) + 1
        pairs, places = np.unique(owners * slots + self.mentions.transcripts[cues], return_inverse=True)
        holders, firsts = np.unique(pairs // slots, return_index=True)
        counts = np.maximum.reduceat(np.bincount(places, amounts), firsts)
        return holders, self.rarity * counts * (_SATURATION + 1) / (counts + _SATURATION)


class SpeechScorer(TermScorer):
    name = "said"

    @classmethod
    def check(cls, library: StoredLibrary, catalogue: Catalogue, words: str) -> None:
        if not searchable_terms(words):
            raise ShotseekError("Give at least one word to look for in the transcripts.")
        with library.database.reading() as connection:
            if not connection.execute("SELECT 1 FROM cues LIMIT 1").fetchone():
                raise ShotseekError(
                    "The library has no transcripts. Put subtitle files beside the videos and index them again, "
                    "import some from the File menu or with `shotseek import`, "
                    "or have the neural extra transcribe them."
                )

    def __init__(self, request: Request, words: str) -> None:
        super().__init__(request, words)
        typed, shots = searchable_terms(words), self.catalogue.shots
        terms, self._bonuses = list(typed)[:MOST_TERMS], list[_Term]()
        with request.library.database.reading() as connection:
            cues = sorted((_cues(connection, term, quoted=typed[term]) for term in terms), key=len)
            self._terms = self._read(connection, cues, only_complete=True)
            held = _tally(self._terms, shots)[0]
            if len(terms) > 1 and len(terms) in held:  # words side by side count for more than words apart
                self._bonuses = self._read(connection, [cues_with(connection, sum(terms, ()))])
            elif len(terms) > 1:
                self._terms = self._read(connection, cues)
                held = _tally(self._terms, shots)[0]
        most = int(held.max(initial=0))
        self._needed = max(most, 1)
        notices = {
            f"Only the first {MOST_TERMS} words were looked for.": len(typed) > len(terms),
            f"No shot has all the words. These have {most} of the {len(terms)}.": 0 < most < len(terms),
        }
        self.notice = " ".join(notice for notice, applies in notices.items() if applies)

    def score(self, spans: np.ndarray) -> np.ndarray:
        """A moment that only brushes a cue does not hold its words, which have a passage of their own."""
        return self._scores(spans, mostly=True)

    @cached_property
    def shot_scores(self) -> np.ndarray:
        """A cue that runs across a cut counts on both sides."""
        return self._scores(self.catalogue.shots, mostly=False)

    def propose(self, takes: np.ndarray) -> np.ndarray:
        """Passages that follow each other without a pause are one."""
        spans = shot_spans(self.catalogue, best_first(self.shot_scores, self.request.settings.candidates, takes))
        owners, passages, spread = self._passages(spans)
        together = spread <= _TOGETHER_SECONDS
        owners, passages = owners[together], passages[together]
        if not len(passages):
            return passages
        pauses = self.catalogue.seconds_in(passages["video_id"][1:], passages["start"][1:] - passages["end"][:-1])
        firsts = np.flatnonzero(np.append(True, (np.diff(owners) != 0) | (pauses > PAUSE_SECONDS)))
        moments = passages[firsts]
        moments["end"] = np.maximum.reduceat(passages["end"], firsts)
        return moments[moments != spans[owners[firsts]]]

    def say(self, examples: int) -> float:
        """Beside other scorers, it only rules spans out."""
        return 0.0

    def openings(self, spans: np.ndarray) -> np.ndarray:
        """Where the words come closest together, or first do."""
        owners, passages, spread = self._passages(spans)
        order = np.lexsort((spread, owners))
        holders, firsts = np.unique(owners[order], return_index=True)
        ticks = spans["start"].copy()
        ticks[holders] = passages["start"][order[firsts]]
        return ticks

    def _scores(self, spans: np.ndarray, *, mostly: bool) -> np.ndarray:
        held, scores = _tally(self._terms, spans, mostly)
        return np.where(held >= self._needed, scores + _tally(self._bonuses, spans, mostly)[1], np.nan)

    def _passages(self, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The shortest runs of cues that hold the words: each one's span, its own times, and the seconds from its
        first cue's start to its last's.
        """
        bounds = bounds_of(spans["end"] - spans["start"])  # with the spans end to end, one search serves them all
        mentioned = []
        for term in self._terms:
            owners, cues, _ = term.mentions.inside(spans)
            own, outer = term.mentions.spans[cues], spans[owners]
            edges = np.clip([own["start"], own["end"]], outer["start"], outer["end"]) - outer["start"] + bounds[owners]
            mentioned.append(np.column_stack([edges[:, np.argsort(edges[0])], [_NEVER, _NEVER]]))
        starts = np.unique(np.concatenate([edges[0, :-1] for edges in mentioned]))
        nexts, ends = np.stack([edges[:, edges[0].searchsorted(starts)] for edges in mentioned], axis=1)
        lasts, owners = np.sort(nexts, axis=0)[self._needed - 1], bounds.searchsorted(starts, "right") - 1
        kept = (lasts < bounds[owners + 1]) & (np.diff(lasts, append=_NEVER) > 0)
        passages, shifts = spans[owners[kept]], (spans["start"] - bounds[:-1])[owners[kept]]
        passages["start"] = starts[kept] + shifts
        passages["end"] = np.where(nexts <= lasts, ends, 0).max(axis=0)[kept] + shifts
        return owners[kept], passages, self.catalogue.seconds_in(passages["video_id"], (lasts - starts)[kept])

    def _read(
        self, connection: sqlite3.Connection, cues: list[np.ndarray], *, only_complete: bool = False
    ) -> list[_Term]:
        """With `only_complete`, only the videos that hold every term come out right, but common words cost far less."""
        terms: list[_Term] = []
        for own in cues:
            rarity = math.log(2 + len(self.catalogue.shots) / (len(own) + 1))
            if only_complete and terms:
                own = cues_of_videos(connection, own, np.unique(terms[-1].mentions.spans["video_id"]))
            terms.append(_Term(rarity, Mentions(connection, self.catalogue, own)))
        return terms


def _cues(connection: sqlite3.Connection, words: tuple[str, ...], *, quoted: bool) -> np.ndarray:
    within = cues_with(connection, words)
    return np.union1d(within, cues_across(connection, words)) if quoted else within


def _tally(terms: list[_Term], spans: np.ndarray, mostly: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """How many of the terms each span holds, and its score."""
    held, scores = np.zeros(len(spans), int), np.zeros(len(spans))
    for term in terms:
        holders, own = term.scores(spans, mostly)
        held[holders] += 1
        scores[holders] += own
    return held, scores
