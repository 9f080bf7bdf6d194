"""From a person's labels to images to learn from, and those of them to hold out."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from shotseek.engine.concepts.evidence import Evidence
from shotseek.engine.concepts.images import Labelled
from shotseek.engine.concepts.ranks import judged
from shotseek.engine.concepts.split import choose_check
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.joined_timeline import JoinedTimeline, RangeIndex
from shotseek.engine.library.records import Video
from shotseek.engine.phrases import counted
from shotseek.engine.timeline import Span

MOST_CONCEPTS = 500
_KEYFRAMES_A_RANGE = 5
_MOST_IMAGES = 100_000  # past this, each range gives fewer keyframes, down to one
_MOST_CHECKED = 3000  # images: the stacked SVMs' cost is their square
_ENOUGH_NEGATIVES = 300

Labels = Mapping[Span, frozenset[str]]


@dataclass(frozen=True)
class TrainingSet:
    concepts: list[str]
    labelled: Labelled
    held_out: np.ndarray  # (images,) bool
    notices: list[str]

    @classmethod
    def of(cls, evidence: Evidence, labels: Labels) -> "TrainingSet":
        catalogue = evidence.catalogue
        concepts = sorted(set().union(*labels.values()))
        if not concepts:
            raise ShotseekError(
                "No shot has a concept yet. Label some in the window, or use `shotseek import --labels`."
            )
        if len(concepts) > MOST_CONCEPTS:
            raise ShotseekError(f"The labels name {len(concepts):,} concepts. At most {MOST_CONCEPTS} can be trained.")
        spans = catalogue.in_order([*labels, *_stand_ins(catalogue, labels, concepts)])
        truth = _truth([labels.get(span, frozenset()) for span in spans], concepts)
        truth = _with_those_around(catalogue, spans, truth)
        known = np.array([span in labels for span in spans])

        runs = evidence.described.runs(span_array(spans))
        firsts, ends = runs.firsts, runs.ends
        counts = np.minimum(ends - firsts, np.clip(_MOST_IMAGES // len(spans), 1, _KEYFRAMES_A_RANGE))
        ranges = np.arange(len(spans)).repeat(counts)
        slots = np.arange(len(ranges)) - (counts.cumsum() - counts)[ranges]
        keyframes = firsts[ranges] + ((slots + 0.5) * ((ends - firsts) / counts)[ranges]).astype(int)

        groups, held_out, notices = _split(evidence, spans, truth, known, min(0.2, _MOST_CHECKED / len(ranges)))
        notices += _lacks(concepts, truth, known, held_out)
        labelled = Labelled(evidence.images(keyframes), truth[ranges], known[ranges], ranges, groups[ranges])
        return cls(concepts, labelled, held_out[ranges], notices)


def _truth(names: list[frozenset[str]], concepts: list[str]) -> np.ndarray:
    columns = {name: column for column, name in enumerate(concepts)}
    truth = np.zeros((len(names), len(concepts)), bool)
    for row, own in enumerate(names):
        truth[row, [columns[name] for name in own]] = True
    return truth


def _with_those_around(catalogue: Catalogue, spans: list[Span], truth: np.ndarray) -> np.ndarray:
    """A range also has the concepts of any that it lies inside."""
    starts, ends = edges = JoinedTimeline.of(catalogue).edges(span_array(spans))
    inner, outer = RangeIndex(edges).overlapping(edges)
    inside = (starts[outer] <= starts[inner]) & (ends[inner] <= ends[outer]) & (inner != outer)
    whole = truth.copy()
    np.logical_or.at(whole, inner[inside], truth[outer[inside]])
    return whole


def _stand_ins(catalogue: Catalogue, labels: Labels, concepts: list[str]) -> list[Span]:
    """Unlabelled shots, for as long as some concept has too few labelled shots to be told from."""
    wanted = _ENOUGH_NEGATIVES - (~_truth(list(labels.values()), concepts)).sum(axis=0).min()
    if wanted <= 0:
        return []
    free = np.delete(np.arange(len(catalogue.shots)), [row for span in labels for row in catalogue.rows_under(span)])
    return [catalogue.span(row) for row in np.random.default_rng(0).permutation(free)[:wanted]]


def _split(
    evidence: Evidence, spans: list[Span], truth: np.ndarray, known: np.ndarray, share: float
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Each range's group, whether it is held out, and what to tell the user."""
    videos = sorted((evidence.catalogue.videos[each] for each in {span.video_id for span in spans}), key=_date_order)
    places = {video.id: place for place, video in enumerate(videos)}
    groups = np.array([places[span.video_id] for span in spans])
    counts = np.zeros((len(videos), truth.shape[1]), int)
    np.add.at(counts, groups, truth)
    sources = np.array([evidence.source(video.id) for video in videos])
    held_out = _choose(counts, np.bincount(groups, known), np.bincount(groups), sources, share)[groups]
    if truth[held_out].any():
        return groups, held_out, []
    held_out = _choose(truth.astype(int), known.astype(int), np.ones(len(spans)), sources[groups], share)
    notice = "No whole video could be held out, so later shots were. The check figures will be on the high side."
    return np.arange(len(spans)), held_out, [notice] if truth[held_out].any() else []


def _choose(counts: np.ndarray, known: np.ndarray, sizes: np.ndarray, sources: np.ndarray, share: float) -> np.ndarray:
    """Those with only stand-ins are divided apart, or they could take the labels' share of the check set."""
    check = np.zeros(len(sizes), bool)
    for own, weights in ((known > 0, known), (known == 0, sizes)):
        if own.any():
            check[own] = choose_check(counts[own], weights[own], sources[own], share)
    return check


def _lacks(concepts: list[str], truth: np.ndarray, known: np.ndarray, held_out: np.ndarray) -> list[str]:
    """What to tell the user where there are too few shots that are known to be without a concept."""
    check, stand_ins = truth[held_out], ~known[held_out]
    low = judged(check, ~stand_ins)[stand_ins].any(axis=0) & check.any(axis=0)
    notices = {
        "Every shot is labelled {}, so there is nothing to tell it from.": truth.all(axis=0),
        "The check AP of {} may be too low: few labelled shots lack it, so unlabelled ones count as misses.": low,
    }
    return [notice.format(_named(concepts, which)) for notice, which in notices.items() if which.any()]


def _named(concepts: list[str], which: np.ndarray) -> str:
    first, *others = np.flatnonzero(which)
    return f'"{concepts[first]}"' + (f" (and {counted(len(others), 'other concept')})" if others else "")


def _date_order(video: Video) -> tuple[str, str]:
    """Files of one day go by their paths, since a copied folder's times are arbitrary."""
    modified = min(max(video.source.modified // 10**9, 0), 2**33)
    return video.track.recorded or date.fromtimestamp(modified).isoformat(), str(video.path)
