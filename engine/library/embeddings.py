"""Choosing a library's neural models, and storing their embeddings.

Embeddings are known by a video's content and a time, so they outlast shot edits, new cuts and moves. Each run of them
is appended inside its own transaction, so they need no `LibraryWriter` and keep nobody from writing for long.
"""

import zlib
from collections.abc import Mapping
from dataclasses import astuple

import numpy as np

from shotseek.engine.library.database import new_revision
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import UNIT, Network, read_networks
from shotseek.engine.library.stores import TIME_TYPE, read_stores

Embedded = dict[int, np.ndarray]  # vectors of unit length, by their keyframes' ticks


def chosen_networks(library: StoredLibrary) -> dict[str, Network]:
    """By kind: those that were in use last, even if they are turned off now."""
    with library.database.reading() as connection:
        return {network.kind: network for network in read_networks(connection, "chosen")}


def use_networks(library: StoredLibrary, networks: list[Network]) -> None:
    """These and no others. The embeddings of others are kept, in case they are chosen again."""
    with library.database.writing() as connection:
        before = read_networks(connection, "active")
        connection.execute("UPDATE networks SET active = 0, chosen = chosen AND ?", (not networks,))
        connection.executemany(
            """INSERT INTO networks VALUES (NULL, ?, ?, ?, ?, ?, 1, 1)
               ON CONFLICT DO UPDATE SET name = excluded.name, chosen = 1, active = 1""",
            (astuple(network)[:-1] for network in networks),
        )
        after = read_networks(connection, "active")
        # Before its file is made, or a writer would tidy that away.
        connection.executemany(
            "INSERT OR IGNORE INTO stores (name, size) VALUES (?, 0)",
            ((each.store,) for each in after if each.dimensions),
        )
        if after != before:
            new_revision(connection)


def save_embeddings(library: StoredLibrary, network: Network, by_fingerprint: Mapping[str, Embedded]) -> None:
    runs = [_as_bytes(np.array(list(embedded.values()))) for embedded in by_fingerprint.values()]
    with library.database.writing() as connection:
        offset = read_stores(library.folder, connection)[network.store].append(runs).offset
        for (fingerprint, embedded), run in zip(by_fingerprint.items(), runs, strict=True):
            row = network.id, fingerprint, offset, np.fromiter(embedded, TIME_TYPE).tobytes(), zlib.crc32(run)
            connection.execute("INSERT INTO embeddings VALUES (?, ?, ?, ?, ?)", row)
            offset += len(run)
        connection.execute("UPDATE stores SET size = ? WHERE name = ?", (offset, network.store))
        new_revision(connection)


def drop_damaged_embeddings(library: StoredLibrary) -> int:
    """Returns how many keyframes lost theirs."""
    damaged = {}
    with library.database.reading() as connection:
        stores = read_stores(library.folder, connection)
        for network in read_networks(connection, "dimensions"):
            stored = stores[network.store].mapped()
            query = "SELECT fingerprint, offset, length(times), checksum FROM embeddings WHERE network_id = ?"
            for fingerprint, offset, size, checksum in connection.execute(query, (network.id,)):
                count = size // TIME_TYPE.itemsize
                if zlib.crc32(stored[offset:][: count * network.dimensions].data) != checksum:
                    damaged[network.id, fingerprint, offset] = count
    if damaged:
        with library.database.writing() as connection:
            query = "DELETE FROM embeddings WHERE network_id = ? AND fingerprint = ? AND offset = ?"
            connection.executemany(query, damaged)
            new_revision(connection)
    return sum(damaged.values())


def _as_bytes(vectors: np.ndarray) -> bytes:
    return np.clip(np.rint(np.nan_to_num(vectors) * UNIT), -127, 127).astype(np.int8).tobytes()
