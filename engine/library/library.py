"""Opening a library, and reading from it."""

import os
import threading
from pathlib import Path
from typing import Self

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import stores
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.database import FILE_NAME, Database
from shotseek.engine.library.records import Keyframe
from shotseek.engine.timeline import Span


def is_library(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


class StoredLibrary:
    """A library's folder. One object serves any number of threads."""

    def __init__(self, folder: str | os.PathLike[str], *, create: bool = False) -> None:
        self.folder = Path(folder).expanduser().absolute()
        if self.folder.name == FILE_NAME:
            self.folder = self.folder.parent
        try:
            if not is_library(self.folder):
                self._prepare(create)
        except OSError as error:
            raise ShotseekError(f"Cannot use {self.folder} as a library: {error.strerror}.") from error
        self.database = Database(self.folder)
        self._catalogue: Catalogue | None = None
        self._loading = threading.Lock()

    def _prepare(self, create: bool) -> None:
        if self.folder.is_file():
            raise ShotseekError(
                f"{self.folder} is a file. A library is a folder: `shotseek index LIB FOOTAGE` makes one."
            )
        if not create:
            raise ShotseekError(f"There is no library at {self.folder}.")
        self.folder.mkdir(parents=True, exist_ok=True)
        if any(not entry.name.startswith((".", FILE_NAME)) for entry in self.folder.iterdir()):
            raise ShotseekError(
                f"{self.folder} holds other files and is not a library. A new library needs a new or empty folder."
            )

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def catalogue(self) -> Catalogue:
        """The library as it is now. The same object is returned until something changes."""
        with self._loading, self.database.reading() as connection:
            revision = connection.execute("SELECT revision FROM state").fetchone()[0]
            if self._catalogue is None or self._catalogue.revision != revision:
                self._catalogue = Catalogue(self.folder, connection)
            return self._catalogue

    def keyframes(self, span: Span, slots: int) -> list[Keyframe]:
        """For each of a span's equal slots, the keyframe inside the span that is nearest to its middle.

        A span that holds no keyframe gets the nearest from its video.
        """
        with self.database.reading() as connection:
            query = """SELECT time, extents.offset + keyframes.offset, keyframes.size
                       FROM keyframes JOIN extents USING (video_id) WHERE video_id = ? AND store = ?"""
            keys = (span.video_id, stores.KEYFRAMES)
            rows = connection.execute(f"{query} AND time >= ? AND time < ?", (*keys, span.start, span.end)).fetchall()
            rows = rows or connection.execute(query, keys).fetchall()
        if not rows:
            return []
        middles = (span.start + (span.end - span.start) * (slot + 0.5) / slots for slot in range(slots))
        chosen = [min(rows, key=lambda row: abs(row[0] - middle)) for middle in middles]
        pictures = self.catalogue().mapped(stores.KEYFRAMES)
        return [Keyframe(time, pictures[offset : offset + size].tobytes()) for time, offset, size in chosen]
