"""Which files under some paths are footage."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.backups import FOLDER as BACKUPS
from shotseek.engine.library.catalogue import GUESTS
from shotseek.engine.library.database import FILE_NAME
from shotseek.engine.library.stores import FOLDER as STORES
from shotseek.engine.library.writer import SCRATCH
from shotseek.engine.media.sequences import FRAME_SUFFIXES, STILL_SUFFIXES
from shotseek.engine.media.sequences import is_still as is_still
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress

_VIDEOS = """264 265 360 3g2 3gp asf avi cine dav divx dv f4v flv gif h264 h265 hevc insv ivf m1v m2t m2ts m2v m4v mj2
             mjpeg mjpg mkv mod mov mp4 mpe mpeg mpg mts mxf nut ogm ogv osv ps qt rm rmvb tod ts vob vro webm wmv wtv
             y4m"""
_SOUNDS = "aac ac3 aif aiff amr bwf caf flac m4a mka mp2 mp3 oga ogg opus w64 wav wma"
_RAW = "ari arw braw cr2 cr3 crm czi dng jxl lif nd2 nef nev oib oir orf r3d raf rw2 seq"  # cameras' and microscopes'
SUFFIXES = STILL_SUFFIXES | {f".{suffix}" for suffix in _VIDEOS.split()}
# Previews, snapshots and recycle bins, which a NAS, Windows or macOS hides without a dot.
_SYSTEM_FOLDERS = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "@sharebin", "@tmp", "@transcode", "@__thumb", "#recycle", "#snapshot"}
    | {"~snapshot", "$recycle.bin", "recycler", "system volume information", "lost+found", "trashbox", "__macosx"}
    | {"network trash folder", "temporary items"}
)
_HIDDEN = _SYSTEM_FOLDERS | {"thumbs.db", "desktop.ini"}
_DOTTED_BINS = re.compile(r"\.(trash(es|-\d+)?|recycle|snapshots?|zfs|@__thumb|appledouble)")


class Found(NamedTuple):
    files: list[Path]  # in order of path
    others: list[Path]  # in the folders, with suffixes that are not footage's
    errors: list[OSError]  # from folders that could not be listed


def is_discarded(path: PurePath) -> bool:
    """Whether it is in a recycle bin, a snapshot or a folder of previews."""
    return any(name in _SYSTEM_FOLDERS or _DOTTED_BINS.fullmatch(name) for name in map(str.lower, path.parent.parts))


def notes_on(others: list[Path]) -> list[str]:
    """Of the files passed over, those that a person would take for footage."""
    notes = []
    if raw := [path for path in others if path.suffix[1:].lower() in _RAW.split()]:
        notes.append(f"Passed over {_by_suffix(raw)}, whose format cannot be read. Convert such files first.")
    if frames := [path for path in others if path.suffix.lower() in FRAME_SUFFIXES]:
        notes.append(f"Passed over {_by_suffix(frames)}. Numbered ones are indexed if you give a sequence rate.")
    return notes


def _by_suffix(paths: list[Path]) -> str:
    counts = Counter(path.suffix.lower() for path in paths)
    return ", ".join(counted(count, f"{suffix} file") for suffix, count in sorted(counts.items()))


def why_not_footage(path: Path) -> str:
    if path.suffix[1:].lower() in _SOUNDS.split():
        return "it is sound only"
    if path.suffix[1:].lower() in _RAW.split():
        return "its format cannot be read"
    if path.suffix.lower() in FRAME_SUFFIXES:
        return "it is read only as a frame of a numbered sequence"
    return f"{path.suffix.lower()} is not a video's or a picture's suffix" if path.suffix else "it has no suffix"


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (keeps links)


def existing(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Absolute paths, or an error that names the first one missing."""
    roots = list(map(absolute, paths))
    for root in roots:
        if not os.path.lexists(root):
            raise ShotseekError(f"There is no file or folder at {root}.")
    return roots


def find_footage(roots: list[Path], progress: Progress) -> Found:
    """A file that is named outright is tried whatever its suffix. In folders, hidden files are not seen."""
    errors: list[OSError] = []
    if len(roots) > 1:  # a shell's * names these too
        roots = [root for root in roots if not (root.name.lower() in _SYSTEM_FOLDERS and root.is_dir())]
    named = {root for root in roots if not root.is_dir()}
    inside = {file for root in roots if root not in named for file in files_under(root, errors, progress)}
    files = named.union(map(Path, filter(has_footage_suffix, inside)))
    others = {Path(file) for file in inside if not has_footage_suffix(file)} - named
    return Found(sorted(files), sorted(others), errors)


def has_footage_suffix(name: str) -> bool:
    return name[name.rfind(".") :].lower() in SUFFIXES


def files_under(root: Path, errors: list[OSError], progress: Progress) -> Iterator[str]:
    """As text, since making a `Path` takes longer than finding the file."""
    visited = set()
    for folder, subfolders, names in os.walk(root, onerror=errors.append, followlinks=True):
        progress.report("Looking for footage")
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(filter(_is_shown, subfolders))
        if FILE_NAME in names:  # a library may be kept among its footage
            subfolders[:] = [name for name in subfolders if name not in (BACKUPS, GUESTS, SCRATCH, STORES)]
            names = list(filter(has_footage_suffix, names))
        yield from (f"{folder.rstrip(os.sep)}{os.sep}{name}" for name in names if _is_shown(name))


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _HIDDEN
