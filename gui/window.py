"""The main window: puts the parts side by side and joins them up."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from shotseek.engine.concepts.stored import ConceptReport
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.phrases import counted
from shotseek.engine.ranking.alignment import Moment
from shotseek.engine.timeline import Span
from shotseek.gui.commands import COMMANDS, CUTTINGS, install_commands
from shotseek.gui.concepts.panel import ConceptPanel
from shotseek.gui.files import FileActions, local_paths
from shotseek.gui.labels import ElidedLabel
from shotseek.gui.options import SearchOptions
from shotseek.gui.playback.player import Player
from shotseek.gui.session import Session
from shotseek.gui.shots.browser import Browser
from shotseek.gui.shots.examples import ExampleTray
from shotseek.gui.sidebar import VideoList
from shotseek.gui.speech.said_box import SaidBox
from shotseek.gui.status import Activity, Notice
from shotseek.gui.viewer import Viewer
from shotseek.gui.welcome import Welcome, app_icon

_KEYS = "Space plays    ← → frames    ↑ ↓ shots    + wanted    − not wanted    Enter ranks    T labels"


class Window(QMainWindow):
    closed = Signal()

    session: Session
    player: Player
    commands: dict[str, QAction]
    files: FileActions
    browser: Browser
    videos: VideoList
    concepts: ConceptPanel
    said: SaidBox
    viewer: Viewer

    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.player = player = Player(self)
        self.commands = install_commands(self)
        self.files = FileActions(self, session, self._cutting)
        self.videos = VideoList(session)
        self.concepts = ConceptPanel(session, self.commands["train"])
        self.said = SaidBox(session)
        self.browser = Browser(session, player)
        self.tray = ExampleTray(session, player)
        self.viewer = Viewer(session, player, self.commands)
        self.options = SearchOptions(session)
        self.notice = Notice()
        self.status = ElidedLabel("quiet")
        self.activities = {
            "opening": Activity(session.opening, "Opening"),
            "indexing": Activity(session.indexing, "Indexing"),
            "training": Activity(session.concepts.training, "Training the concepts"),
            "ranking": Activity(session.ranking, "Ranking"),
        }
        self._pages = QStackedWidget()
        self._toolbar = QToolBar("Search", self, movable=False)
        self._lay_out()
        self._fill_toolbar()

        self.videos.addActions([self.commands[name] for name in ("import_shots", "import_subtitles", "remove")])
        self.videos.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.videos.chosen.connect(self.browser.show_video)
        self.tray.chosen.connect(self.browser.reveal)
        self.viewer.why.gallery.chosen.connect(self._show_moment)
        self.said.repeated.connect(self.browser.rank_and_show)
        self.viewer.transcript.chosen.connect(self._show_line)
        self.viewer.label_box.stepped.connect(self.browser.move_selection)
        for part in (self.videos, self.concepts.table, self.said, self.viewer.label_box):
            part.finished.connect(lambda: self.browser.page.setFocus())
        session.concepts.trained.connect(self._report_training)
        session.opened.connect(self._show_library)
        session.failed.connect(self.notice.tell)
        session.indexed.connect(self._report_indexing)
        session.search.marks_changed.connect(self._suggest)
        self.browser.page_changed.connect(self._suggest)
        session.undo_stack.indexChanged.connect(self._name_undo)
        self._show_library()

    def _lay_out(self) -> None:
        workspace = QSplitter(childrenCollapsible=False, handleWidth=1)
        middle = _stacked(self.browser, self.tray, growing=self.browser)
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        side.addWidget(self.videos)
        side.addWidget(self.concepts)
        side.setSizes([300, 400])
        parts = ((side, 0, 190), (middle, 3, 440), (self.viewer, 2, 420))
        for place, (part, stretch, least) in enumerate(parts):
            part.setMinimumWidth(least)
            workspace.addWidget(part)
            workspace.setStretchFactor(place, stretch)
        workspace.setSizes([200, 670, 500])
        self._pages.addWidget(Welcome(self.commands))
        self._pages.addWidget(workspace)
        self.setCentralWidget(_stacked(self.notice, self._pages, growing=self._pages))
        self.status.setContentsMargins(8, 3, 0, 3)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.status, 1)
        for activity in self.activities.values():
            self.statusBar().addPermanentWidget(activity, 1)
            activity.hide()
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1440, 900)))

    def _fill_toolbar(self) -> None:
        add = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        add.setText("Add Footage…")
        add.setMenu(QMenu(add))
        add.menu().addActions([self.commands[name] for name in ("add_files", "add_folder")])
        add.menu().addSeparator()
        add.menu().addActions([self.commands[name] for name in CUTTINGS])
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        rank = QToolButton()
        rank.setObjectName("primary")
        rank.setDefaultAction(self.commands["rank"])
        for widget in (add, self.said, gap, self.options, rank):
            self._toolbar.addWidget(widget)
        self._toolbar.toggleViewAction().setVisible(False)
        self.addToolBar(self._toolbar)

    def _cutting(self) -> tuple[bool, float | None]:
        return next(choice[1:] for name, choice in CUTTINGS.items() if self.commands[name].isChecked())

    def mark(self, positive: bool | None) -> None:
        """Mark the shot in the player. None unmarks it."""
        if span := self.player.span:
            self.session.search.toggle_mark(span, positive)

    def label_again(self) -> None:
        if (span := self.player.span) and (names := self.session.concepts.last_given):
            self.session.concepts.label(span, names)

    def forget_labels(self) -> None:
        if span := self.player.span:
            self.session.concepts.label(span, None)

    def train(self) -> None:
        if self.viewer.label_box.save_typed():
            self.session.concepts.train()

    def _show_line(self, moment: Span) -> None:
        if (catalogue := self.session.catalogue) and (rows := catalogue.rows_under(moment)):
            self.browser.reveal(catalogue.span(rows[0]))
            self.player.seek(moment.start)

    def _show_moment(self, moment: Moment) -> None:
        self.browser.reveal(moment.example)
        self.player.set_rate(0)
        self.player.seek(moment.time)

    def _show_library(self) -> None:
        library = self.session.library
        self.setWindowTitle(f"{library.folder.name.replace('[*]', '[*][*]')} – Shotseek" if library else "Shotseek")
        self._pages.setCurrentIndex(1 if library else 0)
        self._toolbar.setVisible(library is not None)
        self.notice.hide()
        for command in COMMANDS:
            self.commands[command.name].setEnabled(library is not None or not command.needs_library)
        self._name_undo()
        self.browser.page.setFocus()

    def _suggest(self) -> None:
        waiting = self.session.search.current.examples(True) and self.browser.page is self.browser.everything
        self.status.setText("Mark a few more, or press Enter to see the ranking." if waiting else _KEYS)

    def _name_undo(self) -> None:
        stack = self.session.undo_stack
        for name, text, possible in (
            ("undo", stack.undoText(), stack.canUndo()),
            ("redo", stack.redoText(), stack.canRedo()),
        ):
            self.commands[name].setText(f"{name.title()} {text}".strip())
            self.commands[name].setEnabled(possible)

    def _report_indexing(self, report: IndexReport, finished: bool) -> None:
        stopped = f"Stopped after {counted(len(report.added), 'file')}. Add the same footage again to go on."
        self.status.setText(report.summary() if finished else stopped)
        if problems := report.problems():
            self.notice.tell(self.status.text(), problems)

    def _report_training(self, report: ConceptReport) -> None:
        self.status.setText(
            f"{report.summary()} Pick one to see its ranking."
            if not self.session.search.subject.concept
            else report.summary()
        )
        if report.notices:
            self.notice.tell(report.summary(), report.notices)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the source would delete the files
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.files.drop(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        """The window goes first, so that nobody watches it wait for the background work to stop."""
        self.viewer.label_box.save_typed()
        self.hide()
        self.player.close()
        self.session.close()
        self.closed.emit()


def _stacked(*parts: QWidget, growing: QWidget) -> QWidget:
    widget = QWidget()
    column = QVBoxLayout(widget)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for part in parts:
        column.addWidget(part, int(part is growing))
    return widget
