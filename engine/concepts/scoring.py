"""Every keyframe's score for a concept. A video is scored when it is first needed, and again only if it changes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches

import numpy as np

from shotseek.engine.concepts.evidence import Evidence
from shotseek.engine.concepts.images import CHUNK
from shotseek.engine.concepts.stored import ConceptReport, load_detector
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import detectors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import IMAGE
from shotseek.engine.library.timed_rows import TimedRows
from shotseek.engine.parallel import in_threads
from shotseek.engine.phrases import listed
from shotseek.engine.progress import Progress

_SCORE_TYPE = np.dtype("<f4")
_KEYFRAMES_A_SAVE = 4096


def column_of(report: ConceptReport, concept: str) -> int:
    names, name = [each.name for each in report.concepts], concept_name(concept)
    if name in names:
        return names.index(name)
    near = get_close_matches(name, names, n=1)
    hint = f'Did you mean "{near[0]}"?' if near else f"These were:{listed(names, 20)}"
    raise ShotseekError(f'No concept called "{name}" was trained. {hint}')


def keyframe_scores(
    library: StoredLibrary, catalogue: Catalogue, report: ConceptReport, progress: Progress
) -> np.ndarray:
    """(described keyframes, concepts)"""
    latest: dict[int, np.ndarray] = catalogue.derived("detections", dict)
    scores = latest.get(report._id)
    if scores is None:
        scores = _score_library(library, Evidence(library, catalogue), report, progress)
        latest.clear()
        latest[report._id] = scores
    return scores


def _score_library(library: StoredLibrary, evidence: Evidence, report: ConceptReport, progress: Progress) -> np.ndarray:
    if report._image_model not in ("", evidence.appearance and evidence.appearance.network.fingerprint):
        raise ShotseekError(
            "The concepts were trained with an image model that is no longer in use. "
            "Turn the neural extra on with that model, or train them again."
        )
    described, digests = evidence.described, _digests(library, evidence, embeddings=bool(report._image_model))
    scores = np.empty((len(described.times), len(report.concepts)), _SCORE_TYPE)
    kept, stale = detectors.load_detections(library, report._id), []
    for video_id, digest in digests.items():
        old, saved = kept.pop(video_id, ("", b""))
        if old == digest:
            scores[described.in_video(video_id)] = np.frombuffer(saved, _SCORE_TYPE).reshape(-1, scores.shape[1])
        else:
            stale.append(video_id)

    done, total = 0, sum(len(described.in_video(video_id)) for video_id in stale)
    for batch in _batches(described, stale):
        keyframes = np.concatenate([described.in_video(video_id) for video_id in batch])
        chunks = np.array_split(keyframes, -(-len(keyframes) // CHUNK))
        found = in_threads(load_detector(library, report).scores, map(evidence.images, chunks))
        for chunk, values in zip(chunks, found, strict=True):
            scores[chunk] = values
            done += len(chunk)
            progress.report("Looking for the concepts in the footage", done / total)
        with suppress(ShotseekError):  # a library that cannot be written to is scored each time
            new = {each: (digests[each], scores[described.in_video(each)].tobytes()) for each in batch}
            detectors.save_detections(library, report._id, new)
    return scores


def _digests(library: StoredLibrary, evidence: Evidence, *, embeddings: bool) -> dict[int, str]:
    """Of all that a video's scores depend on. Its shots decide which words go with a keyframe."""
    catalogue, versions = evidence.catalogue, detectors.load_versions(library)
    digests, runs = {}, defaultdict(list)
    for video_id, offset, _ in catalogue.embedding_runs[IMAGE] if embeddings else ():
        runs[video_id].append(offset)
    for video_id, video in catalogue.videos.items():
        rows = catalogue.rows_of(video_id)
        facts = (versions.get(video_id), video.source.fingerprint, evidence.source(video_id), *sorted(runs[video_id]))
        starts = catalogue.shots["start"][rows.start : rows.stop].tobytes()
        digests[video_id] = hashlib.blake2b(ascii(facts).encode() + starts, digest_size=12).hexdigest()
    return digests


def _batches(described: TimedRows, video_ids: list[int]) -> Iterator[list[int]]:
    batch, size = [], 0
    for video_id in video_ids:
        batch.append(video_id)
        size += len(described.in_video(video_id))
        if size >= _KEYFRAMES_A_SAVE or video_id == video_ids[-1]:
            yield batch
            batch, size = [], 0
