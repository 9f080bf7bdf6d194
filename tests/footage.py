"""Real video, made by the tests."""

from fractions import Fraction

import av
import cv2
import numpy as np

from shotseek.engine.media.pieces import Piece, Sample
from shotseek.engine.streams.flow import Movement

SIZE = (160, 120)
SOUND_RATE = 44_100
_BITS = 10


def write_video(
    path, pictures, *, rate=25, times=None, codec="libx264", tone=None, sound=None, prepare=None, **options
):
    """`times` are the frames' timestamps in milliseconds. `tone` gives the sound's pitch at each second.

    `sound` gives its samples instead, at SOUND_RATE.
    """
    pictures = list(pictures)
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate)
        stream.height, stream.width = pictures[0].shape[:2]
        stream.thread_count = 1  # or the pixels would depend on the number of cores
        stream.pix_fmt = options.pop("pix_fmt", "yuv420p")
        stream.options = (
            {"preset": "veryfast", "crf": "18", "x264-params": "cpu-independent=1", **options}
            if codec == "libx264"
            else {"b": "2M", **options}
        )
        if times is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        if tone:
            time = np.arange(int(len(pictures) / rate * SOUND_RATE)) / SOUND_RATE
            sound = 0.4 * np.sin(2 * np.pi * tone(time) * time)
        packets = [] if sound is None else _sound_packets(container, sound)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
            frame.pts = number if times is None else times[number]
            container.mux(stream.encode(frame))
        container.mux([*stream.encode(), *packets])
    return path


def _sound_packets(container, samples):
    stream = container.add_stream("aac", rate=SOUND_RATE, layout="mono")
    frame = av.AudioFrame.from_ndarray(np.float32([samples]), "fltp", "mono")
    frame.sample_rate, frame.pts = SOUND_RATE, 0
    return [*stream.encode(frame), *stream.encode()]


def pitch(samples, rate=48_000):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def scenery(seed, size=SIZE, contrast=1.0):
    """A textured backdrop, unlike that of any other seed."""
    random = np.random.default_rng(seed)
    layers = [
        strength * cv2.resize(random.standard_normal((cells, cells, 3)), size, interpolation=cv2.INTER_CUBIC)
        for cells, strength in ((4, 45), (size[0] // 6, 18))
    ]
    return np.clip(128 + contrast * sum(layers), 0, 255).astype(np.uint8)


def numbered(count, *, cuts=()):
    """Frames that carry their own number as a bar code, with a new scene at each cut."""
    for number in range(count):
        picture = scenery(sum(number >= cut for cut in cuts))
        for bit in range(_BITS):
            picture[:10, bit * 16 : bit * 16 + 16] = 255 * (number >> bit & 1)
        yield picture


def number_of(picture):
    bars = cv2.resize(picture[: len(picture) // 16, :, 1], (_BITS, 1), interpolation=cv2.INTER_AREA)[0]
    return sum(int(bar > 128) << bit for bit, bar in enumerate(bars))


# Where the moving square is, as shares of the frame, at the start, the middle and the end.
PATHS = {
    "rise": [(0.2, 0.75), (0.5, 0.75), (0.8, 0.25)],
    "sink": [(0.2, 0.25), (0.5, 0.75), (0.8, 0.75)],
    "back": [(0.8, 0.5), (0.5, 0.5), (0.2, 0.5)],
}


def action(kind, seed, frames=40):
    """A patterned square that follows a path over a still backdrop."""
    backdrop, square = scenery(seed, contrast=0.6), scenery(1000 + seed, (36, 36), contrast=2)
    path = (np.array(PATHS[kind]) + np.random.default_rng(seed).uniform(-0.04, 0.04, 2)) * SIZE - 18
    for share in np.linspace(0, 2, frames):
        x, y = (int(np.interp(share, [0, 1, 2], axis)) for axis in path.T)
        picture = backdrop.copy()
        picture[y : y + 36, x : x + 36] = square
        yield picture


def pan(seed, frames, step):
    """The picture moves by `step`, in pixels a frame."""
    wide = scenery(seed, (800, 600))
    for number in range(frames):
        x, y = 320 - int(step[0] * number), 240 - int(step[1] * number)
        yield wide[y : y + SIZE[1], x : x + SIZE[0]]


def portrait():
    """A drawn face, looking at the camera."""
    picture = np.full((240, 320, 3), 70, np.uint8)
    for centre, axes, grey in [
        ((160, 120), (56, 74), 195),
        *(((160 + side, 103), (15, 8), 70) for side in (-24, 24)),
        *(((160 + side, 89), (17, 3), 60) for side in (-24, 24)),
        ((160, 118), (6, 18), 220),
        ((160, 137), (12, 4), 120),
        ((160, 160), (21, 5), 90),
    ]:
        cv2.ellipse(picture, centre, axes, 0, 0, 360, (grey,) * 3, -1)
    return cv2.GaussianBlur(picture, (0, 0), 3)


def movement_of(*pictures):
    samples = [Sample(step, step / 10, each, each[..., 1].copy()) for step, each in enumerate(pictures)]
    return Movement(Piece(0, len(pictures), 0, True, samples, None))


def camera_move(kind, seed, frames=30):
    """A still scene, under a camera that pans, zooms or stands."""
    wide, pace = scenery(seed, (480, 360)), np.random.default_rng(seed).uniform(0.7, 1.4)
    for number in range(frames):
        matrix = cv2.getRotationMatrix2D((240, 180), 0, 1.008 ** (pace * number * (kind == "zoom")))
        matrix[:, 2] -= (160 + pace * number * {"right": 1, "left": -1}.get(kind, 0), 120)
        yield cv2.warpAffine(wide, matrix, SIZE)


def one_then_another(first, second, seed):
    """A patterned square that shakes one way and then another: "across" or "down"."""
    random = np.random.default_rng(seed)
    backdrop, square = scenery(seed, contrast=0.6), scenery(1000 + seed, (36, 36), contrast=2)
    for way, frames in zip((first, second), random.integers(22, 34, 2), strict=True):
        for swing in (12 * np.sin(np.linspace(0, 4 * np.pi, frames))).astype(int):
            x, y = (62 + swing, 42) if way == "across" else (62, 42 + swing)
            picture = backdrop.copy()
            picture[y : y + 36, x : x + 36] = square
            yield picture
