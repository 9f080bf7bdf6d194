"""The files that an edit list refers to, as an editing program must be told of them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.formats.writing.excerpts import STILL_SECONDS, Export
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.file_facts import load_file_facts
from shotseek.engine.library.records import Video
from shotseek.engine.media.facts import BOTTOM_FIRST, PROGRESSIVE, TOP_FIRST, FileFacts
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress


class Raster(NamedTuple):
    width: int
    height: int
    pixel_aspect: Fraction = Fraction(1)
    field_order: str = PROGRESSIVE


@dataclass(frozen=True)
class SourceClip:
    video: Video
    clock: FrameClock
    length: int  # frames
    facts: FileFacts

    @property
    def channels(self) -> int:
        """Of all the sound that can be decoded."""
        return sum(track.channels for track in self.facts.sound)

    @property
    def stored(self) -> Raster:
        facts, track = self.facts, self.video.track
        if not facts.stored_width:
            return Raster(track.width, track.height)
        order = facts.field_order if facts.field_order in (TOP_FIRST, BOTTOM_FIRST) else PROGRESSIVE
        return Raster(facts.stored_width, facts.stored_height, facts.pixel_aspect, order)

    @property
    def upright(self) -> Raster:
        """The frame that a timeline needs to hold it as it is."""
        return Raster(self.video.track.width, self.video.track.height) if self.facts.rotation % 180 else self.stored


def sources_of(export: Export, still_rate: Fraction, fastest: int | None, progress: Progress) -> dict[int, SourceClip]:
    """By video id."""
    sources, recounted, known = {}, [], _facts(export, progress)
    for video_id, video in export.videos.items():
        track = video.track
        if track.is_one_frame:
            clock, length = FrameClock(still_rate), round(STILL_SECONDS * still_rate)
        else:
            clock = FrameClock.of(track, fastest)
            length = max(1, clock.frame(track, track.duration))
            if not clock.follows(track):
                recounted.append(f"{video.path.name}: {float(track.rate):.5g} counted as {clock}")
        sources[video_id] = SourceClip(video, clock, length, known.get(video_id, FileFacts()))
    if recounted:
        export.notes.append(f"Timecode cannot count at some frame rates, so check these cuts:{listed(recounted)}")
    if pictures := [video.path.name for video in export.videos.values() if video.source.sequence_rate]:
        export.notes.append(
            "An editing program may link these as one still. If so, import each there as an image sequence at the "
            f"same rate and relink it, or export ProRes clips instead:{listed(pictures)}"
        )
    return sources


def _facts(export: Export, progress: Progress) -> dict[int, FileFacts]:
    """A file is opened only if the library knows nothing of it, or it has been touched since."""
    videos, offline, unknown = export.videos, list[str](), list[str]()
    known = load_file_facts(export.library, videos.keys())
    for number, video in enumerate(videos.values()):
        progress.report("Reading the sources", number / len(videos))
        if video.id not in known or not video.source.is_untouched():
            try:
                with video.open(threads=1) as reader:
                    known[video.id] = reader.facts()
            except UnreadableVideoError:
                (offline if video.id in known else unknown).append(str(video.path))
    if unknown:
        export.notes.append(f"Listed {counted(len(unknown), 'unreadable video')} without sound:{listed(unknown)}")
    if offline:
        export.notes.append(f"Listed {counted(len(offline), 'offline video')}, to relink there:{listed(offline)}")
    return known
