"""The files that no export may replace, even when asked to overwrite."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.database import FILE_NAME
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.media.sequences import Numbered


def refuse_library_files(library: StoredLibrary, paths: Iterable[Path]) -> None:
    own, videos = library.folder.resolve(), library.catalogue().videos.values()
    for path in filter(os.path.isfile, paths):
        folder, size = path.resolve().parent, path.stat().st_size
        if folder in (own / "stores", own / "backups") or (folder == own and path.name.startswith(FILE_NAME)):
            raise ShotseekError(f"{path} is part of the library. Choose another name.")
        for video in videos:
            with suppress(OSError):
                if (video.source.size == size or video.path.name == path.name) and path.samefile(video.path):
                    raise ShotseekError(f"{path} is one of the library's videos. Choose another name.")
                beside = video.source.is_numbered and video.path.parent.samefile(folder)
                if beside and video.path.with_name(path.resolve().name) in Numbered.around(video.path).files:
                    raise ShotseekError(f"{path} is a frame of one of the library's videos. Choose another name.")
