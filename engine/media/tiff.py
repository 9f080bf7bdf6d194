"""TIFF, as cameras, scanners and microscopes write it."""

import logging
import math
import mmap
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.levels import HUES, Pixels
from shotseek.engine.media.picture_file import PictureFile, refuse_if_too_large

_MOST_CHANNELS = 64
_MOST_PAGES = 1_000_000
_MOST_BYTES = 1 << 31  # in a page
_AS_STORED = (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB, PHOTOMETRIC.PALETTE, PHOTOMETRIC.CFA)
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # or its remarks land in the user's terminal


class TiffPictures(PictureFile):
    """A stack's pages are its frames. In a hyperstack, a frame is all the channels and depths of one time."""

    codec = "tiff"

    def __init__(self, path: Path, most_pixels: int) -> None:
        self._path, self._most_pixels = path, most_pixels
        # A file's description may name others, and those are videos of their own.
        self._file: Any = tifffile.TiffFile(path, _multifile=False, is_mmstack=False, is_ndtiff=False)
        try:
            self._series, self._planes = self._layout()
            self.is_cut_short = self._series is None and self._promises_more()
        except Exception:
            self.close()
            raise
        tags, self.pages = self._file.pages.first.tags, len(self._planes)
        self.orientation = int(tags.valueof("Orientation", 1))
        found = {name: tags.valueof(name) for name in ("Make", "Model", "DateTime")} | tags.valueof("ExifTag", {})
        self.tags = {name: value for name, value in found.items() if isinstance(value, str)}

    def _layout(self) -> tuple[Any, np.ndarray]:
        """The series that the file describes, if any, and the numbers of the planes: (frames, channels, depths)."""
        file = self._file
        if not file.pages:
            raise UnreadableVideoError("it is damaged, or holds no picture")
        self._check(file.pages.first)
        if file.is_imagej or file.is_ome or file.is_lsm or file.is_stk or file.is_shaped:
            series = file.series[0]
            axes = series.axes[: series.ndim - series.keyframe.ndim]
            count = math.prod(shape := series.shape[: len(axes)])
            if 1 < count <= _MOST_PAGES and (series.is_truncated or all(each is not None for each in series)):
                channels = [place for place, axis in enumerate(axes) if axis == "C"]
                depths = [place for place, axis in enumerate(axes) if axis == "Z" and "T" in axes]
                sizes = [math.prod(shape[place] for place in places) for places in (channels, depths)]
                last = range(-len(channels + depths), 0)
                planes = np.moveaxis(np.arange(count).reshape(shape), channels + depths, last).reshape(-1, *sizes)
                # Programs that do not name their axes get them called channels, so many of those alone are frames.
                many = sizes[0] > (len(HUES) if len(planes) == 1 else _MOST_CHANNELS)
                return series, planes.reshape(-1, 1, 1) if many else planes
        if len(file.pages) > _MOST_PAGES:
            raise UnreadableVideoError(f"it is over the limit of {_MOST_PAGES:,} pages")
        whole = [number for number in range(len(file.pages)) if self._is_whole(number)]
        return None, np.array(whole or [0]).reshape(-1, 1, 1)

    def _promises_more(self) -> bool:
        """Each page says where the next is, and the last says nowhere."""
        file = self._file
        file.filehandle.seek(file.pages.next_page_offset)
        return any(file.filehandle.read(file.tiff.offsetsize)) or (file.imagej_metadata or {}).get("images", 0) > len(
            file.pages
        )

    def _is_whole(self, number: int) -> bool:
        """Whether it is no preview or mask. One that is damaged counts, so that reading it tells."""
        try:
            page = self._file.pages.get(number, aspage=True)
        except tifffile.TiffFileError:
            return True
        return not (page.is_reduced or page.is_mask)

    def _check(self, page: Any) -> None:
        refuse_if_too_large(page.imagewidth, page.imagelength, self._most_pixels)
        if page.samplesperpixel > _MOST_CHANNELS or page.nbytes > _MOST_BYTES:
            raise UnreadableVideoError(f"a page is over the limit of {_MOST_CHANNELS} channels or 2 GiB")

    def read(self, page: int) -> Pixels:
        channels = []
        for depths in self._planes[page].tolist():
            brightest = self._plane(depths[0], coloured=self._planes.shape[1] == 1)
            for depth in depths[1:]:
                values = self._plane(depth, coloured=self._planes.shape[1] == 1).values
                brightest = brightest._replace(values=np.fmax(brightest.values, values))
            channels.append(brightest)
        return channels[0] if len(channels) == 1 else Pixels(np.dstack([each.values for each in channels]))

    def _plane(self, number: int, *, coloured: bool) -> Pixels:
        series = self._series
        if series and series.is_truncated:  # over 4 GB, ImageJ describes only its first plane
            form, at = series.keyframe, series.dataoffset + number * series.keyframe.nbytes
            self._file.filehandle.seek(at)
            return _pixels(form, self._file.filehandle.read_array(self._file.byteorder + form.dtype.char, form.size))
        page = series[number] if series else self._file.pages.get(number, aspage=True)
        self._check(form := page.keyframe)
        if form.photometric in _AS_STORED:
            return _pixels(form, page.asarray(maxworkers=1), coloured=coloured)
        with self._path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            rgba = imagecodecs.tiff_decode(data, page.index, asrgb=True)  # libtiff converts CMYK, YCbCr and Lab
        return Pixels(rgba[..., :3], rgb=True)

    def close(self) -> None:
        self._file.close()


def _pixels(page: Any, stored: np.ndarray, *, coloured: bool = True) -> Pixels:
    planes = stored.reshape(page.shaped)  # (separate samples, depths, height, width, joined samples)
    values = np.moveaxis(planes.max(axis=1) if page.imagedepth > 1 else planes[:, 0], 0, -1)
    values, alpha = values.reshape(page.imagelength, page.imagewidth, -1), None
    if page.photometric == PHOTOMETRIC.PALETTE and coloured:
        colours = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
        return Pixels(colours.astype(np.uint8)[values[..., 0].astype(int)], rgb=True)
    if page.bitspersample < 8:
        values = values.astype(np.uint8) * (255 // (2**page.bitspersample - 1))
    if values.dtype.kind == "c":
        values = np.abs(values)
    rgb = page.photometric == PHOTOMETRIC.RGB
    has_alpha = page.extrasamples[-1] in _ALPHAS if page.extrasamples else rgb and values.shape[2] == 4
    if has_alpha and values.shape[2] > 1:
        values, alpha = values[..., :-1], values[..., -1]
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        values = 1 - values if values.dtype.kind == "f" else ~values
    return Pixels(values[..., :3] if rgb else values, alpha, rgb)
