"""Making the embeddings that are lacking. Pictures come from the files: thumbnails rank worse."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.network_cluster import Job, NetworkCluster
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.sightings import KINDS, Sighting, lacking, merged, pictures_of, sightings_in
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embeddings import Embedded, save_embeddings
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import IMAGE, VIDEO, Network
from shotseek.engine.library.records import Video
from shotseek.engine.neural.host import AnyHost, Host
from shotseek.engine.neural.models import fetch_same
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress

SAVING_SECONDS = 10.0  # the most finished work that a kill loses
_BATCH = 32
_BATCHES_A_TASK = 1  # on a cluster, so that a few long videos still keep every worker busy

Wanted = dict[Video, np.ndarray]  # rows of sightings
Pictures = dict[tuple[str, Sighting], list[np.ndarray]]  # by their video's fingerprint too
Made = tuple[str, Sighting, np.ndarray]  # an embedding, after its video's fingerprint


def embed_footage(
    library: StoredLibrary,
    host: Host | NetworkCluster,
    report: IndexReport,
    progress: Progress,
    only: Collection[int] | None = None,
) -> None:
    """`only` are the ids of the videos to do, if not all."""
    catalogue = library.catalogue()
    if not (wanted := _wanted(catalogue, only, report, progress)):
        return
    kinds = {KINDS[place] for rows in wanted.values() for place in np.unique(rows["kind"])}
    networks = {kind: catalogue.networks[kind] for kind in kinds}
    unsaved, saved_at = dict[str, dict[str, Embedded]](), time.monotonic()

    def save() -> None:
        nonlocal saved_at
        while unsaved:
            kind, ready = unsaved.popitem()
            save_embeddings(library, networks[kind], ready)
            report.embedded += sum(map(len, ready.values())) * (kind == IMAGE)
        saved_at = time.monotonic()

    if isinstance(host, NetworkCluster):
        batches = _on_cluster(host, networks, wanted, report, progress)
    else:
        batches = _here(host, networks, wanted, report, progress)
    try:
        for batch in batches:
            for fingerprint, sighting, vector in batch:
                unsaved.setdefault(sighting.kind, defaultdict(dict))[fingerprint][sighting.key] = vector
            if time.monotonic() - saved_at >= SAVING_SECONDS:
                save()
    finally:
        save()


def _wanted(catalogue: Catalogue, only: Collection[int] | None, report: IndexReport, progress: Progress) -> Wanted:
    """Those whose files are at hand. Copies of a file share their embeddings."""
    by_video, wanted, readers = lacking(catalogue), Wanted(), dict[str, Video]()
    for video in catalogue.videos.values():
        if video.id in by_video and (only is None or video.id in only):
            progress.report("Checking files")
            if not is_in_place(video):
                report.awaited.add(video.path)
            elif (first := readers.setdefault(video.source.fingerprint, video)) is video:
                wanted[video] = by_video[video.id]
            else:
                wanted[first] = merged(wanted[first], by_video[video.id])
    return wanted


def _here(
    host: Host, networks: Mapping[str, Network], wanted: Wanted, report: IndexReport, progress: Progress
) -> Iterator[list[Made]]:
    """Threads decode ahead, and so do that while the networks load."""
    folders = {kind: fetch_same(host, network, progress) for kind, network in networks.items()}
    total = sum(map(len, wanted.values()))
    batches = in_threads(partial(_pictures, report.awaited, progress), _batches(wanted))
    for first, pictures in zip(range(0, total, _BATCH), batches, strict=True):
        progress.report(f"Embedding: {first:,} of {total:,}", first / total)
        yield from _embedded(host, folders, pictures, progress)


def _on_cluster(
    cluster: NetworkCluster, networks: Mapping[str, Network], wanted: Wanted, report: IndexReport, progress: Progress
) -> Iterator[list[Made]]:
    most = _BATCHES_A_TASK * _BATCH
    parts = (
        (video, rows[first : first + most]) for video, rows in wanted.items() for first in range(0, len(rows), most)
    )
    jobs = [Job(video, len(rows), (networks, rows)) for video, rows in parts]
    for _, (made, awaited) in cluster.run(_some_batches, jobs, "Embedding", report, progress):
        report.awaited |= awaited
        yield made


def _some_batches(
    host: AnyHost, video: Video, progress: Progress, networks: Mapping[str, Network], rows: np.ndarray
) -> tuple[list[Made], set[Path]]:
    folders = {kind: fetch_same(host, network, progress) for kind, network in networks.items()}
    made, awaited = list[Made](), set[Path]()
    for batch in _batches({video: rows}):
        made += chain.from_iterable(_embedded(host, folders, _pictures(awaited, progress, batch), progress))
    return made, awaited


def _batches(wanted: Wanted) -> Iterator[Wanted]:
    """All but the last are full."""
    batch, room = Wanted(), _BATCH
    for video, rows in wanted.items():
        while len(rows):
            batch[video], rows = rows[:room], rows[room:]
            if not (room := room - len(batch[video])):
                yield batch
                batch, room = {}, _BATCH
    if batch:
        yield batch


def _pictures(awaited: set[Path], progress: Progress, wanted: Wanted) -> Pictures:
    pictures = Pictures()
    for video, rows in wanted.items():
        try:
            with video.open(threads=1, for_analysis=True) as reader:
                found = pictures_of(reader, sightings_in(rows), progress)
        except UnreadableVideoError:
            found = {}
        if len(found) < len(rows):
            awaited.add(video.path)
        if is_in_place(video):  # it may have been replaced while it waited its turn
            pictures |= {(video.source.fingerprint, each): shown for each, shown in found.items()}
    return pictures


def _embedded(
    host: AnyHost, folders: Mapping[str, Path], pictures: Pictures, progress: Progress
) -> Iterator[list[Made]]:
    """Those of one kind at a time."""
    for kind in KINDS:
        if own := {key: frames for key, frames in pictures.items() if key[1].kind == kind}:
            shown = list(own.values()) if kind == VIDEO else [picture for (picture,) in own.values()]
            function = "windows.embed" if kind == VIDEO else "embeddings.of_pictures"
            vectors = host.call(progress, function, folders[kind], shown)
            yield [(*key, vector) for key, vector in zip(own, vectors, strict=True)]
