"""Marks and labels that are exactly an edited shot follow it. Other ranges, and marks with boxes, stay as they are."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from shotseek.engine.library.marks import NO_BOX

Edges = tuple[int, ...]  # of neighbouring shots
Work = dict[tuple[int, int, int], Any]  # by video, start and end, in the order made: marks, or sets of concepts
Placed = tuple[tuple[int, tuple[int, int, int], Any], ...]  # some of that, each with its place in the order


@dataclass(frozen=True)
class Trace:
    """What an edit did to one search's marks, or with no search to the labels."""

    search_id: int | None
    found: Placed
    left: Placed


@dataclass(frozen=True)
class _Change:
    video_id: int
    before: Edges
    after: Edges

    def keys(self, edges: Edges) -> list[tuple[int, int, int]]:
        return [(self.video_id, *pair) for pair in pairwise(edges)]

    def touched(self, work: Work) -> Placed:
        keys = {*self.keys(self.before), *self.keys(self.after)}
        return tuple((place, key, value) for place, (key, value) in enumerate(work.items()) if key in keys)

    def made(self, work: Work, undoing: Trace | None, combine: Callable[[list], Any]) -> Work:
        """Work that is as an edit left it goes back to what that edit found."""
        touched = self.touched(work)
        if undoing is None or {each[1:] for each in touched} != {each[1:] for each in undoing.left}:
            return self._followed(work, combine)
        items = list(work.items())
        for place, *_ in reversed(touched):
            del items[place]
        for place, key, value in undoing.found:
            items.insert(place, (key, value))
        return dict(items)

    def _followed(self, work: Work, combine: Callable[[list], Any]) -> Work:
        """`combine` gives None for values that conflict. Those stay where they were, as ranges."""
        old, new = self.keys(self.before), self.keys(self.after)
        heirs = {key: [new[place]] if len(old) == len(new) else new for place, key in enumerate(old)}
        values = {
            heir: combine([work[key] for key in (heir, *old) if key in work and heir in heirs.get(key, [heir])])
            for heir in new
        }
        followed: Work = {}
        for key, value in work.items():
            taking = {heir: values[heir] for heir in heirs.get(key, ()) if values[heir] is not None}
            if len(taking) < len(heirs.get(key, [key])):
                followed.setdefault(key, value)
            followed |= taking
        return followed


def follow_edit(
    connection: sqlite3.Connection, video_id: int, before: Edges, after: Edges, undoing: tuple[Trace, ...]
) -> tuple[Trace, ...]:
    """Returns what the opposite edit needs as its `undoing`."""
    change, earlier = _Change(video_id, before, after), {trace.search_id: trace for trace in undoing}
    near = "video_id = ? AND start >= ? AND end <= ?", (video_id, before[0], before[-1])
    traces = []
    for (search_id,) in connection.execute(f"SELECT DISTINCT search_id FROM marks WHERE {near[0]}", near[1]).fetchall():
        query = "SELECT video_id, start, end, box, positive FROM marks WHERE search_id = ? ORDER BY rowid"
        found = {row[: 3 if row[3] == NO_BOX else 4]: row[4] for row in connection.execute(query, (search_id,))}
        left = change.made(found, earlier.get(search_id), lambda marks: marks[0] if len(set(marks)) == 1 else None)
        connection.execute("DELETE FROM marks WHERE search_id = ?", (search_id,))  # their order is that of the rows
        connection.executemany(
            "INSERT INTO marks (search_id, video_id, start, end, box, positive) VALUES (?, ?, ?, ?, ?, ?)",
            ((search_id, *(*key, NO_BOX)[:4], positive) for key, positive in left.items()),
        )
        traces.append(Trace(search_id, change.touched(found), change.touched(left)))

    found = {}
    # A behaviour's bout has its own edges, even where they happen to be cuts.
    bouts = f"SELECT start, end FROM labels JOIN ethogram USING (concept) WHERE {near[0]}"
    query = (
        f"DELETE FROM labels WHERE {near[0]} AND (start, end) NOT IN ({bouts}) RETURNING video_id, start, end, concept"
    )
    for row in sorted(connection.execute(query, near[1] * 2)):
        found[row[:3]] = found.get(row[:3], frozenset()) | {row[3]}
    left = change.made(found, earlier.get(None), lambda labels: frozenset().union(*labels))
    connection.executemany(
        "INSERT OR IGNORE INTO labels (video_id, start, end, concept) VALUES (?, ?, ?, ?)",
        ((*key, concept) for key, concepts in left.items() for concept in concepts),
    )
    return (*traces, Trace(None, change.touched(found), change.touched(left)))


def stranded(traces: tuple[Trace, ...], before: Edges) -> int:
    """How many marks an edit left behind as ranges, since they conflict."""
    return sum(key[1:] in pairwise(before) for trace in traces for _, key, _ in trace.left)
