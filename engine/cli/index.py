"""Add footage to a library, creating it if need be."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.commands import NeuralChoice, index_into
from shotseek.engine.api.options import IMAGE_MODEL, NO_MODEL, SPEECH_MODEL, VIDEO_MODEL
from shotseek.engine.cli.terminal import SOME_SKIPPED, progress_bar, say_report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    parser.add_argument("paths", metavar="PATH", nargs="*", help="files, or folders to search through")
    parser.add_argument("--whole-files", action="store_true", help="make each file one shot")
    more = "0 to 1; higher finds more cuts (default: 0.5)"
    parser.add_argument("--sensitivity", metavar="S", type=float, help=more)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")
    parser.add_argument(
        "--workers", metavar="N", type=_at_least_one, help="processes to use (default: one for each core)"
    )
    neural = parser.add_argument_group("neural extra", "The library remembers these. With them, PATH may be left out.")
    both = "embed the pictures, for --text and better rankings, and transcribe speech"
    neural.add_argument("--neural", action=BooleanOptionalAction, help=both)
    image = f"a name on the Hugging Face Hub, or a folder (default: {IMAGE_MODEL})"
    neural.add_argument("--image-model", metavar="MODEL", help=image)
    speech = f"likewise, or {NO_MODEL} (default: {SPEECH_MODEL})"
    neural.add_argument("--speech-model", metavar="MODEL", help=speech)
    video = f"an X-CLIP model likewise, or {NO_MODEL} (default: {VIDEO_MODEL})"
    neural.add_argument("--video-model", metavar="MODEL", help=video)


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("there must be at least one worker")
    return int(text)


def run(options: Namespace) -> int:
    choice = NeuralChoice(options.neural, options.image_model, options.speech_model, options.video_model)
    if not options.paths and choice.on is None:
        raise ShotseekError("Name the files or folders to index.")
    flags = {name: getattr(options, name) for name in ("whole_files", "sensitivity", "workers", "scheduler")}
    with progress_bar() as progress:
        report = index_into(options.library, options.paths, choice, progress, **flags)
    status = say_report(report)
    return SOME_SKIPPED if choice.on and (report.unfinished or report.awaited) else status
