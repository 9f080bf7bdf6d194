"""A library's videos and shots at one moment, as arrays."""

from shotseek.engine.api.library import Library
from shotseek.engine.indexing.backfilling import incomplete_ids
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.records import Video
from shotseek.engine.library.removing import WouldLoseWorkError, refuse_losing_work
from shotseek.engine.library.sketches import needs_sketches
from shotseek.engine.search.spans import covered, rows_holding, shot_spans
from shotseek.engine.timeline import Span

__all__ = [
    "Catalogue",
    "Span",
    "Video",
    "catalogue_of",
    "covered",
    "is_writable",
    "lacks_streams",
    "needs_sketches",
    "rows_holding",
    "shot_spans",
    "span_array",
    "work_in",
]


def catalogue_of(library: Library) -> Catalogue:
    """The same object, until something changes. What showing it needs is worked out now, off the GUI thread."""
    catalogue = library._stored.catalogue()
    _ = JoinedTimeline.of(catalogue).shot_edges, lacks_streams(catalogue)
    return catalogue


def is_writable(library: Library) -> bool:
    return library._stored.database.writable


def lacks_streams(catalogue: Catalogue) -> bool:
    """If so, `Library.catch_up` is one of the changes of which a library takes one at a time."""
    return catalogue.derived("lacks streams", lambda: len(incomplete_ids(catalogue)) > 0)


def work_in(library: Library, video: Video) -> str:
    """What removing it would lose, in words, if anything."""
    try:
        refuse_losing_work(library._stored, {video.id})
    except WouldLoseWorkError as error:
        return error.work
    return ""
