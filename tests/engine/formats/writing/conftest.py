"""A small archive of unlike files, and a way to export clips of it."""

from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from footage import numbered, scenery, write_video

from shotseek.engine.formats.writing.excerpts import Excerpt, Export
from shotseek.engine.formats.writing.exporting import FORMATS, write_export
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.coding import CodingChanges, save_coding
from shotseek.engine.library.descriptions import save_descriptions
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_video
from shotseek.engine.library.ratings import save_ratings
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span


def camera(stream):
    """A reel, a timecode, and streams of 1, 2 and 1 channels. Channel N is at N × 400 Hz, and twice that from 0.6 s."""
    stream.metadata.update(timecode="10:00:00:00", reel_name="A001 R2")
    container, time = stream.container, np.arange(76_800) / 48_000
    tracks = [container.add_stream("pcm_s16le", 48_000, layout=layout) for layout in ("mono", "stereo", "mono")]
    for track, channels in zip(tracks, ([1], [2, 3], [4]), strict=True):
        samples = 9000 * np.sin(2 * np.pi * 400 * np.outer(time * (1 + (time >= 0.6)), channels))
        for first in range(0, len(time), 1920):
            frame = av.AudioFrame.from_ndarray(np.int16(samples[first:][:1920]).reshape(1, -1), "s16", track.layout)
            frame.sample_rate, frame.pts = 48_000, first
            container.mux(track.encode(frame))


def anamorphic(stream):
    stream.codec_context.sample_aspect_ratio = Fraction(64, 45)
    stream.codec_context.field_order = 5  # bottom first, as its frames are


def range_of(library, name, first, end):
    video = find_video(library.catalogue(), name)
    track = video.track
    return Span(video.id, *(min(track.ticks(frame / track.rate), track.duration) for frame in (first, end)))


@pytest.fixture(scope="package")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    write_video(folder / "camera.mov", numbered(40), prepare=camera, g="10", bf="0")
    write_video(folder / "card 1/clip é.mkv", numbered(30), rate=Fraction(30000, 1001), tone=lambda _: 3000)
    write_video(folder / "card 2/clip é.mov", numbered(12), codec="mpeg2video", prepare=anamorphic, flags="+ildct")
    sideways = (np.rot90(cv2.resize(each, (80, 160), interpolation=cv2.INTER_NEAREST)) for each in numbered(12))
    write_video(folder / "phone.mp4", sideways, prepare=lambda stream: stream.set_display_rotation(-90))
    cv2.imwrite(folder / "black.png", scenery(9, (321, 241)))
    with StoredLibrary(tmp_path_factory.mktemp("library"), create=True) as library:
        index_footage(library, [folder])
        groom = Behaviour("Groom, Left", "Mouse A")
        labels = {(0, 15): "harbour", (15, 30): "harbour", (14, 17): groom.label, (20, 25): "later"}
        labels = {range_of(library, "camera.mov", *frames): frozenset([name]) for frames, name in labels.items()}
        save_coding(library, CodingChanges(labels, ethogram={groom.label: groom}))
        save_ratings(library, {(rated := range_of(library, "camera.mov", 10, 20)): 4})
        save_descriptions(library, {rated.video_id: {"Title": "=Tom & <Jerry>", "Start": "1931\tor so", "@Rights": ""}})
        yield library


@pytest.fixture
def deliver(archive, tmp_path):
    """Exports clips, each (video, first frame, end) and perhaps a note, and gives the path and the notes."""

    def run(name, *clips, handles=0, to=None, progress=None):
        excerpts = [
            replace(Excerpt.of(archive.catalogue(), range_of(archive, *clip[:3])), note="".join(clip[3:]))
            for clip in clips
        ]
        job, path = Export(archive, excerpts, "Selects", handles), tmp_path / (to or name + FORMATS[name].suffixes[0])
        write_export(job, FORMATS[name], path, progress or Progress())
        return path, job.notes

    return run
