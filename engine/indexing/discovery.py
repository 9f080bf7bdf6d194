"""Which files under some paths are footage."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.progress import Progress

_VIDEOS = """264 265 3g2 3gp asf avi divx dv f4v flv gif h264 h265 hevc ivf m1v m2t m2ts m2v m4v mjpeg mkv mod mov mp4
             mpe mpeg mpg mts mxf nut ogm ogv ps qt rm rmvb tod ts vob vro webm wmv wtv y4m"""
_STILLS = "avif bmp jpeg jpg png tif tiff webp"
SUFFIXES = frozenset(f".{suffix}" for suffix in f"{_VIDEOS} {_STILLS}".split())


def is_still(path: Path) -> bool:
    return path.suffix[1:].lower() in _STILLS.split()


def existing(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Absolute paths, or an error that names the first one missing."""
    roots = [Path(os.path.abspath(Path(path).expanduser())) for path in paths]  # noqa: PTH100 (keeps links)
    for root in roots:
        if not os.path.lexists(root):
            raise ShotseekError(f"There is no file or folder at {root}.")
    return roots


def find_footage(roots: list[Path], progress: Progress) -> tuple[list[Path], list[OSError]]:
    """Files in order of path, and the folders that could not be listed.

    A file that is named outright is tried whatever its suffix. In folders, hidden files and other
    suffixes are passed over.
    """
    errors: list[OSError] = []
    files = {file for root in roots for file in (_walk(root, errors, progress) if root.is_dir() else [root])}
    return sorted(files), errors


def _walk(root: Path, errors: list[OSError], progress: Progress) -> Iterator[Path]:
    visited = set()
    for folder, subfolders, names in os.walk(root, onerror=errors.append, followlinks=True):
        progress.report("Looking for footage")
        if (real := Path(folder).resolve()) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in names:
            if not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES:
                yield Path(folder, name)
