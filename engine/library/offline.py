"""Which videos are out of reach."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from shotseek.engine.library.records import Video
from shotseek.engine.progress import Progress


def offline_ids(videos: Iterable[Video], progress: Progress) -> frozenset[int]:
    """Those with no file at their path. Nothing is asked under a folder that has gone, as each answer may be slow."""

    @cache
    def is_there(folder: Path) -> bool:
        return (folder == folder.parent or is_there(folder.parent)) and os.path.isdir(folder)  # noqa: PTH112 (never raises)

    missing = set()
    for video in videos:
        progress.check()
        if not (is_there(video.path.parent) and os.path.isfile(video.path)):  # noqa: PTH113
            missing.add(video.id)
    return frozenset(missing)
