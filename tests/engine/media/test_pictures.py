from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
import tifffile
from camera_files import write_sequence
from footage import SIZE, number_of, numbered, scenery, write_video
from PIL import Image, ImageOps

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.sequences import runs_in, sequence_rate_of

RGB = scenery(0)[..., ::-1]
RAMP = np.tile(np.linspace(0, 1, 160), (120, 1))
GREYS = np.array([each[..., 1] for each in numbered(6)])


def pictures(path, rate=None):
    """In RGB, with what the reader has to say."""
    with VideoReader(path, sequence_rate=rate and Fraction(rate)) as reader:
        size = reader.geometry.width, reader.geometry.height
        shown = [reader.picture(frame, size)[..., ::-1].astype(int) for frame in reader.frames()]
        return shown, " ".join([*reader.notes(), reader.damage or ""]).strip()


def numbers(path):
    return [number_of(np.uint8(each)) for each in pictures(path, 25)[0]]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("float.tif", np.float32(RAMP * 3000 - 500)),
        ("unit.tif", np.float64(RAMP)),
        ("holes.tif", np.where(np.eye(120, 160), np.nan, np.float32(RAMP * 9))),
        ("12-bit.tif", np.uint16(RAMP * 4095)),
        ("12-bit.png", np.uint16(RAMP * 4095)),
        ("hot-pixel.tif", np.uint16(np.where(np.arange(19_200).reshape(120, 160) == 5, 65_535, RAMP * 900))),
        ("thermal.png", np.uint16(29_000 + RAMP * 2000)),
        ("12-bit-colour.png", np.uint16(np.dstack([RAMP * 4095] * 3))),
        ("signed.tif", np.int16(RAMP * 2000 - 1000)),
        ("32-bit.tif", np.int32(RAMP * 200_000)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_deep_pictures_are_visible(tmp_path, name, values):
    cv2.imwrite(str(tmp_path / name), values)
    (shown,), said = pictures(tmp_path / name)
    assert np.abs(shown - 255 * RAMP[..., None]).mean() < 3 and not said


WRITERS = {
    "tiles.tif": lambda path: tifffile.imwrite(path, RGB, tile=(32, 32), compression="zstd", bigtiff=True),
    "jpeg.tif": lambda path: tifffile.imwrite(path, RGB, compression="jpeg", tile=(64, 64)),
    "planar.tif": lambda path: tifffile.imwrite(path, np.moveaxis(RGB, 2, 0), photometric="rgb", planarconfig=2),
    "16-bit.tif": lambda path: tifffile.imwrite(path, RGB * np.uint16(257), byteorder=">"),
    "cmyk.tif": lambda path: Image.fromarray(RGB).convert("CMYK").save(path),
    "palette.tif": lambda path: Image.fromarray(RGB).quantize().save(path),
    "subsampled.tif": lambda path: write_video(path, [scenery(0)], codec="tiff"),
    "tiles.heic": lambda path: pillow_heif.from_pillow(Image.fromarray(RGB)).save(path, quality=90, tile_size=64),
    "a.avif": lambda path: Image.fromarray(RGB).save(path, quality=90, speed=10),
    "a-jpeg.heic": lambda path: Image.fromarray(RGB).save(path, "JPEG", quality=95),
}


@pytest.mark.parametrize("name", WRITERS)
def test_pictures_are_read_whole_and_in_their_colours(tmp_path, name):
    WRITERS[name](tmp_path / name)
    (shown,), said = pictures(tmp_path / name)
    assert np.abs(shown - RGB).mean() < 7 and not said


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp", "a.avif"])
@pytest.mark.parametrize("ink", [0, 255])
def test_a_drawing_shows_against_what_is_transparent(tmp_path, name, ink):
    Image.fromarray(np.uint8(np.dstack([np.full((120, 160, 3), ink), 255 * (RAMP > 0.5)]))).save(tmp_path / name)
    (shown,), _ = pictures(tmp_path / name)
    assert abs(shown[:, :70].mean() - 128) < 3 and abs(shown[:, 90:].mean() - ink) < 3


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiff_stands_upright_and_names_its_camera(tmp_path, orientation):
    image = Image.fromarray(RGB)
    image.getexif()[0x112] = orientation
    tags = [(0x112, "H", 1, orientation), (0x110, "s", 0, "Orca")]
    tifffile.imwrite(tmp_path / "a.tif", RGB, datetime="2020:03:04 05:06:07", extratags=tags)
    assert np.array_equal(pictures(tmp_path / "a.tif")[0][0], ImageOps.exif_transpose(image))
    with VideoReader(tmp_path / "a.tif") as reader:
        assert (reader.facts().camera, reader.facts().recorded) == ("Orca", "2020-03-04 05:06:07")


def page_by_page(path):
    with tifffile.TiffWriter(path) as file:
        for page in GREYS:
            file.write(page)
            file.write(page[::4, ::4], subfiletype=1)


DEPTHS = np.stack([GREYS * (RAMP < 0.1), GREYS * (RAMP >= 0.1)], axis=1)
STACKS = {
    "plain.tif": lambda path: tifffile.imwrite(path, GREYS, metadata=None),
    "previews.tif": page_by_page,
    "one-header.tif": lambda path: tifffile.imwrite(
        path, GREYS * np.uint16(9), imagej=True, truncate=True, metadata={"axes": "TYX"}
    ),
    "depths.ome.tif": lambda path: tifffile.imwrite(path, np.float32(DEPTHS), metadata={"axes": "TZYX"}),
    "channels.tif": lambda path: tifffile.imwrite(
        path, np.stack([GREYS, GREYS * 0], axis=1), imagej=True, metadata={"axes": "TCYX"}
    ),
    "animated.webp": lambda path: Image.fromarray(GREYS[0]).save(
        path, save_all=True, append_images=list(map(Image.fromarray, GREYS[1:]))
    ),
}


@pytest.mark.parametrize("name", STACKS)
def test_a_stack_is_video_at_a_rate_and_otherwise_says_what_was_left(tmp_path, name):
    STACKS[name](tmp_path / name)
    assert numbers(tmp_path / name) == list(range(6))
    (_,), said = pictures(tmp_path / name)
    assert f"{name} holds 6 pictures" in said


@pytest.mark.parametrize("name", ["plain.tif", "previews.tif", "one-header.tif", "channels.tif"])
def test_a_stack_that_is_cut_short_says_so(tmp_path, name):
    STACKS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    shown, said = pictures(path, 25)
    assert number_of(np.uint8(shown[0])) == 0 and ("cut short" in said or "cannot be read" in said)


def test_a_deep_stack_keeps_its_changes_of_brightness(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.uint16([RAMP * top for top in (0, 1000, 2000, 3000, 4000)]))
    brightest = [each.max() for each in pictures(tmp_path / "a.tif", 5)[0]]
    assert np.abs(brightest - np.linspace(0, 255, 5)).max() < 3


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "bmp", "ppm", "webp"])
def test_numbered_pictures_come_in_the_order_of_their_numbers(tmp_path, suffix):
    assert numbers(write_sequence(tmp_path, "f{}." + suffix, range(8, 13))[0]) == list(range(5))


def test_missing_and_damaged_frames_are_held_and_told(tmp_path):
    paths = write_sequence(tmp_path, numbers=range(10, 110, 10))
    paths[3].unlink()
    paths[6].write_bytes(b"not a picture")
    with VideoReader(paths[0], sequence_rate=Fraction(10)) as reader:
        shown = [next(reader.frames(int(tenth / reader.time_base / 10))) for tenth in range(10)]
        assert [number_of(reader.picture(each, SIZE)) for each in shown] == [0, 1, 2, 2, 4, 5, 5, 7, 8, 9]
        assert "skips 1 number" in reader.notes()[0] and reader.damage.startswith("run_0070.png cannot be read")


def test_the_number_that_varies_most_counts_the_frames():
    names = [f"cam{camera}_t{time:03}_z000.tif" for camera in (1, 2) for time in (1, 2, 3)] + ["notes.png", "a1.png"]
    assert sorted((each.files[0].name, len(each.files)) for each in runs_in(Path(), names)) == [
        ("a1.png", 1),
        ("cam1_t001_z000.tif", 3),
        ("cam2_t001_z000.tif", 3),
        ("notes.png", 1),
    ]
    assert runs_in(Path(), ["120058.jpg", "120059.jpg", "120100.jpg"])[0].places == [0, 1, 2]


def test_rates_as_people_give_them():
    given = (25, "12,5", 29.97, "23.98", Fraction(60_000, 1001), " 1/2 ")
    assert list(map(str, map(sequence_rate_of, given))) == [
        "25",
        "25/2",
        "30000/1001",
        "24000/1001",
        "60000/1001",
        "1/2",
    ]
    for bad in (0, -1, float("nan"), "1/0", "fast", "1e999999999", 5000, "", True):
        with pytest.raises(ShotseekError, match="frames a second"):
            sequence_rate_of(bad)


@pytest.mark.parametrize("name", ["tiles.tif", "cmyk.tif", "tiles.heic", "a.avif"])
def test_a_damaged_picture_is_read_or_clearly_refused(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    whole, random, refused = np.frombuffer(path.read_bytes(), np.uint8), np.random.default_rng(0), 0
    for _ in range(15):
        data = whole.copy()
        data[random.integers(12, 300, 4)] = random.integers(0, 256, 4)
        path.write_bytes(data[: random.choice([len(data), len(data) // 2])])
        try:
            VideoReader(path).close()
        except UnreadableVideoError:
            refused += 1
    assert refused


def test_a_tiff_over_the_limit_is_refused_from_its_header(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", GREYS[0])
    with tifffile.TiffFile(tmp_path / "a.tif", mode="r+") as file:
        for tag in ("ImageWidth", "ImageLength"):
            file.pages.first.tags[tag].overwrite(16_000)
    with pytest.raises(UnreadableVideoError, match="limit of 220 megapixels"):
        VideoReader(tmp_path / "a.tif")
