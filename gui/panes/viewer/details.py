"""The tabs under the player: why its shot matched, where a concept is in it, what is said, and its file."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from shotseek.gui.panes.concepts.blocks import BlockView
from shotseek.gui.panes.speech.transcript import TranscriptView
from shotseek.gui.panes.why.likeness import LikenessView
from shotseek.gui.panes.why.panel import WhyPanel
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.layouts import stacked


class DetailTabs(QWidget):
    """A change of words turns to the tab that explains them."""

    def __init__(
        self,
        searches: Searches,
        why: WhyPanel,
        likeness: LikenessView,
        blocks: BlockView,
        transcript: TranscriptView,
        info: QWidget,
    ) -> None:
        super().__init__()
        self._searches, self._query = searches, searches.query
        self.why, self.likeness, self.blocks, self.transcript, self.info = why, likeness, blocks, transcript, info
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setObjectName("small")
        self._tabs.setAccessibleName("Explanations")
        self._tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._panels = QStackedWidget()
        self._room = room = QScrollArea(widgetResizable=True)
        room.setFrameShape(QFrame.Shape.NoFrame)
        room.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        room.setWidget(stacked(likeness, why, growing=why))
        for name, panel in (("Why", room), ("Concept", blocks), ("Transcript", transcript), ("Info", info)):
            self._tabs.addTab(name)
            self._panels.addWidget(panel)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(6)
        column.addWidget(self._tabs)
        column.addWidget(self._panels, 1)
        self._tabs.currentChanged.connect(self._panels.setCurrentIndex)
        searches.terms_changed.connect(self._follow_terms)

    def show_panel(self, panel: QWidget) -> None:
        self._tabs.setCurrentIndex(self._panels.indexOf(self._room if panel is self.why else panel))

    def _follow_terms(self) -> None:
        before, now = self._query, self._searches.query
        self._query = now
        if now.terms != before.terms:
            spoken = now.said and (now.said != before.said or not now.concept)
            self.show_panel(self.transcript if spoken else self.blocks if now.concept else self.why)
