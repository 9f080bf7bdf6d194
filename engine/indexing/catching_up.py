"""Making what indexed videos still lack: file facts, streams, embeddings, transcripts and sketches."""

from collections.abc import Collection

from filelock import FileLock, Timeout

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.backfilling import backfill, incomplete_videos
from shotseek.engine.indexing.checking import check_library
from shotseek.engine.indexing.embedding import embed_footage
from shotseek.engine.indexing.fact_reading import read_missing_facts
from shotseek.engine.indexing.network_cluster import NetworkCluster
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.transcribing import transcribe_videos
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library import shot_cache
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.sketches import update_sketches
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.neural import models
from shotseek.engine.neural.host import Host
from shotseek.engine.progress import Progress


def catch_up(
    library: StoredLibrary,
    report: IndexReport,
    progress: Progress,
    only: Collection[int] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    """It goes on where it was stopped. Where it cannot, `report.unfinished` says why.

    With `only`, it just embeds the videos that have those ids.
    """
    if only is None:
        _add_facts(library, report, progress)
        _add_streams(library, report, progress, workers, scheduler)
    _run_networks(library, report, progress, only, scheduler)
    if only is None:
        _add_sketches(library, report, progress)


def _add_sketches(library: StoredLibrary, report: IndexReport, progress: Progress) -> None:
    try:
        update_sketches(library, progress)
    except OSError as error:
        report.unfinished = f"Searches will be slower until their index can be written. {error}"


def _add_facts(library: StoredLibrary, report: IndexReport, progress: Progress) -> None:
    try:
        if library.database.writable:
            read_missing_facts(library, report, progress)
    except ShotseekError as error:
        report.unfinished = f"Some videos still lack their file details. {error}"


def _add_streams(
    library: StoredLibrary, report: IndexReport, progress: Progress, workers: int | None, scheduler: str | None
) -> None:
    lacking = (video for video in incomplete_videos(library.catalogue()) if video.path not in report.skipped)
    try:
        if any(store.is_cut_short() for store in library.catalogue().stores.values()):
            report.notes += check_library(library, progress, report).remaining  # its checksums tell what is lost
        elif any(map(is_in_place, lacking)):
            with LibraryWriter(library) as writer, Workers(writer.scratch, count=workers, scheduler=scheduler) as pool:
                backfill(writer, pool, report, progress)
    except ShotseekError as error:
        report.unfinished = f"Some videos still lack features. {error}"


def _run_networks(
    library: StoredLibrary, report: IndexReport, progress: Progress, only: Collection[int] | None, scheduler: str | None
) -> None:
    """It needs no `LibraryWriter`, so footage can be added and edited meanwhile."""
    if not library.catalogue().networks:
        return
    left = "Embedding is unfinished."
    try:
        with (
            FileLock(library.folder / "neural.lock", timeout=0),
            NetworkCluster(scheduler) if scheduler else Host() as host,
        ):
            embed_footage(library, host, report, progress, only)
            left = f"Transcription is unfinished; to do without it, choose {models.NO_MODEL} as the speech model."
            if only is None:
                transcribe_videos(library, host, report, progress)
    except Timeout:
        report.unfinished = "Another Shotseek is embedding or transcribing this library, so that is left to it."
    except (ShotseekError, OSError) as error:
        report.unfinished = f"{left} {error}"
    catalogue = library.catalogue()
    shot_cache.save(library.folder, catalogue.revision, catalogue.shots)


def outcome_of(report: IndexReport, *, on: bool) -> str:
    """What to say where turning the extra on or off added nothing."""
    if not on:
        return (
            "The neural extra is off for this library. Its embeddings are kept, but nothing uses them until it is on."
        )
    return (
        "Nothing was embedded or transcribed." if report.problems() else "There was nothing new to embed or transcribe."
    )
