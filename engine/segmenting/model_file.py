"""A portable model as bytes: a ZIP of `model.json`, and little-endian float32 arrays whose shapes follow from it."""

import io
import json
import lzma
import math
import zipfile
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.segmenting.course import Knowledge
from shotseek.engine.segmenting.features import WINDOWS
from shotseek.engine.segmenting.lessons import PHASES
from shotseek.engine.segmenting.model import Habits
from shotseek.engine.segmenting.portable import MOST_LABELS, PortableModel, is_portable
from shotseek.engine.segmenting.statistics import Statistics
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.takes.steps import STEP_SECONDS
from shotseek.engine.takes.views import View, usual_share

LARGEST_BYTES = 256 << 20  # packed or not; over a hundred groups
_VERSION = 1  # raise it when a view's or a statistic's numbers come to mean something else
_KIND = "shotseek segment model"
_RECIPE = {"step_seconds": STEP_SECONDS, "windows": [list(each) for each in WINDOWS], "phases": PHASES}
_CONTENTS, _LARGEST_CONTENTS = "model.json", 16 << 20
_NUMBER, _LARGEST_NUMBER = np.dtype("<f4"), 1e12
_MOST_DIMENSIONS = 128  # of a view
_PENALTY = 10.0  # about the least that training gives a view
_OF_ZIP = zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError
_OF_CONTENTS = LookupError, OverflowError, ShotseekError, TypeError, ValueError


class _OtherReleaseError(Exception):
    """The file is sound, but its numbers mean nothing to this release."""


def pack(model: PortableModel) -> bytes:
    arrays = dict[str, np.ndarray]()
    for number, view in enumerate(model.views):
        arrays |= {f"views/{number}/{name}": getattr(view, name) for name in ("centre", "axes", "offset")}
    for number, known in enumerate(model.groups.values()):
        half = np.triu_indices(len(known.statistics.products))
        own = {"products": known.statistics.products[half], "between": known.statistics.between[half]}
        arrays |= {f"groups/{number}/{name}": values for name, values in (own | vars(known.habits)).items()}
    views = [
        {"stream": view.name, "version": STREAMS[view.name].version, "size": len(view.offset), "quiet": view.quiet}
        for view in model.views
    ]
    groups = [
        {"behaviours": [asdict(model.ethogram[label]) for label in labels], "caution": known.caution}
        for labels, known in model.groups.items()
    ]
    contents = {"kind": _KIND, "version": _VERSION, **_RECIPE, "views": views, "groups": groups, "videos": model.videos}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        # A bare ZipInfo has no date, so that the same model gives the same bytes.
        file.writestr(zipfile.ZipInfo(_CONTENTS), json.dumps(contents, indent=1))
        for name, values in arrays.items():
            file.writestr(zipfile.ZipInfo(name), values.astype(_NUMBER).tobytes())
    if packed.tell() > LARGEST_BYTES:
        raise ShotseekError(f"A model's file can hold {LARGEST_BYTES >> 20} MB at most. This one has too many groups.")
    return packed.getvalue()


def unpack(packed: bytes, called: str, *, thorough: bool = False) -> PortableModel:
    """`called` begins a refusal. If `thorough`, each group's model is fitted once, to see that it can be."""
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as file:
            model = _model(file)
        for known in model.groups.values() if thorough else ():
            known.statistics.regression(np.full(len(known.statistics.sums), _PENALTY))
    except _OtherReleaseError as error:
        raise ShotseekError(f"{called} {error}") from error
    except (*_OF_ZIP, *_OF_CONTENTS) as error:
        raise ShotseekError(f"{called} is not a model that Shotseek exported, or it is damaged.") from error
    return model


def _model(file: zipfile.ZipFile) -> PortableModel:
    _require(sum(each.file_size for each in file.infolist()) <= LARGEST_BYTES)
    _require((length := file.getinfo(_CONTENTS).file_size) <= _LARGEST_CONTENTS)
    contents = json.loads(_read(file, _CONTENTS, length))
    _require(contents["kind"] == _KIND)
    _refuse_other_releases(contents)
    views = [_view(file, f"views/{number}", each) for number, each in enumerate(contents["views"])]
    _require(0 < len(views) == len({view.name for view in views}))
    size, groups, ethogram = len(WINDOWS) * sum(len(view.offset) for view in views) + 1, {}, dict[str, Behaviour]()
    for number, group in enumerate(contents["groups"]):
        _require(0 < len(group["behaviours"]) <= MOST_LABELS)
        own = {each.label: each for each in map(_behaviour, group["behaviours"])}
        _require(len(own) == len(group["behaviours"]) and ethogram.keys().isdisjoint(own))
        groups[tuple(own)] = _knowledge(file, f"groups/{number}", size, len(own), _positive(group["caution"]))
        ethogram |= own
    _require(bool(groups) and type(contents["videos"]) is list and set(map(type, contents["videos"])) <= {str})
    return PortableModel(views, groups, ethogram, contents["videos"])


def _refuse_other_releases(contents: dict[str, Any]) -> None:
    if contents["version"] > _VERSION:
        raise _OtherReleaseError("was exported by a newer Shotseek. Upgrade Shotseek to use it.")
    streams = {(name, stream.version) for name, stream in STREAMS.items() if is_portable(name) and usual_share(stream)}
    if (
        contents["version"] < _VERSION
        or any(contents[key] != value for key, value in _RECIPE.items())
        or any((each["stream"], each["version"]) not in streams for each in contents["views"])
    ):
        raise _OtherReleaseError(
            "was exported by a release of Shotseek that measures footage differently. Export it again with this one."
        )


def _view(file: zipfile.ZipFile, folder: str, entry: dict[str, Any]) -> View:
    stream, dimensions = STREAMS[entry["stream"]], entry["size"]
    _require(type(dimensions) is int and 0 < dimensions <= _MOST_DIMENSIONS)
    size = stream.seen(np.zeros((1, math.prod(stream.shape)), np.float32)).shape[1]
    centre, axes = _array(file, f"{folder}/centre", size), _array(file, f"{folder}/axes", size, dimensions)
    return View(stream.name, centre, axes, _positive(entry["quiet"]), _array(file, f"{folder}/offset", dimensions))


def _behaviour(entry: dict[str, Any]) -> Behaviour:
    _require(all(type(entry[name]) is type(value) for name, value in asdict(Behaviour("any")).items()))
    return Behaviour(**entry)


def _knowledge(file: zipfile.ZipFile, folder: str, size: int, labels: int, caution: float) -> Knowledge:
    slots, classes = labels * PHASES + 1, labels + 1
    products, between = (_symmetric(file, f"{folder}/{name}", size + slots) for name in ("products", "between"))
    statistics = Statistics(products, between, slots)
    follows = _array(file, f"{folder}/follows", classes, classes).astype(float)
    bouts, steps = (_array(file, f"{folder}/{name}", classes).astype(float) for name in ("bouts", "steps"))
    _require(all(counts.min() >= 0 for counts in (follows, bouts, steps, statistics.counts)))
    return Knowledge(statistics, Habits(follows, bouts, steps), caution)


def _symmetric(file: zipfile.ZipFile, name: str, size: int) -> np.ndarray:
    """From its upper triangle."""
    half, whole = _array(file, name, size * (size + 1) // 2), np.empty((size, size), np.float32)
    upper = ~np.tri(size, k=-1, dtype=bool)
    whole[upper] = whole.T[upper] = half
    return whole


def _array(file: zipfile.ZipFile, name: str, *shape: int) -> np.ndarray:
    values = np.frombuffer(_read(file, name, math.prod(shape) * _NUMBER.itemsize), _NUMBER).reshape(shape)
    _require(bool((np.abs(values) <= _LARGEST_NUMBER).all()))  # which NaN is not
    return values


def _read(file: zipfile.ZipFile, name: str, length: int) -> bytes:
    _require(file.getinfo(name).file_size == length)
    with file.open(name) as member:
        return member.read(length)


def _positive(value: float) -> float:
    _require(1 / _LARGEST_NUMBER <= value <= _LARGEST_NUMBER)
    return float(value)


def _require(sound: bool) -> None:
    if not sound:
        raise ValueError("not as written")
