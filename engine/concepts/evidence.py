"""A library's keyframes as the concept systems see them."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from shotseek.engine.concepts.images import Images
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embedding_rows import EmbeddingRows
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.sources import load_sources
from shotseek.engine.library.timed_rows import keyframe_blocks
from shotseek.engine.library.transcripts import load_transcript
from shotseek.engine.timeline import Span

_REACH_SECONDS = 15


class Evidence:
    def __init__(self, library: StoredLibrary, catalogue: Catalogue) -> None:
        self._library, self.catalogue = library, catalogue
        self.described = keyframe_blocks(catalogue)
        self.appearance = EmbeddingRows.in_use(catalogue)
        self._sources = load_sources(library)
        self._texts = lru_cache(maxsize=4)(self._read_texts)  # keyframes are asked for in order

    def source(self, video_id: int) -> str:
        """The name that was imported, or else the folder's, which stays the same when an archive is moved."""
        return self._sources.get(video_id) or ascii(self.catalogue.videos[video_id].path.parent.name)

    def images(self, keyframes: np.ndarray) -> Images:
        video_ids = self.described.video_ids[keyframes].tolist()
        texts = [self._texts(video).get(each, "") for video, each in zip(video_ids, keyframes.tolist(), strict=True)]
        sources = {video_id: self.source(video_id) for video_id in set(video_ids)}
        return Images(
            self.described.stored(keyframes),
            np.array(texts, object),
            np.array([sources[video_id] for video_id in video_ids], object),
            self._looks(self.described.positions[keyframes]),
        )

    def _looks(self, positions: np.ndarray) -> np.ndarray | None:
        if not (found := self.appearance):
            return None
        return found.means(found.between((positions, positions + 1)), centred=False).astype(np.float16)

    def _read_texts(self, video_id: int) -> dict[int, str]:
        """By keyframe: every cue that overlaps its shot, and in a long take, only those near it."""
        if not (cues := load_transcript(self._library, video_id)):
            return {}
        keyframes = self.described.in_video(video_id)
        times, rows = self.described.times[keyframes], self.described.shots_of(keyframes)
        reach, texts = self.catalogue.videos[video_id].track.ticks(_REACH_SECONDS), defaultdict(list)
        for cue in cues:
            under = self.catalogue.rows_under(Span(video_id, cue.start, cue.end))
            first = max(rows.searchsorted(under.start), times.searchsorted(cue.start - reach))
            end = min(rows.searchsorted(under.stop), times.searchsorted(cue.end + reach))
            for keyframe in keyframes[first:end].tolist():
                texts[keyframe].append(cue.text)
        return {keyframe: " ".join(parts) for keyframe, parts in texts.items()}
