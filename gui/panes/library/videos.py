"""The library's videos. Choosing one narrows the lists to it."""

from PySide6.QtCore import QModelIndex, Signal

from shotseek.engine.api.window.answers import Tally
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
        self.tallies: dict[int, Tally] = {}

    def cells(self, video: Video | None) -> tuple[str, ...]:
        own = self._tally(video)
        found = f"{own.count:,} · {clock(round(own.seconds)).removesuffix('.0')}" if own.count else "0"
        return video.path.name if video else f"All videos  {len(self.items) - 1:,}", found

    def tip(self, video: Video | None) -> str:
        own = self._tally(video)
        found = f"{counted(own.count, 'moment')} found, {clock(own.seconds)} in all" if own.count else ""
        found += f"\n{own.confirmed:,} marked or labelled" * bool(own.confirmed)
        if not video:
            return found
        track = video.track
        return f"{video.path}\n{track.width}×{track.height}, {clock(track.seconds(track.duration))}\n{found}".rstrip()

    def _tally(self, video: Video | None) -> Tally:
        if video:
            return self.tallies.get(video.id, Tally())
        return Tally(*map(sum, zip(*(vars(each).values() for each in self.tallies.values()), strict=True)))


class VideoList(SideList):
    chosen = Signal(object)  # a video's id, or None

    def __init__(self, library: OpenLibrary, results: Results) -> None:
        self._model = _VideoModel()
        super().__init__("Videos", self._model, ("000 · 00:00",))
        self._library, self._results = library, results
        self._chosen: int | None = None
        self.selectionModel().currentRowChanged.connect(self._choose)
        library.opened.connect(self._forget)
        library.catalogue_changed.connect(self._refresh)
        results.matches_changed.connect(self._show_tallies)
        self._show_tallies()

    @property
    def video(self) -> Video | None:
        catalogue = self._library.catalogue
        return catalogue.videos.get(self._chosen) if catalogue and self._chosen else None

    def _show_tallies(self) -> None:
        ranking, matches = self._results.ranking, self._results.matches
        shown = ranking is not None and (ranking.counts_moments or self._results.threshold is not None)
        self._model.tallies, self._model.has_figures = matches.tallies() if shown and matches else {}, shown
        self.fit_columns()
        self.viewport().update()

    def _forget(self) -> None:
        self._chosen = None
        self._show_tallies()

    def _refresh(self) -> None:
        videos = self._library.catalogue.videos if self._library.catalogue else {}
        self.show_items([None, *videos.values()], list(videos).index(self._chosen) + 1 if self._chosen in videos else 0)

    def _choose(self, current: QModelIndex) -> None:
        video = self._model.items[current.row()]
        if current.isValid() and (video and video.id) != self._chosen:
            self._chosen = video.id if video else None
            self.chosen.emit(self._chosen)
