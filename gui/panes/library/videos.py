"""The library's videos. Choosing one narrows the lists to it."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QModelIndex, Qt, Signal

from shotseek.engine.api.window.answers import Tally
from shotseek.engine.api.window.claims import coded_share
from shotseek.engine.api.window.coding import labels_on_parts
from shotseek.engine.api.window.footage import Video
from shotseek.engine.api.wording import clock, counted
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.side_list import SideList, SideModel

_VIDEO = ("Video", "Choose one to see only its shots")
_FOUND = ("Found", "How many moments match, and their length in all")
_CODED = ("Coded", "How much of its time you have labelled, or said is fully coded")


class _VideoModel(SideModel[Video | None]):
    """None stands for all of them."""

    headings = (_VIDEO, _FOUND)

    def __init__(self) -> None:
        super().__init__()
        self.tallies: dict[int, Tally] = {}
        self.coded: Callable[[int], float] | None = None  # each video's share, to show in place of the tallies

    def cells(self, video: Video | None) -> tuple[str, ...]:
        own = self._tally(video)
        found = f"{own.count:,} · {clock(round(own.seconds)).removesuffix('.0')}" if own.count else "0"
        if self.coded:
            found = _percent(self.coded(video.id)) if video else ""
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


def _percent(share: float) -> str:
    """Only the whole of it is 100%, and only none of it is nothing."""
    return "" if not share else "100%" if share == 1 else f"{min(max(share, 0.01), 0.99):.0%}"


class VideoList(SideList):
    chosen = Signal(object)  # a video's id, or None

    def __init__(self, library: OpenLibrary, coding: OpenCoding, results: Results) -> None:
        self._model = _VideoModel()
        super().__init__("Videos", self._model, ("000 · 00:00",))
        self._library, self._coding, self._results = library, coding, results
        self._chosen: int | None = None
        self.selectionModel().currentRowChanged.connect(self._choose)
        library.opened.connect(self._forget)
        library.catalogue_changed.connect(self._refresh)
        for signal in (results.matches_changed, coding.changed, library.catalogue_changed):
            signal.connect(self._show_figures)
        self._show_figures()

    @property
    def video(self) -> Video | None:
        catalogue = self._library.catalogue
        return catalogue.videos.get(self._chosen) if catalogue and self._chosen else None

    def _show_figures(self) -> None:
        ranking, matches = self._results.ranking, self._results.matches
        shown = ranking is not None and (ranking.counts_moments or self._results.threshold is not None)
        model, catalogue, coding = self._model, self._library.catalogue, self._coding.current
        model.tallies, model.coded = matches.tallies() if shown and matches else {}, None
        if not shown and catalogue and (coding.ethogram or labels_on_parts(catalogue, coding)):
            model.coded = cache(partial(coded_share, catalogue, coding))
        model.has_figures, model.headings = shown or bool(model.coded), (_VIDEO, _CODED if model.coded else _FOUND)
        model.headerDataChanged.emit(Qt.Orientation.Horizontal, 1, 1)
        self.fit_columns()
        self.viewport().update()

    def _forget(self) -> None:
        self._chosen = None
        self._show_figures()

    def _refresh(self) -> None:
        videos = self._library.catalogue.footage if self._library.catalogue else {}
        self.show_items([None, *videos.values()], list(videos).index(self._chosen) + 1 if self._chosen in videos else 0)

    def _choose(self, current: QModelIndex) -> None:
        video = self._model.items[current.row()]
        if current.isValid() and (video and video.id) != self._chosen:
            self._chosen = video.id if video else None
            self.chosen.emit(self._chosen)
