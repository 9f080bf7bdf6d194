"""Making the embeddings that are lacking. Pictures come from the files: thumbnails rank worse."""

import time
from collections import defaultdict
from collections.abc import Collection
from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.sightings import Sighting, lacking, pictures_of
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embeddings import Embedded, save_embeddings
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import CLOSEUPS, IMAGE, VIDEO
from shotseek.engine.library.records import Video
from shotseek.engine.neural.host import Host
from shotseek.engine.neural.models import fetch_same
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress

SAVING_SECONDS = 10.0  # the most work that a kill loses
_BATCH = 32

Wanted = list[tuple[Video, Sighting]]


def embed_footage(
    library: StoredLibrary, host: Host, report: IndexReport, progress: Progress, only: Collection[int] | None = None
) -> None:
    """`only` are the ids of the videos to do, if not all."""
    catalogue = library.catalogue()
    if not (wanted := _wanted(catalogue, only, report, progress)):
        return
    folders = {kind: fetch_same(host, catalogue.networks[kind], progress) for kind in {each.kind for _, each in wanted}}
    unsaved, saved_at = dict[str, dict[str, Embedded]](), time.monotonic()

    def save() -> None:
        nonlocal saved_at
        while unsaved:
            kind, ready = unsaved.popitem()
            save_embeddings(library, catalogue.networks[kind], ready)
            report.embedded += sum(map(len, ready.values())) * (kind == IMAGE)
        saved_at = time.monotonic()

    firsts = range(0, len(wanted), _BATCH)
    batches = in_threads(partial(_pictures, report, progress), (wanted[first : first + _BATCH] for first in firsts))
    try:
        for first, batch in zip(firsts, batches, strict=True):
            progress.report(f"Embedding: {first:,} of {len(wanted):,}", first / len(wanted))
            for kind in IMAGE, CLOSEUPS, VIDEO:
                if own := {key: pictures for key, pictures in batch.items() if key[1].kind == kind}:
                    shown = list(own.values()) if kind == VIDEO else [picture for (picture,) in own.values()]
                    vectors = host.call(
                        progress, "windows.embed" if kind == VIDEO else "embeddings.of_pictures", folders[kind], shown
                    )
                    for (fingerprint, sighting), vector in zip(own, vectors, strict=True):
                        unsaved.setdefault(kind, defaultdict(dict))[fingerprint][sighting.key] = vector
            if time.monotonic() - saved_at >= SAVING_SECONDS:
                save()
    finally:
        save()


def _wanted(catalogue: Catalogue, only: Collection[int] | None, report: IndexReport, progress: Progress) -> Wanted:
    """Those whose files are at hand, in order of video and time. Copies of a file share their embeddings."""
    by_video, wanted = defaultdict(list), dict[tuple[str, Sighting], tuple[Video, Sighting]]()
    for video_id, sighting in lacking(catalogue):
        by_video[video_id].append(sighting)
    for video in catalogue.videos.values():
        if video.id in by_video and (only is None or video.id in only):
            progress.report("Checking files")
            if is_in_place(video):
                own = sorted(by_video[video.id], key=lambda each: each.ticks[0])
                wanted |= {(video.source.fingerprint, each): (video, each) for each in own}
            else:
                report.awaited.add(video.path)
    return list(wanted.values())


def _pictures(report: IndexReport, progress: Progress, wanted: Wanted) -> dict[tuple[str, Sighting], list[np.ndarray]]:
    """By fingerprint too."""
    pictures: dict[tuple[str, Sighting], list[np.ndarray]] = {}
    for video, own in groupby(wanted, itemgetter(0)):
        sightings = [each for _, each in own]
        try:
            with video.open(threads=1, for_analysis=True) as reader:
                found = pictures_of(reader, sightings, progress)
        except UnreadableVideoError:
            found = {}
        if len(found) < len(sightings):
            report.awaited.add(video.path)
        if is_in_place(video):  # it may have been replaced while it waited its turn
            pictures |= {(video.source.fingerprint, each): shown for each, shown in found.items()}
    return pictures
