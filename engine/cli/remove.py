"""Take videos out of a library. The files themselves are not touched."""

from argparse import ArgumentParser, Namespace

from shotseek.engine.cli.terminal import DONE, say
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import count_marks
from shotseek.engine.library.names import find_videos
from shotseek.engine.library.writer import remove_videos
from shotseek.engine.phrases import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("videos", metavar="VIDEO", nargs="+", help="a video's name or path, or a folder of them")
    parser.add_argument("--with-marks", action="store_true", help="go ahead even if their marks or labels are lost")


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library:
        ids = {video.id for name in options.videos for video in find_videos(library.catalogue(), name)}
        marks = count_marks(library)
        counts = {
            "mark": sum(marks[each] for each in ids),
            "labelled shot": sum(span.video_id in ids for span in load_labels(library)),
        }
        lost = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        if lost and not options.with_marks:
            raise ShotseekError(f"That would lose {lost}. Add --with-marks to go ahead.")
        remove_videos(library, ids)
    say(f"Removed {counted(len(ids), 'video')}.")
    return DONE
