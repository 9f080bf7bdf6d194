"""Giving embeddings to the described keyframes that lack them. Pictures come from the files: thumbnails rank worse."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embedding_rows import EmbeddingRows
from shotseek.engine.library.embeddings import Embedded, save_embeddings
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.library.timed_rows import keyframe_blocks
from shotseek.engine.media.geometry import with_area
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.neural.host import Host
from shotseek.engine.neural.models import fetch_same
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress

SAVING_SECONDS = 10.0  # the most work that a kill loses
_BATCH = 32
_MOST_PIXELS = 448 * 448
_SEEKING_SECONDS = 4.0  # a nearer keyframe is reached sooner by decoding on

Keyframes = list[tuple[Video, int]]  # keyframes, by their ticks


def embed_keyframes(
    library: StoredLibrary, host: Host, report: IndexReport, progress: Progress, only: Collection[int] | None = None
) -> None:
    """`only` are the ids of the videos to do, if not all."""
    catalogue = library.catalogue()
    appearance = EmbeddingRows.in_use(catalogue)
    if not appearance or not (wanted := _lacking(catalogue, appearance, only, report, progress)):
        return
    folder = fetch_same(host, appearance.network, progress)
    unsaved, saved_at = defaultdict[str, Embedded](dict), time.monotonic()

    def save() -> None:
        nonlocal unsaved, saved_at
        if ready := unsaved:
            unsaved, saved_at = defaultdict(dict), time.monotonic()
            save_embeddings(library, appearance.network, ready)
            report.embedded += sum(map(len, ready.values()))

    firsts = range(0, len(wanted), _BATCH)
    batches = in_threads(partial(_pictures, report, progress), (wanted[first : first + _BATCH] for first in firsts))
    try:
        for first, pictures in zip(firsts, batches, strict=True):
            progress.report(f"Embedding keyframes: {first:,} of {len(wanted):,}", first / len(wanted))
            vectors = host.call(progress, "embeddings.of_pictures", folder, list(pictures.values())) if pictures else []
            for (fingerprint, ticks), vector in zip(pictures, vectors, strict=True):
                unsaved[fingerprint][ticks] = vector
            if time.monotonic() - saved_at >= SAVING_SECONDS:
                save()
    finally:
        save()


def _lacking(
    catalogue: Catalogue,
    appearance: EmbeddingRows,
    only: Collection[int] | None,
    report: IndexReport,
    progress: Progress,
) -> Keyframes:
    """Those whose files are at hand. Copies of a file share their embeddings."""
    described, wanted = keyframe_blocks(catalogue), dict[tuple[str, int], tuple[Video, int]]()
    lacking = ~np.isin(described.positions, appearance.positions)
    lacking &= only is None or np.isin(described.video_ids, list(only))
    keyframes = zip(described.video_ids[lacking].tolist(), described.times[lacking].tolist(), strict=True)
    for video_id, own in groupby(keyframes, itemgetter(0)):
        progress.report("Checking files")
        if is_in_place(video := catalogue.videos[video_id]):
            wanted |= {(video.source.fingerprint, ticks): (video, ticks) for _, ticks in own}
        else:
            report.awaited.add(video.path)
    return list(wanted.values())


def _pictures(report: IndexReport, progress: Progress, wanted: Keyframes) -> dict[tuple[str, int], np.ndarray]:
    """RGB, by fingerprint and ticks."""
    pictures: dict[tuple[str, int], np.ndarray] = {}
    for video, own in groupby(wanted, itemgetter(0)):
        size = video.track.width, video.track.height
        size = size if size[0] * size[1] <= _MOST_PIXELS else with_area(size, _MOST_PIXELS)
        found, times = {}, [ticks for _, ticks in own]
        try:
            with VideoReader(video.path, threads=1, for_analysis=True) as reader:
                for ticks, frame in _frames(reader, times, progress):
                    found[video.source.fingerprint, ticks] = reader.picture(frame, size)[..., ::-1].copy()
        except UnreadableVideoError:
            found = {}
        if len(found) < len(times):
            report.awaited.add(video.path)
        pictures |= found if is_in_place(video) else {}  # it may have been replaced while it waited its turn
    return pictures


def _frames(reader: VideoReader, times: list[int], progress: Progress) -> Iterator[tuple[int, Frame]]:
    frames, frame = iter(list[Frame]()), None
    for ticks in times:
        progress.check()
        if frame is None or (ticks - frame.start) * reader.time_base > _SEEKING_SECONDS:
            frames = reader.frames(ticks)
        if frame := next((each for each in frames if each.end > ticks), None):
            yield ticks, frame
