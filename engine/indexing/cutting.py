"""How a video is to be split into shots."""

import zlib
from dataclasses import dataclass

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import Video
from shotseek.engine.media.boundaries import USUAL_SENSITIVITY

_FOUND, _WHOLE, _IMPORTED, _EDITED = "found", "whole", "imported", "edited"


@dataclass(frozen=True)
class Cutting:
    label: str  # stored with the video, so that asking for the same again does nothing
    cuts: tuple[int, ...] | None  # in ticks; None to find them
    sensitivity: float = USUAL_SENSITIVITY

    @classmethod
    def found(cls, sensitivity: float = USUAL_SENSITIVITY) -> "Cutting":
        return cls(f"{_FOUND} {sensitivity:g}", None, sensitivity)

    @classmethod
    def whole(cls) -> "Cutting":
        return cls(_WHOLE, ())

    @classmethod
    def imported(cls, cuts: list[int]) -> "Cutting":
        return cls(f"{_IMPORTED} {zlib.crc32(repr(cuts).encode()):08x}", tuple(cuts))

    @classmethod
    def edited(cls, video: Video, cuts: list[int]) -> "Cutting":
        return cls(f"{_EDITED} {zlib.crc32(repr(cuts).encode()):08x}, {_unedited(video)}", tuple(cuts))

    @classmethod
    def kept(cls, catalogue: Catalogue, video: Video) -> "Cutting":
        """The cuts that a video already has."""
        rows = catalogue.rows_of(video.id)
        return cls(video.cutting, tuple(catalogue.shots["start"][rows.start + 1 : rows.stop].tolist()))

    @classmethod
    def like(cls, video: Video | None) -> "Cutting":
        """For a new version of a video, or for a new video."""
        kind, _, detail = (_unedited(video) if video else "").partition(" ")
        return cls.whole() if kind == _WHOLE else cls.found(float(detail) if kind == _FOUND else USUAL_SENSITIVITY)

    @staticmethod
    def was_imported(video: Video) -> bool:
        return video.cutting.startswith(_IMPORTED)

    @staticmethod
    def was_edited(video: Video) -> bool:
        return video.cutting.startswith(_EDITED)

    @classmethod
    def asked_for(cls, whole_files: bool, sensitivity: float | None) -> "Cutting | None":
        if sensitivity is None:
            return cls.whole() if whole_files else None
        if whole_files:
            raise ShotseekError("Whole files have no cuts to be sensitive to. Choose one or the other.")
        if not 0 <= sensitivity <= 1:
            raise ShotseekError("The sensitivity must be from 0 to 1.")
        return cls.found(sensitivity)

    def overrules(self, video: Video) -> bool:
        """Imported and edited cuts are somebody's work, and only an import replaces them."""
        return self.label != video.cutting and not self.was_imported(video) and not self.was_edited(video)


def _unedited(video: Video) -> str:
    """How its shots were arrived at before any edit."""
    return video.cutting.rpartition(", ")[2]
