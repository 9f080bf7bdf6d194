"""Which videos are out of reach."""

# ruff: noqa: PTH112, PTH113, PTH120 (os.path is several times as quick, and never raises)
import os
from collections.abc import Iterable
from functools import cache

from shotseek.engine.library.records import Video
from shotseek.engine.progress import Progress


def offline_ids(videos: Iterable[Video], progress: Progress) -> frozenset[int]:
    """Those with no file at their path. Nothing is asked under a folder that has gone, as each answer may be slow."""

    @cache
    def is_there(folder: str) -> bool:
        parent = os.path.dirname(folder)
        return (folder == parent or is_there(parent)) and os.path.isdir(folder)

    missing = set()
    for video in videos:
        progress.check()
        if not (is_there(os.path.dirname(video.path)) and os.path.isfile(video.path)):
            missing.add(video.id)
    return frozenset(missing)
