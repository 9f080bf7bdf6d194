"""Opening a library, and reading from it."""

import os
import shutil
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import stores
from shotseek.engine.library.backups import backups_of, copy_database
from shotseek.engine.library.catalogue import GUESTS, Catalogue
from shotseek.engine.library.database import FILE_NAME, Database, was_used
from shotseek.engine.library.records import Keyframe
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

with deferred_imports():
    import logging

_QUICKLY_COPIED = 8 << 20  # bytes of a database
_BETWEEN_BACKUPS = timedelta(minutes=10)  # of a larger one


def is_library(folder: Path) -> bool:
    """It may have lost its database."""
    return (folder / FILE_NAME).is_file() or was_used(folder)


def folder_of(place: str | os.PathLike[str]) -> Path:
    path = Path(place).expanduser().absolute()
    return path.parent if path.name == FILE_NAME else path


class StoredLibrary:
    """A library's folder. One object serves any number of threads."""

    def __init__(self, folder: str | os.PathLike[str], *, create: bool = False) -> None:
        self.folder = folder_of(folder)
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
        try:
            self.back_up_if_due()
        finally:
            self.database.close()

    def back_up_if_due(self, progress: Progress | None = None) -> None:
        """If this object has changed anything. A large database is not copied for every small change."""
        if self.database.changed:
            recent = (abs(datetime.now(UTC) - each.made) < _BETWEEN_BACKUPS for each in backups_of(self.folder))
            if self.database.size < _QUICKLY_COPIED or not any(recent):
                self.back_up_quietly(progress)

    def back_up_quietly(self, progress: Progress | None = None) -> None:
        """The work that went before has succeeded, whatever becomes of this."""
        try:
            self.database.back_up(progress or Progress())
        except ShotseekError as error:
            logging.getLogger("shotseek").warning("No backup was made. %s", error)

    def copy_to(self, folder: Path, progress: Progress) -> None:
        """All but its backups, into a new or empty folder. The database comes last, so a part is never a library."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(not entry.name.startswith(".") for entry in folder.iterdir()):
                raise ShotseekError(f"{folder} holds other files. A copy of the library needs a new or empty folder.")
            try:
                self._copy_files(folder, progress)
            except BaseException:
                for name in (stores.FOLDER, GUESTS):
                    shutil.rmtree(folder / name, ignore_errors=True)
                (folder / f".{FILE_NAME}").unlink(missing_ok=True)
                raise
        except OSError as error:
            raise ShotseekError(f"Cannot copy the library to {folder}: {error.strerror or error}.") from error

    def _copy_files(self, folder: Path, progress: Progress) -> None:
        with self.database.reading() as connection:
            own = [store.held() for store in stores.read_stores(self.folder, connection).values()]
            copy_database(connection, folder / f".{FILE_NAME}", progress)
        for number, store in enumerate(own):
            progress.report("Copying the library", number / len(own))
            data, copy = store.mapped(), stores.Store(folder, store.name, 0, store.generation)
            copy.append(data[at : at + (1 << 20)].tobytes() for at in range(0, len(data), 1 << 20))
        if (self.folder / GUESTS).is_dir():
            shutil.copytree(self.folder / GUESTS, folder / GUESTS)
        (folder / f".{FILE_NAME}").replace(folder / FILE_NAME)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def catalogue(self) -> Catalogue:
        """The library as it is now. The same object is returned until something changes."""
        with self._loading:
            # It goes round again if a compaction may have taken its files while it was being read.
            while True:
                with self.database.reading() as connection:
                    revision = connection.execute("SELECT revision FROM state").fetchone()[0]
                    if self._catalogue and self._catalogue.revision == revision:
                        return self._catalogue
                    self._catalogue = Catalogue(self.folder, connection, self._catalogue)
                if all(store.is_held for store in self._catalogue.stores.values()):
                    return self._catalogue

    def revision(self) -> int:
        with self.database.reading() as connection:
            return connection.execute("SELECT revision FROM state").fetchone()[0]

    def forget_catalogue(self) -> None:
        """The files that it has open keep their space on the disk."""
        with self._loading:
            self._catalogue = None

    def keyframes(self, span: Span, slots: int) -> list[Keyframe]:
        """For each of a span's equal slots, the keyframe inside the span that is nearest to its middle.

        A span that holds no keyframe gets the nearest from its video.
        """
        with self.database.reading() as connection:
            query = "SELECT generation FROM stores WHERE name = ?"
            generation = connection.execute(query, (stores.KEYFRAMES,)).fetchone()
            query = """SELECT time, extents.offset + keyframes.offset, keyframes.size
                       FROM keyframes JOIN extents USING (video_id) WHERE video_id = ? AND store = ?"""
            keys = (span.video_id, stores.KEYFRAMES)
            rows = connection.execute(f"{query} AND time >= ? AND time < ?", (*keys, span.start, span.end)).fetchall()
            rows = rows or connection.execute(query, keys).fetchall()
        if not rows:
            return []
        middles = (span.start + (span.end - span.start) * (slot + 0.5) / slots for slot in range(slots))
        chosen = [min(rows, key=lambda row: abs(row[0] - middle)) for middle in middles]
        catalogue = self.catalogue()
        if (catalogue.stores[stores.KEYFRAMES].generation,) != generation:  # it was compacted meanwhile
            return self.keyframes(span, slots)
        pictures = catalogue.mapped(stores.KEYFRAMES)
        return [Keyframe(time, pictures[offset : offset + size].tobytes()) for time, offset, size in chosen]
