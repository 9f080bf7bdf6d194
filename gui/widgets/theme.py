"""Colours. The window follows the system between light and dark, unless told which."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
_STATES = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#999999")


@dataclass(frozen=True)
class Theme:
    window: str
    base: str
    raised: str
    line: str
    text: str
    quiet: str
    accent: str
    selected: str
    wanted: str
    unwanted: str
    label: str


DARK = Theme(
    window="#202227",
    base="#17181c",
    raised="#2d3037",
    line="#383c45",
    text="#e6e8ec",
    quiet="#9aa1ad",
    accent="#3574dd",
    selected="#25344f",
    wanted="#2fb47c",
    unwanted="#e5634f",
    label="#f0b94a",
)
LIGHT = Theme(
    window="#f2f3f5",
    base="#ffffff",
    raised="#fbfbfc",
    line="#d3d7de",
    text="#1c1f24",
    quiet="#5d6573",
    accent="#2563cf",
    selected="#dde9fc",
    wanted="#14855a",
    unwanted="#c9412c",
    label="#8a5a00",
)


def state_colour(state: int) -> QColor:
    return QColor(_STATES[state % len(_STATES)])


def label_colour(number: int) -> QColor:
    """Without the grey, and darker on white, where the yellow would not show."""
    colour = QColor(_STATES[number % (len(_STATES) - 1)])
    return colour if current_theme() is DARK else colour.darker(120)


def mark_colour(positive: bool) -> QColor:
    return QColor(current_theme().wanted if positive else current_theme().unwanted)


@cache
def current_theme() -> Theme:
    return DARK if QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


def system_theme() -> Theme:
    """Dark where the system has no preference: footage reads better against it."""
    return LIGHT if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else DARK


def theme_named(name: str) -> Theme:
    """No name follows the system."""
    return {"dark": DARK, "light": LIGHT}.get(name) or system_theme()


def other_theme_name() -> str:
    """Of the one that is not in use. Going back to the system's own goes back to following the system."""
    name = "light" if current_theme() is DARK else "dark"
    return "" if theme_named(name) is system_theme() else name


def apply_theme(theme: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    for roles, colour in (
        ((role.Base, role.AlternateBase), theme.base),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.quiet),
        ((role.ToolTipBase,), theme.raised),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), "#ffffff"),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(theme.quiet)
    faded.setAlpha(140)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setStyleSheet("")
    application.setStyle("Fusion")
    application.setPalette(palette)
    current_theme.cache_clear()
    sheet = Template(files("shotseek.resources").joinpath("theme.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(theme)))


@contextmanager
def styled_afterwards() -> Iterator[None]:
    """For building many widgets. Qt styles each again whenever it, or one that holds it, is put in another."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    sheet = application.styleSheet()
    application.setStyleSheet("")
    try:
        yield
    finally:
        application.setStyleSheet(sheet)
