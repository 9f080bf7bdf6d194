"""Files as cameras, laboratories and other programs leave them."""

import av
import cv2
import numpy as np
from footage import numbered

RATE = 48_000


def with_tracks(path, tracks, *, frames=25, codec="mpeg2video"):
    """Each sound track is a dictionary of its `pitch`, and maybe its `codec`, `layout`, `seconds` and `language`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        picture = container.add_stream(codec, rate=25, width=160, height=120, options={"b": "2M"})
        streams = [
            container.add_stream(each.get("codec", "pcm_s16le"), rate=RATE, layout=each.get("layout", "mono"))
            for each in tracks
        ]
        for stream, each in zip(streams, tracks, strict=True):
            stream.metadata["language"] = each.get("language", "und")
            stream.disposition = av.stream.Disposition.default.value
        for number, shown in enumerate(numbered(frames)):
            container.mux(picture.encode(av.VideoFrame.from_ndarray(shown, "bgr24")))
            time = (number * RATE // 25 + np.arange(RATE // 25)) / RATE
            for stream, each in zip(streams, tracks, strict=True):
                if time[0] < each.get("seconds", np.inf):
                    wave = np.repeat(each.get("level", 0.3) * np.sin(2 * np.pi * each["pitch"] * time), stream.channels)
                    frame = av.AudioFrame.from_ndarray(np.float32([wave]), "flt", stream.layout.name)
                    frame.sample_rate, frame.pts = RATE, number * RATE // 25
                    container.mux(stream.encode(frame))
        for stream in (picture, *streams):
            container.mux(stream.encode())
    return path


def with_spatial_sound(path, *others):
    """Its first track is of a codec that FFmpeg does not have."""
    data = with_tracks(path, [{"pitch": 90, "codec": "alac", "layout": "4.0"}, *others]).read_bytes()
    header = data.rfind(b"moov")
    path.write_bytes(data[:header] + data[header:].replace(b"alac", b"apac"))
    return path


def tones(samples, rate=RATE):
    """The pitches that are clearly heard, to the nearest 100 Hz."""
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) / len(samples)
    return {int(round(each * rate / len(samples), -2)) for each in np.flatnonzero(spectrum > 200)}


def copied(source, path, *, as_stored=False):
    """The picture's packets, with no tags. `as_stored` stamps them in that order, as copying out of an AVI does."""
    with av.open(str(source)) as read, av.open(str(path), "w") as written:
        stream = written.add_stream_from_template(read.streams.video[0])
        for packet in read.demux(video=0):
            if packet.size:
                packet.pts, packet.stream = packet.dts if as_stored else packet.pts, stream
                written.mux(packet)
    return path


def write_sequence(folder, name="run_{:04}.png", numbers=range(1, 21), cuts=()):
    """Each picture shows its place among them."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / name.format(number) for number in numbers]
    for path, picture in zip(paths, numbered(len(paths), cuts=cuts), strict=True):
        cv2.imwrite(str(path), picture)
    return paths
