"""The main window: makes the panes, hands each the state that it uses, and joins them up."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QStackedWidget,
    QWidget,
)

from shotseek.engine.api.window.explaining import Moment
from shotseek.gui.panes.bins.actions import BinActions
from shotseek.gui.panes.bins.note_box import NoteBox
from shotseek.gui.panes.bins.table import BinTable
from shotseek.gui.panes.concepts.blocks import BlockView
from shotseek.gui.panes.concepts.label_box import LabelBox
from shotseek.gui.panes.concepts.panel import ConceptPanel
from shotseek.gui.panes.curtain import place_as_left
from shotseek.gui.panes.exchange.actions import ExchangeActions
from shotseek.gui.panes.exchange.models import ModelActions
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.panes.inspection.examples import ExamplesPage
from shotseek.gui.panes.inspection.inspector import Inspector
from shotseek.gui.panes.inspection.measures import MeasuresPage
from shotseek.gui.panes.inspection.scores import ScoresPage
from shotseek.gui.panes.library.actions import FileActions
from shotseek.gui.panes.library.archive import ArchiveActions, OfflineBar
from shotseek.gui.panes.library.cuttings import CuttingGroup
from shotseek.gui.panes.library.finder import VideoFinder
from shotseek.gui.panes.library.imports import ImportActions
from shotseek.gui.panes.library.videos import VideoList
from shotseek.gui.panes.library.welcome import Welcome, app_icon, library_title
from shotseek.gui.panes.searches.actions import SearchActions
from shotseek.gui.panes.searches.table import SearchTable
from shotseek.gui.panes.shots.actions import ShotActions
from shotseek.gui.panes.shots.browser import Browser
from shotseek.gui.panes.shots.examples import ExampleTray
from shotseek.gui.panes.shots.filters import Filters
from shotseek.gui.panes.shots.header import TabsBar
from shotseek.gui.panes.shots.menu import show_shot_menu
from shotseek.gui.panes.shots.notes import ListNotes
from shotseek.gui.panes.shots.painter import ShotPainter
from shotseek.gui.panes.speech.transcript import TranscriptView
from shotseek.gui.panes.status.activity import Notice
from shotseek.gui.panes.status.bar import StatusBar
from shotseek.gui.panes.study.dialog import StudyDialog
from shotseek.gui.panes.timeline.actions import CodingActions
from shotseek.gui.panes.timeline.contents import TimelineContents
from shotseek.gui.panes.timeline.keys import LabelKeys
from shotseek.gui.panes.timeline.pane import TimelinePane
from shotseek.gui.panes.timeline.view import TimelineView
from shotseek.gui.panes.toolbar.neural import NeuralSwitch
from shotseek.gui.panes.toolbar.options import SearchOptions
from shotseek.gui.panes.toolbar.toolbar import make_toolbar
from shotseek.gui.panes.toolbar.words_box import WordsBox
from shotseek.gui.panes.viewer.details import DetailTabs
from shotseek.gui.panes.viewer.info import InfoView
from shotseek.gui.panes.viewer.logging import LoggingRows
from shotseek.gui.panes.viewer.screen import Screen
from shotseek.gui.panes.viewer.timecode_box import TimecodeBox
from shotseek.gui.panes.viewer.viewer import Viewer
from shotseek.gui.panes.why.gallery import StateGallery
from shotseek.gui.panes.why.heat import HeatOverlay
from shotseek.gui.panes.why.likeness import LikenessView
from shotseek.gui.panes.why.panel import WhyPanel
from shotseek.gui.panes.workspace import Workspace
from shotseek.gui.state.boxes import Boxes
from shotseek.gui.state.editing import ShotEditor
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.preferences import Preferences
from shotseek.gui.state.reel import Reel
from shotseek.gui.state.session import Session
from shotseek.gui.state.study import OpenStudy
from shotseek.gui.state.timeline.bouts import OpenBouts
from shotseek.gui.state.timeline.travel import Travel
from shotseek.gui.state.timeline.video_coding import VideoCoding
from shotseek.gui.widgets.file_dialogs import FileDialogs, local_paths
from shotseek.gui.widgets.layouts import stacked
from shotseek.gui.widgets.menus import Menus, commands_in, install_menus
from shotseek.gui.widgets.shortcuts import ShortcutSheet
from shotseek.gui.widgets.theme import apply_theme, other_theme_name, theme_named

_REMEMBERED = ("grid", "mute", "hide_timeline", "label_keys")  # commands that stay as they were left


class Window(QMainWindow):
    closed = Signal(object)  # the session's Closing

    def __init__(self, preferences: Preferences, menus: "Menus[Window]") -> None:
        super().__init__()
        self._preferences, self._menus = preferences, menus
        self.session = session = Session(self)
        self.player = Player(self)
        self.editor = ShotEditor(session.library, session.indexing, self.player)
        self.boxes = Boxes(session.lanes, session.library, session.searches, self.player)
        self.reel = Reel(session.library, session.bins, self.player)
        self.commands = install_menus(self, menus)
        self.inspector: Inspector | None = None
        self.study: StudyDialog | None = None
        self._make_side_lists()
        self._make_browser()
        self._make_viewer()
        self._make_timeline()
        self._make_actions()
        self._make_bars()
        self.welcome = Welcome(self.commands, preferences.recent)
        self.recent = QMenu("Open Recent", self)
        middle = stacked(self.browser, self.tray, growing=self.browser)
        lists: list[QWidget] = [self.finder, self.searches, self.bins, self.concepts]
        self._workspace = Workspace(lists, middle, self.viewer, self.timeline, preferences)
        self._pages = QStackedWidget()
        self._lay_out()
        self._join_panes()
        self._join_reports()
        self._show_library()
        for name in _REMEMBERED:
            self.commands[name].setChecked(preferences.get(name, bool))

    def _make_side_lists(self) -> None:
        state = self.session
        self.videos = VideoList(
            state.library, state.browsing, state.archive, state.offline, state.coding, state.results
        )
        self.finder = VideoFinder(state.library, state.browsing, self.videos)
        self.bins = BinTable(state.library, state.bins, self.commands["new_bin"])
        self.searches = SearchTable(state.searches, self.commands["new_search"])
        self.concepts = ConceptPanel(state.library, state.searches, state.concepts, self.commands["train"])

    def _make_browser(self) -> None:
        state, player = self.session, self.player
        library, searches, concepts, results = state.library, state.searches, state.concepts, state.results
        lists, bins, commands = state.lists, state.bins, self.commands
        painter = ShotPainter(
            searches, concepts, results, state.thumbnails, state.transcripts, bins, state.offline, player
        )
        notes = ListNotes(library, state.indexing, state.catch_up, searches, concepts, results, lists, bins)
        known = state.lanes, library, state.archive, state.coding
        top = TabsBar(Filters(searches, *known, zoned=True), Filters(bins, *known, zoned=False), commands)
        self.browser = Browser(
            library, searches, results, lists, bins, self.reel, player, painter, notes, top, commands
        )
        self.tray = ExampleTray(library, searches, state.thumbnails, player)

    def _make_viewer(self) -> None:
        state, player = self.session, self.player
        lanes, searches, results = state.lanes, state.searches, state.results
        screen = Screen(state.thumbnails, player, HeatOverlay(lanes, results, player), self.boxes, results)
        self.label_box = LabelBox(state.library, state.concepts, player)
        self.details = DetailTabs(
            searches,
            WhyPanel(results, player, StateGallery(lanes, results, state.thumbnails)),
            LikenessView(results, player),
            BlockView(lanes, results, player),
            TranscriptView(state.transcripts, player),
            InfoView(state.archive, player),
        )
        self.note_box = NoteBox(state.library, state.bins, self.reel, player)
        self.timecode = TimecodeBox(state.library, player)
        self.logging = LoggingRows(state.bins, player, self.label_box, self.note_box)
        parts = screen, self.timecode, self.logging, self.details
        self.viewer = Viewer(searches, results, state.bins, player, *parts, self.commands)

    def _make_timeline(self) -> None:
        state, player, commands = self.session, self.player, self.commands
        library, coding, segmenting = state.library, state.coding, state.segmenting
        self.video_coding = coded = VideoCoding(library, coding, segmenting, player)
        self.bouts = OpenBouts(library, coding, coded, player)
        self.travel = Travel(library, segmenting, coded, self.bouts, player)
        view = TimelineView(coded, self.bouts, self.travel, player)
        keys = LabelKeys(view, coding, coded, self.bouts, commands)
        TimelineContents(state.lanes, library, state.searches, state.results, state.thumbnails, coded, keys, view)
        self.timeline = TimelinePane(segmenting, coded, self.travel, view, keys, commands)
        self.coding = CodingActions(library, coding, coded, self.bouts, player, view, keys, commands)

    def _make_actions(self) -> None:
        state, dialogs, cuttings = self.session, FileDialogs(self), CuttingGroup(self, self.commands)
        library, indexing, searches, concepts = state.library, state.indexing, state.searches, state.concepts
        self.files = FileActions(self, dialogs, state.open, library, indexing, cuttings)
        self.imports = ImportActions(self, dialogs, state.lanes, library, indexing, searches)
        self.exports = ExportActions(self, state.lanes, library, searches, self._preferences)
        self.exchange = ExchangeActions(self, dialogs, state.lanes, library, state.coding, self.exports)
        self.models = ModelActions(self, dialogs, self.exchange.lane, library, state.coding, self.exports)
        self.search_actions = SearchActions(self, library, searches, self.exports)
        self.shot = ShotActions(library, searches, concepts, state.bins, self.player, self.boxes, self.browser)
        self.bin_actions = BinActions(self, state.bins, self.reel, self.browser, self.bins)
        self.archive = ArchiveActions(self, dialogs, indexing, state.watching, cuttings)

    def _make_bars(self) -> None:
        state = self.session
        self.description = WordsBox(state.searches)
        self.neural = NeuralSwitch(state.library, state.catch_up, self.commands["neural"])
        self.options = SearchOptions(state.searches)
        self._toolbar = make_toolbar(self.commands, self.neural, self.description, self.options)
        self.notice = Notice()
        self.offline = OfflineBar(state.library, state.offline, state.browsing, self.commands)
        activities = {
            "opening": (state.opening, "Opening"),
            "indexing": (state.indexing.lane, "Indexing"),
            "editing": (state.library.editing, "Changing the shots"),
            "catching up": (state.catch_up.lane, "Updating the library"),
            "training": (state.concepts.training, "Training the concepts"),
            "importing": (self.exchange.lane, "Importing"),
            "exporting": (self.exports.lane, "Exporting"),
            "segmenting": (state.segmenting.lane, "Segmenting"),
            "ranking": (state.results.lane, "Ranking"),
        }
        self.status = StatusBar(activities, self.notice)

    def _lay_out(self) -> None:
        self.addToolBar(self._toolbar)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._workspace)
        self.setCentralWidget(stacked(self.notice, self.offline, self._pages, growing=self._pages))
        self.setStatusBar(self.status)
        self.findChildren(QMenu, "&File")[0].insertMenu(self.commands["demo"], self.recent)
        for part, names in (
            (self.videos, ("import_shots", "import_subtitles", "relink", "remove")),
            (self.bins, ("new_bin", "name_bin", "delete_bin", "play_bin")),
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
        place_as_left(self, self._preferences)

    def _join_panes(self) -> None:
        library, browser, details = self.session.library, self.browser, self.details
        self.welcome.chosen.connect(self.session.open)
        self.searches.doubleClicked.connect(self.search_actions.rename)
        self.tray.chosen.connect(browser.reveal)
        self.description.repeated.connect(browser.rank_and_show)
        self.description.given_files.connect(self.session.guests.add_files)
        self.description.given_picture.connect(self.session.guests.add_picture)
        self.timecode.sought.connect(self.shot.go_to)
        for page in browser.pages:
            fill_bins = self.bin_actions.fill_menu
            page.menu_asked.connect(partial(show_shot_menu, page, self.commands, fill_bins, page is browser.bin))
        browser.page_changed.connect(lambda: self.tray.setVisible(browser.page is not browser.bin))
        self.session.guests.marked.connect(browser.rank_and_show)
        self.description.asked.connect(self.neural.offer)
        details.why.gallery.chosen.connect(self._show_moment)
        details.transcript.chosen.connect(self.shot.show_time)
        self.label_box.stepped.connect(lambda step: browser.page.move_selection(step))
        boxes = self.finder.box, self.description, self.label_box, self.note_box, self.timecode
        for part in (self.videos, self.searches, self.bins, self.concepts.table, *boxes):
            part.finished.connect(lambda: browser.page.setFocus())
        self.commands["mute"].toggled.connect(self.player.set_muted)
        self.commands["hide_timeline"].toggled.connect(self.timeline.setHidden)
        self.timeline.room_needed.connect(self._workspace.make_room)
        self.timeline.use_changed.connect(self._share_height)
        browser.page_changed.connect(self._share_height)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._look_again)
        self.editor.moved_to.connect(self.shot.show_time)
        library.opened.connect(self._show_library)
        library.leaving.connect(self._note_segmenting)
        for signal in (library.history.indexChanged, library.editing.busy_changed, self.bouts.changed):
            signal.connect(self._name_undo)

    def _join_reports(self) -> None:
        state, status = self.session, self.status
        state.lanes.failed.connect(partial(self.notice.tell, topic="failure"))
        for part in (
            self.files,
            self.exports,
            self.models,
            self.search_actions,
            self.editor,
            self.concepts,
            self.label_box,
            self.neural,
            self.boxes,
            self.description,
            self.coding,
            self.timeline,
            self.timecode,
            self.shot,
            self.bin_actions,
            self.archive,
            state.bins,
        ):
            part.refused.connect(self.notice.tell)
        self.editor.done.connect(self.notice.hide)
        state.library.history.indexChanged.connect(lambda: self.notice.withdraw())
        state.offline.returned.connect(self._follow_footage)
        state.indexing.reported.connect(partial(status.report, topic="footage"))
        state.catch_up.reported.connect(partial(status.report, topic="catching up"))
        for signal in (self.archive.reported, self.editor.done, self.exports.done):
            signal.connect(status.report)
        self.timeline.segmented.connect(status.report)
        for signal in (
            self.travel.told,
            self.video_coding.told,
            state.bins.told,
            self.shot.told,
            self.search_actions.told,
        ):
            signal.connect(status.line.setText)
        self.exchange.done.connect(status.report)
        self.models.done.connect(status.report)
        state.catch_up.paused.connect(status.report_pause)
        state.concepts.trained.connect(
            lambda report: status.report_training(report, picked=bool(state.searches.query.concept))
        )
        for signal in (state.searches.marks_changed, self.browser.page_changed):
            signal.connect(self._suggest)

    def _share_height(self) -> None:
        """Labels on a bin's clips are no reason to take room from the player."""
        coding = self.timeline.is_in_use and self.browser.page is not self.browser.bin
        self.viewer.set_coding(coding)
        self._workspace.set_coding(coding)

    def _look_again(self, state: Qt.ApplicationState) -> None:
        """The person may have been at the command line."""
        if state == Qt.ApplicationState.ApplicationActive and not self.session.library.editing.busy:
            self.session.library.refresh()
            self.session.library.outdated.emit()

    def _follow_footage(self) -> None:
        """Some that was offline is back."""
        for topic in ("footage", "catching up", "failure"):
            self.notice.withdraw(topic)
        self.player.try_again()

    def _suggest(self) -> None:
        marked = bool(self.session.searches.query.like)
        self.status.suggest(unseen_ranking=marked and self.browser.page is self.browser.everything)

    def inspect(self) -> None:
        if not self.inspector:
            state = self.session
            lanes, results, thumbnails = state.lanes, state.results, state.thumbnails
            measures = MeasuresPage(lanes, state.library, state.coding, results, thumbnails)
            self.inspector = Inspector(
                self, measures, ScoresPage(lanes, results), ExamplesPage(lanes, results, thumbnails)
            )
            self.inspector.chosen.connect(self.browser.reveal)
            self.inspector.threshold_chosen.connect(self.browser.pick_matches)
        self.inspector.show()
        self.inspector.activateWindow()

    def show_study(self) -> None:
        if not self.study:
            state = self.session
            exports = partial(
                ExportActions,
                lanes=state.lanes,
                library=state.library,
                searches=state.searches,
                preferences=self._preferences,
            )
            study = OpenStudy(state.lanes, state.library, state.coding, state.segmenting)
            self.study = StudyDialog(self, state.lanes, study, exports)
        self.bouts.end_all()
        self.study.show()
        self.study.activateWindow()

    def export(self) -> None:
        self.note_box.accept()
        page, listing = self.browser.page, self.browser.page.listing
        if listing and page is self.browser.bin:
            self.exports.export_bin(self.session.bins.name, listing, listing.clips_at(page.picked))
        elif listing and self.player.chosen:
            selection = page.picks.with_part(listing, page.position, self.player.part)
            self.exports.export(listing, selection, self.player.chosen, self.session.results.matches)
        else:
            self.notice.tell("There are no shots in this list to export.")

    def delete(self) -> None:
        if self.browser.page is self.browser.bin:
            self.bin_actions.take_out()
        else:
            self.shot.mark(None)

    def label(self) -> None:
        if len(self.browser.page.picks.spans):
            self.shot.label_selection()
        else:
            self.label_box.begin()

    def write_note(self) -> None:
        if self.player.is_clip:
            self.note_box.begin()
        else:
            self.notice.tell("A note belongs to a clip in a bin. Press P to put this in one, and Ctrl+4 to go there.")

    def show_details(self, panel: QWidget) -> None:
        """In a small window there is room for them or for the timeline."""
        self.details.show_panel(panel)
        if self.details.isHidden():
            self.commands["hide_timeline"].setChecked(True)

    def undo(self) -> None:
        self.bouts.end_latest()
        self.shot.undo()

    def switch_theme(self) -> None:
        self._preferences.set("theme", name := other_theme_name())
        apply_theme(theme_named(name))

    def show_keys(self) -> None:
        ShortcutSheet(self, self._menus, self.commands).show()

    def train(self) -> None:
        if self.label_box.save_typed():
            self.session.concepts.train()

    def _show_moment(self, moment: Moment) -> None:
        self.browser.reveal(moment.example)
        self.player.set_rate(0)
        self.player.seek(moment.time)

    def _show_library(self) -> None:
        library = self.session.library.api
        self.setWindowTitle(f"{library.folder.name.replace('[*]', '[*][*]')} – Shotseek" if library else "Shotseek")
        self._pages.setCurrentIndex(1 if library else 0)
        self._toolbar.setVisible(library is not None)
        self.notice.hide()
        for command in commands_in(self._menus):
            self.commands[command.name].setEnabled(library is not None or command.always)
        self._name_undo()
        (self.browser.page if library else self.welcome.recent).setFocus()
        if library:
            self._preferences.remember(library.folder)
            if self._preferences.is_segmented(library.folder):
                self.session.segmenting.resume()
        self.recent.clear()
        for folder in self._preferences.recent:
            self.recent.addAction(library_title(folder).replace("&", "&&"), partial(self.session.open, folder))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _note_segmenting(self) -> None:
        segmenting = self.session.segmenting
        if library := self.session.library.api:
            self._preferences.set_segmented(library.folder, segmenting.started and not segmenting.failure)
            self._preferences.save()

    def _name_undo(self) -> None:
        stack = self.session.library.history
        for name, text, possible in (
            ("undo", "Label" if self.bouts.spans else stack.undoText(), stack.canUndo() or bool(self.bouts.spans)),
            ("redo", stack.redoText(), stack.canRedo()),
        ):
            self.commands[name].setText(f"{name.title()} {text}".strip())
            self.commands[name].setEnabled(possible and not self.session.library.editing.busy)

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
        if self.session.library.api:
            self._workspace.remember()
        self.hide()
        self._preferences.save()
        self.player.close()
        self.closed.emit(self.session.close())
