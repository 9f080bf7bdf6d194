"""The footage as a tree of folders. No Qt."""

import os
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shotseek.engine.api.window.archive import natural_key
from shotseek.engine.api.window.footage import Video


class Row(NamedTuple):
    item: "Folder | Video"
    depth: int


@dataclass(eq=False)
class Folder:
    path: Path | None  # None for the root, which holds them all
    name: str = ""  # a run of folders that hold only each other is one, and has all their names
    folders: list["Folder"] = field(default_factory=list)
    videos: list[Row] = field(default_factory=list)  # its own
    depth: int = 0
    _among: tuple[object, bool] = (None, False)

    @classmethod
    def of(cls, videos: Iterable[Video]) -> "Folder":
        """Each folder's videos keep their order."""
        root, by_path, own = cls(None), dict[str, Folder](), dict[Folder, list[Video]]()

        def folder_at(path: str) -> Folder:
            if path not in by_path:
                parent, name = os.path.split(path)
                by_path[path] = cls(Path(path), name or path)
                (folder_at(parent) if name else root).folders.append(by_path[path])
            return by_path[path]

        for video in videos:
            own.setdefault(folder_at(os.path.dirname(video.path)), []).append(video)  # noqa: PTH120 (ten times as fast)
        root._settle(own, 0)
        _ = root.video_ids
        return root

    def _settle(self, own: dict["Folder", list[Video]], depth: int) -> None:
        videos = own.get(self, [])
        while not videos and len(self.folders) == 1:
            (only,) = self.folders
            self.folders, videos = only.folders, own.get(only, [])
            if self.path:
                self.path, self.name = only.path, str(Path(self.name, only.name))
        self.depth, self.videos = depth, [Row(video, depth + 1) for video in videos]
        self.folders.sort(key=lambda each: natural_key(each.name))
        for folder in self.folders:
            folder._settle(own, depth + 1)

    @cached_property
    def places(self) -> dict[int, int]:
        """Of its own videos, by id."""
        return {row.item.id: place for place, row in enumerate(self.videos) if isinstance(row.item, Video)}

    @cached_property
    def video_ids(self) -> np.ndarray:
        """Those in the folders below too."""
        return np.concatenate([np.fromiter(self.places, np.int64), *(each.video_ids for each in self.folders)])

    def is_among(self, ids: frozenset[int]) -> bool:
        """Whether all of its videos are. It is asked at each painting."""
        if self._among[0] is not ids:
            self._among = ids, self.places.keys() <= ids and all(each.is_among(ids) for each in self.folders)
        return self._among[1]

    def rows(self, opened: Set[Path] | None, sought: Path | int | None) -> tuple[list[Row], int]:
        """Those that are in sight, and which of them is a folder's path or a video's id, or else 0. None opens all."""
        rows, found = list[Row](), 0

        def add(folder: Folder) -> None:
            nonlocal found
            found = len(rows) if folder.path == sought else found
            rows.append(Row(folder, folder.depth))
            if folder.path is None or opened is None or folder.path in opened:
                for each in folder.folders:
                    add(each)
                found = (
                    len(rows) + folder.places[sought] if isinstance(sought, int) and sought in folder.places else found
                )
                rows.extend(folder.videos)

        add(self)
        return rows, found
