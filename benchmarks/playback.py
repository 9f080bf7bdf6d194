"""The player on 4K HEVC with a key frame every 10 s, against PyAV decoding every frame.

The footage is made here from FOOTAGE's videos, at 30 frames a second, with grain. It is played 960 pixels wide.
"""

import argparse
import itertools
import os
import tempfile
import time
from pathlib import Path

import av
import cv2
import numpy as np

from shotseek.engine.api import Library

RATE, SIZE, SECONDS = 30, (3840, 2160), 10
SOUGHT = 2.1, 4.3, 6.2, 8.4, 9.5  # seconds


def write_video(footage, path):
    def frames_of(source):
        with av.open(str(source)) as container:
            yield from itertools.islice(container.decode(video=0), 2 * RATE, 4 * RATE)

    sources = sorted(file for file in footage.iterdir() if file.suffix in (".mp4", ".webm", ".mkv", ".mov"))
    frames = itertools.chain.from_iterable(map(frames_of, itertools.cycle(sources)))
    grain = np.random.default_rng(0).integers(0, 4, (7, SIZE[1] * 3 // 2, SIZE[0]), np.uint8)
    options = {"preset": "ultrafast", "x265-params": f"keyint={SECONDS * RATE}:scenecut=0:log-level=error"}
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx265", RATE, options, width=SIZE[0], height=SIZE[1], bit_rate=45_000_000)
        for number, frame in enumerate(itertools.islice(frames, SECONDS * RATE)):
            planes = cv2.add(frame.reformat(*SIZE, "yuv420p").to_ndarray(), grain[number % len(grain)])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        container.mux(stream.encode())


def peer(path):
    """The seconds at which each frame is decoded."""
    with av.open(str(path)) as container:
        container.streams.video[0].thread_type, began = "AUTO", time.perf_counter()
        return [time.perf_counter() - began for _ in container.decode(video=0)]


def measure(video, span):
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from shotseek.gui.state.playback.player import Player

    player, loop, shown, beats = Player(QApplication([])), QEventLoop(), [], []
    player.picture_changed.connect(lambda: (shown.append(time.perf_counter()), loop.quit()))
    heart = QTimer(interval=5, timeout=lambda: beats.append(time.perf_counter()))

    def until(reached):
        began = time.perf_counter()
        while not (player.picture and reached(player.picture)):
            loop.exec()
        return time.perf_counter() - began

    def seek(seconds):
        player.seek(ticks := video.track.ticks(seconds))
        return until(lambda picture: picture.start <= ticks < picture.end)

    player.set_box((960, 540))
    player.load(video, span)
    until(bool)
    heart.start()
    seeks = [seek(each) for each in SOUGHT]
    for seconds in np.linspace(SECONDS - 1, 1, 20):  # a drag along the timeline
        player.seek(video.track.ticks(seconds))
        QTimer.singleShot(30, loop.quit)
        loop.exec()
    settling = seek(0.5)
    seek(0)
    shown.clear()
    player.set_rate(1)
    playing = until(lambda picture: picture.last)
    player.close()
    return seeks, settling, playing, np.diff(shown), np.diff(beats).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--folder", type=Path, help="where to keep the video and its library between runs")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.folder or Path(scratch)).mkdir(parents=True, exist_ok=True)
        if not (path := folder / "4k.mp4").exists():
            write_video(options.footage, path)
        with Library(folder / "library", create=True) as library:
            library.index(path, whole_files=True)
            catalogue = library._stored.catalogue()
        theirs = peer(path)
        seeks, settling, playing, gaps, stall = measure(*catalogue.videos.values(), catalogue.span(0))
    plain = sum(theirs[int(each * RATE)] for each in SOUGHT)
    print(f"PyAV decodes {len(theirs) / theirs[-1]:.0f} frames a second.")
    print(f"{SECONDS} s play in {playing:.1f} s, at {len(gaps) / playing:.0f} frames a second.", end=" ")
    print(f"The longest wait for a frame is {1000 * gaps.max():.0f} ms, and the longest stall {1000 * stall:.0f} ms.")
    print(f"A seek takes {np.mean(seeks):.1f} s, which is {sum(seeks) / plain:.2f} of decoding every frame up to it.")
    print(f"After a drag that ends near a key frame, the picture comes in {settling:.2f} s.")


if __name__ == "__main__":
    main()
