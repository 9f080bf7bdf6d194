"""The main window: puts the parts side by side and joins them up."""

from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QStackedWidget,
)

from shotseek.engine.search.alignment import Moment
from shotseek.gui.commands import COMMANDS, CUTTINGS, install_commands
from shotseek.gui.panes.concepts.panel import ConceptPanel
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.panes.inspection.inspector import Inspector
from shotseek.gui.panes.library.actions import FileActions, local_paths
from shotseek.gui.panes.library.videos import VideoList
from shotseek.gui.panes.library.welcome import Welcome, app_icon, library_title
from shotseek.gui.panes.searches.actions import SearchActions
from shotseek.gui.panes.searches.table import SearchTable
from shotseek.gui.panes.shortcuts import ShortcutSheet
from shotseek.gui.panes.shots.actions import ShotActions
from shotseek.gui.panes.shots.browser import Browser
from shotseek.gui.panes.shots.examples import ExampleTray
from shotseek.gui.panes.status.activity import Notice
from shotseek.gui.panes.status.bar import StatusBar
from shotseek.gui.panes.toolbar.neural import NeuralSwitch
from shotseek.gui.panes.toolbar.options import SearchOptions
from shotseek.gui.panes.toolbar.toolbar import make_toolbar
from shotseek.gui.panes.toolbar.words_box import WordsBox
from shotseek.gui.panes.viewer.viewer import Viewer
from shotseek.gui.panes.workspace import Workspace, stacked
from shotseek.gui.state.editing import ShotEditor
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.preferences import Preferences
from shotseek.gui.state.session import Session
from shotseek.gui.widgets.theme import DARK, LIGHT, apply_theme, current_theme

_REMEMBERED = ("grid", "mute")  # commands that stay as they were left


class Window(QMainWindow):
    closed = Signal(object)  # the session's Closing

    session: Session
    player: Player
    commands: dict[str, QAction]
    files: FileActions
    browser: Browser
    videos: VideoList
    concepts: ConceptPanel
    description: WordsBox
    said: WordsBox
    neural: NeuralSwitch
    viewer: Viewer
    status: StatusBar
    shot: ShotActions
    editor: ShotEditor
    exports: ExportActions
    search_actions: SearchActions

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.session = session = Session(self)
        self.player = player = Player(self)
        self.commands = install_commands(self)
        self.files = FileActions(self, session, self._cutting)
        self.videos = VideoList(session)
        self.concepts = ConceptPanel(session, self.commands["train"])
        self.description, self.said = WordsBox(session, "text"), WordsBox(session, "said")
        self.neural = NeuralSwitch(session, self.commands["neural"])
        self.searches = SearchTable(session.search, self.commands["new_search"])
        self.exports = ExportActions(self, session)
        self.search_actions = SearchActions(self, session, self.exports)
        self.inspector: Inspector | None = None
        self.browser = Browser(session, player, self.commands)
        self.shot = ShotActions(session, player, self.browser)
        self.editor = ShotEditor(session, player)
        self.tray = ExampleTray(session, player)
        self.viewer = Viewer(session, player, self.commands)
        self.options = SearchOptions(session)
        self.notice = Notice()
        self.status = StatusBar(session, self.browser, self.exports, self.notice)
        self.welcome = Welcome(self.commands, preferences.recent)
        self.recent = QMenu("Open Recent", self)
        self._toolbar = make_toolbar(self.commands, self.neural, [self.description, self.said], self.options)
        middle = stacked(self.browser, self.tray, growing=self.browser)
        self._workspace = Workspace([self.videos, self.searches, self.concepts], middle, self.viewer, preferences)
        self._pages = QStackedWidget()
        self._lay_out()
        self._join_up()
        self._show_library()
        for name in _REMEMBERED:
            self.commands[name].setChecked(preferences.get(name, bool))

    def _lay_out(self) -> None:
        self.addToolBar(self._toolbar)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._workspace)
        self.setCentralWidget(stacked(self.notice, self._pages, growing=self._pages))
        self.setStatusBar(self.status)
        self.findChildren(QMenu, "&File")[0].insertMenu(self.commands["demo"], self.recent)
        for part, names in (
            (self.videos, ("import_shots", "import_subtitles", "remove")),
            (
                self.searches,
                ("new_search", "copy_search", "name_search", "delete_search", "export_search", "import_search"),
            ),
            (self.concepts.table, ("rename_concept", "delete_concept")),
        ):
            part.addActions([self.commands[name] for name in names])
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self._preferences.get("window", QByteArray)):
            self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1440, 900)))

    def _join_up(self) -> None:
        session, browser, viewer = self.session, self.browser, self.viewer
        self.welcome.chosen.connect(session.open)
        self.videos.chosen.connect(browser.show_video)
        self.searches.doubleClicked.connect(self.search_actions.rename)
        self.tray.chosen.connect(browser.reveal)
        for box in (self.description, self.said):
            box.repeated.connect(browser.rank_and_show)
        self.description.asked.connect(self.neural.offer)
        viewer.why.gallery.chosen.connect(self._show_moment)
        viewer.transcript.chosen.connect(self.shot.show_time)
        viewer.label_box.stepped.connect(lambda step: browser.page.move_selection(step))
        for part in (self.videos, self.searches, self.concepts.table, self.description, self.said, viewer.label_box):
            part.finished.connect(lambda: browser.page.setFocus())
        self.commands["mute"].toggled.connect(self.player.set_muted)
        self.editor.edited.connect(self.shot.show_time)
        self.editor.edited.connect(self.notice.hide)
        self.editor.busy_changed.connect(self._name_undo)
        session.ranking_changed.connect(
            lambda: self.videos.show_tallies(session.answer.tallies if session.answer else {})
        )
        session.opened.connect(self._show_library)
        session.failed.connect(self.notice.tell)
        session.undo_stack.indexChanged.connect(self._name_undo)

    def _cutting(self) -> tuple[bool, float | None]:
        return next(choice[1:] for name, choice in CUTTINGS.items() if self.commands[name].isChecked())

    def inspect(self) -> None:
        if not self.inspector:
            self.inspector = Inspector(self, self.session)
            self.inspector.chosen.connect(self.browser.reveal)
            self.inspector.threshold_chosen.connect(self._use_threshold)
        self.inspector.show()
        self.inspector.activateWindow()

    def _use_threshold(self, least: float) -> None:
        self.browser.pick_scoring(least)
        if (ranked := self.session.ranked) and ranked.has_moments:
            self.videos.show_tallies(ranked.tallies(least))

    def export(self) -> None:
        if (listing := self.browser.page.listing) and self.player.chosen:
            self.exports.export(listing, self.browser.picks.spans, self.player.chosen)
        else:
            self.notice.tell("There are no shots in this list to export.")

    def switch_theme(self) -> None:
        self._preferences.theme = theme = LIGHT if current_theme() is DARK else DARK
        apply_theme(theme)

    def show_keys(self) -> None:
        ShortcutSheet(self, self.commands).show()

    def train(self) -> None:
        if self.viewer.label_box.save_typed():
            self.session.concepts.train()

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
        (self.browser.page if library else self.welcome.recent).setFocus()
        if library:
            self._preferences.remember(library.folder)
        self.recent.clear()
        for folder in self._preferences.recent:
            self.recent.addAction(library_title(folder).replace("&", "&&"), partial(self.session.open, folder))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _name_undo(self) -> None:
        stack = self.session.undo_stack
        for name, text, possible in (
            ("undo", stack.undoText(), stack.canUndo()),
            ("redo", stack.redoText(), stack.canRedo()),
        ):
            self.commands[name].setText(f"{name.title()} {text}".strip())
            self.commands[name].setEnabled(possible and not self.editor.busy)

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
        self._preferences.set("window", self.saveGeometry())
        for name in _REMEMBERED:
            self._preferences.set(name, self.commands[name].isChecked())
        if self.session.library:
            self._workspace.remember()
        self.hide()
        self._preferences.save()
        self.player.close()
        self.closed.emit(self.session.close())
