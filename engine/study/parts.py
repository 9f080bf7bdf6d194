"""The parts of a study that can be exported, and their files."""

from pathlib import Path

from shotseek.engine.errors import ShotseekError

PARTS = {
    "budget": "the time budget",
    "agreement": "the agreement with held-out coding",
    "confusion": "the confusion matrix",
    "segments": "the segments",
    "ethogram": "the ethogram",
    "all": "every table and the ethogram",
}


def files_for(part: str, path: Path, bin_seconds: float | None) -> dict[Path, str]:
    """Each with the part that it holds. A folder gets even the empty tables, so that no older one stays to mislead."""
    if part not in PARTS:
        raise ShotseekError(f"A study has no part called {part}. The parts are {', '.join(PARTS)}.")
    if bin_seconds is not None and part not in ("budget", "all"):
        raise ShotseekError("Only the budget has time bins.")
    if part == "all":
        return {path / f"{each}{suffix}": each for each in PARTS if each != "all" for suffix in _suffixes(each)}
    if path.suffix.lower() not in _suffixes(part):
        raise ShotseekError(f"The file for {PARTS[part]} must end in {' or '.join(_suffixes(part))}.")
    return {path: part}


def _suffixes(part: str) -> tuple[str, ...]:
    return (".svg", ".png") if part == "ethogram" else (".csv",)
