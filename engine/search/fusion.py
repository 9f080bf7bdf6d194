"""From several scorers to one list of candidates, and one score for each."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, span_array
from shotseek.engine.library.faces import faces_in
from shotseek.engine.library.joined_timeline import JoinedTimeline, RangeIndex
from shotseek.engine.phrases import counted
from shotseek.engine.search.boxed import in_zone
from shotseek.engine.search.candidates import Candidates
from shotseek.engine.search.request import Request
from shotseek.engine.search.scope import Scope
from shotseek.engine.search.scorers.scorer import Scorer
from shotseek.engine.search.spans import covered, rows_holding, shot_spans


def fuse(request: Request, scope: Scope, scorers: Sequence[Scorer], marked: int) -> tuple[Candidates, np.ndarray, str]:
    """The first scorer leads, and sets the scale. Each other adds its standard scores, level at the wanted examples.

    `marked` is how many of those a person marked. The text is a notice, if there is one.
    """
    candidates, (fused, *others), too_long = _gathered(request, scope, scorers)
    most = request.settings.max_seconds
    notice = f"The filter leaves out {counted(too_long, 'moment')} of over {most:g} s." if too_long else ""
    followers = [(each, scores) for each, scores in zip(scorers[1:], others, strict=True) if each.say(marked)]
    if not followers or not len(candidates):
        return candidates, fused, notice
    spread, wanted, rejected = fused.std() or 1, span_array(request.examples.positives), _rejected(request, candidates)
    for scorer, scores in followers:
        own = scorer.standard(scores)
        own = own - (np.nan_to_num(scorer.standard(scorer.score(wanted))).mean() if len(wanted) else 0)
        own[rejected] = own.min()  # this scorer may have brought them up, and must not again
        fused = fused + spread * scorer.say(marked) * own
    return candidates, fused, notice


def _gathered(request: Request, scope: Scope, scorers: Sequence[Scorer]) -> tuple[Candidates, list[np.ndarray], int]:
    """All that nothing rules out, with each scorer's scores, and how many moments were too long.

    A shot gives way to the moments that are proposed in it, unless they are all too short for the words or the filters.
    """
    catalogue, line = request.catalogue, JoinedTimeline.of(request.catalogue)
    moments, faces, whole = np.empty(0, SPAN_TYPE), np.empty(0, bool), scope.allowed.copy()
    parts: list[list[np.ndarray]] = []
    too_long = 0
    for spans in _proposals(request, scope.takes, scorers):
        # Where proposals overlap, the earlier scorer's stand.
        spans = np.delete(spans, RangeIndex(line.edges(moments)).overlapping(line.edges(spans))[0])
        if len(spans):
            new = Candidates(catalogue, spans, faces_in(request.library, catalogue, spans), np.empty(0, int))
            scores = [scorer.score(spans) for scorer in scorers]
            long_enough = _scored(scores) & (new.seconds >= request.settings.min_seconds)
            whole[rows_holding(catalogue, spans[long_enough])] = False
            too_long += int((new.seconds[long_enough] > (request.settings.max_seconds or np.inf)).sum())
            new, scores = _passing(request, new, scores)
            moments, faces = np.concatenate([moments, new.moments]), np.append(faces, new.moment_faces)
            parts.append(scores)
    own = slice(None) if whole.all() else np.flatnonzero(whole)
    rows = np.arange(len(whole), dtype=np.int32) if isinstance(own, slice) else own.astype(np.int32)
    shots = Candidates(catalogue, moments[:0], faces[:0], rows)
    shots, scores = _passing(request, shots, [scorer.of_shots(own) for scorer in scorers])
    columns = [np.concatenate(column) for column in zip(*parts, scores, strict=True)] if parts else scores
    return Candidates(catalogue, moments, faces, shots.shots), columns, too_long


def _proposals(request: Request, takes: np.ndarray, scorers: Sequence[Scorer]) -> list[np.ndarray]:
    return [_labelled(request, takes), *(scorer.propose(takes) for scorer in scorers)] if takes.any() else []


def _labelled(request: Request, takes: np.ndarray) -> np.ndarray:
    """The person's ranges inside takes are moments as they stand. Those that are examples are proposed as such."""
    catalogue, spans = request.catalogue, span_array(request.verdicts.coded.having)
    rows = rows_holding(catalogue, spans)
    shots = shot_spans(catalogue, rows)
    inside = takes[rows] & (spans != shots) & (shots["start"] <= spans["start"]) & (spans["end"] <= shots["end"])
    return spans[inside & ~request.examples.touch(spans, rows)]


def _scored(scores: list[np.ndarray]) -> np.ndarray:
    """A mask of those that no scorer rules out."""
    return ~np.logical_or.reduce([np.isnan(each) for each in scores])


def _passing(request: Request, candidates: Candidates, scores: list[np.ndarray]) -> tuple[Candidates, list[np.ndarray]]:
    """Where all pass, nothing is copied."""
    kept = _scored(scores)
    if request.settings.filters:
        kept &= request.settings.passing(candidates.seconds, candidates.faces(np.arange(len(candidates))))
    if request.where:
        kept &= np.append(request.where.spans(candidates.moments), request.where.shots[candidates.shots])
    if request.settings.zone:  # the scope has seen to whole shots
        kept[: len(candidates.moments)] &= in_zone(request.catalogue, request.settings.zone, candidates.moments)
    return (candidates, scores) if kept.all() else (candidates.keeping(kept), [each[kept] for each in scores])


def _rejected(request: Request, candidates: Candidates) -> np.ndarray:
    """The places of those that lie mostly under unwanted marks."""
    near = np.flatnonzero(np.isin(candidates.rows(np.arange(len(candidates))), request.examples.marked_rows))
    return near[covered(candidates.spans(near), request.examples.negatives) > 0.5]
