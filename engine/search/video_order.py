"""Putting videos in order by any field."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.inventory import Inventory
from shotseek.engine.library.spelling import heading_key, natural_key
from shotseek.engine.search import comparisons
from shotseek.engine.search.fields import SECONDS, find_field
from shotseek.engine.search.typed_values import count, date_readings


def sort_keys(catalogue: Catalogue, inventory: Inventory, column: str) -> dict[int, Any]:
    """By video id, for the videos that have a value. Text is in natural order, so clip2 comes before clip10."""
    videos, key = catalogue.videos.values(), heading_key(column)
    if key == "shots":
        return {video.id: len(catalogue.rows_of(video.id)) for video in videos}
    if key == "video":
        return {video.id: natural_key(str(video.path)) for video in videos}
    field = find_field(column, inventory)
    if field is SECONDS:
        return {video.id: video.track.seconds(video.track.duration) for video in videos}
    if not field.values:
        raise ShotseekError(f"Videos cannot be sorted by {field.name}, which belongs to their shots.")
    of_text = cache(_TEXT_KEYS.get(field.kind, natural_key))
    values = zip(catalogue.videos, field.values(catalogue, inventory), strict=True)
    return {each: of_text(own) if isinstance(own, str) else own for each, own in values if own not in (None, "")}


def in_order(video_ids: Iterable[int], keys: dict[int, Any], *, descending: bool = False) -> list[int]:
    """Those with no value come last either way. Equal ones stay as they were."""
    ids = list(video_ids)
    having = sorted((each for each in ids if each in keys), key=keys.__getitem__, reverse=descending)
    return having + [each for each in ids if each not in keys]


def _cell_key(cell: str) -> tuple[bool, tuple[float, ...], str]:
    """Numbers and dates come first, and a year lies among the dates."""
    amount = count(cell)
    parts = (amount,) if amount is not None else min(date_readings(cell), default=())
    return not parts, parts, natural_key(cell)


_TEXT_KEYS: dict[comparisons.Kind, Callable[[str], Any]] = {comparisons.CELL: _cell_key, comparisons.DATE: str}
