"""Giving indexed videos the streams that they lack. What they have is neither computed nor written again."""

import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.decoding import decode
from shotseek.engine.indexing.indexer import run_jobs
from shotseek.engine.indexing.outputs import Outputs
from shotseek.engine.indexing.planning import AnalysisJob, is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.vocabulary import ready_vocabulary
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.placement import rows_before
from shotseek.engine.library.records import Video
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.library.writer import AnalysedVideo, LibraryWriter
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span


def incomplete_videos(catalogue: Catalogue) -> list[Video]:
    """Those that lack a stream or their thumbnails. It looks at no file."""
    return [catalogue.videos[each] for each in incomplete_ids(catalogue).tolist()]


def incomplete_ids(catalogue: Catalogue) -> np.ndarray:
    ids = np.fromiter(catalogue.videos, np.int64)
    if not catalogue.vocabulary:
        return ids
    stores = Outputs.of_new_video().stores(catalogue.vocabulary)
    return ids[np.any([catalogue.extents(store)[ids, 0] < 0 for store in stores], axis=0)]


def backfill(writer: LibraryWriter, pool: Workers, report: IndexReport, progress: Progress) -> None:
    """For every video whose file is at hand."""
    if not (record := ready_vocabulary(writer, pool, [], report, progress)):
        return
    catalogue, jobs, misfits = writer.library.catalogue(), [], []
    for video in incomplete_videos(catalogue):
        progress.report("Checking files")
        if video.path not in report.skipped and is_in_place(video):
            jobs.append(AnalysisJob.again(catalogue, video, Outputs.lacking(catalogue, record, video)))
    for job, outcome in decode(pool, catalogue, record, jobs, progress, "Updating"):
        assert job.replacing
        video = job.replacing
        if isinstance(outcome, UnreadableVideoError):
            report.skipped[video.path] = str(outcome)
        elif _fits(catalogue, video, job.outputs, outcome):
            writer.extend(video, outcome)
            report.backfilled[video.path] = job.outputs.names
        else:
            misfits.append(AnalysisJob.again(catalogue, video, Outputs.of_new_video()))
    if misfits:
        run_jobs(writer, pool, misfits, report, progress)


def _fits(catalogue: Catalogue, video: Video, outputs: Outputs, analysed: AnalysedVideo) -> bool:
    """Whether the new rows line up with the old. Another decoder may get other frames out of a damaged file."""
    shots = catalogue.rows_of(video.id)
    if [shot[:2] for shot in analysed.shots] != catalogue.shots[["start", "end"]][shots.start : shots.stop].tolist():
        return False
    for stream in outputs.streams:
        for part in stream.parts:
            size = sum(path.stat().st_size for path in analysed.files[store_of(stream, part, catalogue.vocabulary)])
            # None are due where the store that holds the rate's own times is the one that is being rebuilt.
            _, due = rows_before(catalogue, stream, part, Span(video.id, 0, video.track.duration))
            if due and size != due * part.row_bytes:
                return False
    return True
