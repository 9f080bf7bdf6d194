"""A label's ranges as the examples of a search."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.stretches import outside
from shotseek.engine.search.query import Query
from shotseek.engine.search.spans import seconds_of
from shotseek.engine.search.verdicts import LabelRanges
from shotseek.engine.timeline import Span

_MOST_WANTED = 200
_MOST_REJECTED, _MOST_LACKING = 100, 300
_SHORTEST_SECONDS = 0.25  # less shows no movement
_AROUND_SECONDS = 0.5  # on each side of a point event
_LONGER = 3  # times the label's usual length: a longer stretch without it is several examples


def with_label_as_marks(catalogue: Catalogue, query: Query, coded: LabelRanges) -> Query:
    """The same search by marks alone. Where there are many ranges, it takes some from all through the library."""
    like = [*query.like, *(_widened(catalogue, span) for span in _spread(coded.having, _MOST_WANTED))]
    if not like:
        raise ShotseekError(f'No range that is labelled "{query.label}" is left to go by. Label or mark one.')
    usual = float(np.median(seconds_of(catalogue, span_array(like))))
    unlike = [
        window
        for spans, most in ((coded.rejected, _MOST_REJECTED), (coded.lacking, _MOST_LACKING))
        for window in _windows(catalogue, outside(spans, like), usual, most)
    ]
    return query.replace(like=like, unlike=[*query.unlike, *unlike], label="")


def _spread(spans: Sequence[Span], most: int) -> list[Span]:
    return [spans[place] for place in _evenly(len(spans), most)]


def _evenly(count: int, most: int) -> list[int]:
    taken = min(count, most)
    return [(2 * place + 1) * count // (2 * taken) for place in range(taken)]


def _widened(catalogue: Catalogue, span: Span) -> Span:
    track, shot = catalogue.videos[span.video_id].track, catalogue.whole(span)
    if track.seconds(span.end - span.start) >= _SHORTEST_SECONDS:
        return span
    margin = track.ticks(_AROUND_SECONDS)
    return Span(span.video_id, max(shot.start, span.start - margin), min(shot.end, span.end + margin))


def _windows(catalogue: Catalogue, spans: list[Span], usual: float, most: int) -> list[Span]:
    """Each lies in one shot. A sliver between two labels is passed over."""
    parts, counts = list[Span](), list[int]()
    for span in spans:
        for shot in map(catalogue.span, catalogue.rows_under(span)):
            part = Span(span.video_id, max(span.start, shot.start), min(span.end, shot.end))
            seconds = catalogue.videos[span.video_id].track.seconds(part.end - part.start)
            if part == shot or seconds >= _SHORTEST_SECONDS:
                parts.append(part)
                counts.append(round(seconds / usual) if seconds > max(_LONGER * usual, _SHORTEST_SECONDS) else 1)
    firsts, windows = np.cumsum([0, *counts]), []
    for number in _evenly(int(firsts[-1]), most):
        owner = int(firsts.searchsorted(number, "right")) - 1
        part, within = parts[owner], number - int(firsts[owner])
        start, end = (part.start + (part.end - part.start) * (within + edge) // counts[owner] for edge in (0, 1))
        windows.append(Span(part.video_id, start, end))
    return [window for window in windows if window.start < window.end]
