"""Write a bin or results for an editing program, as video or as a list, or write out marks, labels or segments."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from shotseek.engine.api import Library, Outcome, Progress, Ranking, ShotseekError
from shotseek.engine.api.commands import each_shot
from shotseek.engine.api.options import CODING_FORMATS, FORMATS, TopicName, implied_format
from shotseek.engine.cli import segment, terminal
from shotseek.engine.cli.queries import add_query_flags, add_threshold_flag, read_queries

_INSTEAD = ("bin", "shots", "all", "marks", "labels", "segments")
_SELECTION = {"top": None, "matches": False, "threshold": None}  # as they are unless given


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", metavar="PATH", type=Path, required=True, help="the file, or a folder for several"
    )
    names = FORMATS | CODING_FORMATS
    suffixes = ", ".join(each.suffixes[0] for each in FORMATS.values() if each.implied)
    output.add_argument(
        "--format",
        metavar="NAME",
        type=str.lower,
        choices=names,
        help=f"{', '.join(names)} (default: by the suffix, {suffixes})",
    )
    output.add_argument("--top", metavar="N", type=int, help="results, or 0 for all (default: 20, or 1000 for trec)")
    output.add_argument("--matches", action="store_true", help="the matches that `search --per-video` counts")
    add_threshold_flag(output, "the matches, from this score")
    output.add_argument("--handles", metavar="S", type=float, default=0, help="seconds more at each end of every shot")
    output.add_argument("--overwrite", action="store_true", help="replace files that exist")
    instead = parser.add_argument_group("instead of a query").add_mutually_exclusive_group()
    instead.add_argument("--bin", metavar="NAME", help="the clips of this bin, in their order, with their notes")
    instead.add_argument("--shots", metavar="SHOT", nargs="+", action="extend", help="these shots, in this order")
    instead.add_argument("--all", action="store_true", help="every shot in the library")
    instead.add_argument("--marks", action="store_true", help="the marks of the open search, or of --saved NAME")
    instead.add_argument("--labels", action="store_true", help="the labels, as csv, boris, aggregated or elan")
    instead.add_argument("--segments", action="store_true", help="the same with the machine's segments")
    segment.add_selection_flags(parser.add_argument_group("with --segments"))
    add_query_flags(parser)


def run(options: Namespace) -> int:
    _check_flags(options)
    with Library(options.library) as library:
        if options.marks:
            outcome = library.saved_search(options.saved).export_marks(options.output, overwrite=options.overwrite)
        elif options.labels:
            outcome = library.export_labels(options.output, format=options.format, overwrite=options.overwrite)
        elif options.segments:
            outcome = _export_segments(library, options)
        else:
            outcome = _export_shots(library, options)
    return terminal.say_outcome(outcome)


def _check_flags(options: Namespace) -> None:
    """One that would be ignored is refused."""
    add_query_flags(parser := ArgumentParser())
    unset = vars(parser.parse_args([])) | _SELECTION
    given = [name for name, value in unset.items() if getattr(options, name) != value]
    if options.marks or options.labels or options.segments:
        given = [name for name in given if not (options.marks and name == "saved")]
        given += ["handles"] if options.handles else []
        kind = options.format or implied_format(options.output) or "csv"
        if options.marks and kind != "csv":
            raise ShotseekError("Marks are exported as CSV tables only.")
        if kind not in CODING_FORMATS:
            raise ShotseekError(f"Labels and segments are exported as these only: {', '.join(CODING_FORMATS)}.")
    elif options.format not in (None, *FORMATS):
        raise ShotseekError(f"--format {options.format} goes with --labels or --segments.")
    if not options.segments and (options.video or options.only or options.no_machine):
        raise ShotseekError("--video, --only and --no-machine go with --segments.")
    given = [name for name in given if not (name == "where" and (options.bin or options.all))]
    if (instead := next((name for name in _INSTEAD if getattr(options, name)), None)) and given:
        raise ShotseekError(f"--{given[0].replace('_', '-')} does not go with --{instead}.")
    if not instead and not set(given) - set(_SELECTION):
        raise ShotseekError(
            "Say what to export: a query such as --like SHOT, "
            "or --bin, --shots, --all, --marks, --labels or --segments."
        )
    if (options.top or 0) < 0:
        raise ShotseekError("--top must be 0 or more.")


def _export_segments(library: Library, options: Namespace) -> Outcome:
    with terminal.progress_bar() as progress:
        segments = library.segment(**segment.selection(options), progress=progress)
    outcome = library.export_segments(segments, options.output, format=options.format, overwrite=options.overwrite)
    return Outcome(outcome.summary, [*segments.notices, *outcome.notes])


def _export_shots(library: Library, options: Namespace) -> Outcome:
    flags = {name: getattr(options, name) for name in ("format", *_SELECTION, "handles", "overwrite")}
    with terminal.progress_bar() as progress:
        if options.bin:
            chosen = library.bin(options.bin)
            return library.export(
                chosen.clips(options.where), options.output, title=chosen.name, progress=progress, **flags
            )
        if options.all or options.shots:
            shots = options.shots or (library.shots(options.where) if options.where else each_shot(library))
            return library.export(shots, options.output, progress=progress, **flags)
        title = None if options.saved is None else library.saved_search(options.saved).name
        return library.export(
            _Rankings(library, options, progress), options.output, title=title, progress=progress, **flags
        )


class _Rankings(Mapping[TopicName, Ranking]):
    """Each is made when it is asked for, so that a file of many topics does not need them all in memory."""

    def __init__(self, library: Library, options: Namespace, progress: Progress) -> None:
        self._library, self._progress = library, progress
        self._topics, self._settings = read_queries(options, library)

    def __len__(self) -> int:
        return len(self._topics)

    def __iter__(self) -> Iterator[TopicName]:
        return iter(self._topics)

    def __getitem__(self, topic: TopicName) -> Ranking:
        ranking = self._library.rank(self._topics[topic], self._settings, progress=self._progress)
        if notice := ranking.notice or ("" if ranking else "No shot matches."):
            terminal.say(self._topics.places.get(topic, "") + notice)
        return ranking
