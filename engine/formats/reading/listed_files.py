"""Which videos a catalogue means by a path on another computer, a file's name, or an identifier."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from shotseek.engine.indexing.discovery import SUFFIXES, is_still
from shotseek.engine.library.names import folded
from shotseek.engine.library.path_ends import as_path
from shotseek.engine.library.records import Video

_NUMBER = re.compile(r"0*([0-9]+?)(?:[.,]0+)?")  # a spreadsheet drops the zeros before it, and may add some after
_SPELLINGS: tuple[Callable[[PurePosixPath], str], ...] = (  # of a file's name, from the loosest
    lambda path: _as_number(path.stem),
    lambda path: path.stem,
    lambda path: path.name,
)
_BY_NUMBER, _BY_STEM, _BY_NAME = range(len(_SPELLINGS))


class Fit(NamedTuple):
    name: str  # as the table has it
    video_ids: tuple[int, ...] = ()  # several where one film is kept in several formats, or where it is in doubt
    in_doubt: bool = False
    closeness: tuple[int, ...] = ()  # greater is surer
    folders_agree: bool | None = None  # None where the table gives none


class VideoFinder:
    """Each search takes the same time, even among a thousand cards that all hold a C0001.MP4."""

    def __init__(self, videos: Iterable[Video]) -> None:
        self._paths = {video.id: PurePosixPath(folded(video.path.as_posix())) for video in videos}
        self._index = cache(self._indexed)

    def by_path(self, name: str) -> Fit:
        """The same name, or else the same but for its suffix; and of those, the ones whose folders agree furthest."""
        written = unquote(name) if "://" in name else name
        path = as_path(folded(written), lambda own: (own,) in self._index(_BY_NAME, 0))
        tries = [(_BY_NAME, path.name), (_BY_STEM, path.name), (_BY_NUMBER, _as_number(path.name))]
        if path.suffix in SUFFIXES:  # a catalogue may list the masters, where the library holds their proxies
            tries[1:] = [(_BY_STEM, path.stem)]
        for spelling, key in tries:
            ids, agreeing = self._nearest(spelling, key, path.parts[:-1])
            if path.suffix in SUFFIXES:
                ids = [each for each in ids if is_still(self._paths[each]) == is_still(path)]
            if ids:
                fit = self._fit(name, ids, (1, agreeing, spelling))
                return fit._replace(folders_agree=agreeing > 0) if len(path.parts) > 1 else fit
        return Fit(name)

    def by_stem(self, identifier: str) -> Fit:
        key = folded(identifier)
        for spelling, spelt in ((_BY_NAME, key), (_BY_STEM, key), (_BY_NUMBER, _as_number(key))):
            if ids := self._nearest(spelling, spelt, ())[0]:
                return self._fit(identifier, ids, (0, 0, spelling))
        return Fit(identifier)

    def _nearest(self, spelling: int, key: str, folders: tuple[str, ...]) -> tuple[list[int], int]:
        """The videos of that name whose folders agree furthest, and how many do."""
        ids, depth = self._index(spelling, 0).get((key,), []) if key else [], 0
        while ids and depth < len(folders):
            if not (closer := self._index(spelling, depth + 1).get((*folders[-depth - 1 :], key))):
                break
            ids, depth = closer, depth + 1
        return ids, depth

    def _indexed(self, spelling: int, depth: int) -> dict[tuple[str, ...], list[int]]:
        index = defaultdict(list)
        for video_id, path in self._paths.items():
            index[(*path.parts[-depth - 1 : -1], _SPELLINGS[spelling](path))].append(video_id)
        return index

    def _fit(self, name: str, ids: list[int], closeness: tuple[int, ...]) -> Fit:
        formats = ids[: len(SUFFIXES) + 1]
        return Fit(name, tuple(formats), len({self._paths[each].suffix for each in formats}) < len(formats), closeness)


def _as_number(text: str) -> str:
    return number[1] if (number := _NUMBER.fullmatch(text)) else ""
