"""Which of the library's videos a file names, where its paths are those of another computer."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from shotseek.engine.formats.coding.observations import Medium
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import folded, videos_called
from shotseek.engine.library.records import Video


class Match(NamedTuple):
    video: Video | None
    trouble: str = ""  # why there is none
    folders: int = 0  # how many of its folders agree, from the last


def file_name(name: str) -> str:
    return _path(name).name


def match_media(catalogue: Catalogue, media: Iterable[Medium], folder: Path) -> dict[tuple[str, ...], Match]:
    """By each medium's names. Relative ones count from `folder`."""
    matches = {names: _best(catalogue, names, folder) for names in {medium.names for medium in media} if names}
    claims = defaultdict(list)
    for names, match in matches.items():
        if match.video:
            claims[match.video.id].append(names)
    for rivals in claims.values():
        # day1/cam.mp4 and day2/cam.mp4 are two files, though the library may hold only one of them.
        most = max(matches[names].folders for names in rivals)
        places = {names: folded(_path(names[-1]).parent.name) for names in rivals}
        likeliest = {place for names, place in places.items() if place and matches[names].folders == most}
        for names, place in places.items():
            if place and likeliest and likeliest != {place}:
                matches[names] = Match(None, f"the library's {file_name(names[-1])} may be from another folder")
    return matches


def _best(catalogue: Catalogue, names: tuple[str, ...], folder: Path) -> Match:
    """The same file name, or else the same but for its suffix; and of those, the one whose folders agree furthest."""
    found: dict[Video, tuple[bool, int]] = {}
    for path in map(_path, names):
        exact = videos_called(catalogue, path.name)
        beside = PurePosixPath(posixpath.normpath(folder.absolute().as_posix() / path))
        for video in exact or videos_called(catalogue, path.stem):
            agreeing = max(_agreeing(video.path.parts, each.parts) for each in (path, beside))
            found[video] = max(found.get(video, (False, 0)), (bool(exact), agreeing))
    if not found:
        return Match(None, f"the library has no {file_name(names[-1])}")
    most = max(found.values())
    best = [video for video, score in found.items() if score == most]
    if len(best) > 1:
        return Match(None, f"{file_name(names[-1])} could be any of {len(best):,} videos")
    return Match(best[0], "", most[1])


def _agreeing(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    pairs = list(zip(one[-2::-1], other[-2::-1], strict=False))
    return next((count for count, (own, theirs) in enumerate(pairs) if folded(own) != folded(theirs)), len(pairs))


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))
