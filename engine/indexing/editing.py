"""Correcting a video's shots: splitting one, merging two, or moving the boundary between them."""

from dataclasses import dataclass, replace
from itertools import pairwise

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.reanalysis import Reanalysis, can_reanalyse
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.edited_marks import Trace, follow_edit, stranded
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.library.recutting import Layout, Stretch, read_extents, replace_shots, swap_layout
from shotseek.engine.library.stores import Extent
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import STEPS_PER_SECOND, Span, step_count


@dataclass(frozen=True)
class Undoing:
    """What an edit replaced, beside the boundaries."""

    cuttings: tuple[str, str] = ("", "")  # the video's, as the edit left it and as it found it
    shot_ids: tuple[int, ...] = ()
    work: tuple[Trace, ...] = ()
    layout: Layout | None = None
    extents: frozenset[Extent] = frozenset()  # as it left them. While they stay so, `layout` can be put back.


@dataclass(frozen=True)
class ShotEdit:
    """Neighbouring shots become others that cover the same time. `before` and `after` are their edges, in ticks."""

    video_id: int
    fingerprint: str
    before: tuple[int, ...]
    after: tuple[int, ...]
    undoing: Undoing = Undoing()

    @property
    def old_spans(self) -> list[Span]:
        return [Span(self.video_id, *pair) for pair in pairwise(self.before)]

    @property
    def new_spans(self) -> list[Span]:
        return [Span(self.video_id, *pair) for pair in pairwise(self.after)]

    @property
    def notice(self) -> str:
        """On an edit that `apply_edit` returned: anything to tell the user about the one that was applied."""
        count = stranded(self.undoing.work, self.after)
        return f"The marks disagree, so {counted(count, 'mark')} stayed behind with the old times." if count else ""


def split(catalogue: Catalogue, video_id: int, at_ticks: int) -> ShotEdit:
    """The frame that begins at `at_ticks` becomes the first of a new shot."""
    video, edges = _video(catalogue, video_id), _edges(catalogue, video_id)
    if at_ticks in edges[:-1]:
        raise ShotseekError("A shot already begins at this frame.")
    if not 0 < at_ticks < edges[-1]:
        raise ShotseekError("That time is outside the video.")
    start, end = next(pair for pair in pairwise(edges) if at_ticks < pair[1])
    return _planned(video, (start, end), (start, at_ticks, end))


def merge(catalogue: Catalogue, video_id: int, boundary_ticks: int) -> ShotEdit:
    start, boundary, end = _around(catalogue, video_id, boundary_ticks, "has no shot {} it to merge with")
    return _planned(catalogue.videos[video_id], (start, boundary, end), (start, end))


def move(catalogue: Catalogue, video_id: int, boundary_ticks: int, to_ticks: int) -> ShotEdit:
    start, boundary, end = _around(catalogue, video_id, boundary_ticks, "has no shot {} it, so this end cannot move")
    if to_ticks == boundary:
        raise ShotseekError("The boundary is already at this frame.")
    if not start < to_ticks < end:
        raise ShotseekError("A boundary must stay inside the two shots that it divides. To remove one, merge them.")
    return _planned(catalogue.videos[video_id], (start, boundary, end), (start, to_ticks, end))


def frame_at(video: Video, ticks: int) -> tuple[int, int]:
    """The start and end of the frame on show at a time. It reads the file."""
    _require_file(video)
    with video.open() as reader:
        frame = next(reader.frames(ticks), None)
    if frame is None:
        raise ShotseekError("That time is outside the video.")
    return frame.start, frame.end


def apply_edit(library: StoredLibrary, edit: ShotEdit, progress: Progress) -> ShotEdit:
    """Whole or not at all. Returns the edit that undoes it.

    Marks and labels that were changed on these shots since then follow the undoing as they would any edit.
    """
    with LibraryWriter(library) as writer:
        catalogue = library.catalogue()
        video = _video(catalogue, edit.video_id)
        rows = catalogue.rows_under(Span(video.id, edit.before[0], edit.before[-1]))
        if video.source.fingerprint != edit.fingerprint or list(map(catalogue.span, rows)) != edit.old_spans:
            raise ShotseekError(f"These shots of {video.path.name} have changed since, so the edit no longer applies.")
        undoing, appended = edit.undoing, list[Extent]()
        with library.database.reading() as connection:
            layout = undoing.layout if read_extents(connection, video.id) == undoing.extents else None
        if layout is None or any(extent.store not in catalogue.stores for extent in layout.extents):
            layout, appended = writer.patch(_analysed(writer, catalogue, video, edit, progress))
        progress.check()

        cuts = sorted({*_edges(catalogue, video.id)}.difference(edit.before).union(edit.after))[1:-1]
        left, found = undoing.cuttings
        cutting = found if left and video.cutting == left else Cutting.edited(video, cuts).label
        with writer.changing(appended) as connection:
            old_layout = swap_layout(connection, layout)
            replace_shots(connection, video.id, edit.after, undoing.shot_ids, cutting)
            traces = follow_edit(connection, video.id, edit.before, edit.after, undoing.work)
    ids = tuple(catalogue.shot(row).id for row in rows)
    undoing = Undoing((cutting, video.cutting), ids, traces, old_layout, layout.extents)
    return replace(edit, before=edit.after, after=edit.before, undoing=undoing)


def _analysed(writer: LibraryWriter, catalogue: Catalogue, video: Video, edit: ShotEdit, progress: Progress) -> Stretch:
    _require_file(video)
    if catalogue.vocabulary is None or not can_reanalyse(catalogue, video):
        raise ShotseekError(f"{video.path} has no up-to-date features. `shotseek check` rebuilds them.")
    source = video.source.as_now()
    try:
        stretch = Reanalysis(
            writer, catalogue, catalogue.vocabulary, video, edit.before, edit.after, progress
        ).stretch()
    except UnreadableVideoError as error:
        raise ShotseekError(f"Cannot read {video.path}: {error}.") from error
    if not source.is_untouched():
        raise ShotseekError(f"{video.path} changed or went away while it was being read.")
    return stretch


def _video(catalogue: Catalogue, video_id: int) -> Video:
    if video_id not in catalogue.videos:
        raise ShotseekError("That video is no longer in the library.")
    return catalogue.videos[video_id]


def _edges(catalogue: Catalogue, video_id: int) -> list[int]:
    rows = catalogue.rows_of(_video(catalogue, video_id).id)
    return [0, *catalogue.shots["end"][rows.start : rows.stop].tolist()]


def _around(catalogue: Catalogue, video_id: int, boundary: int, at_an_end: str) -> list[int]:
    """The edges of the two shots that meet at a boundary."""
    edges = _edges(catalogue, video_id)
    if boundary not in edges:
        raise ShotseekError("No shot begins at that time.")
    if boundary in (0, edges[-1]):
        which, side = ("last", "after") if boundary else ("first", "before")
        raise ShotseekError(f"The {which} shot of a video {at_an_end.format(side)}.")
    place = edges.index(boundary)
    return edges[place - 1 : place + 2]


def _planned(video: Video, before: tuple[int, ...], after: tuple[int, ...]) -> ShotEdit:
    after = tuple(map(int, after))
    if len({step_count(edge, video.track.time_base) for edge in after}) < len(after):
        raise ShotseekError(
            f"That would leave a shot too short to analyse. Any shot of {1 / STEPS_PER_SECOND:g} s is long enough."
        )
    return ShotEdit(video.id, video.source.fingerprint, before, after)


def _require_file(video: Video) -> None:
    if not video.path.exists():
        raise ShotseekError(f"Editing shots needs the video, and {video.path} is missing. Is its drive connected?")
    if not is_in_place(video):
        raise ShotseekError(f"{video.path} has changed or cannot be read. Index it again before editing its shots.")
