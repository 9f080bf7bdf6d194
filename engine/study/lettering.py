"""Matplotlib's settings for a figure in which a person's names stay text, in whatever script."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import matplotlib.style
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

POINTS = 8

_OWN_FONT = "DejaVu Sans"  # comes with Matplotlib
_SETTINGS = {
    "font.size": POINTS,
    "text.parse_math": False,
    "svg.fonttype": "none",  # text that a drawing program can edit
    "svg.hashsalt": "shotseek",  # the same figure is the same file
}
_DRAWING = threading.Lock()  # the settings are the whole process's


@contextmanager
def lettering_for(text: str) -> Iterator[set[str]]:
    """Gives the characters that no installed font has. A caller's own settings are back afterwards."""
    with _DRAWING, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        families, missing = _fonts_for(set(text))
        with matplotlib.style.context(["default", _SETTINGS | {"font.family": [*families, "sans-serif"]}]):
            yield missing


def _fonts_for(characters: set[str]) -> tuple[list[str], set[str]]:
    # Matplotlib's "Last Resort" has a box for every character.
    upright = {font.name for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    families = []
    for family in [_OWN_FONT, *sorted(name for name in upright if not name.startswith("Last Resort"))]:
        if not characters:
            break
        with suppress(OSError, RuntimeError, ValueError):  # a font that is damaged, or gone since it was listed
            font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
            if found := {each for each in characters if font.get_char_index(ord(each))}:
                families.append(family)
                characters = characters - found
    return families, characters
