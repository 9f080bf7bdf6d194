"""Train named concepts from the labels, or list those that are trained."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from shotseek.engine.api import ConceptSettings, Library
from shotseek.engine.api.commands import trained_concepts
from shotseek.engine.api.options import SYSTEMS
from shotseek.engine.cli import terminal

if TYPE_CHECKING:
    from shotseek.engine.api import ConceptReport


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    train = actions.add_parser("train", help="train on the labels, and score every shot", allow_abbrev=False)
    listing = actions.add_parser("list", help="show the trained concepts", allow_abbrev=False)
    for action in (train, listing):
        action.add_argument("library", metavar="LIB", help="the library's folder")
        action.add_argument("--json", action="store_true", help="print one JSON object for each concept")
    usual = ConceptSettings()
    train.add_argument("--system", type=str.lower, choices=SYSTEMS, default=usual.system, help="(default: auto)")
    train.add_argument("--features", default=usual.features, help="some of C, E and T: colour, edges and texture")
    train.add_argument("--gaussians", metavar="N", type=int, default=usual.gaussians, help="in a state (default: 100)")
    train.add_argument("--row-gaussians", action="store_true", help="give each row of blocks its own Gaussians")


def run(options: Namespace) -> int:
    if options.action == "train":
        settings = ConceptSettings(
            system=options.system,
            features=options.features,
            gaussians=options.gaussians,
            row_gaussians=options.row_gaussians,
        )
        if settings.row_gaussians and settings.system not in ("rows", "svm", "auto"):
            terminal.say(f"--row-gaussians has no effect with --system {settings.system}.")
        with Library(options.library) as library, terminal.progress_bar() as progress:
            report = library.train_concepts(settings, score=True, progress=progress)
    else:
        with Library(options.library) as library:
            report = trained_concepts(library)
            if not library.concepts_are_current():
                terminal.say("The labels have changed since this training.")
    _print_report(report, as_json=options.json)
    return terminal.DONE


def _print_report(report: "ConceptReport", *, as_json: bool) -> None:
    for notice in report.notices:
        terminal.say(notice)
    if as_json:
        terminal.print_records(map(asdict, report.concepts))
    else:
        terminal.print_table(
            ("labels", "held out", "check AP", "system", "concept"),
            (
                (str(each.labels), str(each.checked), _figure(each.average_precision), each.system, each.name)
                for each in report.concepts
            ),
        )
    if len(report.systems) > 1:
        terminal.say(
            f"Check mAP by system: {', '.join(f'{name} {mean:.3f}' for name, mean in report.systems.items())}."
        )
    terminal.say(report.summary())


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
