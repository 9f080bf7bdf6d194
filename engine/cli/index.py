"""Add footage to a library, creating it if need be."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.api.archive import watchable
from shotseek.engine.api.commands import index_into
from shotseek.engine.api.options import ANY_LANGUAGE, IMAGE_MODEL, NO_MODEL, SPEECH_MODEL, VIDEO_MODEL, NeuralChoice
from shotseek.engine.cli.terminal import DONE, SOME_SKIPPED, print_table, progress_bar, say_outcome, say_report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument(
        "paths", metavar="PATH", nargs="*", help="files, or folders to search through (default: the watched folders)"
    )
    parser.add_argument("--whole-files", action="store_true", help="make each file one shot")
    more = "0 to 1; higher finds more cuts (default: 0.5)"
    parser.add_argument("--sensitivity", metavar="S", type=float, help=more)
    as_video = "index numbered pictures and stacks as video, at so many frames a second"
    parser.add_argument("--sequence-rate", metavar="FPS", help=as_video)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")
    parser.add_argument(
        "--workers", metavar="N", type=_at_least_one, help="processes to use (default: one for each core)"
    )
    parser.add_argument("--list-passed", action="store_true", help="list the files that were passed over, and why")
    watching = parser.add_mutually_exclusive_group()
    keep = "also watch these folders: the window, and `index` with no PATH, add what arrives there"
    watching.add_argument("--watch", action="store_true", help=keep)
    watching.add_argument("--unwatch", action="store_true", help="stop watching these folders, and index nothing")
    neural = parser.add_argument_group("neural extra", "The library remembers these. With them, PATH may be left out.")
    both = "embed the pictures, for --text and better rankings, and transcribe speech"
    neural.add_argument("--neural", action=BooleanOptionalAction, help=both)
    image = f"a name on the Hugging Face Hub, or a folder (default: {IMAGE_MODEL})"
    neural.add_argument("--image-model", metavar="MODEL", help=image)
    speech = f"likewise, or {NO_MODEL} (default: {SPEECH_MODEL})"
    neural.add_argument("--speech-model", metavar="MODEL", help=speech)
    language = f"a name or a code, such as German or de (default: {ANY_LANGUAGE}, which detects it)"
    neural.add_argument("--speech-language", metavar="LANGUAGE", help=language)
    video = f"an X-CLIP model likewise, or {NO_MODEL} (default: {VIDEO_MODEL})"
    neural.add_argument("--video-model", metavar="MODEL", help=video)


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("there must be at least one worker")
    return int(text)


def run(options: Namespace) -> int:
    choice = NeuralChoice(
        options.neural, options.image_model, options.speech_model, options.video_model, options.speech_language
    )
    if (options.watch or options.unwatch) and not options.paths:
        raise ShotseekError(f"Name the folders to {'watch' if options.watch else 'stop watching'}.")
    if options.watch and options.sequence_rate is not None:
        raise ShotseekError("A watched folder keeps no sequence rate. Index it with the rate first, and then watch it.")
    if options.unwatch:
        return _unwatch(options)
    if not options.paths and choice.on is None and not _watches(options.library):
        raise ShotseekError("Name the files or folders to index.")
    folders = list(map(watchable, options.paths)) if options.watch else []
    flags = {
        name: getattr(options, name) for name in ("whole_files", "sensitivity", "sequence_rate", "workers", "scheduler")
    }
    with progress_bar() as progress:
        report = index_into(options.library, options.paths, choice, progress, **flags)
    if options.list_passed and report.passed_over:
        print_table(("why", "file"), ((why, str(path)) for path, why in report.passed_over.items()))
    status = say_report(report)
    if folders:
        with Library(options.library) as library:
            for folder in folders:
                say_outcome(
                    library.archive.watch(folder, whole_files=options.whole_files, sensitivity=options.sensitivity)
                )
    return SOME_SKIPPED if choice.on and (report.unfinished or report.awaited) else status


def _watches(folder: str) -> bool:
    if not Library.exists(folder):
        return False
    with Library(folder) as library:
        return bool(library.archive.watched())


def _unwatch(options: Namespace) -> int:
    with Library(options.library) as library:
        for folder in options.paths:
            say_outcome(library.archive.unwatch(folder))
    return DONE
