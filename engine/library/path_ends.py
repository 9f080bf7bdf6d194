"""Finding videos by the end of a path that was written on another computer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePath, PurePosixPath

from shotseek.engine.library.names import folded
from shotseek.engine.library.records import Video


class PathEnds:
    """Each search takes the same time, even among a thousand cards that all hold a C0001.MP4."""

    def __init__(self, videos: Iterable[Video], spelling: Callable[[PurePath], str]) -> None:
        named = defaultdict(list)
        for video in videos:
            named[folded(spelling(video.path))].append(video)
        self._groups: dict[tuple[str, ...], dict[str, list[Video]]] = {(): named}  # by the part before these

    def has(self, name: str) -> bool:
        return folded(name) in self._groups[()]

    def nearest(self, name: str, folders: Sequence[str]) -> tuple[int, list[Video]]:
        """How many of the last folders agree, and the videos of that name with so many. The list is shared."""
        key: tuple[str, ...] = (folded(name),)
        videos = self._groups[()].get(key[0], []) if name else []
        for folder in map(folded, reversed(folders if videos else ())):
            if key not in self._groups:
                self._groups[key] = defaultdict(list)
                for video in videos:
                    if len(parts := video.path.parts) > len(key):
                        self._groups[key][folded(parts[-len(key) - 1])].append(video)
            if not (closer := self._groups[key].get(folder)):
                break
            key, videos = (*key, folder), closer
        return len(key) - 1, videos


def as_path(name: str, is_a_videos: Callable[[str], object]) -> PurePosixPath:
    """Either slash parts folders, unless a video's own name has that backslash."""
    path = PurePosixPath(name)
    return path if "\\" in path.name and is_a_videos(path.name) else PurePosixPath(name.replace("\\", "/"))
