"""Reads the tables of a labelled folder, and measures spans against them. docs/figures.md gives the layout."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotseek.engine.evaluation.measures import average_precision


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


def span_precision(
    hits: list[tuple[str, float, float]], truth: dict[str, list[tuple[float, float]]], least: float
) -> float:
    """Average precision of (file, start, end), best first. Hits in files that `truth` lacks are passed over.

    A hit is right if it overlaps enough, over their union, a true span that no better hit took.
    """
    left, right = {file: list(spans) for file, spans in truth.items()}, []
    for file, start, end in hits:
        if (spans := left.get(file)) is not None:
            overlaps = [(min(end, b) - max(start, a)) / (max(end, b) - min(start, a)) for a, b in spans]
            right.append(max(overlaps, default=0) >= least)
            if right[-1]:
                spans.pop(int(np.argmax(overlaps)))
    return average_precision(np.array(right), sum(map(len, truth.values())))
