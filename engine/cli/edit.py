"""Split a shot, merge two, or move the boundary between them. Features, marks and labels follow."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.cli.keeping_up import embed_again
from shotseek.engine.cli.terminal import DONE, SHOT_HEADINGS, print_table, progress_bar, say, shot_cells
from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.editing import ShotEdit, apply_edit, frame_at, merge, move, split
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import SLACK_SECONDS, find_called, typed_seconds
from shotseek.engine.library.records import Video
from shotseek.engine.timeline import Span, clock

_NEAR_SECONDS = 0.5  # of the boundary that is meant


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    kinds, at = parser.add_mutually_exclusive_group(required=True), "FILE@SECONDS"
    kinds.add_argument("--split", metavar=at, help="start a new shot at the frame on show then")
    kinds.add_argument("--merge", metavar=at, help="remove the boundary at about that time")
    kinds.add_argument("--move", metavar=(at, "SECONDS"), nargs=2, help="move that boundary to the second time")


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library:
        edit = _planned(library.catalogue(), options)
        with progress_bar() as progress:
            notice = apply_edit(library, edit, progress).notice
        catalogue = library.catalogue()
        rows = [catalogue.rows_under(span)[0] for span in edit.new_spans]
        print_table(SHOT_HEADINGS, [shot_cells(catalogue.shot(row)) for row in rows])
        if notice:
            say(notice)
        embed_again(library, [edit.video_id])
    return DONE


def _planned(catalogue: Catalogue, options: Namespace) -> ShotEdit:
    name, at, time = (options.move[0] if options.move else options.split or options.merge or "").rpartition("@")
    if not at:
        raise ShotseekError("Name the video and the time, as FILE@SECONDS.")
    video = find_called(catalogue, name.strip())
    ticks = _ticks(video, time)
    if options.split:
        return split(catalogue, video.id, frame_at(video, ticks)[0])
    shot = catalogue.whole(Span(video.id, ticks, ticks + 1))
    boundary = min(shot.start, shot.end, key=lambda edge: abs(edge - ticks))
    if video.track.seconds(abs(boundary - ticks)) > _NEAR_SECONDS:
        start, end = (clock(video.track.seconds(edge)) for edge in (shot.start, shot.end))
        raise ShotseekError(f"There is no boundary near {time}. The shot there runs from {start} to {end}.")
    if options.merge:
        return merge(catalogue, video.id, boundary)
    return move(catalogue, video.id, boundary, frame_at(video, _ticks(video, options.move[1]))[0])


def _ticks(video: Video, text: str) -> int:
    track = video.track
    if (ticks := int((typed_seconds(text) + SLACK_SECONDS) / track.time_base)) >= track.duration:
        lasts = track.seconds(track.duration)
        raise ShotseekError(f"{text.strip()} is past the end of the video, which lasts {lasts:g} s.")
    return ticks
