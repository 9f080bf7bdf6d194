"""Bins and ratings, as snapshots whose rules say what an action changes. They are those that `Bin` goes by."""

from dataclasses import dataclass, field

from shotseek.engine.api.bins import Clip, as_clips
from shotseek.engine.api.library import Library
from shotseek.engine.formats.writing.excerpts import STILL_SECONDS
from shotseek.engine.library import bins, ratings
from shotseek.engine.library.bins import LONGEST_NOTE, BinChanges, StoredBins, StoredClip
from shotseek.engine.library.ratings import MOST_STARS, RatingChanges, Ratings

__all__ = [
    "LONGEST_NOTE",
    "MOST_STARS",
    "STILL_SECONDS",
    "BinChanges",
    "RatingChanges",
    "Ratings",
    "Selects",
    "StoredBins",
    "StoredClip",
    "clips_of",
    "save_bins",
    "save_ratings",
]


@dataclass(frozen=True)
class Selects:
    bins: StoredBins = field(default_factory=StoredBins)
    ratings: Ratings = field(default_factory=lambda: Ratings({}))

    @classmethod
    def of(cls, library: Library) -> "Selects":
        found = cls(bins.load_bins(library._stored), ratings.load_ratings(library._stored))
        _ = found.bins.contents  # put in order here, and not on the GUI thread
        return found


def clips_of(library: Library, clips: list[StoredClip]) -> list[Clip]:
    return as_clips(library._stored, clips)


def save_bins(library: Library, changes: BinChanges) -> None:
    bins.save_bins(library._stored, changes)


def save_ratings(library: Library, changes: RatingChanges) -> None:
    ratings.save_ratings(library._stored, changes)
