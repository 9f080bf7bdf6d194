"""What is exported: ranges of videos, with their ranks if they have any."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from shotseek.engine.boxes import Pixels
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.search.verdicts import MARKS, UNWANTED
from shotseek.engine.timeline import Span

if TYPE_CHECKING:
    from shotseek.engine.search.alignment import Aligner
    from shotseek.engine.search.ranking import Hit, Ranking

STILL_SECONDS = 3  # for which a still is shown, in a timeline or a clip

_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A range of a video, with its standing if it comes from a ranking."""

    video: Video
    span: Span
    shot_id: int  # of the shot that it begins in
    whole: bool  # whether it is exactly that shot
    topic: str = ""
    rank: int | None = None
    score: float | None = None
    aligner: "Aligner | None" = None
    opens_at: float | None = None  # seconds
    mark: str | None = None  # as for a hit
    box: Pixels | None = None
    match: bool | None = None
    note: str = ""  # as a clip in a bin has

    @classmethod
    def of(
        cls,
        catalogue: Catalogue,
        span: Span,
        topic: str = "",
        hit: "Hit | None" = None,
        aligner: "Aligner | None" = None,
    ) -> "Excerpt":
        """With the standing of a hit, if it has one."""
        row = catalogue.rows_under(span)[0]
        video = catalogue.videos[span.video_id]
        shot = video, span, int(catalogue.shots["id"][row]), catalogue.span(row) == span
        if not hit:
            return cls(*shot, topic)
        opens_at = hit.opening_in(video.track.seconds(span.start), video.track.seconds(span.end))
        return cls(*shot, topic, hit.rank, hit.score, aligner, opens_at, hit.mark, hit.box, hit.match)

    @property
    def seconds(self) -> tuple[float, float]:
        return self.video.track.seconds(self.span.start), self.video.track.seconds(self.span.end)

    @property
    def written_box(self) -> str:
        return ",".join(map(str, self.box or ()))

    @property
    def standing(self) -> str:
        """Its topic, rank, score and box, as people read them."""
        parts = [self.topic, self.rank and f"rank {self.rank}", self.score is not None and f"score {self.score:+.3f}"]
        parts.append(self.mark == MARKS[UNWANTED] and self.mark)
        parts.append(self.written_box and f"xywh={self.written_box}")
        return one_line(", ".join(part for part in parts if isinstance(part, str) and part))

    def with_handles(self, seconds: float) -> Span:
        """Longer at each end by a whole number of frames, as far as the video goes."""
        track, span = self.video.track, self.span
        rate = FrameClock.of(track).rate
        handle = round(round(seconds * rate) / rate / track.time_base)
        return Span(span.video_id, max(0, span.start - handle), min(track.duration, span.end + handle))


def excerpts_of(ranking: "Ranking", places: Iterable[int], topic: str = "") -> list[Excerpt]:
    return [Excerpt.of(ranking.catalogue, hit.shot.span, topic, hit, ranking.aligner) for hit in ranking.hits(places)]


def matching_excerpts(ranking: "Ranking", threshold: float | None, topic: str = "") -> list[Excerpt]:
    found = ranking.matching(threshold)
    return [
        replace(Excerpt.of(ranking.catalogue, Span(*span), topic, hit, ranking.aligner), mark=mark, match=True)
        for span, hit, mark in zip(found.spans.tolist(), ranking.hits_of(found), found.marks, strict=True)
    ]


def chosen_excerpts(ranking: "Ranking", spans: Sequence[Span], topic: str = "") -> list[Excerpt]:
    """Each keeps its own times, and has the standing of the hit that overlaps it most, if any does."""
    catalogue, by_row = ranking.catalogue, np.argsort(ranking.rows, kind="stable")
    rows, places = ranking.rows[by_row], {}
    for span in spans:
        under = catalogue.rows_under(span)
        near = by_row[slice(*rows.searchsorted([under.start, under.stop]))]
        own = ranking.spans(near)
        shared = np.minimum(own["end"], span.end) - np.maximum(own["start"], span.start)
        overlaps = shared / (own["end"] - own["start"] + span.end - span.start - shared)
        if overlaps.max(initial=0) > 0:
            places[span] = near[overlaps.argmax()]
    hits = dict(zip(places, ranking.hits(places.values()), strict=True))
    return [
        replace(Excerpt.of(catalogue, span, topic, hits.get(span), ranking.aligner), mark=mark)
        for span, mark in zip(spans, ranking.verdicts.in_words(span_array(spans)), strict=True)
    ]


@dataclass(frozen=True)
class Export:
    """All that a format is given to write."""

    library: StoredLibrary
    excerpts: list[Excerpt]
    title: str = "Shotseek"
    handles: float = 0  # seconds
    notes: list[str] = field(default_factory=list)  # formats add what the user should know about the result

    @property
    def videos(self) -> dict[int, Video]:
        return {excerpt.video.id: excerpt.video for excerpt in self.excerpts}


def one_line(text: object) -> str:
    """A file's name may hold line breaks, control characters and bytes that are not text. No format's fields may."""
    return _NOT_TEXT.sub("\ufffd", str(text))
