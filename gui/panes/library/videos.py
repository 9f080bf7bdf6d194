"""The library's videos. Choosing one narrows the lists to it."""

from PySide6.QtCore import QModelIndex, Signal

from shotseek.engine.api.window.answers import Tallies
from shotseek.engine.api.window.footage import Video
from shotseek.engine.api.wording import clock, counted
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.side_list import SideList, SideModel


class _VideoModel(SideModel[Video | None]):
    """None stands for all of them."""

    headings = (
        ("Video", "Choose one to see only its shots"),
        ("Found", "How many moments match, and their length in all"),
    )

    def __init__(self) -> None:
        super().__init__()
        self.tallies: Tallies = {}

    def cells(self, video: Video | None) -> tuple[str, ...]:
        count, seconds = self._tally(video)
        found = f"{count:,} · {clock(round(seconds)).removesuffix('.0')}" if count else ""
        return video.path.name if video else f"All videos  {len(self.items) - 1:,}", found

    def tip(self, video: Video | None) -> str:
        count, seconds = self._tally(video)
        found = f"{counted(count, 'moment')} found, {clock(seconds)} in all" if count else ""
        if not video:
            return found
        track = video.track
        return f"{video.path}\n{track.width}×{track.height}, {clock(track.seconds(track.duration))}\n{found}".rstrip()

    def _tally(self, video: Video | None) -> tuple[int, float]:
        tallies = [self.tallies.get(video.id, (0, 0.0))] if video else self.tallies.values()
        return sum(count for count, _ in tallies), sum(seconds for _, seconds in tallies)


class VideoList(SideList):
    chosen = Signal(object)  # a video's id, or None

    def __init__(self, library: OpenLibrary, results: Results) -> None:
        self._model = _VideoModel()
        super().__init__("Videos", self._model, ("00 · 0:00",))
        self._library = library
        self._chosen: int | None = None
        self.selectionModel().currentRowChanged.connect(self._choose)
        library.opened.connect(self._forget)
        library.catalogue_changed.connect(self._refresh)
        results.changed.connect(lambda: self.show_tallies(results.answer.tallies if results.answer else {}))
        self.show_tallies({})

    @property
    def video(self) -> Video | None:
        catalogue = self._library.catalogue
        return catalogue.videos.get(self._chosen) if catalogue and self._chosen else None

    def show_tallies(self, tallies: Tallies) -> None:
        self._model.tallies, self._model.has_figures = tallies, bool(tallies)
        self.fit_columns()
        self.viewport().update()

    def _forget(self) -> None:
        self._chosen = None

    def _refresh(self) -> None:
        videos = self._library.catalogue.videos if self._library.catalogue else {}
        self.show_items([None, *videos.values()], list(videos).index(self._chosen) + 1 if self._chosen in videos else 0)

    def _choose(self, current: QModelIndex) -> None:
        video = self._model.items[current.row()]
        if current.isValid() and (video and video.id) != self._chosen:
            self._chosen = video.id if video else None
            self.chosen.emit(self._chosen)
