"""Verifying a library, and rebuilding what can be rebuilt."""

import zlib
from dataclasses import dataclass, field
from itertools import product

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.backfilling import backfill, incomplete_videos
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library import shot_cache
from shotseek.engine.library.backups import DamagedLibraryError, fault_in
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embeddings import drop_damaged_embeddings
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.vocabularies import stores_of
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.streams.local.vocabulary import Vocabulary
from shotseek.engine.streams.registry import decoded_streams


@dataclass
class CheckReport:
    videos: int = 0
    lost_embeddings: int = 0
    mended: list[str] = field(default_factory=list)
    remaining: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join([*self.mended, *self.remaining, *self.notes, self.summary()])

    def summary(self) -> str:
        outcome = f"{counted(len(self.remaining), 'problem')} left." if self.remaining else "The library is sound."
        return f"Checked {counted(self.videos, 'video')}. {outcome}"


def check_library(library: StoredLibrary, progress: Progress, indexing: IndexReport | None = None) -> CheckReport:
    """Marks, cuts and shot ids are never changed. `indexing` is told which videos were rebuilt."""
    progress.report("Checking the database")
    with library.database.reading() as connection:
        if fault := fault_in(connection):
            raise DamagedLibraryError(library.folder, fault)

    report, indexing = CheckReport(), indexing or IndexReport()
    with LibraryWriter(library) as writer, Workers(writer.scratch) as pool:
        shot_cache.discard(library.folder)
        writer.fill_out_stores()
        writer.forget(_damaged_extents(library, progress))
        _drop_damaged_vocabularies(writer, report)
        if lost := drop_damaged_embeddings(library):
            report.lost_embeddings = lost
            report.mended.append(f"The damaged embeddings of {counted(lost, 'keyframe')} are made again.")
        backfill(writer, pool, indexing, progress)

    catalogue = library.catalogue()
    report.videos = len(catalogue.footage)
    report.mended += [f"Rebuilt the features of {path}." for path in indexing.added]
    report.mended += [
        f"Rebuilt the features of {path}: {', '.join(names)}." for path, names in indexing.backfilled.items()
    ]
    incomplete = set(incomplete_videos(catalogue))
    for video in catalogue.videos.values():
        whole = video not in incomplete
        effect = "Its shots can be searched, but not played." if whole else "Its features cannot be rebuilt without it."
        if video.path in indexing.skipped:
            report.remaining.append(f"Cannot rebuild {video.path}: {indexing.skipped[video.path]}.")
        elif not is_in_place(video):
            report.remaining.append(f"{video.path} {'has changed' if video.path.exists() else 'is missing'}. {effect}")
    return report


def _damaged_extents(library: StoredLibrary, progress: Progress) -> list[tuple[int, str]]:
    with library.database.reading() as connection:
        extents = connection.execute(
            "SELECT video_id, store, offset, size, checksum FROM extents ORDER BY 2, 3"
        ).fetchall()
    catalogue, damaged = library.catalogue(), []
    for number, (video_id, store, *extent) in enumerate(extents):
        progress.report("Checking features and thumbnails", number / len(extents))
        if not _is_sound(catalogue, video_id, store, extent):
            damaged.append((video_id, store))
    for stream, record in product(decoded_streams(), catalogue.vocabularies):
        together = stores_of(stream, record)
        spoiled = {video_id for video_id, store in damaged if store in together}
        damaged += product(spoiled, together)
    return damaged


def _is_sound(catalogue: Catalogue, video_id: int, store: str, extent: list[int]) -> bool:
    try:
        parts = [extent, *([each.offset, each.size, each.checksum] for each in catalogue.splices(video_id, store))]
    except ShotseekError:  # without the record of its edits, none of the video's stores can be read
        return False
    return all(zlib.crc32(catalogue.mapped(store)[at : at + size].data) == checksum for at, size, checksum in parts)


def _drop_damaged_vocabularies(writer: LibraryWriter, report: CheckReport) -> None:
    catalogue = writer.library.catalogue()
    for record in catalogue.vocabularies:
        try:
            if record.readable:
                Vocabulary.from_bytes(catalogue.mapped(record.store("vocabulary")).tobytes())
        except ShotseekError:
            writer.drop_vocabulary(record)
            report.mended.append("The vocabulary was damaged, and is learned again.")
