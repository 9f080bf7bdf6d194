"""Where the library's videos lie on an observation's clock."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from shotseek.engine.formats.coding.media import Match, file_name, match_media
from shotseek.engine.formats.coding.observations import CodingFile, Medium, Observation
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import videos_called
from shotseek.engine.library.records import Video
from shotseek.engine.timeline import Span, clock

_SAME_LENGTH = 1.0  # seconds; players and decoders differ by a few frames


@dataclass(frozen=True)
class Showing:
    """The seconds of the clock for which a video is on show."""

    video: Video
    begins: float
    ends: float
    remark: str = ""

    def span(self, start: float, end: float) -> Span:
        """It is a tick long at least."""
        track = self.video.track
        first = min(track.ticks(max(start, self.begins) - self.begins), track.duration - 1)
        last = min(track.ticks(min(end, self.ends) - self.begins), track.duration)
        if end >= self.ends and track.seconds(track.duration - last) < _SAME_LENGTH:
            last = track.duration
        return Span(self.video.id, first, max(last, first + 1))


@dataclass
class Timing:
    showings: list[Showing] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)  # with the files that have no showing

    def spans(self, start: float, end: float) -> list[Span]:
        return [each.span(start, end) for each in self.showings if max(start, each.begins) < min(end, each.ends)]


class Timer:
    def __init__(self, catalogue: Catalogue, file: CodingFile) -> None:
        media = (medium for each in file.observations for player in each.players for medium in player)
        self._catalogue, self._matches = catalogue, match_media(catalogue, media, file.folder)

    def timing(self, observation: Observation, video: Video | None) -> Timing:
        """By the first player that has a video of the library, or that one.

        The others show the same events, which would then count twice.
        """
        timings = [self._of_player(observation, player) for player in observation.players]
        if video:
            timings = [Timing([each for each in timing.showings if each.video == video]) for timing in timings]
        return next((timing for timing in timings if timing.showings), timings[0])

    def _of_player(self, observation: Observation, media: Sequence[Medium]) -> Timing:
        timing, elapsed = Timing(), 0.0
        for medium in media:
            video, trouble, _ = self._matches[medium.names] if medium.names else self._named_after(observation)
            length, last = medium.length or (_length(video) if video else None), medium is media[-1]
            if video:
                rest = observation.total_length - elapsed if observation.total_length and last else None
                name = file_name(medium.names[-1]) if medium.length or len(media) > 1 else f'"{observation.name}"'
                showing = _showing(
                    video, medium.offset + elapsed, name, medium.length or rest, None if last else length
                )
                timing.showings.append(showing)
            else:
                timing.troubles.append(trouble + ", so the files after it cannot be timed" * (not length and not last))
            if length is None:
                break
            elapsed += length
        return timing

    def _named_after(self, observation: Observation) -> Match:
        videos = videos_called(self._catalogue, observation.name)
        return Match(videos[0]) if len(videos) == 1 else Match(None, "it names no video")


def timing_as(observation: Observation, video: Video) -> Timing:
    """The video stands for all that the first player plays."""
    media = observation.players[0]
    stated = sum(each.length or 0 for each in media) or observation.total_length
    return Timing([_showing(video, media[0].offset, f'"{observation.name}"', stated, None)])


def _showing(video: Video, begins: float, name: str, stated: float | None, until_next: float | None) -> Showing:
    """`stated` is how long the file was when it was coded."""
    own, remark = _length(video), ""
    if stated and abs(stated - own) > _SAME_LENGTH:
        remark = f"{name} lasted {clock(max(0, stated))} when it was coded, but {video.path.name} lasts {clock(own)}."
    return Showing(video, begins, begins + min(own, until_next or math.inf), remark)


def _length(video: Video) -> float:
    return video.track.seconds(video.track.duration)
