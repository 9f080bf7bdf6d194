"""The concept system trained last, and its scores so far. Both can be made again from the labels."""

import json
from collections.abc import Mapping
from typing import Any

from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.streams import blocks


def save_detector(library: StoredLibrary, version: int, report: Mapping[str, Any], parameters: bytes) -> None:
    with library.database.writing() as connection:
        connection.execute("DELETE FROM detectors")
        connection.execute("INSERT INTO detectors VALUES (NULL, ?, ?, ?)", (version, json.dumps(report), parameters))


def load_report(library: StoredLibrary, version: int) -> tuple[int, dict[str, Any]] | None:
    """The detector's id and its report, if there is one of that version."""
    with library.database.reading() as connection:
        row = connection.execute("SELECT id, report FROM detectors WHERE version = ?", (version,)).fetchone()
    return row and (row[0], json.loads(row[1]))


def has_detector(library: StoredLibrary) -> bool:
    """Of any version."""
    with library.database.reading() as connection:
        return connection.execute("SELECT 1 FROM detectors").fetchone() is not None


def load_parameters(library: StoredLibrary, detector_id: int) -> bytes | None:
    with library.database.reading() as connection:
        row = connection.execute("SELECT parameters FROM detectors WHERE id = ?", (detector_id,)).fetchone()
    return row and row[0]


def load_versions(library: StoredLibrary) -> dict[int, str]:
    """For each video, text that changes whenever its block features or its transcripts do."""
    query = """SELECT video_id, checksum || ' ' || coalesce(
                   (SELECT group_concat(id) FROM transcripts WHERE transcripts.video_id = extents.video_id), ''
               ) FROM extents WHERE store = ?"""
    with library.database.reading() as connection:
        return dict(connection.execute(query, (store_of(blocks.STREAM),)))


def load_detections(library: StoredLibrary, detector_id: int) -> dict[int, tuple[str, bytes]]:
    """For each video that was scored: a digest of the evidence, and the scores."""
    with library.database.reading() as connection:
        query = "SELECT video_id, evidence, scores FROM detections WHERE detector_id = ?"
        return {row[0]: row[1:] for row in connection.execute(query, (detector_id,))}


def save_detections(library: StoredLibrary, detector_id: int, detections: Mapping[int, tuple[str, bytes]]) -> None:
    """Those of a video or a detector that has gone meanwhile are dropped."""
    with library.database.writing() as connection:
        connection.executemany(
            """INSERT OR REPLACE INTO detections SELECT detectors.id, videos.id, ?, ?
               FROM detectors, videos WHERE detectors.id = ? AND videos.id = ?""",
            ((*detection, detector_id, video_id) for video_id, detection in detections.items()),
        )
