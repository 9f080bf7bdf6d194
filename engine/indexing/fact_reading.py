"""Reading the facts of files that an earlier release indexed."""

import os
from collections import deque
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library import shot_cache
from shotseek.engine.library.database import new_revision
from shotseek.engine.library.file_facts import FileFacts, write_file_facts
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.offline import offline_ids
from shotseek.engine.library.records import Video
from shotseek.engine.media.rates import doubts_rate
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.progress import Progress

_MEASURED_FRAMES = 200
_Found = tuple[FileFacts, str | None, Fraction]  # with the timecode and the rate, which that release took from tags


def read_missing_facts(library: StoredLibrary, report: IndexReport, progress: Progress) -> None:
    """From each file's headers and first frame, with which alone FFmpeg gives its rotation and its EXIF.

    It needs no `LibraryWriter`, so footage can be added and edited meanwhile. If stopped, it keeps what it has read.
    """
    catalogue = library.catalogue()
    if not catalogue.lacking_facts or not os.access(library.folder, os.W_OK):
        return
    videos = [catalogue.videos[each] for each in catalogue.lacking_facts]
    offline, found = offline_ids(videos, progress), dict[Video, _Found]()
    try:
        for number, video in enumerate(videos := [each for each in videos if each.id not in offline]):
            progress.report("Reading file details", number / len(videos))
            if is_in_place(video):
                with suppress(UnreadableVideoError), video.open(threads=1) as reader:
                    found[video] = reader.facts(), reader.timecode, _rate(video, reader)
    finally:
        if found:
            _save(library, found)
            report.detailed += [video.path for video in found]


def _rate(video: Video, reader: VideoReader) -> Fraction:
    """Frames are decoded for it only where their stamps suggest that it is false."""
    if not doubts_rate(video.path, video.track.rate):
        return video.track.rate
    deque(islice(reader.frames(), _MEASURED_FRAMES), maxlen=0)
    return reader.rate


def _save(library: StoredLibrary, found: dict[Video, _Found]) -> None:
    with library.database.writing() as connection:
        contents = dict(connection.execute("SELECT id, fingerprint FROM videos"))
        for video, (facts, timecode, rate) in found.items():
            if contents.get(video.id) == video.source.fingerprint:  # or it was indexed again meanwhile
                write_file_facts(connection, video.id, facts)
                query = "UPDATE videos SET timecode = coalesce(timecode, ?), rate = ? WHERE id = ?"
                connection.execute(query, (timecode, str(rate), video.id))
        new_revision(connection)
    catalogue = library.catalogue()
    shot_cache.save(library.folder, catalogue.revision, catalogue.shots)
