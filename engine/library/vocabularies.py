"""A library's vocabularies, and the names of the stores that streams fill."""

from __future__ import annotations

from dataclasses import dataclass

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.streams.local.version import VERSION

with deferred_imports():
    from shotseek.engine.streams.registry import decoded_streams
    from shotseek.engine.streams.stream import Part, Stream


@dataclass(frozen=True)
class VocabularyRecord:
    """A vocabulary is active once every video is encoded with it. Until then the one before it serves."""

    id: int
    version: int
    files: int  # the size of the library that it was learned for
    bytes: int
    pieces: int  # in its sample
    active: bool

    @property
    def readable(self) -> bool:
        return self.version == VERSION

    def store(self, part: str) -> str:
        return f"{part}-v{self.version}-{self.id}"

    @property
    def video_stores(self) -> list[str]:
        return [store for stream in decoded_streams() if stream.learned for store in stores_of(stream, self)]


def store_of(stream: Stream, part: Part | None = None, vocabulary: VocabularyRecord | None = None) -> str:
    """A store's name carries the version of the code that fills it, and the id of any vocabulary that it depends on.

    With no `part`, it is that of the stream's own rows.
    """
    name = f"{(part or stream.rows).name}-v{stream.version}"
    return f"{name}-{vocabulary.id}" if stream.learned and vocabulary else name


def stores_of(stream: Stream, vocabulary: VocabularyRecord | None = None) -> list[str]:
    return [store_of(stream, part, vocabulary) for part in stream.parts]
