"""Add footage to a library, creating it if need be."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

from shotseek.engine.cli.terminal import SOME_SKIPPED, progress_bar, say_report
from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.discovery import existing
from shotseek.engine.indexing.neural import NeuralChoice, index_with_neural
from shotseek.engine.library.embeddings import chosen_networks
from shotseek.engine.library.library import StoredLibrary, is_library
from shotseek.engine.library.networks import Network
from shotseek.engine.neural import models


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
    both = "embed keyframes, for --text and better rankings, and transcribe speech"
    neural.add_argument("--neural", action=BooleanOptionalAction, help=both)
    image = f"a name on the Hugging Face Hub, or a folder (default: {models.IMAGE_MODEL})"
    neural.add_argument("--image-model", metavar="MODEL", help=image)
    speech = f"likewise, or {models.NO_MODEL} (default: {models.SPEECH_MODEL})"
    neural.add_argument("--speech-model", metavar="MODEL", help=speech)


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("there must be at least one worker")
    return int(text)


def run(options: Namespace) -> int:
    choice = NeuralChoice(options.neural, options.image_model, options.speech_model)
    if not options.paths and choice.on is None:
        raise ShotseekError("Name the files or folders to index.")
    # A mistake must not leave a new library behind.
    paths = existing(options.paths)
    Cutting.asked_for(options.whole_files, options.sensitivity)
    flags = {name: getattr(options, name) for name in ("whole_files", "sensitivity", "workers", "scheduler")}
    with progress_bar() as progress:
        networks = None if choice.on is None else choice.networks(_chosen(options.library, bool(paths)), progress)
        with StoredLibrary(options.library, create=True) as library:
            report = index_with_neural(library, paths, networks, progress, **flags)
    status = say_report(report)
    return SOME_SKIPPED if choice.on and (report.unfinished or report.awaited) else status


def _chosen(folder: str, may_be_new: bool) -> dict[str, Network]:
    if may_be_new and not is_library(Path(folder).expanduser()):
        return {}
    with StoredLibrary(folder) as library:
        return chosen_networks(library)
