"""The sound that goes into a new file: what the player plays, or each stream with its own channels."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.filter import Graph

from shotseek.engine.media.container import open_container
from shotseek.engine.media.sequences import is_picture
from shotseek.engine.media.sound import SAMPLE_RATE, sound

Blocks = Generator[np.ndarray, None, None]  # each (samples, channels)

_RUN_UP_SECONDS = 0.5  # decoders need a few packets before their output is right


def played(path: Path, start: float, end: float) -> Blocks:
    """Times are on the file's own clock. Sound that cannot be decoded ends early, and the picture goes on."""
    with suppress(av.FFmpegError):
        yield from sound(path, start, end)


def layouts_in(path: Path) -> dict[int, str]:
    """Of the streams that can be decoded, by their index."""
    if is_picture(path):
        return {}
    with open_container(path) as container:
        streams = [stream for stream in container.streams.audio if stream.codec_context and stream.channels]
        return {
            each.index: av.AudioLayout(f"{each.channels}c").name if each.channels <= 2 else each.layout.name
            for each in streams
        }


def recorded(path: Path, index: int, layout: str, start: float) -> Blocks:
    """One stream from that time on, in 32 bits. Gaps and damaged packets are silence."""
    with open_container(path) as container, suppress(av.FFmpegError):
        if start - _RUN_UP_SECONDS > (container.start_time or 0) / av.time_base:
            container.seek(round((start - _RUN_UP_SECONDS) * av.time_base))
        graph, form, given = None, "", 0
        for frame in _decoded(container.demux(container.streams[index])):
            own = f"sample_rate={frame.sample_rate}:sample_fmt={frame.format.name}:channel_layout={frame.layout.name}"
            if graph is None or own != form:  # a broadcast may change its channels between programmes
                first = round((start + given / SAMPLE_RATE) * frame.sample_rate)
                graph, form = _aligning(f"{own}:time_base={frame.time_base}", first, layout), own
            graph.push(frame)
            for block in _pulled(graph):
                given += len(block)
                yield block


def _decoded(packets: Iterator[av.Packet]) -> Iterator[av.AudioFrame]:
    for packet in packets:
        with suppress(av.FFmpegError):
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))


def _aligning(form: str, first: int, layout: str) -> Graph:
    """It trims or pads the sound to begin at that sample of the source."""
    graph = Graph()
    graph.link_nodes(
        graph.add("abuffer", form),
        graph.add("aresample", f"{SAMPLE_RATE}:async=1:first_pts={first}"),
        graph.add("aformat", f"sample_fmts=s32:channel_layouts={layout}"),
        graph.add("abuffersink"),
    ).configure()
    return graph


def _pulled(graph: Graph) -> Iterator[np.ndarray]:
    with suppress(BlockingIOError):
        while isinstance(frame := graph.pull(), av.AudioFrame):
            yield frame.to_ndarray().reshape(-1, frame.layout.nb_channels)
