"""Each hit as a clip of its own."""

from dataclasses import replace
from pathlib import Path

from shotseek.engine.export.clips import check_source, write_clip
from shotseek.engine.export.hits import STILL_SECONDS, Job
from shotseek.engine.export.naming import distinct_stems
from shotseek.engine.progress import Progress


def split(job: Job) -> dict[str, Job]:
    """Named so that they sort in order. A missing video is refused before any time is spent on the others."""
    for video in {hit.video.id: hit.video for hit in job.hits}.values():
        check_source(video)
    numbers = [hit.rank or number for number, hit in enumerate(job.hits, 1)]
    digits, several = max(3, len(str(max(numbers)))), len({hit.topic for hit in job.hits}) > 1
    stems = distinct_stems(
        f"{f'{hit.topic[:40]}_' if several else ''}{number:0{digits}}_{hit.video.path.stem}_{hit.seconds[0]:.2f}s"
        for number, hit in zip(numbers, job.hits, strict=True)
    )
    return {stem: replace(job, hits=[hit]) for stem, hit in zip(stems, job.hits, strict=True)}


def write(job: Job, path: Path, progress: Progress) -> None:
    (hit,) = job.hits
    write_clip(hit.video, hit.with_handles(job.handles), path, progress, still_seconds=STILL_SECONDS)
