"""Files of pictures. FFmpeg reads one page or one tile of some kinds, so those have decoders of their own."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import av
import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.container import MOST_PIXELS, cause_of, open_container
from shotseek.engine.media.levels import Pixels
from shotseek.engine.media.picture_file import PictureFile, refuse_if_too_large
from shotseek.engine.media.sequences import is_still

_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_EXIF_FOLDER, _ORIENTATION = 0x8769, 0x112
_EXIF_TAGS = {0x10F: "make", 0x110: "model", 0x132: "datetime", 0x9003: "datetimeoriginal"}
_LARGEST_BYTES = 1 << 30  # of one frame's file


def needs_own_decoder(path: Path) -> bool:
    with suppress(OSError):
        return is_still(path) and bool(_kind(path))
    return False


def pages_in(path: Path) -> int:
    """A file that cannot be read has one."""
    with suppress(UnreadableVideoError):
        if needs_own_decoder(path):
            with closing(open_picture(path)) as file:
                return file.pages
    return 1


def open_picture(path: Path, codec: str = "", most_pixels: int = MOST_PIXELS) -> PictureFile:
    """By its contents. `codec` is the likeliest, which saves FFmpeg from decoding the picture to find out."""
    with reading():
        if not path.is_file():
            raise UnreadableVideoError("it is not an ordinary file" if path.exists() else "no such file or directory")
        kind = _kind(path)
        if kind == "tiff":
            from shotseek.engine.media.tiff import TiffPictures

            return TiffPictures(path, most_pixels)
        return _PillowPictures(path, kind, most_pixels) if kind else _CodedPicture(path, codec, most_pixels)


@contextmanager
def reading() -> Iterator[None]:
    """The libraries that read pictures raise whatever a damaged file leads them into."""
    try:
        yield
    except UnreadableVideoError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise UnreadableVideoError(cause_of(error)) from error
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:100].rstrip(".")
        raise UnreadableVideoError(f"it is damaged, or of a kind that cannot be read ({cause})") from error


def _kind(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(32)
    if head[:4] in _TIFF:
        return "tiff"
    if (head[:4], head[8:12]) == (b"RIFF", b"WEBP"):
        return "webp"
    if head[4:8] != b"ftyp":
        return ""
    return "av1" if b"avif" in head or b"avis" in head else "hevc" if head[8:12] in _HEIF_BRANDS else ""


class _PillowPictures(PictureFile):
    def __init__(self, path: Path, codec: str, most_pixels: int) -> None:
        self.codec, self._most_pixels = codec, most_pixels
        self._image = image = self._plugin()(path)  # since `Image.open` has a lower limit, for the whole process
        self._first, self.pages = image.tell(), image.n_frames  # a HEIF names its main picture
        exif = image.getexif()
        found = {**exif, **exif.get_ifd(_EXIF_FOLDER)}
        self.orientation = found.get(_ORIENTATION, 1)
        self.tags = {name: str(found[number]) for number, name in _EXIF_TAGS.items() if number in found}

    def _plugin(self) -> Any:
        if self.codec == "hevc":
            from pillow_heif import HeifImageFile

            return HeifImageFile
        from PIL import AvifImagePlugin, WebPImagePlugin

        return AvifImagePlugin.AvifImageFile if self.codec == "av1" else WebPImagePlugin.WebPImageFile

    def read(self, page: int) -> Pixels:
        image = self._image
        image.seek((self._first + page) % self.pages)
        refuse_if_too_large(image.width, image.height, self._most_pixels)
        values = np.asarray(image if image.mode in ("RGB", "RGBA", "I;16") else image.convert("RGBA"))
        if values.ndim == 2:
            return Pixels(values[..., None])
        return Pixels(values[..., :3], values[..., 3] if values.shape[2] == 4 else None, rgb=True)

    def close(self) -> None:
        self._image.close()


class _CodedPicture(PictureFile):
    def __init__(self, path: Path, codec: str, most_pixels: int) -> None:
        if path.stat().st_size > _LARGEST_BYTES:
            raise UnreadableVideoError(f"it is over the limit of {_LARGEST_BYTES >> 30} GiB for one picture")
        self._path, self._most_pixels = path, most_pixels
        self.codec, frames = codec, list[av.VideoFrame]()
        with suppress(av.FFmpegError, ValueError):
            frames = self._decoded() if codec else []
        if not frames:
            with open_container(path) as container:
                context = container.streams.video[0].codec_context
                self.codec = context.codec.canonical_name
                refuse_if_too_large(context.width, context.height, most_pixels)
            frames = self._decoded()
        self._frame, self.tags = frames[0], dict(frames[0].metadata)

    def _decoded(self) -> list[av.VideoFrame]:
        context: Any = av.CodecContext.create(self.codec, "r")
        context.thread_count = 1
        context.options = {"max_pixels": str(self._most_pixels), "gamma": "2.2"}  # an EXR holds linear light
        return [*context.decode(av.Packet(self._path.read_bytes())), *context.decode(None)]

    def read(self, page: int) -> av.VideoFrame:
        return self._frame

    def close(self) -> None:
        """It holds no file open."""
