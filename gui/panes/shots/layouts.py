"""Where the parts of a shot's row, or of its tile in the grid, are."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from shotseek.engine.api.window.pictures import STRIP_LENGTH

PAD = 6
NARROWEST_TILE = 150
_BUTTON = 26
_RIBBON = 12
_WIDEST_STRIP = 900


@dataclass(frozen=True)
class Parts:
    """Which of them a list has."""

    grid: bool = False
    scored: bool = False
    aligned: bool = False
    said: bool = False


@dataclass(frozen=True)
class CellLayout:
    score: QRectF
    caption: QRectF
    strip: QRectF
    ribbon: QRectF
    said: QRectF
    buttons: dict[bool, QRectF]  # by the mark that each gives

    @classmethod
    def of(cls, cell: QRectF, line: float, parts: Parts) -> "CellLayout":
        """`line` is the height of a line of text. The cell's own height is not used."""
        return (cls._tile if parts.grid else cls._row)(cell, line, parts)

    @property
    def bottom(self) -> int:
        return round(self.said.bottom()) + PAD + 1

    @property
    def copies(self) -> QRectF:
        """On the pictures' lower right corner."""
        line = self.caption.height()
        return QRectF(self.strip.right() - 5 * line - 3, self.strip.bottom() - line - 3, 5 * line, line)

    @classmethod
    def _row(cls, cell: QRectF, line: float, parts: Parts) -> "CellLayout":
        left = 4.2 * line if parts.scored else 2 * PAD
        across = min(_WIDEST_STRIP, cell.width() - left - _BUTTON - 3 * PAD)
        caption = QRectF(left, cell.top() + PAD - 2, across, line + 3)
        strip = QRectF(left, caption.bottom(), across, max(2 * _BUTTON, round(across / STRIP_LENGTH * 9 / 16)))
        ribbon = QRectF(left, strip.bottom() + 2, across, _RIBBON * parts.aligned)
        said = QRectF(left, ribbon.bottom(), across, (line + 2) * parts.said)
        wanted = QRectF(strip.right() + PAD + 2, strip.center().y() - _BUTTON - 2, _BUTTON, _BUTTON)
        buttons = {True: wanted, False: wanted.translated(0, _BUTTON + 4)}
        return cls(QRectF(0, strip.top(), left, strip.height()), caption, strip, ribbon, said, buttons)

    @classmethod
    def _tile(cls, cell: QRectF, line: float, parts: Parts) -> "CellLayout":
        across = cell.width() - 2 * PAD
        strip = QRectF(cell.left() + PAD, cell.top() + PAD, across, round(across * 9 / 16))
        ribbon = QRectF(strip.left(), strip.bottom() + 2, across, _RIBBON * parts.aligned)
        caption = QRectF(strip.left(), ribbon.bottom(), across, line + 2)
        said = QRectF(strip.left(), caption.bottom(), across, line * parts.said)
        wanted = QRectF(strip.right() - _BUTTON - 2, strip.top() + 2, _BUTTON, _BUTTON)
        buttons = {True: wanted, False: wanted.translated(0, _BUTTON + 2)}
        return cls(QRectF(strip.left(), strip.top(), across, line + 2), caption, strip, ribbon, said, buttons)
