"""Give results for a paper: a time budget, agreement with held-out coding, a confusion matrix or an ethogram."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.engine.api import Library, ShotseekError, Table
from shotseek.engine.api.options import STUDY_PARTS, study_files
from shotseek.engine.api.wording import figure_text, rounded, typed_bin
from shotseek.engine.cli import terminal
from shotseek.engine.cli.segment import add_selection_flags, selection

if TYPE_CHECKING:
    from shotseek.engine.api import Study

# A terminal has room for some columns only. JSON and CSV have them all.
_BUDGET = ("count", "seconds", "mean_seconds", "share", "latency", "per_minute", "machine_count")
_ERRORS = ("f1", "count_error", "duration_error")
_HEADINGS = {
    "mean_seconds": "mean",
    "per_minute": "a minute",
    "machine_count": "machine's",
    "person_count": "person's",
    "count_error": "count ±",
    "duration_error": "time ±",
}


def configure(parser: ArgumentParser) -> None:
    parts = parser.add_subparsers(dest="part", required=True, metavar="PART")
    for name, about in STUDY_PARTS.items():
        part = parts.add_parser(name, help=about, description=f"Give {about}.", allow_abbrev=False)
        part.set_defaults(bin=None, json=False)
        part.add_argument("library", metavar="LIB", help="the library's folder")
        add_selection_flags(part)
        if name in ("budget", "all"):
            part.add_argument("--bin", metavar="SECONDS", help="a row for each time bin this long, such as 60 or 5:00")
        if name in ("budget", "agreement", "confusion"):
            output = part.add_mutually_exclusive_group()
            output.add_argument("--json", action="store_true", help="print one JSON object a line")
            output.add_argument("-o", "--output", metavar="CSV", type=Path, help="write it to this file")
        else:
            where = {"ethogram": "an .svg or .png file", "all": "a folder"}.get(name, "a .csv file")
            part.add_argument("-o", "--output", metavar="PATH", type=Path, required=True, help=where)
        part.add_argument("--overwrite", action="store_true", help="replace files that exist")


def run(options: Namespace) -> int:
    bin_seconds = None if options.bin is None else typed_bin(options.bin)
    if options.output:
        study_files(options.part, options.output, bin_seconds)  # refuses before the training, and not after
    with Library(options.library) as library, terminal.progress_bar() as progress:
        study = library.study(**selection(options), progress=progress)
        outcome = options.output and study.export(
            options.part, options.output, bin_seconds=bin_seconds, overwrite=options.overwrite, progress=progress
        )
    if not outcome:
        _print(study, options.part, bin_seconds, as_json=options.json)
    for line in [*study.notices, study.estimate]:
        terminal.say(line)
    return terminal.say_outcome(outcome) if outcome else terminal.DONE


def _print(study: "Study", part: str, bin_seconds: float | None, *, as_json: bool) -> None:
    if part != "budget" and not study.agreement():
        raise ShotseekError(study.estimate)
    tables: dict[str, Callable[[], Table]] = {"agreement": study.agreement, "confusion": study.confusion}
    table = study.budget(bin_seconds) if part == "budget" else tables[part]()
    if as_json:
        terminal.print_records(map(rounded, table))
    elif part == "budget":
        errors = _ERRORS if any(row["f1"] is not None for row in table) else ()
        _print_columns(table, (*(("start", "end") if bin_seconds else ()), *_BUDGET, *errors, "label", "video"))
    elif part == "agreement":
        rows = [
            row | {"of": row["label"] or row["video"] or "everything"}
            for row in table
            if row["scope"] != "video and label"
        ]
        _print_columns(rows, ("accuracy", "kappa", "person_count", "machine_count", *_ERRORS, "of"))
    else:
        _print_matrices(table)


def _print_columns(rows: list[dict], columns: tuple[str, ...]) -> None:
    headings = [_HEADINGS.get(name, name) for name in columns]
    terminal.print_table(headings, ([figure_text(name, row[name]) for name in columns] for row in rows))


def _print_matrices(table: Table) -> None:
    """Columns go by their rows' numbers, as ten names would not fit across."""
    terminal.say("Seconds of the person's coding (down), by what the machine called them (across).")
    for group, cells in groupby(table, itemgetter("group")):
        rows = [
            [*(figure_text("seconds", cell["seconds"]) for cell in own), f"{number} {person}"]
            for number, (person, own) in enumerate(groupby(cells, itemgetter("person")), 1)
        ]
        terminal.print_table([*(str(number + 1) for number in range(len(rows))), group], rows)
