"""The videos that a list means by names without suffixes, and by paths from other computers."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from shotseek.engine.library.names import folded, from_url
from shotseek.engine.library.path_ends import PathEnds
from shotseek.engine.library.records import Video

Names = tuple[str, ...]  # of one video, most telling first

_ROOTED = re.compile(r"[/\\~]|[A-Za-z]:|\.\.[/\\]|\w+://")


class Found(NamedTuple):
    videos: list[Video]
    fit: int = 0  # how many parts at the end of the path agree
    parts: tuple[str, ...] = ()  # of the path, without its drive


class LooseFinder:
    def __init__(self, videos: Iterable[Video]) -> None:
        videos = list(videos)
        self._by_name, self._by_stem = PathEnds(videos, lambda path: path.name), PathEnds(videos, lambda p: p.stem)
        self._spelt: dict[tuple[int, str], list[Video]] = {}

    def best(self, name: str) -> Found:
        """A relative path must agree all the way, since no part of it is the other computer's own."""
        written: PurePath = PurePosixPath(name := from_url(name))
        if "\\" not in written.name or not self._by_name.has(written.name):
            written = PureWindowsPath(name)  # which takes either slash
        folders = [part for part in written.parts[bool(written.anchor) : -1] if part != ".."]
        agreeing, videos = self._by_name.nearest(written.name, folders)
        if not videos:
            agreeing, videos = self._by_stem.nearest(written.name, folders)
        if not videos or (agreeing < len(folders) and not _ROOTED.match(name)):
            return Found([])
        if (key := (id(videos), written.name)) not in self._spelt:
            self._spelt[key] = [each for each in videos if written.name in (each.path.name, each.path.stem)] or videos
        videos = self._spelt[key]
        if agreeing < len(folders) and len(videos) == 1 and _is_another_file(name, videos[0]):
            return Found([])
        return Found(videos, 1 + agreeing, tuple(map(folded, (*folders, written.name))))

    def match(self, namings: Iterable[Names]) -> dict[Names, Found]:
        """Cameras reuse file names: card2/C0001.MP4 is not the library's video where card1/C0001.MP4 fits as well."""
        found = {
            names: next((best for best in map(self.best, names) if best.videos), Found([])) for names in set(namings)
        }
        groups = {(id(each.videos), each.fit): each.videos for each in found.values()}
        closest = defaultdict[int, int](int)
        for (_, fit), videos in groups.items():
            for video in videos:
                closest[video.id] = max(closest[video.id], fit)
        kept = {key: [each for each in videos if closest[each.id] == key[1]] for key, videos in groups.items()}
        rivals = defaultdict(list)
        for names, each in found.items():
            if each.fit < len(each.parts):
                found[names] = each._replace(videos=kept[id(each.videos), each.fit])
                if len(found[names].videos) == 1:
                    rivals[found[names].videos[0].id].append(names)
        for own in rivals.values():
            paths = [found[names].parts for names in own]
            longest = max(paths, key=len)
            if any(longest[-len(parts) : -1] != parts[:-1] for parts in paths):
                found |= dict.fromkeys(own, Found([]))
        return found


def _is_another_file(name: str, video: Video) -> bool:
    """One that is on this computer too, but not in the library."""
    return os.path.isfile(name) and os.path.getsize(name) != video.source.size  # noqa: PTH113, PTH202 (never raises)
