"""A library's keyframes as the concept systems see them."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from shotseek.engine.concepts.images import Images
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.described import Described
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.sources import load_sources
from shotseek.engine.library.transcripts import load_transcript
from shotseek.engine.timeline import Span


class Evidence:
    def __init__(self, library: StoredLibrary, catalogue: Catalogue) -> None:
        self._library, self.catalogue = library, catalogue
        self.described = Described.of(catalogue)
        self._sources = load_sources(library)
        self._texts = lru_cache(maxsize=4)(self._read_texts)  # keyframes are asked for in order

    def source(self, video_id: int) -> str:
        """The name that was imported, or else the folder's, which stays the same when an archive is moved."""
        return self._sources.get(video_id) or ascii(self.catalogue.videos[video_id].path.parent.name)

    def images(self, keyframes: np.ndarray) -> Images:
        video_ids, rows = self.described.video_ids[keyframes].tolist(), self.described.shots_of(keyframes).tolist()
        texts = [self._texts(video_id).get(row, "") for video_id, row in zip(video_ids, rows, strict=True)]
        sources = {video_id: self.source(video_id) for video_id in set(video_ids)}
        return Images(
            self.described.blocks(keyframes),
            np.array(texts, object),
            np.array([sources[video_id] for video_id in video_ids], object),
        )

    def _read_texts(self, video_id: int) -> dict[int, str]:
        """By row: every cue that overlaps the shot."""
        texts = defaultdict(list)
        for cue in load_transcript(self._library, video_id):
            for row in self.catalogue.rows_under(Span(video_id, cue.start, cue.end)):
                texts[row].append(cue.text)
        return {row: " ".join(parts) for row, parts in texts.items()}
