"""Reads the tables of a labelled folder, and measures spans against them. docs/figures.md gives the layout."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotseek.engine.evaluation.measures import average_precision

Hit = tuple[str, float, float]  # a file, a start and an end


@dataclass(frozen=True)
class Entry:
    """A row of a table: a file, or with `times` a range of it, and what it shows."""

    file: str
    label: str
    group: str  # files of one person or one source video share it
    split: str
    times: tuple[float, float] | None

    @property
    def name(self) -> str:
        """As the command line takes it."""
        return "{}@{}-{}".format(self.file, *self.times) if self.times else self.file


def read_entries(table: Path, split: str | None = None) -> list[Entry]:
    """Every row, or those on one side of the split. Without a `group` column, each file is a group of its own."""
    with table.open(newline="", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if split in (None, row.get("split"))]
    return [
        Entry(
            file := row.get("clip") or row["shot"],
            row.get("label") or row.get("concept", ""),
            row.get("group") or file,
            row.get("split", ""),
            (float(row["start"]), float(row["end"])) if "start" in row else None,
        )
        for row in rows
    ]


def span_precision(hits: list[Hit], truth: dict[str, list[tuple[float, float]]], least: float) -> float:
    """Average precision of hits, best first."""
    return average_precision(np.array(matched(hits, truth, least)), sum(map(len, truth.values())))


def matched(hits: list[Hit], truth: dict[str, list[tuple[float, float]]], least: float) -> list[bool]:
    """Whether each overlaps enough, over their union, a true span that no earlier hit took.

    Hits in files that `truth` lacks are passed over.
    """
    left, right = {file: list(spans) for file, spans in truth.items()}, []
    for file, start, end in hits:
        if (spans := left.get(file)) is not None:
            overlaps = [(min(end, b) - max(start, a)) / (max(end, b) - min(start, a)) for a, b in spans]
            right.append(max(overlaps, default=0) >= least)
            if right[-1]:
                spans.pop(int(np.argmax(overlaps)))
    return right


def segment_figures(
    segments: list[tuple[str, float, float, str]], truth: list[Entry], *, anywhere: bool = False
) -> tuple[float, float]:
    """The share of the true spans' time that has its own label, and the F1 of the segments at an overlap of 0.5.

    A segment that touches no true span is false only `anywhere`.
    """

    def shared(file: str, start: float, end: float, label: str | None = None) -> float:
        times = (each.times for each in truth if each.file == file and label in (None, each.label))
        return sum(max(0, min(end, b) - max(start, a)) for a, b in times)

    segments, right = [each for each in segments if anywhere or shared(*each[:3])], 0
    for label in {each.label for each in truth}:
        own = defaultdict(list)
        for each in truth:
            own[each.file] += [each.times] * (each.label == label)
        right += sum(matched([each[:3] for each in segments if each[3] == label], own, 0.5))
    total = sum(each.times[1] - each.times[0] for each in truth)
    return sum(shared(*each) for each in segments) / total, 2 * right / (len(segments) + len(truth))
