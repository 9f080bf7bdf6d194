"""Which pictures are to be indexed as video: those that are given a rate, and those that had one before."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from pathlib import Path

from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import SourceFile, Video
from shotseek.engine.library.removing import WouldLoseWorkError, refuse_losing_work
from shotseek.engine.library.watched import Declined
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.sequences import Numbered, is_picture, runs_in
from shotseek.engine.media.stills import pages_in
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress


@dataclass
class Sequences:
    """By the path of each one's first file, which stands for it in the library."""

    sources: dict[Path, SourceFile] = field(default_factory=dict)
    frames: dict[Path, tuple[Path, ...]] = field(default_factory=dict)
    renamed: dict[Path, Video] = field(default_factory=dict)  # what the library has under another first file

    @property
    def files(self) -> set[Path]:
        return {file for own in self.frames.values() for file in own}

    def among(self, files: list[Path]) -> list[Path]:
        """The same footage, with one path for each sequence."""
        return sorted(set(files).difference(self.files).union(self.sources)) if self.sources else files


def gather(library: StoredLibrary, files: Collection[Path], rate: Fraction | None, progress: Progress) -> Sequences:
    """One file brings in all its sequence. With no rate, a moved sequence is known by its contents."""
    videos = {video.path: video for video in library.catalogue().footage.values()}
    known = {path: video for path, video in videos.items() if video.source.sequence_rate}
    found = Sequences()

    @cache
    def moved() -> dict[str, Video]:
        return {each.source.contents: each for each in known.values() if _has_left(each.source)}

    for run, earlier in _runs(files, known) if rate or known else ():
        progress.report("Looking for sequences")
        if not (rate or earlier or moved()):
            continue
        in_stacks = len(run.files) == 1 or pages_in(run.files[0]) > 1
        for frames in [(file,) for file in run.files if file in files] if in_stacks else [run.files]:
            first, own = frames[0], known.get(frames[0]) if in_stacks else earlier
            with suppress(OSError):  # planning names the file, as a still
                if own and own.path == first and rate in (None, own.source.sequence_rate) and own.source.is_untouched():
                    source = own.source
                elif in_stacks and pages_in(first) < 2 and not own:
                    continue
                else:
                    source = SourceFile.of(first) if in_stacks else SourceFile.of_numbered(run)
                    own = own or moved().get(source.contents)
                    if not (its_rate := rate or (own and own.source.sequence_rate)):
                        continue
                    source = source.at_rate(its_rate)
                found.sources[first], found.frames[first] = source, frames
                if own and first not in videos and own.source.fingerprint != source.fingerprint:
                    found.renamed[first] = own
    return found


def _has_left(source: SourceFile) -> bool:
    with suppress(OSError):
        return source.as_now().fingerprint != source.fingerprint
    return True


def _runs(files: Collection[Path], known: Mapping[Path, Video]) -> Iterator[tuple[Numbered, Video | None]]:
    """Those that hold any of the files, each with the sequence that began in it, even if that file has gone."""
    wanted, first_names = defaultdict(set), defaultdict(set)
    for file in filter(is_picture, files):
        wanted[file.parent].add(file.name)
    for path, video in known.items():
        if video.source.is_numbered:
            first_names[path.parent].add(path.name)
    for folder, names in wanted.items():
        with suppress(OSError):
            names = names | {name for name in os.listdir(folder) if is_picture(Path(name))}  # noqa: PTH208
        for run in runs_in(folder, names | first_names[folder]):
            if any(file.name in wanted[folder] for file in run.files):
                earlier = next((known[file] for file in run.files if file in known), None)
                yield run.among(names), earlier


def with_their_frames(removed: Mapping[str, Declined]) -> set[str]:
    """A sequence that was removed is noted under its first file, with the size of them all."""
    paths = set(removed)
    for path, declined in ((Path(path), declined) for path, declined in removed.items()):
        with suppress(OSError):
            if is_picture(path) and path.stat().st_size < declined.stamp[0]:
                paths.update(map(str, Numbered.around(path).files))
    return paths


def drop_stills(writer: LibraryWriter, sequences: Sequences, report: IndexReport) -> None:
    """Those that are now frames of an indexed sequence, unless a person has worked on them."""
    videos = {video.path: video for video in writer.library.catalogue().footage.values()}
    for first in set(sequences.sources).intersection(report.added):
        stills = [videos[file].id for file in sequences.frames[first][1:] if file in videos]
        if spare := _without_work(writer.library, stills):
            writer.remove(spare)
            report.notes.append(f"The sequence at {first} takes the place of {counted(len(spare) + 1, 'still')}.")
        if kept := len(stills) - len(spare):
            report.notes.append(f"Kept {counted(kept, 'still')} beside it, for the marks, labels, clips or ratings.")


def _without_work(library: StoredLibrary, ids: list[int]) -> list[int]:
    try:
        if ids:
            refuse_losing_work(library, set(ids))
    except WouldLoseWorkError:
        half = len(ids) // 2
        return _without_work(library, ids[:half]) + _without_work(library, ids[half:]) if half else []
    return ids
