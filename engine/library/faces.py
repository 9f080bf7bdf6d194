"""Whether a span shows a frontal face, by the keyframes in which one was looked for."""

import json

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.library import StoredLibrary


def faces_in(library: StoredLibrary, catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    """A span that holds no such keyframe goes by its shot's nearest."""
    line = JoinedTimeline.of(catalogue)
    starts, ends = line.edges(spans)
    found = catalogue.shots["face"][line.shots_at((starts + ends) // 2)]
    if found.any():
        query = """SELECT video_id, time, face FROM keyframes
                   WHERE video_id IN (SELECT value FROM json_each(?)) AND face IS NOT NULL"""
        with library.database.reading() as connection:
            rows = connection.execute(query, (json.dumps(np.unique(spans["video_id"][found]).tolist()),))
            video_ids, times, faces = np.fromiter(rows, np.dtype((np.int64, 3))).T
        order = np.argsort(positions := line.at(video_ids, times))
        firsts, lasts = line.points_in(positions[order], (starts[found], ends[found]))
        counts = np.append(0, faces[order].cumsum())
        found[found] = counts[lasts] > counts[firsts]
    return found
