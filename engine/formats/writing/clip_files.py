"""Each excerpt as a clip of its own."""

from dataclasses import replace
from pathlib import Path

from shotseek.engine.formats.writing.clips import check_source, write_clip
from shotseek.engine.formats.writing.excerpts import STILL_SECONDS, Export
from shotseek.engine.formats.writing.naming import distinct_stems
from shotseek.engine.progress import Progress


def split(export: Export) -> dict[str, Export]:
    """Named so that they sort in order. A missing video is refused before any time is spent on the others."""
    for video in {excerpt.video.id: excerpt.video for excerpt in export.excerpts}.values():
        check_source(video)
    numbers = [excerpt.rank or number for number, excerpt in enumerate(export.excerpts, 1)]
    digits, several = max(3, len(str(max(numbers)))), len({excerpt.topic for excerpt in export.excerpts}) > 1
    stems = distinct_stems(
        f"{f'{each.topic[:40]}_' if several else ''}{number:0{digits}}_{each.video.path.stem}_{each.seconds[0]:.2f}s"
        for number, each in zip(numbers, export.excerpts, strict=True)
    )
    return {stem: replace(export, excerpts=[excerpt]) for stem, excerpt in zip(stems, export.excerpts, strict=True)}


def write(export: Export, path: Path, progress: Progress) -> None:
    (excerpt,) = export.excerpts
    write_clip(excerpt.video, excerpt.with_handles(export.handles), path, progress, still_seconds=STILL_SECONDS)
