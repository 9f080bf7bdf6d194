"""Giving back the space of videos that were removed, replaced or edited.

What still counts in a store is copied to its next generation, which one transaction then puts in use. Until then the
copy is a stray file, and afterwards the old one is, so a kill at any point leaves only something to tidy away.
"""

import gc
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import disks, stores
from shotseek.engine.library.backups import DamagedLibraryError, fault_in
from shotseek.engine.library.database import NoRoomError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import Network, read_networks
from shotseek.engine.library.patches import PATCHES, Place, Splice, read_splices, record_of
from shotseek.engine.library.stores import KEYFRAMES, TIME_TYPE, Store, read_stores
from shotseek.engine.library.vocabularies import VocabularyRecord, stores_of
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.progress import Progress
from shotseek.engine.streams.registry import decoded_streams

_CHUNK = 1 << 20
_STAGE = "Compacting the library"


@dataclass
class CompactReport:
    """Bytes in the stores and the database."""

    before: int
    after: int = 0

    def __str__(self) -> str:
        left = f"Without its backups, the library takes {_sized(self.after)}."
        if self.after >= self.before:
            return f"There was no space to give back. {left}"
        return f"Gave back {_sized(self.before - self.after)}. {left}"


@dataclass
class _Part:
    """What a store holds of one video."""

    key: tuple  # of its row in the database
    checked: list[tuple[int, int, int]]  # the offset, size and checksum of all that was written for it
    places: list[Place]  # of the bytes that count now, in order
    keyframes: list[tuple[int, int]] = field(default_factory=list)  # time and size, if an edit has scattered them
    written: tuple[int, int, int] = (0, 0, 0)  # as `checked`, in the next generation

    @property
    def size(self) -> int:
        return sum(size for _, size in self.places)


def compact(library: StoredLibrary, progress: Progress) -> CompactReport:
    """If stopped, it keeps the stores that it has finished."""
    library.database.require_writable()
    with LibraryWriter(library) as writer:
        progress.report("Checking the database")
        with library.database.reading() as connection:
            if fault := fault_in(connection, "quick_check"):
                raise DamagedLibraryError(library.folder, fault)
        report, compaction = CompactReport(_bytes_in(library)), _Compaction(writer, progress)
        writer.delete_stray_files()
        library.forget_catalogue()
        gc.unfreeze()  # as the window leaves old objects out of collections
        gc.collect()  # a catalogue is in a cycle, and keeps the space of the files that it has open
        try:
            compaction.run()
            progress.report("Compacting the database")
            library.database.vacuum()
        finally:
            library.back_up_quietly()  # the older backups know only of the older files
    report.after = _bytes_in(library)
    return report


class _Compaction:
    def __init__(self, writer: LibraryWriter, progress: Progress) -> None:
        self._writer, self._library, self._progress = writer, writer.library, progress
        self._done = self._total = 0
        with self._library.database.reading() as connection:
            self._stores = read_stores(self._library.folder, connection)
            self._networks = {each.store: each for each in read_networks(connection, "dimensions")}
            self._vocabularies = [VocabularyRecord(*row) for row in connection.execute("SELECT * FROM vocabularies")]
            latest = connection.execute("SELECT video_id, offset, size FROM extents WHERE store = ?", (PATCHES,))
            records = self._stores[PATCHES].mapped() if PATCHES in self._stores else np.empty(0, np.uint8)
            self._splices = {video_id: read_splices(records, (offset, size)) for video_id, offset, size in latest}

    def run(self) -> None:
        """The smallest go first, to make room for the largest."""
        due = []
        for group in self._groups():
            parts = self._parts(group)
            sizes = {name: sum(part.size for part in own) for name, own in parts.items()}
            scattered = any(len(part.checked) > 1 for own in parts.values() for part in own)
            if scattered or any(stores.size_of(self._stores[name].path) != size for name, size in sizes.items()):
                due.append((sum(sizes.values()), group))
        self._total = sum(size for size, _ in due)
        for size, group in sorted(due):
            if (lacking := size - disks.free_bytes(self._library.folder)) > 0:
                raise NoRoomError(
                    f"Compacting {self._library.folder} needs {_sized(lacking)} more free space, for a copy of what "
                    "stays. What was finished is kept."
                )
            self._rewrite(group)
        if PATCHES in self._stores and stores.size_of(self._stores[PATCHES].path):
            with self._writer.changing() as connection:  # every edit is now part of its stores
                connection.execute("DELETE FROM extents WHERE store = ?", (PATCHES,))
                _put_in_use(connection, self._next_generation(PATCHES))

    def _groups(self) -> list[tuple[str, ...]]:
        """A stream's stores change together, since their rows are in step."""
        records = [None, *self._vocabularies]
        streams = {tuple(stores_of(stream, record)) for stream, record in product(decoded_streams(), records)}
        whole = {PATCHES, *(record.store("vocabulary") for record in self._vocabularies)}
        alone = [(name,) for name in set(self._stores).difference(whole, *streams)]
        return [own for group in (*streams, *alone) if (own := tuple(filter(self._stores.__contains__, group)))]

    def _parts(self, group: tuple[str, ...]) -> dict[str, list[_Part]]:
        self._progress.check()
        with self._library.database.reading() as connection:
            self._stores = read_stores(self._library.folder, connection)
            if network := self._networks.get(group[0]):
                return {network.store: _embedding_parts(connection, network)}
            return {name: self._video_parts(connection, name) for name in group}

    def _video_parts(self, connection: sqlite3.Connection, store: str) -> list[_Part]:
        parts, query = [], "SELECT video_id, offset, size, checksum FROM extents WHERE store = ? ORDER BY video_id"
        for video_id, offset, size, checksum in connection.execute(query, (store,)).fetchall():
            parts.append(part := _Part((video_id,), [(offset, size, checksum)], [(offset, size)]))
            for splice in self._splices.get(video_id, {}).get(store, []):
                if splice.offset >= offset + size:  # or the part was rebuilt with the edit in it
                    part.checked.append((splice.offset, splice.size, splice.checksum))
                    part.places = _spliced(part.places, splice)
            if store == KEYFRAMES and len(part.checked) > 1:
                own = "SELECT time, offset, size FROM keyframes WHERE video_id = ? ORDER BY time"
                rows = connection.execute(own, (video_id,)).fetchall()
                part.places = [(offset + at, length) for _, at, length in rows]
                part.keyframes = [(time, length) for time, _, length in rows]
        return parts

    def _rewrite(self, group: tuple[str, ...]) -> None:
        parts = self._parts(group)
        copies = {name: self._copied(parts[name], self._next_generation(name)) for name in group}
        with self._writer.changing() as connection:
            if network := self._networks.get(group[0]):
                self._record_embeddings(connection, network, parts[network.store], copies[network.store])
            else:
                for name, copy in copies.items():
                    _record_videos(connection, parts[name], copy)
                self._forget_splices(connection, group)
        self._library.database.checkpoint()
        self._writer.delete_stray_files()

    def _next_generation(self, name: str) -> Store:
        """Numbered by the revision, so that no two files ever share a name."""
        copy = Store(self._library.folder, name, 0, self._library.revision() + 1)
        copy.path.unlink(missing_ok=True)
        return copy

    def _copied(self, parts: list[_Part], copy: Store) -> Store:
        """Damage is refused, or it would get a good checksum."""

        def chunks(offset: int) -> Iterator[bytes]:
            for part in parts:
                if any(zlib.crc32(old[at : at + size].data) != checksum for at, size, checksum in part.checked):
                    raise ShotseekError(f"The store {copy.name} is damaged. Run `shotseek check`, and then compact.")
                checksum = 0
                for at, size in part.places:
                    for first in range(at, at + size, _CHUNK):
                        yield (chunk := old[first : min(first + _CHUNK, at + size)].tobytes())
                        checksum, self._done = zlib.crc32(chunk, checksum), self._done + len(chunk)
                        self._progress.report(_STAGE, self._done / max(self._done, self._total))
                part.written = offset, part.size, checksum
                offset += part.size

        old = self._stores[copy.name].mapped()
        return replace(copy, size=copy.size + copy.append(chunks(copy.size)).size)

    def _record_embeddings(
        self, connection: sqlite3.Connection, network: Network, parts: list[_Part], copy: Store
    ) -> None:
        """With any that were added meanwhile, as that takes no writer's lock."""
        known, self._stores = {part.key for part in parts}, read_stores(self._library.folder, connection)
        late = [part for part in _embedding_parts(connection, network) if part.key not in known]
        _put_in_use(connection, self._copied(late, copy))
        connection.execute("DELETE FROM embeddings WHERE network_id = ?", (network.id,))
        connection.executemany(
            "INSERT INTO embeddings (network_id, fingerprint, times, offset, checksum) VALUES (?, ?, ?, ?, ?)",
            ((network.id, *part.key[:2], *part.written[::2]) for part in (*parts, *late)),
        )

    def _forget_splices(self, connection: sqlite3.Connection, group: tuple[str, ...]) -> None:
        """Each edited video gets a new chain of patches, for the stores that are still to be done."""
        changed = [video_id for video_id, own in self._splices.items() if not own.keys().isdisjoint(group)]
        if not changed:
            return
        patches, records = self._stores[PATCHES], []
        end = patches.size
        for video_id in changed:
            own = {name: splices for name, splices in self._splices[video_id].items() if name not in group}
            self._splices[video_id], latest = own, None
            for turn in range(max([1, *map(len, own.values())])):
                records.append(record_of({name: each[turn] for name, each in own.items() if each[turn:]}, latest))
                latest, end = (end, len(records[-1])), end + len(records[-1])
            assert latest
            query = "UPDATE extents SET offset = ?, size = ?, checksum = ? WHERE video_id = ? AND store = ?"
            connection.execute(query, (*latest, zlib.crc32(records[-1]), video_id, PATCHES))
        patches.append(records)
        _put_in_use(connection, replace(patches, size=end))


def _embedding_parts(connection: sqlite3.Connection, network: Network) -> list[_Part]:
    query = """SELECT fingerprint, times, offset, checksum FROM embeddings
               WHERE network_id = ? AND fingerprint IN (SELECT fingerprint FROM videos) ORDER BY offset"""
    parts = []
    for fingerprint, times, offset, checksum in connection.execute(query, (network.id,)):
        size = len(times) // TIME_TYPE.itemsize * network.dimensions
        parts.append(_Part((fingerprint, times, offset), [(offset, size, checksum)], [(offset, size)]))
    return parts


def _spliced(places: list[Place], splice: Splice) -> list[Place]:
    before, after, start = [], [], 0
    for offset, size in places:
        kept, skipped = min(size, splice.at - start), max(0, splice.at + splice.replaced - start)
        before.append((offset, kept))
        after.append((offset + skipped, size - skipped))
        start += size
    return [place for place in (*before, (splice.offset, splice.size), *after) if place[1] > 0]


def _record_videos(connection: sqlite3.Connection, parts: list[_Part], copy: Store) -> None:
    _put_in_use(connection, copy)
    connection.executemany(
        "UPDATE extents SET offset = ?, size = ?, checksum = ? WHERE video_id = ? AND store = ?",
        ((*part.written, *part.key, copy.name) for part in parts),
    )
    for part in parts:
        offset = 0
        for time, size in part.keyframes:
            query = "UPDATE keyframes SET offset = ? WHERE video_id = ? AND time = ?"
            connection.execute(query, (offset, *part.key, time))
            offset += size


def _put_in_use(connection: sqlite3.Connection, store: Store) -> None:
    query = "UPDATE stores SET size = ?, generation = ? WHERE name = ?"
    connection.execute(query, (store.size, store.generation, store.name))


def _bytes_in(library: StoredLibrary) -> int:
    library.database.checkpoint()
    return library.database.size + sum(map(stores.size_of, stores.files_in(library.folder)))


def _sized(size: int) -> str:
    unit, name = next((each for each in ((10**9, "GB"), (10**6, "MB")) if size >= each[0]), (1000, "kB"))
    return f"{size / unit:,.1f} {name}"
