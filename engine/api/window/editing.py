"""Shot edits at a frame of the player. Each looks for its shot as the library is when it runs."""

from shotseek.engine.api.library import Library
from shotseek.engine.api.results import Change
from shotseek.engine.indexing import editing
from shotseek.engine.indexing.edit_points import frames_from
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

__all__ = ["merge_with_next", "move_end", "move_start", "nudge_end", "split"]


def split(library: Library, frame: Span, progress: Progress) -> Change:
    return library._edit(editing.split(library._stored.catalogue(), frame.video_id, frame.start), progress)


def merge_with_next(library: Library, frame: Span, progress: Progress) -> Change:
    catalogue = library._stored.catalogue()
    return library._edit(editing.merge(catalogue, frame.video_id, catalogue.whole(frame).end), progress)


def move_start(library: Library, frame: Span, progress: Progress) -> Change:
    catalogue = library._stored.catalogue()
    return library._edit(editing.move(catalogue, frame.video_id, catalogue.whole(frame).start, frame.start), progress)


def move_end(library: Library, frame: Span, progress: Progress) -> Change:
    catalogue = library._stored.catalogue()
    return library._edit(editing.move(catalogue, frame.video_id, catalogue.whole(frame).end, frame.end), progress)


def nudge_end(library: Library, shot: Span, frames: int, progress: Progress) -> Change:
    """Of the shot that now begins where this one did."""
    catalogue = library._stored.catalogue()
    end, video = catalogue.whole(shot).end, catalogue.videos[shot.video_id]
    return library._edit(editing.move(catalogue, video.id, end, frames_from(video, end, frames)), progress)
