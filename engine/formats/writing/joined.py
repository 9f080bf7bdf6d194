"""The excerpts joined into one video, with a chapter for each."""

from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import av
from av.container import OutputContainer

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.converting import Converter, even, shown_size
from shotseek.engine.formats.writing.cutting import check_source, cutting, frames_of
from shotseek.engine.formats.writing.encoding import H264, Codec, Pictures, Signal, Sounds
from shotseek.engine.formats.writing.excerpts import STILL_SECONDS, Export, one_line
from shotseek.engine.formats.writing.hearing import played
from shotseek.engine.formats.writing.logs import flowed, logs_of
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import FASTEST_TIMELINE, commonest, leading_videos, sound_channels
from shotseek.engine.library.records import Track, Video
from shotseek.engine.media.container import cause_of
from shotseek.engine.media.geometry import inside
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

if TYPE_CHECKING:
    from av.container.core import Chapter

_TIME_BASE = Fraction(1, 240_000)  # a frame at any usual rate lasts a whole number of these
_ROUNDING_SECONDS = Fraction(1, 1000)  # Matroska's timestamps
_LONGEST_CHAPTER = 250  # bytes of its title


def write(export: Export, path: Path, progress: Progress, *, codec: Codec = H264) -> None:
    for video in export.videos.values():
        check_source(video)
    try:
        with codec.open(path) as container:
            container.metadata["title"] = one_line(export.title)
            reel = _Reel(container, codec, export)
            chapters: list[Chapter] = []
            for number, (excerpt, log) in enumerate(zip(export.excerpts, logs_of(export), strict=True)):
                progress.report(f"Joining {excerpt.video.path.name}", number / len(export.excerpts))
                start = reel.time
                reel.add(excerpt.video, excerpt.with_handles(export.handles), progress)
                title = flowed(log.note) or one_line(excerpt.video.path.name)
                tags = {"title": title.encode()[:_LONGEST_CHAPTER].decode(errors="ignore")}
                chapters.append(
                    {"id": number, "start": start, "end": reel.time, "time_base": _TIME_BASE, "metadata": tags}
                )
            reel.finish()
            container.set_chapters(chapters)
    except av.FFmpegError as error:
        raise ShotseekError(f"Cannot write the reel: {cause_of(error)}.") from error


class _Reel:
    """For playing, each frame keeps its own length. For editing, the rate is steady, and slower frames repeat."""

    def __init__(self, container: OutputContainer, codec: Codec, export: Export) -> None:
        tracks = [video.track for video in leading_videos(export)]
        rates = [FrameClock.of(track, FASTEST_TIMELINE if codec.for_editing else None).rate for track in tracks]
        rate = max(rates) if codec.for_editing else commonest(rates)
        self._codec, self._canvas = codec, even(commonest(map(shown_size, tracks)))
        self._pictures = Pictures(container, codec, self._canvas, rate, _TIME_BASE, Signal())
        self._sounds = Sounds(container, codec) if any(map(sound_channels, export.videos.values())) else None
        self._step = round(1 / rate / _TIME_BASE)
        self.time = 0  # ticks written
        if len(set(rates)) > 1:
            steady = f"The reel runs at {FrameClock(rate)} frames a second, and repeats frames of slower shots."
            varying = "The shots keep their own frame rates. To edit the reel further, export it as ProRes."
            export.notes.append(steady if codec.for_editing else varying)

    def add(self, video: Video, span: Span, progress: Progress) -> None:
        track, opening = video.track, self.time
        with cutting(video), video.open() as reader:
            size = shown_size(track)
            size = size if even(size) == self._canvas else inside(size, self._canvas)
            converted = Converter(reader, self._codec, size, self._canvas, Signal())
            first, frames = frames_of(reader, track, span)
            start, end = (track.seconds(track.origin + edge) for edge in (first.start, span.end))
            with closing(played(video.path, start, end + 1)) as blocks:
                if self._sounds:
                    self._sounds.play(blocks)
                for frame in frames:
                    seconds = STILL_SECONDS if track.is_one_frame else _elapsed(track, frame.end - first.start)
                    until = opening + round(seconds / _TIME_BASE)
                    for length in self._lengths(until, steady=track.is_one_frame, first=frame is first):
                        progress.check()
                        self._show(converted(frame), length)

    def finish(self) -> None:
        self._pictures.finish()
        if self._sounds:
            self._sounds.finish()

    def _lengths(self, until: int, *, steady: bool, first: bool) -> list[int]:
        """Of the reel's frames that show one of the source's. No shot is too short to show."""
        if steady or self._codec.for_editing:
            return [self._step] * max(first, (2 * (until - self.time) + self._step) // (2 * self._step))
        return [max(1, until - self.time)]

    def _show(self, picture: av.VideoFrame, length: int) -> None:
        self._pictures.add(picture, self.time, length)
        self.time += length
        if self._sounds:
            self._sounds.add_until(self.time * _TIME_BASE)


def _elapsed(track: Track, ticks: int) -> Fraction:
    """Seconds, without the container's rounding, so that shots of one rate make a reel of that rate."""
    seconds, rate = ticks * track.time_base, FrameClock.of(track).rate
    exact = round(seconds * rate) / rate
    return exact if abs(exact - seconds) <= 2 * _ROUNDING_SECONDS else seconds
