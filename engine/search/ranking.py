"""What a search gives back."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from shotseek.engine.boxes import Pixels
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.actors import Actors, Trail
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import find_mark, find_span
from shotseek.engine.library.records import Shot
from shotseek.engine.phrases import counted, listed
from shotseek.engine.search.candidates import Candidates
from shotseek.engine.search.choices import Choices
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.matches import Matcher, Matches, Tally
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.query import Query
from shotseek.engine.search.scorers.scorer import Likeness, Scorer
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.verdicts import MARKS, UNWANTED, WANTED, Verdicts
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span

if TYPE_CHECKING:
    from hmmlearn.hmm import GMMHMM

    from shotseek.engine.search.alignment import Aligner, Alignment
    from shotseek.engine.search.auto.heat import Glow

_COLUMNS = ("rank", "id", "video", "start", "end", "score", "opens_at", "shot", "mark", "box")
_HITS_AT_ONCE = 1024
_FURTHER = 8  # times as many hits are put in order, whenever more are asked for


@dataclass(frozen=True)
class Hit:
    rank: int  # from 1
    score: float
    shot: Shot
    opens_at: float = 0.0  # seconds: where the words that were looked for are said, or else its start
    mark: str | None = None  # "wanted" or "unwanted", by the person's marks or labels
    box: Pixels | None = None  # all that its actor passes through, where an actor earned the score
    match: bool = False  # whether it `reaches` the ranking's threshold

    def reaches(self, threshold: float) -> bool:
        """The person's word comes before the score."""
        return _reaches(self.score, self.mark, threshold)

    def opening_in(self, start: float, end: float) -> float:
        """Where to open a range that stands for it."""
        return self.opens_at if max(start, self.shot.start) < self.opens_at < end else start


ShotName = Hit | Shot | Span | int | str | os.PathLike[str]


def mark_of(catalogue: Catalogue, shot: ShotName) -> Span:
    """As `span_of`, with any box that its name has."""
    if isinstance(shot, str | os.PathLike):
        return find_mark(catalogue, str(shot))
    return replace(span_of(catalogue, shot), box=shot.box) if isinstance(shot, Span) else span_of(catalogue, shot)


def span_of(catalogue: Catalogue, shot: ShotName) -> Span:
    """Whichever way it is named."""
    shot = shot.shot if isinstance(shot, Hit) else shot
    if isinstance(shot, Span):
        if not catalogue.holds(shot):
            raise ShotseekError("That span is not in this library.")
        return shot.unboxed
    if not isinstance(shot, Shot):
        if not isinstance(shot, str | os.PathLike | Integral):
            raise TypeError(f"a shot is a Shot, a Hit, an id, a path or a name, and not a {type(shot).__name__}")
        return find_span(catalogue, str(shot))
    if not catalogue.holds(shot.span) or catalogue.videos[shot.span.video_id].path != shot.video:
        raise ShotseekError(f"That shot of {shot.video} is from another library.")
    return shot.span


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Sequence[Hit]):
    """Hits, best first. They are put in order only as far as they are read. A hit's place is its rank less 1."""

    query: Query
    settings: Settings
    examples: Examples
    verdicts: Verdicts
    candidates: Candidates
    candidate_scores: np.ndarray
    threshold: float = 0.0  # the score from which a hit is a match, where the person has said nothing
    notice: str = ""  # something to know about this ranking, such as that no shot had all the words
    scorers: Sequence[Scorer] = ()
    takes: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # the rows that were searched inside
    _ordered: list[np.ndarray] = field(init=False, default_factory=lambda: [np.empty(0, int)])  # the latest only

    def __len__(self) -> int:
        return len(self.candidates)

    def __repr__(self) -> str:
        best = [f"{hit.rank}  {hit.score:+.2f}  {hit.shot.video.name}@{hit.shot.start:.3f}" for hit in self[:10]]
        return f"Ranking of {counted(len(self), 'shot')}{listed(best, 10)}"

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        places = range(len(self))[index]
        return self.hits(places) if isinstance(places, range) else self.hits([places])[0]

    def __iter__(self) -> Iterator[Hit]:
        for first in range(0, len(self), _HITS_AT_ONCE):
            yield from self[first : first + _HITS_AT_ONCE]

    def hits(self, places: Iterable[int]) -> list[Hit]:
        places = np.fromiter(places, np.int64)
        chosen = self._at(places)
        spans, scores = self.candidates.spans(chosen), self.candidate_scores[chosen]
        ticks = np.max([spans["start"], *(scorer.openings(spans) for scorer in self.scorers)], axis=0)
        openings = self.catalogue.seconds_in(spans["video_id"], ticks)
        marks = self.verdicts.in_words(spans)
        shots = self._shots(chosen)
        boxes = [
            trail.box.in_pixels(shot.width, shot.height) if (trail := self.trail(shot.span)) else None for shot in shots
        ]
        matches = [_reaches(score, mark, self.threshold) for score, mark in zip(scores.tolist(), marks, strict=True)]
        return list(map(Hit, (places + 1).tolist(), scores.tolist(), shots, openings.tolist(), marks, boxes, matches))

    def trail(self, span: Span) -> Trail | None:
        """Of the actor that earned a hit its score."""
        found = next((own for each in self.scorers if len(own := each.actors(span))), None)
        return None if found is None else Actors.of(self.catalogue).trail(found, span)

    def copies(self) -> dict[int, list[int]]:
        """By the rank of each hit that has any among the best 500, the ranks of its copies and near duplicates."""
        found: dict[int, list[int]] = {}
        for place in np.flatnonzero(self.originals != np.arange(len(self.originals))).tolist():
            found.setdefault(int(self.originals[place]) + 1, []).append(place + 1)
        return found

    @cached_property
    def originals(self) -> np.ndarray:
        """For the first places: that of the hit which each repeats, or its own. A marked hit repeats none."""
        from shotseek.engine.search.copies import MOST_HITS, originals  # it loads the models' libraries

        spans = self.spans(np.arange(min(len(self), MOST_HITS)))
        return originals(self.catalogue, spans, self.verdicts.on(spans) != 0)

    @property
    def has_line(self) -> bool:
        """Whether the threshold is an estimate of where the matches end."""
        return bool(self.examples.positives) and self.settings.method == "auto"

    def to_teach(self, count: int = 12) -> list[Hit]:
        """The hits whose marks would help most, without near duplicates."""
        return self.hits(self.teaching_places(count))

    def align(self, shot: ShotName) -> "Alignment":
        """A shot's course through the positive HMM's states."""
        return self.require_aligner().align(span_of(self.catalogue, shot))

    def models(self) -> "tuple[GMMHMM, GMMHMM]":
        """The positive and the negative HMM."""
        return self.require_aligner().positive.to_hmmlearn(), self.require_aligner().negative.to_hmmlearn()

    def table(self, top: int | None = None) -> Table:
        """For every hit, or the best few. `shot` names a hit, where a moment's `id` names its whole take."""
        if top is not None and top < 0:
            raise ShotseekError("top must be 0 or more.")
        return Table(_COLUMNS, (_row(hit.shot, hit, hit.mark) for hit in self[: top or None]))

    def to_pandas(self, top: int | None = None) -> Any:
        return self.table(top).to_pandas()

    def matches(self, threshold: float | None = None) -> Table:
        """What the person wants, and of the rest, what scores at least `threshold` and is not unwanted."""
        found = self.matching(threshold)
        spans = (Span(*each) for each in found.spans.tolist())
        shots = (self.catalogue.shot(self.catalogue.rows_under(span)[0], span) for span in spans)
        return Table(_COLUMNS, map(_row, shots, self.hits_of(found), found.marks))

    def per_video(self, threshold: float | None = None) -> Table:
        """For every video: its number of `matches`, their seconds in all, and how many of them are the person's."""
        tallies, videos = self.matching(threshold).tallies(), self.catalogue.videos
        tallies |= {each: Tally() for each in self.catalogue.footage if each not in tallies}
        rows = ((str(videos[each].path), own.count, own.seconds, own.confirmed) for each, own in tallies.items())
        return Table(("video", "count", "seconds", "confirmed"), rows)

    # What the scorers can show of their reasons

    @property
    def choices(self) -> Choices | None:
        """What auto chose for this query. None for the other methods."""
        return next((each.choices for each in self.scorers if each.choices), None)

    @property
    def aligner(self) -> "Aligner | None":
        return next((each.aligner for each in self.scorers if each.aligner), None)

    @property
    def glow(self) -> "Glow | None":
        return next((each.glow for each in self.scorers if each.glow), None)

    @property
    def likeness(self) -> Likeness | None:
        return next((each.likeness for each in self.scorers if each.likeness), None)

    # As arrays

    @property
    def catalogue(self) -> Catalogue:
        return self.candidates.catalogue

    @cached_property
    def rows(self) -> np.ndarray:
        """Of the shot that each hit is in. With moments, a row may come again."""
        return self.candidates.rows(self._best(len(self)))

    @cached_property
    def scores(self) -> np.ndarray:
        return self.candidate_scores[self._best(len(self))]

    def spans(self, places: np.ndarray | None = None) -> np.ndarray:
        """Of the hits at some places, or of all."""
        return self.candidates.spans(self._best(len(self)) if places is None else self._at(places))

    def span(self, place: int) -> Span:
        return Span(*self.spans(np.array([place]))[0].item())

    def shot(self, place: int) -> Shot:
        return self._shots(self._at(np.array([place])))[0]

    @property
    def has_moments(self) -> bool:
        return len(self.candidates.moments) > 0

    @property
    def counts_moments(self) -> bool:
        """Whether counts are worth showing unasked. Words alone have a best hit even where nothing fits them."""
        return self.has_moments and bool(self.examples.positives or self.verdicts.wanted)

    def matching(self, threshold: float | None = None) -> Matches:
        """Every count, export and selection of matches comes from here."""
        return self.matcher.matches(self.threshold if threshold is None else float(threshold))

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.candidates, self._best(len(self)), self.scores, self.verdicts, self.takes)

    def hits_of(self, matches: Matches) -> list[Hit | None]:
        hits = iter(self.hits(matches.places[matches.places >= 0]))
        return [None if place < 0 else next(hits) for place in matches.places.tolist()]

    @cached_property
    def _said(self) -> np.ndarray:
        """The person's verdict on each hit."""
        return self.verdicts.among(self.candidates)[self._best(len(self))]

    @property
    def wanted(self) -> np.ndarray:
        """A mask of the hits that the person has marked or labelled as what is sought."""
        return self._said == WANTED

    @property
    def unwanted(self) -> np.ndarray:
        """A mask of the hits that the person has ruled out."""
        return self._said == UNWANTED

    @cached_property
    def known(self) -> np.ndarray:
        """A mask of the hits that are no news: those with a verdict, and whole shots that a scorer has learned from."""
        learned = np.concatenate([np.empty(0, int), *(scorer.known_rows for scorer in self.scorers)])
        whole = self._best(len(self)) >= len(self.candidates.moments)
        return (self._said != 0) | (whole & np.isin(self.rows, learned))

    def teaching_places(self, count: int = 12) -> np.ndarray:
        """Of the hits `to_teach`."""
        from shotseek.engine.search.teaching import most_telling, pool_size  # it loads the models' libraries

        if self.query.labels:
            places = np.flatnonzero(~self.known)[: pool_size(self.examples)]
        else:
            places = np.arange(min(len(self), pool_size(self.examples)))
        scores = self.candidate_scores[self._at(places)]
        return places[most_telling(self.catalogue, self.examples, self.spans(places), scores, count)]

    def require_aligner(self) -> "Aligner":
        if self.aligner is None:
            raise ShotseekError("This ranking used no HMM.")
        return self.aligner

    def _shots(self, chosen: np.ndarray) -> list[Shot]:
        found = (part(chosen).tolist() for part in (self.candidates.rows, self.candidates.spans, self.candidates.faces))
        shots = [(self.catalogue.shot(row, Span(*span)), face) for row, span, face in zip(*found, strict=True)]
        return [shot if shot.has_face == face else replace(shot, has_face=face) for shot, face in shots]

    def _at(self, places: np.ndarray) -> np.ndarray:
        """From places in the ranking to places among the candidates."""
        return self._best(int(places.max(initial=-1)) + 1)[places]

    def _best(self, count: int) -> np.ndarray:
        order = self._ordered[0]
        if len(order) < min(count, len(self)):
            order = self._ordered[0] = best_first(self.candidate_scores, _FURTHER * max(count, _HITS_AT_ONCE))
        return order


def _reaches(score: float, mark: str | None, threshold: float) -> bool:
    return mark == MARKS[WANTED] if mark else bool(score >= threshold)


def _row(shot: Shot, hit: Hit | None, mark: str | None) -> tuple:
    """A match may be longer or shorter than its hit, or have none."""
    rank, score = (hit.rank, hit.score) if hit else (None, None)
    opening = hit.opening_in(shot.start, shot.end) if hit else shot.start
    name = f"{shot.video}@{shot.start:.9f}-{shot.end:.9f}"
    return rank, shot.id, str(shot.video), shot.start, shot.end, score, opening, name, mark, hit.box if hit else None
