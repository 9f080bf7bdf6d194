"""Takes are read in steps of 0.2 s, whatever a stream's own rate. A passage is a run of them in one video."""

from collections.abc import Callable

import numpy as np

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.rows import Rows, Runs
from shotseek.engine.library.timed_rows import TimedRows
from shotseek.engine.streams.stream import Rate
from shotseek.engine.timeline import STEPS_PER_SECOND

_STRIDE = Rate.LONG_STEP.stride
STEP_SECONDS = _STRIDE / STEPS_PER_SECOND
PASSAGE_TYPE = np.dtype([("video_id", "i8"), ("first", "i8"), ("end", "i8")])


def passages_of(video_ids: np.ndarray | int, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    passages = np.empty(len(firsts), PASSAGE_TYPE)
    passages["video_id"], passages["first"], passages["end"] = video_ids, firsts, ends
    return passages


def lengths_of(passages: np.ndarray) -> np.ndarray:
    return passages["end"] - passages["first"]


def each_step(passages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The video and the number of every step, end to end."""
    runs = Runs.between(passages["first"], passages["end"])
    return passages["video_id"].repeat(runs.lengths), runs.numbers()


def whole_videos(catalogue: Catalogue, video_ids: np.ndarray) -> np.ndarray:
    spans = np.zeros(len(video_ids), SPAN_TYPE)
    spans["video_id"], spans["end"] = video_ids, JoinedTimeline.of(catalogue).durations[video_ids]
    return beginning_in(catalogue, spans)


def beginning_in(catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    """The steps that begin inside each span, or else the one that it lies in. These are a shot's own."""
    firsts, ends = (-(-catalogue.steps_before(spans, edge) // _STRIDE) for edge in ("start", "end"))
    return passages_of(spans["video_id"], np.minimum(firsts, ends - 1), ends)


def nearest_to(catalogue: Catalogue, spans: np.ndarray, within: np.ndarray) -> np.ndarray:
    """The passage, of one step at least, that is most nearly each span and lies inside another passage."""
    firsts, ends = (
        np.rint(catalogue.seconds_in(spans["video_id"], spans[edge]) / STEP_SECONDS) for edge in ("start", "end")
    )
    firsts = np.clip(firsts, within["first"], within["end"] - 1)
    return passages_of(spans["video_id"], firsts, np.clip(ends, firsts + 1, within["end"]))


def ticks_at(catalogue: Catalogue, video_ids: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """When some steps begin."""
    numerators, denominators = catalogue.time_bases(video_ids)
    return steps * _STRIDE * denominators // (numerators * STEPS_PER_SECOND)


def widened(catalogue: Catalogue, passages: np.ndarray, steps: int) -> np.ndarray:
    """At both ends, as far as their videos go."""
    ends = np.minimum(passages["end"] + steps, whole_videos(catalogue, passages["video_id"])["end"])
    return passages_of(passages["video_id"], np.maximum(passages["first"] - steps, 0), ends)


def in_ticks(catalogue: Catalogue, passages: np.ndarray) -> np.ndarray:
    """As spans, which end with their videos at the latest."""
    spans, ids = np.empty(len(passages), SPAN_TYPE), passages["video_id"]
    spans["video_id"], spans["start"] = ids, ticks_at(catalogue, ids, passages["first"])
    ends = np.maximum(ticks_at(catalogue, ids, passages["end"]), spans["start"] + 1)
    spans["end"] = np.minimum(ends, JoinedTimeline.of(catalogue).durations[ids])
    return spans


def joined(passages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those that overlap, as one. And for each given, what to add to a step's number for its place in those."""
    if not len(passages):
        return passages, np.empty(0, np.int64)
    order = np.argsort(passages, order=["video_id", "first"])
    ordered, apart = passages[order], passages["video_id"][order] * (passages["end"].max() + 1)
    reach = np.maximum.accumulate(ordered["end"] + apart)
    opens = np.append(True, (ordered["first"] + apart)[1:] > reach[:-1])
    found, owners = ordered[opens], opens.cumsum() - 1
    found["end"] = np.maximum.reduceat(ordered["end"], np.flatnonzero(opens))
    shifts = np.empty(len(passages), np.int64)
    shifts[order] = (bounds_of(lengths_of(found))[:-1] - found["first"])[owners]
    return found, shifts


def batches(passages: np.ndarray, steps: int) -> list[np.ndarray]:
    """Runs of passages, with about so many steps in each."""
    starts = lengths_of(passages).cumsum() - lengths_of(passages)
    return np.split(passages, np.flatnonzero(np.diff(starts // steps)) + 1) if len(passages) else []


def cut_up(passages: np.ndarray, longest: int) -> np.ndarray:
    """Each in as few equal parts as will do."""
    lengths = lengths_of(passages)
    counts = -(-lengths // longest)
    owners, parts = np.repeat(np.arange(len(passages)), counts), Runs(np.zeros_like(counts), counts).numbers()
    edges = (passages["first"][owners] + (parts + edge) * lengths[owners] // counts[owners] for edge in (0, 1))
    return passages_of(passages["video_id"][owners], *edges)


def has_rows(rows: Rows, video_ids: np.ndarray) -> np.ndarray:
    return rows.in_videos(video_ids).lengths > 0


def read_steps(
    rows: Rows, video_ids: np.ndarray, steps: np.ndarray, reduced: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """(steps, size), for videos that have rows. Between two keyframes, a step lies on the line from one to the next.

    `reduced` is a linear map of rows. It is applied first, as there may be far fewer rows than steps.
    """
    videos = rows.in_videos(video_ids)
    if not isinstance(rows, TimedRows):
        places = np.minimum(steps * _STRIDE // rows.stream.rate.stride, videos.lengths - 1)
        return reduced(rows.seen(videos.firsts + places))
    now = JoinedTimeline.of(rows.catalogue).at(video_ids, ticks_at(rows.catalogue, video_ids, steps))
    later = rows.positions.searchsorted(now)
    before, after = (np.clip(each, videos.firsts, videos.ends - 1) for each in (later - 1, later))
    share = (now - rows.positions[before]) / np.maximum(rows.positions[after] - rows.positions[before], 1)
    wanted, places = np.unique([before, after], return_inverse=True)
    earlier, following = reduced(rows.seen(wanted))[places.reshape(2, -1)]
    return earlier + np.clip(share, 0, 1).astype(np.float32)[:, None] * (following - earlier)
