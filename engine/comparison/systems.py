"""The methods that are compared, and how they are named: METHOD, METHOD/STREAM, or with /SETTING=VALUE added."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.search.settings import METHODS, Settings
from shotseek.engine.streams.registry import shares, single_streams

_PAPER = [f"{method}/{stream}" for stream in ("motion", "colour") for method in METHODS if method != "auto"]
_NUMBERS = dict.fromkeys(("states", "dimensions", "candidates", "gaussians", "negative_gaussians"), int) | {"c": float}


@dataclass(frozen=True)
class System:
    name: str
    settings: Settings

    @classmethod
    def of(cls, settings: Settings, *changes: str) -> "System":
        if settings.method != "auto":
            settings = replace(settings, stream=settings.stream or "motion", weights={})
        return cls("/".join(filter(None, (settings.method, settings.stream, *changes))), settings)


def systems_for(settings: Settings, names: Iterable[str]) -> list[System]:
    """The search's own first, as the baseline. The others differ from it only in what their names say."""
    systems = [System.of(settings)]
    for name in (part.strip().lower() for each in names for part in each.split(",")):
        for each in _PAPER if name == "paper" else filter(None, [name]):
            try:
                system = _system(settings, each)
            except ShotseekError as error:
                raise ShotseekError(f"Cannot compare {each}. {error}") from error
            if all(system.settings != other.settings for other in systems):
                systems.append(system)
    return systems


def _system(settings: Settings, name: str) -> System:
    method, *parts = name.replace("color", "colour").replace(":", "/").split("/")
    stream = parts.pop(0) if parts and "=" not in parts[0] else None if method == "auto" else settings.stream
    weights = dict(settings.weights) if stream == settings.stream else {}
    changes: dict[str, Any] = {}
    settings = replace(settings, method=method, stream=stream, weights=weights)
    for part in parts:
        key, _, value = part.partition("=")
        key = key.replace("-", "_")
        if key not in (*_NUMBERS, *shares()) or not settings.applies(key if key in _NUMBERS else "weights"):
            known = [each for each in _NUMBERS if settings.applies(each)] + [*shares()] * (method == "auto")
            raise ShotseekError(
                f"After the stream ({', '.join(single_streams())}), {method} takes {'=, '.join(known)}=."
            )
        try:
            (changes if key in _NUMBERS else weights)[key] = _NUMBERS.get(key, float)(value)
        except ValueError:
            raise ShotseekError(f"{key} takes a number, such as {key}=1.") from None
    return System.of(replace(settings, **changes, weights=weights), *parts)
