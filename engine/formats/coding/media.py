"""Which of the library's videos a file names, where its paths are those of another computer."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from shotseek.engine.formats.coding.observations import Medium
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import folded
from shotseek.engine.library.path_ends import PathEnds, as_path
from shotseek.engine.library.records import Video

_MOST_SPELLINGS = 10  # of one name in one folder, which differ only in letter case


class Match(NamedTuple):
    video: Video | None
    trouble: str = ""  # why there is none
    folders: int = 0  # how many of its folders agree, from the last


def file_name(name: str) -> str:
    return as_path(name, lambda _: False).name


def match_media(catalogue: Catalogue, media: Iterable[Medium], folder: Path) -> dict[tuple[str, ...], Match]:
    """By each medium's names. Relative ones count from `folder`."""
    videos = catalogue.footage.values()
    finders = PathEnds(videos, lambda path: path.name), PathEnds(videos, lambda path: path.stem)
    matches = {names: _best(finders, names, folder) for names in {medium.names for medium in media} if names}
    claims = defaultdict(list)
    for names, match in matches.items():
        if match.video:
            claims[match.video.id].append(names)
    for rivals in claims.values():
        # day1/cam.mp4 and day2/cam.mp4 are two files, though the library may hold only one of them.
        most = max(matches[names].folders for names in rivals)
        places = {names: folded(as_path(names[-1], finders[0].has).parent.name) for names in rivals}
        likeliest = {place for names, place in places.items() if place and matches[names].folders == most}
        for names, place in places.items():
            if place and likeliest and likeliest != {place}:
                matches[names] = Match(None, f"the library's {file_name(names[-1])} may be from another folder")
    return matches


def _best(finders: tuple[PathEnds, PathEnds], names: tuple[str, ...], folder: Path) -> Match:
    """The same file name, or else the same but for its suffix; and of those, the one whose folders agree furthest."""
    found = defaultdict(list)
    for path in (as_path(name, finders[0].has) for name in names):
        for parts in (path.parts, PurePosixPath(posixpath.normpath(folder.absolute().as_posix() / path)).parts):
            tries = (
                (exact, name, finder) for exact, name in ((True, path.name), (False, path.stem)) for finder in finders
            )
            for exact, name, finder in tries:
                agreeing, videos = finder.nearest(name, parts[:-1])
                if videos:
                    found[exact, agreeing].append(videos)
                    break
    if not found:
        return Match(None, f"the library has no {file_name(names[-1])}")
    best = max(groups := found[most := max(found)], key=len)
    if len(best) == 1:
        best = list({each[0].id: each[0] for each in groups}.values())
    elif len(best) < _MOST_SPELLINGS:
        best = [video for video in best if video.path.name == file_name(names[-1])] or best
    if len(best) > 1:
        return Match(None, f"{file_name(names[-1])} could be any of {len(best):,} videos")
    return Match(best[0], "", most[1])
