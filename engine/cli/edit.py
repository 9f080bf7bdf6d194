"""Split a shot, merge two, or move the boundary between them. Features, marks and labels follow."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.cli.terminal import DONE, SHOT_HEADINGS, print_table, progress_bar, say, shot_cells


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    kinds, at = parser.add_mutually_exclusive_group(required=True), "FILE@SECONDS"
    kinds.add_argument("--split", metavar=at, help="start a new shot at the frame on show then")
    kinds.add_argument("--merge", metavar=at, help="remove the boundary at about that time")
    kinds.add_argument("--move", metavar=(at, "SECONDS"), nargs=2, help="move that boundary to the second time")


def run(options: Namespace) -> int:
    video, at, time = (options.move[0] if options.move else options.split or options.merge or "").rpartition("@")
    if not at:
        raise ShotseekError("Name the video and the time, as FILE@SECONDS.")
    with Library(options.library) as library, progress_bar() as progress:
        if options.move:
            change = library.move_boundary(video.strip(), time, options.move[1], progress=progress)
        else:
            edit = library.split_shot if options.split else library.merge_shots
            change = edit(video.strip(), time, progress=progress)
    print_table(SHOT_HEADINGS, map(shot_cells, change.shots))
    for note in change.notes:
        say(note)
    return DONE
