"""A library's local-motion features: its vocabularies, and the stores that each one fills."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.streams.local.vocabulary import VERSION

PIECE_TYPE = np.dtype([("start", "<i8"), ("end", "<i8")])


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
        return [self.store(part) for part in ("pieces", "vectors", "codes", "steps")]
