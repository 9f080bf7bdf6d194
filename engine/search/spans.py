"""Many spans at once, as arrays of SPAN_TYPE."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.timeline import Span


def shot_spans(catalogue: Catalogue, rows: np.ndarray) -> np.ndarray:
    spans = np.empty(len(rows), SPAN_TYPE)
    for name in ("video_id", "start", "end"):
        spans[name] = catalogue.shots[name][rows]
    return spans


def rows_holding(catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    """The shots that the spans' middles are in."""
    line = JoinedTimeline.of(catalogue)
    return line.shots_at(line.at(spans["video_id"], (spans["start"] + spans["end"]) // 2)).astype(np.int32)


def seconds_of(catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    return catalogue.seconds_in(spans["video_id"], spans["end"] - spans["start"])


def covered(spans: np.ndarray, marks: Sequence[Span]) -> np.ndarray:
    """The share of each span that lies under marks. Where they overlap each other, it can pass 1."""
    ticks = np.zeros(len(spans))
    for mark in marks:
        shared = np.minimum(spans["end"], mark.end) - np.maximum(spans["start"], mark.start)
        ticks += np.maximum(shared, 0) * (spans["video_id"] == mark.video_id)
    return ticks / (spans["end"] - spans["start"])


def uncovered(span: Span, marks: Sequence[Span]) -> list[Span]:
    """What is left of a span around the marks."""
    left, start = [], span.start
    for mark in sorted(mark for mark in marks if mark.video_id == span.video_id and mark.start < span.end):
        if mark.start > start:
            left.append(Span(span.video_id, start, mark.start))
        start = max(start, mark.end)
    return [*left, Span(span.video_id, start, span.end)] if start < span.end else left
