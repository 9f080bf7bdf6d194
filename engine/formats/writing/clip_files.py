"""Each excerpt as a clip of its own."""

from dataclasses import replace
from pathlib import Path

from shotseek.engine.formats.writing.clips import write_clip
from shotseek.engine.formats.writing.copies import copy_clip, suffix_for
from shotseek.engine.formats.writing.cutting import check_source
from shotseek.engine.formats.writing.encoding import H264, PRORES, Codec
from shotseek.engine.formats.writing.excerpts import STILL_SECONDS, Export
from shotseek.engine.formats.writing.logs import logs_of
from shotseek.engine.formats.writing.naming import distinct_stems
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress


def split(export: Export) -> dict[str, Export]:
    """Named so that they sort in order. A missing video is refused before any time is spent on the others."""
    for video in export.videos.values():
        check_source(video)
    numbers = [excerpt.rank or number for number, excerpt in enumerate(export.excerpts, 1)]
    digits, several = max(3, len(str(max(numbers)))), len({excerpt.topic for excerpt in export.excerpts}) > 1
    stems = distinct_stems(
        f"{f'{each.topic[:40]}_' if several else ''}{number:0{digits}}_{each.video.path.stem}_{each.seconds[0]:.2f}s"
        for number, each in zip(numbers, export.excerpts, strict=True)
    )
    return {stem: replace(export, excerpts=[excerpt]) for stem, excerpt in zip(stems, export.excerpts, strict=True)}


def write(export: Export, path: Path, progress: Progress, *, codec: Codec = H264) -> None:
    (excerpt,), (log,) = export.excerpts, logs_of(export)
    span = excerpt.with_handles(export.handles)
    write_clip(excerpt.video, span, path, progress, still_seconds=STILL_SECONDS, codec=codec, tags=log.tags)


def copy_suffix(export: Export) -> str:
    video = export.excerpts[0].video
    return ".mov" if video.source.sequence_rate else suffix_for(video)


def copy(export: Export, path: Path, progress: Progress) -> None:
    (excerpt,), (log,) = export.excerpts, logs_of(export)
    video, span, track = excerpt.video, excerpt.with_handles(export.handles), excerpt.video.track
    if video.source.sequence_rate:
        write(export, path, progress, codec=PRORES)
        export.notes.append(f"{video.path.name} is a sequence of pictures, so its clip is ProRes and not a copy.")
        return
    held, lost_sound = copy_clip(video, span, path, progress, log.tags)
    clock = FrameClock.of(track)
    asked, got = (clock.frames(track, each.start, each.end) for each in (span, held))
    extra = {"before": asked.start - got.start, "after": got.stop - asked.stop}
    widened = [f"{counted(count, 'frame')} {side}" for side, count in extra.items() if count > 0]
    name = f"{video.path.name} at {excerpt.seconds[0]:.2f} s"
    if widened:
        export.notes.append(f"Keyframes widened {name} by {' and '.join(widened)}.")
    if lost_sound:
        export.notes.append(f"The copy of {name} lacks a sound track that could not be copied.")
