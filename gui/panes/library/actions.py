"""Choosing libraries and changing what is in them, by dialog or by drop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from shotseek.engine.formats.reading.annotations import TABLES, import_subtitles
from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.formats.searches import SUFFIX, import_search
from shotseek.engine.indexing.checking import check_library
from shotseek.engine.indexing.discovery import SUFFIXES
from shotseek.engine.indexing.indexer import import_cuts
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary, is_library
from shotseek.engine.library.records import Video
from shotseek.engine.library.searches import turn_to_search
from shotseek.engine.library.writer import remove_videos
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.gui.state.session import Session
from shotseek.gui.widgets.dialogs import confirm


class FileActions(QObject):
    def __init__(self, window: QWidget, session: Session, cutting: Callable[[], tuple[bool, float | None]]) -> None:
        super().__init__(window)
        self._window, self._session, self._cutting = window, session, cutting
        self._dropped: list[Path] = []  # waiting for a library to go into
        self._last_folder = Path.home()
        session.opened.connect(self._add_dropped)

    def new_library(self) -> None:
        self._dropped = []
        self._ask_for_new_library()

    def _ask_for_new_library(self) -> None:
        dialog = self._dialog(
            "Name a Folder for the New Library", lambda paths: self._session.open(paths[0], create=True)
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Create")
        dialog.selectFile("Shotseek library")
        dialog.open()

    def open_library(self) -> None:
        self._ask_for_folder("Open a Library's Folder", lambda paths: self._session.open(paths[0]))

    def open_demo(self) -> None:
        def build(progress: Progress) -> Path:
            from shotseek.engine.demo.build import build_demo, default_demo_folder

            return build_demo(default_demo_folder(), progress)

        self._session.open(build)

    def add_files(self) -> None:
        dialog = self._dialog("Add Footage", self._add)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(SUFFIXES))
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters([f"Videos and stills ({patterns})", "All files (*)"])
        dialog.open()

    def add_folder(self) -> None:
        self._ask_for_folder("Add a Folder of Footage", self._add)

    def import_shots(self, video: Video | None) -> None:
        """`video` is the one that the list is for, if the list does not say."""

        def work(path: Path, library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            cuts = read_shot_list(path, library.catalogue(), str(video.path) if video else None)
            import_cuts(library, cuts, progress, report)

        self._import("Import Shot Boundaries", "Shot lists (*.csv *.tsv *.txt *.edl *.otio)", work)

    def import_table(self, kind: str) -> None:
        def work(path: Path, library: StoredLibrary, _: Progress, report: IndexReport) -> None:
            report.outcome = TABLES[kind](library, path)

        def forget_history(_: object) -> None:
            if kind in ("labels", "marks"):  # or an undo would take the imported ones with it
                self._session.undo_stack.clear()

        self._import(f"Import {kind.title()}", "Tables (*.csv *.tsv *.txt)", work, forget_history)

    def import_search(self) -> None:
        def work(path: Path, library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            search, report.outcome = import_search(library, path, progress)
            turn_to_search(library, search.id)

        self._import(
            "Import a Search", f"Saved searches (*{SUFFIX})", work, lambda _: self._session.search.reload(turning=True)
        )

    def import_subtitles(self, video: Video | None) -> None:
        """Without a video, they go to the one that the file is named after."""

        def work(path: Path, library: StoredLibrary, _: Progress, report: IndexReport) -> None:
            report.outcome = import_subtitles(library, path, str(video.path) if video else None)

        title = f"Import Subtitles for {video.path.name}" if video else "Import Subtitles"
        self._import(title, "Subtitles (*.srt *.vtt *.ass *.ssa)", work)

    def _import(
        self,
        title: str,
        kinds: str,
        work: Callable[[Path, StoredLibrary, Progress, IndexReport], None],
        then: Callable[[None], object] = lambda _: None,
    ) -> None:
        dialog = self._dialog(title, lambda paths: self._session.change_library(partial(work, paths[0]), then))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters([kinds, "All files (*)"])
        dialog.open()

    def remove(self, video: Video | None) -> None:
        if video is None:
            self._session.failed.emit("Choose the video to remove in the list on the left.")
            return

        def work(library: StoredLibrary, _: Progress, report: IndexReport) -> None:
            remove_videos(library, [video.id])
            report.outcome = f"Removed {video.path.name}."

        marks = sum(span.video_id == video.id for each in self._session.search.all.values() for span in each.marks)
        counts = {"mark": marks, "labelled shot": len(self._session.concepts.labelling.in_video(video.id))}
        lost = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        loss = f" Its {lost} will be lost." if lost else ""
        question = f"Remove {video.path.name} from the library?{loss} The file itself is not touched."
        confirm(self._window, question, "Remove", lambda: self._session.change_library(work))

    def check(self) -> None:
        def work(library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            found = check_library(library, progress)
            report.outcome, report.notes = found.summary(), found.mended + found.remaining

        self._session.change_library(work)

    def drop(self, paths: list[Path]) -> None:
        """A library is opened. Footage is added, to a new library if none is open."""
        if is_library(paths[0]):
            self._session.open(paths[0])
        elif self._session.library:
            self._add(paths)
        else:
            self._dropped = paths
            self._ask_for_new_library()

    def _add(self, paths: list[Path]) -> None:
        whole_files, sensitivity = self._cutting()
        self._session.add_footage(paths, whole_files=whole_files, sensitivity=sensitivity)

    def _add_dropped(self) -> None:
        paths, self._dropped = self._dropped, []
        if paths:
            self._add(paths)

    def _ask_for_folder(self, title: str, then: Callable[[list[Path]], None]) -> None:
        dialog = self._dialog(title, then)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.open()

    def _dialog(self, title: str, then: Callable[[list[Path]], None]) -> QFileDialog:
        def accept(names: list[str]) -> None:
            self._last_folder = Path(names[0]).parent
            then([Path(name) for name in names])

        dialog = QFileDialog(self._window, title, str(self._last_folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(accept)
        dialog.rejected.connect(self._dropped.clear)
        return dialog


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
