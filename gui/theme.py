"""Colours. The window follows the system between light and dark, unless told which."""

from dataclasses import asdict, dataclass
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


DARK = Theme(
    "#202227", "#17181c", "#2d3037", "#383c45", "#e6e8ec", "#9aa1ad", "#3574dd", "#25344f", "#2fb47c", "#e5634f"
)
LIGHT = Theme(
    "#f2f3f5", "#ffffff", "#fbfbfc", "#d3d7de", "#1c1f24", "#5d6573", "#2563cf", "#dde9fc", "#14855a", "#c9412c"
)


def state_colour(state: int) -> QColor:
    return QColor(_STATES[state % len(_STATES)])


def mark_colour(positive: bool) -> QColor:
    return QColor(current_theme().wanted if positive else current_theme().unwanted)


def current_theme() -> Theme:
    return DARK if QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


def system_theme() -> Theme:
    """Dark where the system has no preference: footage reads better against it."""
    return LIGHT if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else DARK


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
    sheet = Template(files("shotseek.resources").joinpath("theme.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(theme)))
