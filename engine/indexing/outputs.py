"""What one decoding of a video is to compute."""

from dataclasses import dataclass

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import Video
from shotseek.engine.library.stores import KEYFRAMES
from shotseek.engine.library.vocabularies import VocabularyRecord, stores_of
from shotseek.engine.streams.registry import decoded_streams
from shotseek.engine.streams.stream import Stream


@dataclass(frozen=True)
class Outputs:
    """It carries the streams themselves, so a worker needs no registry of its own."""

    streams: tuple[Stream, ...]
    thumbnails: bool = False  # and the faces in them
    text: bool = False  # the file's own subtitles

    @classmethod
    def of_new_video(cls) -> "Outputs":
        return cls(tuple(decoded_streams()), thumbnails=True, text=True)

    @classmethod
    def lacking(cls, catalogue: Catalogue, record: VocabularyRecord | None, video: Video) -> "Outputs":
        streams = (
            stream
            for stream in decoded_streams()
            if not all(catalogue.has(video.id, store) for store in stores_of(stream, record))
        )
        return cls(tuple(streams), thumbnails=not catalogue.has(video.id, KEYFRAMES))

    @property
    def names(self) -> list[str]:
        return [stream.name for stream in self.streams] + ["thumbnails"] * self.thumbnails

    def stores(self, record: VocabularyRecord) -> list[str]:
        return [store for stream in self.streams for store in stores_of(stream, record)] + [KEYFRAMES] * self.thumbnails
