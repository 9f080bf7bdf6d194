"""Keeping an open library's work safe."""

from dataclasses import dataclass
from pathlib import Path

from shotseek.engine.api.library import Library
from shotseek.engine.library.backups import DamagedLibraryError
from shotseek.engine.library.restoring import offer_for
from shotseek.engine.progress import Progress


@dataclass(frozen=True)
class Damage:
    folder: Path
    finding: str
    offer: str  # what restoring would do

    @classmethod
    def of(cls, error: DamagedLibraryError) -> "Damage":
        """It reads the backups."""
        return cls(error.folder, error.finding, offer_for(error))


def back_up_if_due(library: Library, progress: Progress) -> None:
    library._stored.back_up_if_due(progress)


def copy_of(library: Library, folder: Path, progress: Progress) -> Library:
    """In a new or empty folder."""
    library._stored.copy_to(folder, progress)
    return Library(folder, auto_catch_up=False)
