"""Storing a shot edit: the changed shots, and the features of the stretch that was analysed again."""

import sqlite3
from dataclasses import astuple, dataclass
from itertools import pairwise
from pathlib import Path

from shotseek.engine.library.stores import Extent
from shotseek.engine.timeline import Span

KeyframeRow = tuple[int, bool | None, int, int]  # time, face, offset, size


@dataclass(frozen=True)
class Stretch:
    """Part of a video, analysed again."""

    span: Span
    keyframes: list[KeyframeRow]
    files: dict[str, list[Path]]
    replaced: dict[str, tuple[int, int]]  # for each store, the offset and size of its old bytes among the video's


@dataclass(frozen=True)
class Layout:
    """Where a stretch's features lie. Until a compaction, going back to an earlier layout needs no analysis."""

    span: Span
    keyframes: tuple[KeyframeRow, ...]
    extents: frozenset[Extent]  # all the video's, with its latest patch


def read_extents(connection: sqlite3.Connection, video_id: int) -> frozenset[Extent]:
    query = """SELECT store, offset, extents.size, checksum, generation
               FROM extents JOIN stores ON name = store WHERE video_id = ?"""
    return frozenset(Extent(*row) for row in connection.execute(query, (video_id,)))


def swap_layout(connection: sqlite3.Connection, layout: Layout) -> Layout:
    """Returns the one that it replaces."""
    video_id = layout.span.video_id
    query = "DELETE FROM keyframes WHERE video_id = ? AND time >= ? AND time < ? RETURNING time, face, offset, size"
    old = Layout(
        layout.span, tuple(connection.execute(query, astuple(layout.span)[:3])), read_extents(connection, video_id)
    )
    connection.executemany(
        "INSERT INTO keyframes VALUES (?, ?, ?, ?, ?)", ((video_id, *row) for row in layout.keyframes)
    )
    connection.execute("DELETE FROM extents WHERE video_id = ?", (video_id,))
    connection.executemany(
        "INSERT INTO extents VALUES (?, ?, ?, ?, ?)", ((video_id, *extent.row) for extent in layout.extents)
    )
    return old


def replace_shots(
    connection: sqlite3.Connection, video_id: int, edges: tuple[int, ...], ids: tuple[int, ...], cutting: str
) -> None:
    """Those between the outer edges, once their keyframes are in place. Without `ids` they get new ones."""
    connection.execute(
        "DELETE FROM shots WHERE video_id = ? AND start >= ? AND start < ?", (video_id, edges[0], edges[-1])
    )
    for place, (start, end) in enumerate(pairwise(edges)):
        connection.execute(
            """INSERT INTO shots VALUES (:id, :video, :start, :end, EXISTS (
                   SELECT 1 FROM keyframes WHERE video_id = :video AND time >= :start AND time < :end AND face))""",
            {"id": ids[place] if ids else None, "video": video_id, "start": start, "end": end},
        )
    connection.execute("UPDATE videos SET cutting = ? WHERE id = ?", (cutting, video_id))
