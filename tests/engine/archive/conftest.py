import shutil
from fractions import Fraction

import av
import numpy as np
import pytest
from footage import numbered

from shotseek.engine.api import Library


def _write_tagged(path, codec, *, rate=25, tags=None, reel=None, sound=(), prepare=None, seed=0):
    """`sound` has each track's codec and layout."""
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {"movflags": "use_metadata_tags"} if path.suffix == ".mov" else {}
    with av.open(str(path), "w", options=options) as container:
        container.metadata.update(tags or {})
        video = container.add_stream(codec, rate=rate)
        video.width, video.height, video.pix_fmt = 160, 120, "yuv420p"
        video.metadata.update({"reel_name": reel} if reel else {})
        if prepare:
            prepare(video)
        tracks = [container.add_stream(name, rate=48_000, layout=layout) for name, layout in sound]
        for picture in list(numbered(10 + seed))[seed:]:
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(video.encode())
        for track in tracks:
            frame = av.AudioFrame.from_ndarray(np.zeros((1, 19_200), np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts = 48_000, 0
            container.mux([*track.encode(frame), *track.encode()])


def _anamorphic_fields(stream):
    stream.codec_context.sample_aspect_ratio = Fraction(4, 3)
    stream.options = {"flags": "+ildct+ilme"}


def _shoot(folder):
    tags = {"company_name": "Sony", "product_name": "Mem", "creation_time": "2020-03-04T05:06:07Z"}
    _write_tagged(
        folder / "Day 1" / "A0118.mxf",
        "mpeg2video",
        tags=tags | {"timecode": "10:00:00:00", "reel_name": "A001"},
        sound=[("pcm_s24le", "mono")] * 2,
        prepare=_anamorphic_fields,
    )
    (folder / "Day 1" / "A0118M01.XML").write_text(
        '<NonRealTimeMeta><CreationDate value="2020-03-04T06:06:07+01:00"/>'
        '<Device manufacturer="Sony" modelName="ILME-FX6V" serialNo="1"/></NonRealTimeMeta>'
    )
    phone = {"make": "Apple", "model": "iPhone 12", "creationdate": "2021-12-31T23:30:00-0800"}
    _write_tagged(
        folder / "Day 10" / "Café.mov",
        "libx264",
        rate=Fraction(30_000, 1001),
        tags={f"com.apple.quicktime.{name}": text for name, text in phone.items()},
        sound=[("aac", "stereo")],
        prepare=lambda stream: stream.set_display_rotation(-90),
    )
    for seed, name in enumerate(("Day 1/clip10.mp4", "Day 1/0042.mp4", "Day 10/clip2.mp4", "Day 10/clip10.mp4")):
        _write_tagged(folder / name, "libx264", seed=seed)


@pytest.fixture(scope="session")
def shoot(made_once):
    """A camera's MXF, a phone's upright film and four bare clips, in two folders."""
    return made_once("shoot", _shoot)


@pytest.fixture(scope="session")
def shoot_folder(shoot, indexed, made_once):
    def index(folder):
        with Library(shutil.copytree(indexed, folder, dirs_exist_ok=True)) as library:  # for its vocabulary
            library.index(shoot, whole_files=True, workers=1)

    return made_once("shoot indexed", index)


@pytest.fixture
def archive(shoot_folder, clips, tmp_path):
    """A library of the shoot alone."""
    with Library(shutil.copytree(shoot_folder, tmp_path / "archive")) as library:
        library.remove(clips)
        yield library


@pytest.fixture
def found(archive):
    """The names of the videos that meet some conditions."""
    return lambda *where, **order: [row["video"].split("Day ")[1] for row in archive.videos(where, **order)]


@pytest.fixture
def imported(archive, tmp_path):
    def import_text(text, encoding="utf-8"):
        (tmp_path / "catalogue.csv").write_bytes(text.encode(encoding))
        return archive.archive.import_catalogue(tmp_path / "catalogue.csv")

    return import_text
