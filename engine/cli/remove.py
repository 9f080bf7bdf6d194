"""Take videos, or their imported text, out of a library. The files themselves are not touched."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from shotseek.engine.cli.terminal import DONE, say
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import count_marks
from shotseek.engine.library.names import find_videos
from shotseek.engine.library.transcripts import Origin, Transcript, load_stamps, save_transcripts
from shotseek.engine.library.writer import LibraryWriter, remove_videos
from shotseek.engine.phrases import counted, listed


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("videos", metavar="VIDEO", nargs="+", help="a video's name or path, or a folder of them")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--with-marks", action="store_true", help="go ahead even if their marks or labels are lost")
    what.add_argument("--imported-text", action="store_true", help="keep them, and take out all their imported text")
    what.add_argument("--subtitles", metavar="FILE", type=Path, help="keep them, and take out what this file gave")


def run(options: Namespace) -> int:
    with StoredLibrary(options.library) as library:
        ids = {video.id for name in options.videos for video in find_videos(library.catalogue(), name)}
        if options.imported_text or options.subtitles:
            say(_remove_text(library, ids, options.subtitles))
            return DONE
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


def _remove_text(library: StoredLibrary, ids: set[int], file: Path | None) -> str:
    with LibraryWriter(library):
        names = {each: own for each, own in load_stamps(library, Origin.IMPORTED).items() if each in ids}
        kept = {
            each: [Transcript(name, None) for name in own if file and name != file.name] for each, own in names.items()
        }
        changed = save_transcripts(library, Origin.IMPORTED, kept, keep_others=False)
    if file and not changed:
        files = sorted(set().union(*names.values()) - {""})
        others = f" These were:{listed(files)}" if files else ""
        raise ShotseekError(f"No subtitles called {file.name} were imported for that.{others}")
    if not changed:
        return "Nothing changed: there is no imported text to remove."
    return f"Removed {file.name if file else 'the imported text'} from {counted(len(changed), 'video')}."
