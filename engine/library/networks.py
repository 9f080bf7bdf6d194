"""The neural models that a library uses."""

import sqlite3
from dataclasses import dataclass

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.library.vocabularies import store_of

with deferred_imports():
    from shotseek.engine.streams import activity, appearance

IMAGE, VIDEO, SPEECH = "image", "video", "speech"  # kinds of model
CLOSEUPS = "close-ups"  # the image model again, for actors
UNIT = 200  # the length of an embedding as it is stored, in bytes


@dataclass(frozen=True)
class Network:
    kind: str
    name: str  # on the Hugging Face Hub, or a folder's absolute path
    fingerprint: str  # of its weights
    dimensions: int = 0
    reads_words: bool = False
    id: int = 0

    @property
    def store(self) -> str:
        return f"{store_of(activity.STREAM if self.kind == VIDEO else appearance.STREAM)}-{self.id}"


def read_networks(connection: sqlite3.Connection, condition: str) -> list[Network]:
    query = f"SELECT kind, name, fingerprint, dimensions, reads_words, id FROM networks WHERE {condition}"
    return [Network(*row) for row in connection.execute(query)]


def read_runs(connection: sqlite3.Connection, network: Network) -> list[tuple[int, int, bytes]]:
    """For each run of embeddings: its video's id, its offset in the store, and its rows' times."""
    query = "SELECT id, offset, times FROM videos CROSS JOIN embeddings USING (fingerprint) WHERE network_id = ?"
    return connection.execute(query, (network.id,)).fetchall()
