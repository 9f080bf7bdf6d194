"""A full index of 1080p H.264, against PySceneDetect's adaptive detector finding cuts alone.

Both are timed as whole commands, on footage made here by stringing FOOTAGE's videos together at 1080p and 25 frames a
second, with grain and sound. PySceneDetect gets an environment of its own, as its OpenCV clashes with ours.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import av
import cv2
import numpy as np
import psutil

RATE, SIZE, SOUND_RATE = 25, (1920, 1080), 48_000
UNIT_SECONDS = 60  # encoded once, and then repeated
SECONDS_A_SOURCE = 12


def write_unit(footage, path):
    def frames_of(source):
        with av.open(str(source)) as container:
            yield from itertools.islice(container.decode(video=0), 2 * RATE, (2 + SECONDS_A_SOURCE) * RATE)

    sources = sorted(file for file in footage.iterdir() if file.suffix in (".mp4", ".webm", ".mkv", ".mov"))
    frames = itertools.chain.from_iterable(map(frames_of, itertools.cycle(sources)))
    grain = np.random.default_rng(0).integers(0, 6, (7, SIZE[1] * 3 // 2, SIZE[0]), np.uint8)
    with av.open(str(path), "w") as container:
        options = {"preset": "superfast", "g": str(2 * RATE)}
        stream = container.add_stream("libx264", RATE, options, width=SIZE[0], height=SIZE[1], bit_rate=8_000_000)
        sound = container.add_stream("aac", SOUND_RATE, layout="stereo")
        for number, frame in enumerate(itertools.islice(frames, UNIT_SECONDS * RATE)):
            planes = cv2.add(frame.reformat(*SIZE, "yuv420p").to_ndarray(), grain[number % len(grain)])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
            container.mux(sound.encode(noise(number)))
        container.mux([*stream.encode(), *sound.encode()])


def noise(number):
    """The sound during one frame. It swells and fades."""
    samples = np.random.default_rng(number).normal(0, 0.1 * np.sin(number / 9) ** 2, (2, SOUND_RATE // RATE))
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32), "fltp", "stereo")
    frame.sample_rate = SOUND_RATE
    return frame


def write_repeated(unit, path, minutes):
    with av.open(str(path), "w") as container:
        for repeat in range(minutes * 60 // UNIT_SECONDS):
            with av.open(str(unit)) as source:
                streams = container.streams if repeat else list(map(container.add_stream_from_template, source.streams))
                for packet in filter(lambda packet: packet.size, source.demux()):
                    shift, stream = int(repeat * UNIT_SECONDS / packet.time_base), streams[packet.stream_index]
                    if packet.pts * packet.time_base < UNIT_SECONDS:  # the sound's encoder adds a little
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        container.mux(packet)


def measure(*command):
    """Seconds, and the peak resident megabytes of its largest process."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while process.poll() is None:
        try:
            peak = max(peak, *(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05)
    if process.returncode:
        sys.exit(process.stderr.read().decode())
    return time.perf_counter() - began, peak / 2**20


def index(folder, video):
    shutil.rmtree(folder / "library", ignore_errors=True)
    return measure(sys.executable, "-m", "shotseek.main", "index", folder / "library", video)


def decode(video):
    began = time.perf_counter()
    with av.open(str(video)) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--folder", type=Path, help="where to keep the videos and the peer between runs")
    parser.add_argument("--minutes", type=int, default=4)
    parser.add_argument("--no-scaling", action="store_true", help="leave out the run on ten times the footage")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        peer = folder / "peer" / "bin"
        if not (peer / "scenedetect").exists():
            venv.create(peer.parent, with_pip=True, symlinks=os.name != "nt")
            subprocess.run([peer / "pip", "install", "--quiet", "scenedetect", "opencv-python-headless"], check=True)
        if not (unit := folder / "unit.mp4").exists():
            write_unit(options.footage, unit)
        write_repeated(unit, video := folder / "video.mp4", options.minutes)

        index(folder, sorted(options.footage.glob("*.mp4"), key=os.path.getsize)[0])  # compiles the loops, once
        ours, memory = index(folder, video)
        stored = (file for file in (folder / "library").rglob("*") if file.is_file() and "backups" not in file.parts)
        disk = sum(file.stat().st_size for file in stored if "vocabulary" not in file.name) / 1e6 * 60 / options.minutes
        theirs, _ = measure(peer / "scenedetect", "--quiet", "-i", video, "detect-adaptive")
        print(
            f"{options.minutes} minutes of 1080p. Bare decoding: {decode(video):.1f} s. PySceneDetect: {theirs:.1f} s."
        )
        print(f"Shotseek: {ours:.1f} s, with {memory:.0f} MB in its largest process. Disk: {disk:.0f} MB an hour.")
        if not options.no_scaling:
            write_repeated(unit, video, 10 * options.minutes)
            longer, more = index(folder, video)
            print(f"Ten times the footage: {longer / ours:.1f} times as long, in {more / memory:.2f} times the memory.")
    print(f"Shotseek's time over PySceneDetect's: {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
