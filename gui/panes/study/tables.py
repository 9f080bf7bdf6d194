"""What the window shows of a study's tables. These run in the background."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from operator import itemgetter
from textwrap import fill
from typing import TYPE_CHECKING, Any

from shotseek.engine.api import Progress, ShotseekError
from shotseek.engine.api.wording import figure_text
from shotseek.gui.panes.study.sheet import Column, Contents, Row

if TYPE_CHECKING:
    from shotseek.engine.api import Study

_HELD_OUT = "\nMeasured on coded videos, by models that had not seen them."
_FIGURES = {
    "start": ("From", "Where the bin begins"),
    "end": ("To", "Where the bin ends"),
    "count": ("Bouts", "Those that begin here. A dash means that nobody judged this time."),
    "seconds": ("Total\n(s)", "A bout that crosses a bin's edge gives each bin its part"),
    "mean_seconds": ("Mean\n(s)", "Of the bouts that begin here, to their ends"),
    "share": ("Share\nof time", "Of the time observed"),
    "latency": ("Latency\n(s)", "From the start of the video, or of the bin, to the first bout that begins in it"),
    "per_minute": ("Bouts a\nminute", "Of the time observed"),
    "observed": ("Observed\n(s)", "The time that you or the machine judged"),
    "person_count": ("Your\nbouts", "Those that you coded or accepted"),
    "machine_count": ("Machine's\nbouts", "Those that the machine found"),
    "person_seconds": ("Your\ntime (s)", "The time that you labelled"),
    "machine_seconds": ("Machine's\ntime (s)", "The time that the machine labelled"),
    "accuracy": (
        "Accuracy",
        "The share of coded time that the machine got right.\nFor a label, of that label's own time.",
    ),
    "precision": ("Precision", "The share of the time that the machine labelled that was right"),
    "kappa": ("Kappa", f"Agreement in time beyond chance. 0 is chance, and 1 is perfect.{_HELD_OUT}"),
    "f1": ("Bout\nF1", f"1 if the machine finds every bout, and no others.{_HELD_OUT}"),
    "count_error": ("Count\nerror", f"How far off the machine's count for a video is.{_HELD_OUT}"),
    "duration_error": ("Duration\nerror", f"How far off the machine's total time for a video is.{_HELD_OUT}"),
}
_LEAST = 0.05  # seconds. Less would be a shaded 0.0, as for the milliseconds that BORIS leaves between bouts.
_ERRORS = ("f1", "count_error", "duration_error")


def budget(study: "Study", bin_seconds: float | None, progress: Progress) -> Contents:
    table = study.budget(bin_seconds, progress=progress)
    figures = ["count", "seconds", "mean_seconds", "share", "latency", "per_minute", "observed"]
    figures += ["machine_count", "machine_seconds"] * any(
        row["machine_count"] or row["machine_seconds"] for row in table
    )
    figures += _ERRORS if any(row["f1"] is not None for row in table) else ()
    return Contents([*_names(study, ""), *_figures([*(("start", "end") if bin_seconds else ()), *figures])], table)


def agreement(study: "Study") -> Contents:
    if not (table := study.agreement()):
        raise ShotseekError(study.estimate)
    amounts = ("person_count", "machine_count", "count_error", "person_seconds", "machine_seconds", "duration_error")
    columns = [*_names(study, "All"), *_figures(("accuracy", "precision", "kappa", "f1", *amounts))]
    rows = table[:1] + sorted(table[1:], key=lambda row: row["video"] or "")  # a video's labels follow it
    return Contents(columns, rows, is_bold=lambda row: row["label"] is None)


def confusion(study: "Study") -> Contents:
    """Each group's matrix under the last, with a row of headings."""
    if not (table := study.confusion()):
        raise ShotseekError(
            "Point events take no time, so they have no matrix." if study.agreement() else study.estimate
        )
    rows: list[Row] = []
    for _, cells in groupby(table, itemgetter("group")):
        lines = {person: list(own) for person, own in groupby(cells, itemgetter("person"))}
        titles = [study.segments.coding.behaviour(label).title for label in lines]
        rows += [{"texts": [], "shades": []}] * bool(rows)
        rows.append(
            {
                "texts": ["Machine →\nYou ↓", *(fill(title, 10, break_long_words=False) for title in titles)],
                "shades": [],
            }
        )
        for title, line in zip(titles, lines.values(), strict=True):
            texts = [figure_text("seconds", cell["seconds"]) if cell["seconds"] >= _LEAST else "·" for cell in line]
            shades = [cell["share"] if cell["seconds"] >= _LEAST else 0 for cell in line]
            rows.append({"texts": [title, *texts], "shades": [0, *shades]})
    columns = [
        Column("", partial(_at, "texts", place, ""), is_name=not place, shade=partial(_at, "shades", place, 0))
        for place in range(max(len(row["texts"]) for row in rows))
    ]
    return Contents(columns, rows, is_bold=lambda row: not row["shades"])


def _at(key: str, place: int, otherwise: Any, row: Row) -> Any:
    return row[key][place] if place < len(row[key]) else otherwise


def _names(study: "Study", everything: str) -> list[Column]:
    segments = study.segments
    videos = {
        str(video.path): segments.names.get(video.id, video.path.name) for video in segments.catalogue.videos.values()
    }
    titles = {label: segments.coding.behaviour(label).title for label in segments.labels}
    return [
        Column("Video", lambda row: videos.get(row["video"], everything), is_name=True),
        Column("Behaviour", lambda row: titles.get(row["label"], everything), is_name=True),
    ]


def _figures(names: Iterable[str]) -> list[Column]:
    return [Column(_FIGURES[name][0], partial(_figure, name), _FIGURES[name][1]) for name in names]


def _figure(name: str, row: Row) -> str:
    return figure_text(name, row[name])
