"""The subtitles inside a video's file."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Discard, Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from shotseek.engine.media.container import open_container
from shotseek.engine.media.subtitles import Subtitle, is_telemetry, plain_subtitles

_DECODERS = frozenset({"ass", "mov_text", "srt", "ssa", "subrip", "text", "webvtt"})
_UNSTATED_SECONDS = 2  # for a cue with no duration
_FIELDS_BEFORE_TEXT = 8  # in the ASS event that every text decoder gives


def text_streams(container: InputContainer) -> list[SubtitleStream]:
    """The best to read first: the default, and last those that only translate the odd sign or line."""
    streams = container.streams.subtitles
    return sorted(
        (stream for stream in streams if stream.codec_context and stream.codec_context.name in _DECODERS),
        key=lambda stream: (Disposition.forced in stream.disposition, Disposition.default not in stream.disposition),
    )


def read_text_tracks(path: Path, zero: float, on_packet: Callable[[], None]) -> list[list[Subtitle]]:
    """Best first, with times counted from second `zero` of the file's clock. What cannot be decoded is passed over."""
    with open_container(path) as container:
        streams = {stream.index: stream for stream in text_streams(container)}
        found: dict[int, list[Subtitle]] = {index: [] for index in streams}
        if "mp4" in container.format.name:  # its index leads straight to the text; others are read through
            for other in container.streams:
                other.discard = Discard.default if other.index in streams else Discard.all
        with suppress(av.FFmpegError):
            for packet in container.demux():
                on_packet()
                if packet.size and packet.stream_index in streams:
                    with suppress(av.FFmpegError):
                        found[packet.stream_index] += _decoded(streams[packet.stream_index], packet, zero)
    tracks = (plain_subtitles(track, is_ass=True) for track in found.values())
    return [track for track in tracks if track and not is_telemetry(track)]


def _decoded(stream: SubtitleStream, packet: av.Packet, zero: float) -> list[Subtitle]:
    if packet.pts is None or stream.time_base is None:
        return []
    start = float(packet.pts * stream.time_base) - zero
    end = start + (float((packet.duration or 0) * stream.time_base) or _UNSTATED_SECONDS)
    events = (each.ass.decode(errors="replace") for each in stream.decode(packet) if isinstance(each, AssSubtitle))
    return [Subtitle(start, end, event.split(",", _FIELDS_BEFORE_TEXT)[-1]) for event in events]
