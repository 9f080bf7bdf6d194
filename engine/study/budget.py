"""Time budgets: how often and for how long each label occurs, in each video or each bin of one."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.groups import Group
from shotseek.engine.library.records import Track, Video
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.segments import LabelledSpan, unknown_time
from shotseek.engine.study.agreement import Agreement
from shotseek.engine.study.bouts import bouts_of, by_label, covered_before, ranges_of
from shotseek.engine.study.segmentation import Segmentation
from shotseek.engine.study.wording import check_bin
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span

MOST_ROWS = 1_000_000  # as many as a spreadsheet takes

_SLIVER = 0.01  # seconds. BORIS leaves a millisecond between behaviours that exclude each other.
_ESTIMATES = ("kappa", "f1", "count_error", "duration_error")


@dataclass(frozen=True)
class Tally:
    """One label in one bin. Times are seconds. What was not observed, or has no meaning, is None and never 0."""

    start: float
    end: float
    observed: float
    count: int | None = None  # of the bouts that begin in the bin
    seconds: float | None = None  # inside the bin, whenever they began
    mean_seconds: float | None = None  # of the bouts that begin in it, to their ends
    share: float | None = None
    latency: float | None = None
    per_minute: float | None = None
    person_count: int | None = None
    machine_count: int | None = None
    person_seconds: float | None = None
    machine_seconds: float | None = None


def budget_table(
    segments: Segmentation, bin_seconds: float | None, agreements: Mapping[str, Agreement], progress: Progress
) -> Table:
    """A row for every video, label and bin. The machine's errors stand beside the figures that it had a part in."""
    _check_size(bin_seconds, [video.track for video in segments.videos], len(segments.labels))
    columns = ("video", "label", "subject", "behaviour", "group", *(each.name for each in fields(Tally)), *_ESTIMATES)

    def rows() -> Iterator[tuple]:
        for video in segments.videos:
            edges, own = bin_edges(video.track, bin_seconds), by_label(segments.shown_in(video))
            groups = {*segments.labels.values()} if agreements else ()
            left = {group: _left_to_the_machine(segments, video, group, edges) for group in groups}
            for label, group in segments.labels.items():
                progress.check()
                behaviour, unknown = segments.coding.behaviour(label), segments.unknown_in(video, [label])
                names = str(video.path), label, behaviour.subject, behaviour.name, group.name
                errors = [getattr(agreements.get(label), name, None) for name in _ESTIMATES]
                for place, tally in enumerate(tallies(video.track, edges, own[label], unknown, point=group.point)):
                    applies = agreements and tally.observed and left[group][place]
                    yield *names, *vars(tally).values(), *(errors if applies else [None] * len(errors))

    return Table(columns, rows())


def _left_to_the_machine(segments: Segmentation, video: Video, group: Group, edges: np.ndarray) -> np.ndarray:
    """(bins,): whether each has time that the person did not code."""
    uncoded = unknown_time(segments.catalogue, segments.coding, group, video.id)
    spans = [span for span in uncoded if video.track.seconds(span.end - span.start) > _SLIVER]
    return np.diff(covered_before(ranges_of(spans), edges)) > 0


def _check_size(bin_seconds: float | None, tracks: Sequence[Track], labels: int) -> None:
    bins = len(tracks)
    if bin_seconds is not None:
        check_bin(bin_seconds)
        bins = sum(math.ceil(track.seconds(track.duration) / bin_seconds) for track in tracks)
    if bins * labels > MOST_ROWS:
        raise ShotseekError(
            f"The budget would have {bins * labels:,} rows, and the most is {MOST_ROWS:,}."
            f" Choose {'longer bins, or ' if bin_seconds else ''}fewer videos or labels."
        )


def bin_edges(track: Track, bin_seconds: float | None) -> np.ndarray:
    """(bins + 1,) in ticks, which need not be whole. The last bin is as short as the video makes it."""
    if bin_seconds is None or bin_seconds >= track.seconds(track.duration):
        return np.array([0.0, track.duration])
    width = Fraction(float(bin_seconds)).limit_denominator(10**6) / track.time_base  # so three of 0.1 s end at 0.3 s
    starts = np.arange(math.ceil(track.duration / width), dtype=float) * width.numerator / width.denominator
    return np.append(starts, track.duration)


def tallies(
    track: Track, edges: np.ndarray, segments: Sequence[LabelledSpan], unknown: Sequence[Span], *, point: bool
) -> Iterator[Tally]:
    """Of one label's segments, for each bin. `unknown` is the time that nobody judged for it."""
    tick = track.time_base

    def seconds(ticks: float) -> float:
        return ticks * tick.numerator / tick.denominator

    def in_bins(spans: Sequence[Span]) -> list[float]:
        return np.diff(covered_before(ranges_of(spans), edges)).tolist()

    bouts = bouts_of(segments)
    firsts = np.searchsorted([bout.start for bout in bouts], edges).tolist()
    persons = in_bins([each.span for each in segments if each.by_person])
    machines = in_bins([each.span for each in segments if not each.by_person])
    for place, unjudged in enumerate(in_bins(unknown)):
        start, end = edges[place : place + 2].tolist()
        observed, taken = round(end - start - unjudged, 6), persons[place] + machines[place]
        if observed <= 0:
            yield Tally(seconds(start), seconds(end), 0.0)
            continue
        begun = bouts[firsts[place] : firsts[place + 1]]
        by_person = sum(bout.by_person for bout in begun)
        # Where only the label's own spans were judged, it would fill all of the time however rare it is.
        has_context = not unjudged or not math.isclose(observed, taken, abs_tol=1e-3)
        tally = Tally(
            seconds(start),
            seconds(end),
            seconds(observed),
            len(begun),
            latency=seconds(begun[0].start - start) if begun else None,
            per_minute=60 * len(begun) / seconds(observed) if has_context else None,
            person_count=by_person,
            machine_count=len(begun) - by_person,
        )
        if not point:
            tally = replace(
                tally,
                seconds=seconds(taken),
                mean_seconds=seconds(sum(bout.end - bout.start for bout in begun)) / len(begun) if begun else None,
                share=taken / observed if has_context else None,
                person_seconds=seconds(persons[place]),
                machine_seconds=seconds(machines[place]),
            )
        yield tally
