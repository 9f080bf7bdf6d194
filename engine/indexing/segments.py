"""A long video is analysed in segments, by any number of workers, and these are joined into one result.

The segments depend on the video alone, so the result does not depend on the workers.
"""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np

from shotseek.engine.library.records import Track
from shotseek.engine.library.stores import KEYFRAMES
from shotseek.engine.library.transcripts import Transcript, cues_in
from shotseek.engine.library.writer import AnalysedVideo
from shotseek.engine.media.facts import FileFacts
from shotseek.engine.media.subtitles import Subtitle

_LONGEST_SECONDS = 120  # each segment decodes a few seconds of its neighbours, so longer is cheaper
_SHORTEST_SECONDS = 30
_FEW = 4  # segments, for a video of a few minutes
_MOST = 2000  # whatever duration a damaged header claims
_FILE = "segment.json"


def segment_starts(seconds: float | None) -> list[int]:
    """In whole seconds, from the duration that the container claims."""
    seconds = seconds or 0
    count = min(_MOST, max(1, math.ceil(seconds / _LONGEST_SECONDS), min(_FEW, int(seconds // _SHORTEST_SECONDS))))
    return [int(seconds * number / count) for number in range(count)]


@dataclass(frozen=True)
class Segment:
    """What a worker found, beside the stores' bytes in its spool."""

    track: Track  # its duration is where the segment ends
    cuts: list[int]
    keyframes: list[tuple[int, bool | None, int, int]]  # time, face, offset, size
    stores: list[str]
    damage: str | None
    first_frame: str | None  # a time and a checksum; None if the video ended before the segment
    next_frame: str | None  # the same for the frame after it; None if the video ends here
    texts: list[list[Subtitle]] = field(default_factory=list)  # the whole video's text tracks, best first
    facts: FileFacts | None = None  # in the first segment
    notes: list[str] = field(default_factory=list)  # likewise

    def save(self, spool: Path) -> None:
        (spool / _FILE).write_text(json.dumps(asdict(self), default=str))

    @classmethod
    def load(cls, spool: Path) -> "Segment":
        fields = json.loads((spool / _FILE).read_text())
        ratios = {name: Fraction(fields["track"][name]) for name in ("time_base", "rate")}
        facts = FileFacts.from_json(fields["facts"]) if fields.get("facts") else None
        return cls(**fields | {"track": Track(**fields["track"] | ratios), "facts": facts})


@dataclass(frozen=True)
class Analysis(AnalysedVideo):
    notes: list[str] = field(default_factory=list)  # on what the file holds and was not read


def join(spools: list[Path]) -> Analysis | None:
    """None if the segments do not meet frame to frame, as when a file's clock restarts and a seek goes astray."""
    segments = [Segment.load(spool) for spool in spools]
    if any(earlier.next_frame != later.first_frame for earlier, later in pairwise(segments)):
        return None
    parts = [(spool, segment) for spool, segment in zip(spools, segments, strict=True) if segment.first_frame]
    keyframes: list[tuple[int, bool | None, int, int]] = []
    base = 0
    for spool, segment in parts:
        latest = keyframes[-1][0] if keyframes else -1
        keyframes += [
            (time, face, base + offset, size) for time, face, offset, size in segment.keyframes if time > latest
        ]
        base += (spool / KEYFRAMES).stat().st_size if KEYFRAMES in segment.stores else 0

    track = replace(segments[0].track, duration=parts[-1][1].track.duration)
    edges = [0, *(cut for _, segment in parts for cut in segment.cuts), track.duration]
    faces = np.diff(np.searchsorted([time for time, face, *_ in keyframes if face], edges)) > 0
    return Analysis(
        track,
        [(start, end, face) for (start, end), face in zip(pairwise(edges), faces.tolist(), strict=True)],
        keyframes,
        {store: [spool / store for spool, _ in parts] for store in segments[0].stores},
        next((segment.damage for _, segment in parts if segment.damage), None),
        [Transcript(str(place), cues_in(track, text), place) for place, text in enumerate(segments[0].texts)],
        segments[0].facts,
        segments[0].notes,
    )
