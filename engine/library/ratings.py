"""Stars that a person gives to ranges of footage. Rated ranges never overlap, and show in every list and bin."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from numbers import Integral

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.timeline import Span

MOST_STARS = 5

RatingChanges = Mapping[Span, int | None]  # None takes a rating away


class Ratings:
    """A library's at one moment."""

    def __init__(self, stars: Mapping[Span, int]) -> None:
        self.stars = stars
        self._in_video = defaultdict[int, dict[Span, int]](dict)
        for span, own in stars.items():
            self._in_video[span.video_id][span] = own

    def of(self, span: Span) -> int:
        """The best of the ranges that share over half of the shorter of the two, or 0. So a rating outlasts a trim."""
        return max(
            (
                stars
                for other, stars in self._in_video.get(span.video_id, {}).items()
                if 2 * (min(other.end, span.end) - max(other.start, span.start))
                > min(other.end - other.start, span.end - span.start)
            ),
            default=0,
        )

    def changed(self, changes: RatingChanges) -> "Ratings":
        return Ratings({span: stars for span, stars in {**self.stars, **changes}.items() if stars})

    def changes_for(self, spans: Iterable[Span], stars: int) -> RatingChanges:
        """Each takes its time from the ranges that it overlaps. 0 leaves that time unrated."""
        if not isinstance(stars, Integral) or not 0 <= stars <= MOST_STARS:
            raise ShotseekError(f"A rating is 1 to {MOST_STARS} stars, or 0 for none.")
        changes: dict[Span, int | None] = {}
        for video_id, runs in _runs(spans).items():
            for other, old in self._in_video.get(video_id, {}).items():
                if cuts := [run for run in runs if run.start < other.end and other.start < run.end]:
                    edges = [other.start, *(edge for cut in cuts for edge in (cut.start, cut.end)), other.end]
                    parts = zip(edges[::2], edges[1::2], strict=True)
                    changes |= {other: None} | {Span(video_id, start, end): old for start, end in parts if start < end}
            changes |= dict.fromkeys(runs, int(stars) or None)
        return {span: new for span, new in changes.items() if new != self.stars.get(span)}


def _runs(spans: Iterable[Span]) -> dict[int, list[Span]]:
    """By video and in order, with those that overlap joined."""
    runs = defaultdict[int, list[Span]](list)
    for span in sorted(spans, key=lambda each: each.start):
        own = runs[span.video_id]
        if own and span.start < own[-1].end:
            own[-1] = Span(span.video_id, own[-1].start, max(span.end, own[-1].end))
        else:
            own.append(span.unboxed)
    return runs


def load_ratings(library: StoredLibrary) -> Ratings:
    with library.database.reading() as connection:
        rows = connection.execute("SELECT video_id, start, end, stars FROM ratings")
        return Ratings({Span(video_id, start, end): stars for video_id, start, end, stars in rows})


def save_ratings(library: StoredLibrary, changes: RatingChanges) -> None:
    """Those of a video that has left the library meanwhile are passed over."""
    rows = [(span.video_id, span.start, span.end, stars) for span, stars in changes.items()]
    with library.database.writing() as connection:
        connection.executemany(
            "DELETE FROM ratings WHERE (video_id, start, end) = (?, ?, ?)", (row[:3] for row in rows)
        )
        connection.executemany(
            "INSERT INTO ratings SELECT id, ?2, ?3, ?4 FROM videos WHERE id = ?1", (row for row in rows if row[3])
        )
