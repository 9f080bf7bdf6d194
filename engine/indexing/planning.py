"""Which files are new, changed, moved or already indexed."""

import stat
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.discovery import is_discarded
from shotseek.engine.indexing.gathering import Sequences
from shotseek.engine.indexing.outputs import Outputs
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.watching import cutting_for
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import SourceFile, Video
from shotseek.engine.library.watched import load_watched
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.container import cause_of
from shotseek.engine.progress import Progress


@dataclass(frozen=True)
class AnalysisJob:
    source: SourceFile
    replacing: Video | None
    cutting: Cutting
    outputs: Outputs = field(default_factory=Outputs.of_new_video)
    guest: bool = False

    @property
    def end(self) -> int:
        """Where the same content was found to end before, if it was."""
        old = self.replacing
        return old.track.duration if old and old.source.fingerprint == self.source.fingerprint else 0

    @classmethod
    def again(cls, catalogue: Catalogue, video: Video, outputs: Outputs) -> "AnalysisJob":
        """With the cuts that it has."""
        return cls(video.source.as_now(), video, Cutting.kept(catalogue, video), outputs)


def plan(
    writer: LibraryWriter,
    files: list[Path],
    sequences: Sequences,
    asked: Cutting | None,
    report: IndexReport,
    progress: Progress,
) -> list[AnalysisJob]:
    """Settle the files that need no decoding, and return the rest. Content counts before a name does."""
    catalogue = writer.library.catalogue()
    by_path = {video.path: video for video in catalogue.videos.values()}
    for path, video in sequences.renamed.items():
        if by_path.pop(video.path, None):
            by_path[path] = video
    by_content = defaultdict(list)
    for video in catalogue.footage.values():
        by_content[video.source.fingerprint].append(video)

    sources = []
    for number, path in enumerate(files):
        progress.report("Checking files", number / len(files))
        try:
            sources.append(sequences.sources.get(path) or _identify(path, by_path.get(path)))
        except OSError as error:
            report.skipped[path] = cause_of(error)

    moves = _moves(sources, by_path, by_content)
    by_path = {path: video for path, video in by_path.items() if video not in moves}
    overwritten = [by_path[source.path] for source in moves.values() if source.path in by_path]
    report.notes += [
        f"Another video was moved over {video.path}. Its marks and labels are set aside." for video in overwritten
    ]
    by_path |= {source.path: video for video, source in moves.items()}
    jobs, relinks, watched = [], {}, load_watched(writer.library)
    for source in sources:
        known = by_path.get(source.path)
        if not known and any(_is_link(source.path, twin) for twin in by_content[source.fingerprint]):
            report.unchanged.append(source.path)
            continue
        same = known is not None and known.source.fingerprint == source.fingerprint
        if known and same and known.source != source:
            relinks[known] = source
        if not known or not same or (asked and asked.overrules(known)):
            usual = None if known else cutting_for(source.path, watched)
            jobs.append(AnalysisJob(source, known, asked or usual or Cutting.like(known)))
            if known and Cutting.was_imported(known):
                report.notes.append(
                    f"{known.path} has changed, so its imported cuts no longer apply. Import them again."
                )
            elif known and Cutting.was_edited(known):
                report.notes.append(f"{known.path} has changed, so its edited boundaries no longer apply.")
        else:
            (report.relinked if known in moves else report.unchanged).append(source.path)
    if relinks:
        writer.relink(relinks, overwritten)
    return jobs


def _identify(path: Path, known: Video | None) -> SourceFile:
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError("it is not an ordinary file")
    return known.source.as_now() if known else SourceFile.of(path)


def _moves(
    sources: list[SourceFile], by_path: dict[Path, Video], by_content: dict[str, list[Video]]
) -> dict[Video, SourceFile]:
    """Videos whose content has left their path and turned up at another. A copy is a new video.

    One in a recycle bin or a snapshot has been deleted, and not moved.
    """
    moves: dict[Video, SourceFile] = {}
    for source in sources:
        twins = by_content[source.fingerprint]
        if by_path.get(source.path) not in twins and twins and not is_discarded(source.path):
            left = (twin for twin in twins if twin not in moves and not is_in_place(twin))
            if moved := next(left, None):
                moves[moved] = source
    return moves


def is_in_place(video: Video) -> bool:
    with suppress(OSError):
        return _identify(video.path, video).fingerprint == video.source.fingerprint
    return False


def _is_link(path: Path, video: Video) -> bool:
    with suppress(OSError):
        return video.path.samefile(path)
    return False
