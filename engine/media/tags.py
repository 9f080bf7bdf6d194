"""When a file was recorded, and by which camera, from the tags that cameras and phones write."""

import html
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from shotseek.engine.media.text import without_controls

_LONGEST_TAG = 200  # characters
_MAKES = ("com.apple.quicktime.make", "com.android.manufacturer", "com.apple.proapps.manufacturer", "make")
_MODELS = ("com.apple.quicktime.model", "com.android.model", "com.apple.proapps.modelname", "model")
# Local times come first. A bare `date` is left out, being as often the year of a film's release.
_DATES = (
    *("com.apple.quicktime.creationdate", "exififd/datetimeoriginal", "datetimeoriginal", "creation_time"),
    *("modification_date", "exififd/datetimedigitized", "datetime"),  # MXF has only the first of these
)
_DATE = re.compile(r"(\d{4})[-:](\d\d)[-:](\d\d)(?:[T ](\d\d):(\d\d):(\d\d))?")
_UNSET_YEARS = (1904, 1970)  # a clock that was never set stays in those
_MXF_CAMERAS = re.compile(r"sony|canon|panasonic|arri|jvc|ikegami", re.IGNORECASE)  # programs fill in the same tags
_SONY_BYTES = 1 << 20
_SONY_TAGS = {
    _MAKES[0]: re.compile(rb'<Device\s[^>]{0,400}?manufacturer="([^"]*)"'),
    _MODELS[0]: re.compile(rb'<Device\s[^>]{0,400}?modelName="([^"]*)"'),
    _DATES[0]: re.compile(rb'<CreationDate\s+value="([^"]*)"'),
}


class Tags:
    """From several holders, of which the first counts most. Matroska writes the names in upper case."""

    def __init__(self, path: Path, holders: Iterable[Mapping[str, str]]) -> None:
        self._tags: dict[str, str] = {}
        for holder in holders:
            self._add(holder)
        if self.first("major_brand") == "XAVC" or self.first("company_name").lower().startswith("sony"):
            self._add(_sony_tags(path))

    def _add(self, holder: Mapping[str, str]) -> None:
        for name, value in holder.items():
            if text := " ".join(without_controls(value[:_LONGEST_TAG]).split()):
                self._tags.setdefault(name.lower(), text)

    def first(self, *names: str) -> str:
        return next(filter(None, map(self._tags.get, names)), "")

    @property
    def camera(self) -> str:
        make, model = self.first(*_MAKES), self.first(*_MODELS)
        if not (make or model) and _MXF_CAMERAS.match(self.first("company_name")):
            make, model = self.first("company_name"), self.first("product_name")
        repeated = make and model.lower().startswith(make.lower().split()[0])  # NIKON CORPORATION, NIKON D850
        return model if repeated else f"{make} {model}".strip()

    @property
    def recorded(self) -> str:
        for match in filter(None, (_DATE.match(self.first(name)) for name in _DATES)):
            with suppress(ValueError):
                time = datetime(*(int(part) for part in match.groups() if part))  # type: ignore[arg-type]
                if time.year not in _UNSET_YEARS:
                    return str(time if match[4] else time.date())
        return ""


def _sony_tags(path: Path) -> dict[str, str]:
    """Sony names the camera only in XML, which FFmpeg does not read: beside the file, or near one of its ends."""
    for file in (path.with_name(f"{path.stem}M01.XML"), path):
        with suppress(OSError), file.open("rb") as opened:
            ends = opened.read(_SONY_BYTES)
            opened.seek(max(len(ends), file.stat().st_size - _SONY_BYTES))
            ends += opened.read(_SONY_BYTES)
            found = {name: match[1] for name, pattern in _SONY_TAGS.items() if (match := pattern.search(ends))}
            if found:
                return {name: html.unescape(text.decode(errors="replace")) for name, text in found.items()}
    return {}
