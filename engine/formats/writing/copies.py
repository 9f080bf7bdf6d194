"""A range of a video copied without encoding. It must begin on a keyframe, so it may hold more than was asked."""

import math
import shutil
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer, OutputContainer
from av.stream import Disposition, Stream

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.cutting import cutting, no_picture
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.records import Track, Video
from shotseek.engine.media.container import open_container
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

CONTAINERS = {
    ".mp4": "mp4",
    ".mov": "mov",
    ".mkv": "matroska",
    ".webm": "webm",
    ".avi": "avi",
    ".ts": "mpegts",
    ".wmv": "asf",
}
_INSTEAD = {".m4v": ".mp4", ".asf": ".wmv", ".3gp": ".mov", ".mxf": ".mov", ".dv": ".mov"}
_INSTEAD |= dict.fromkeys((".mts", ".m2ts", ".m2t", ".mpg", ".mpeg"), ".ts")
_TIMED_AS_STORED = {"avi", "asf", "mxf"}  # their packets' times may not tell the order of display
_INTERLEAVE_SECONDS = 2  # how far from its picture a file may store sound


class Copy(NamedTuple):
    span: Span  # that it holds
    lost_sound: bool  # whether the source has a stream that it could not take


class _Run(NamedTuple):
    """Packets of the picture that decode by themselves. Times are the file's own."""

    start: int
    end: int
    packets: int


def suffix_for(video: Video) -> str:
    """The source's own where it can be written. Matroska holds nearly anything else."""
    own = video.path.suffix.lower()
    return own if own in CONTAINERS or video.track.is_one_frame else _INSTEAD.get(own, ".mkv")


def copy_clip(video: Video, span: Span, path: Path, progress: Progress, tags: Mapping[str, str]) -> Copy:
    """Writes straight to `path`, in the container of `suffix_for`."""
    track = video.track
    with cutting(video):
        if track.is_one_frame:
            shutil.copyfile(video.path, path)
            return Copy(span, lost_sound=False)
        run, seek = _find_run(video, span, progress)
        zero = max(run.start, track.origin)  # frames that the source's edit list hides stay hidden
        with (
            open_container(video.path) as source,
            av.open(f"file:{path.absolute()}", "w", CONTAINERS[suffix_for(video)]) as copy,
        ):
            copy.metadata.update({name: text for name, text in source.metadata.items() if name.lower() != "timecode"})
            copy.metadata.update(tags)
            picture = _picture(source)
            streams = _add_streams(copy, picture, source)
            if track.timecode:
                clock = FrameClock.of(track)
                label = clock.label(clock.frame(track, zero - track.origin))
                streams[picture.index].metadata["timecode"] = str(label)
            _seek(source, track, seek - track.ticks(_INTERLEAVE_SECONDS))
            for packet in _packets(source, streams, track, run, zero):
                if packet.stream is picture:
                    progress.report(f"Copying {video.path.name}", max(0, _time(packet) - zero) / (run.end - zero))
                shift = round(zero * track.time_base / (packet.time_base or track.time_base))
                packet.pts, packet.dts = (None if time is None else time - shift for time in (packet.pts, packet.dts))
                packet.stream = streams[packet.stream.index]
                copy.mux(packet)
            held = Span(video.id, zero - track.origin, min(run.end - track.origin, track.duration))
            return Copy(held, len(streams) <= len(source.streams.audio))


def _picture(source: InputContainer) -> av.VideoStream:
    return next(
        each for each in source.streams.video if each.codec_context and not each.disposition & Disposition.attached_pic
    )


def _add_streams(copy: OutputContainer, picture: av.VideoStream, source: InputContainer) -> dict[int, Stream]:
    """By the index of the source's."""
    streams: dict[int, Stream] = {}
    for stream in (picture, *(each for each in source.streams.audio if each.codec_context)):
        try:
            streams[stream.index] = copy.add_stream_from_template(stream, opaque=True)
        except ValueError as error:
            if stream is picture:
                raise ShotseekError(f"{source.name} cannot be copied ({error}). Export it as ProRes.") from error
    return streams


def _find_run(video: Video, span: Span, progress: Progress) -> tuple[_Run, int]:
    """With where to seek for it. Some containers overshoot, or land between keyframes."""
    track = video.track
    near = min(math.floor(1 / (2 * track.rate * track.time_base)), (span.end - span.start - 1) // 2)
    seek, margin = span.start, track.ticks(1) + 1
    while True:
        with open_container(video.path) as source:
            _seek(source, track, seek)
            run = _scan(source, track, track.origin + span.start + near, track.origin + span.end - near, progress)
        if run and run.end > track.origin + span.start and (run.start <= track.origin + span.start + near or seek <= 0):
            return run, seek
        if seek <= 0:
            raise no_picture(track, span)
        seek, margin = seek - margin, 2 * margin


def _scan(source: InputContainer, track: Track, start: int, end: int, progress: Progress) -> _Run | None:
    """From the last keyframe at or before `start`, until every frame before `end` is there and none is missing."""
    picture, run, latest = _picture(source), None, 0
    enough, out_of_turn = None, False  # a track copied out of an AVI is stamped as stored too, and never out of turn
    reordered, nominal = picture.codec_context.has_b_frames, max(1, round(1 / (track.rate * track.time_base)))
    to_keyframe = reordered and source.format.name in _TIMED_AS_STORED
    for packet in filter(_is_timed, source.demux(picture)):
        progress.check()
        time = _time(packet)
        # Once a frame comes that is shown after all so far, none is still to come that is shown among them.
        complete = time > latest and (latest + nominal if reordered else time) >= end
        out_of_turn |= bool(run) and time < latest
        if enough and out_of_turn and not to_keyframe:
            return enough
        if packet.is_keyframe and (time <= start or not run):
            run, latest = _Run(time, time, 0), time
        elif not run:
            continue
        elif complete and (packet.is_keyframe or not (to_keyframe or (reordered and not out_of_turn))):
            break
        elif complete:
            enough = enough or run
        latest = max(latest, time)
        run = _Run(run.start, max(run.end, time + (packet.duration or nominal)), run.packets + 1)
    return run


def _packets(
    source: InputContainer, streams: Mapping[int, Stream], track: Track, run: _Run, zero: int
) -> Iterator[av.Packet]:
    picture, left, begun = _picture(source), run.packets, False
    start, end = zero * track.time_base, run.end * track.time_base
    for packet in filter(_is_timed, source.demux([source.streams[index] for index in streams])):
        seconds = _time(packet) * (packet.time_base or Fraction(1))
        if packet.stream is not picture:
            if start <= seconds < end:
                yield packet
        elif left and (begun := begun or (packet.is_keyframe and _time(packet) == run.start)):
            left -= 1
            if _time(packet) >= run.start:  # an open group's first frames lean on the group before
                yield packet
        if not left and seconds > end + _INTERLEAVE_SECONDS:
            return
    if left:
        raise ShotseekError(f"{source.name} cannot be copied, as its timestamps are not in order. Export it as ProRes.")


def _seek(source: InputContainer, track: Track, ticks: int) -> None:
    if ticks > 0:
        source.seek(track.origin + ticks, stream=_picture(source))


def _is_timed(packet: av.Packet) -> bool:
    return bool(packet.size) and not (packet.pts is None and packet.dts is None)


def _time(packet: av.Packet) -> int:
    return (packet.dts or 0) if packet.pts is None else packet.pts
