"""Writing a reel as an H.264 and AAC file."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from uuid import uuid4

import av
import cv2
import numpy as np

from shotseek.engine.demo.frames import scene_frames
from shotseek.engine.demo.kinds import KINDS
from shotseek.engine.demo.script import Reel
from shotseek.engine.demo.sound import SAMPLE_RATE, synthesise

# One thread, because reels are written side by side, and the bytes then do not depend on the core count.
_X264 = {"preset": "superfast", "crf": "20", "g": "30", "bf": "0", "threads": "1", "colorspace": "smpte170m"}


def write_reel(reel: Reel, path: Path, after_frame: Callable[[], None]) -> None:
    """The file appears whole or not at all. `after_frame` may raise, to stop."""
    unfinished = path.with_name(f".{uuid4().hex}.part")
    try:
        _encode(reel, unfinished, after_frame)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _encode(reel: Reel, path: Path, after_frame: Callable[[], None]) -> None:
    with av.open(str(path), "w", format="mp4") as container:
        video = container.add_stream("libx264", reel.rate, _X264)
        assert isinstance(video, av.VideoStream)
        video.width, video.height, video.pix_fmt = reel.width, reel.height, "yuv420p"
        audio = container.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono", bit_rate=48_000)
        frames = samples = 0
        for scene, end in zip(reel.scenes, reel.ends(), strict=True):
            for picture in scene_frames(reel, scene):
                frame = av.VideoFrame.from_numpy_buffer(_planes(picture), format="yuv420p")
                frame.pts, frame.time_base = frames, Fraction(1, reel.rate)
                container.mux(video.encode(frame))
                frames += 1
                after_frame()
            wave = synthesise(KINDS[scene.kind].sound, scene, round(end * SAMPLE_RATE) - samples)
            sound = av.AudioFrame.from_ndarray(wave[None], format="fltp", layout="mono")
            sound.sample_rate, sound.pts, sound.time_base = SAMPLE_RATE, samples, Fraction(1, SAMPLE_RATE)
            container.mux(audio.encode(sound))
            samples += len(wave)
        container.mux(video.encode(None))
        container.mux(audio.encode(None))


def _planes(picture: np.ndarray) -> np.ndarray:
    """BT.601, which is what the file is tagged as."""
    return cv2.cvtColor(picture, cv2.COLOR_RGBA2YUV_I420)
