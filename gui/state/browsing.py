"""The part of the archive that is being looked at: by folder, by name, and by the search's conditions."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.window.archive import Filter, Inventory, in_order, sort_keys, videos_found
from shotseek.engine.api.window.footage import Catalogue, Video
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.folders import Folder
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.offline import Offline
from shotseek.gui.state.searches import Searches


@dataclass(frozen=True)
class Outlook:
    """What the person has asked of the tree."""

    words: str = ""  # in a name or a description
    sort: str = "name"
    descending: bool = False
    only_offline: bool = False


@dataclass(frozen=True)
class Shelf:
    """The answer, worked out in the background."""

    catalogue: Catalogue
    tree: Folder
    found: np.ndarray | None  # the ids of the videos that the outlook leaves, if it leaves any out
    rows: np.ndarray | None  # the shots that meet the conditions, in the tree's order, unless that is all as they are
    notice: str

    @classmethod
    def of(
        cls, catalogue: Catalogue, inventory: Inventory, outlook: Outlook, offline: frozenset[int], where: Filter | None
    ) -> "Shelf":
        ids = videos_found(catalogue, inventory, outlook.words) if outlook.words.strip() else list(catalogue.footage)
        ids = [each for each in ids if each in offline] if outlook.only_offline else ids
        found = np.array(ids, np.int64) if len(ids) < len(catalogue.footage) else None
        ids = in_order(ids, sort_keys(catalogue, inventory, outlook.sort), descending=outlook.descending)
        rows, owners = np.flatnonzero(where.shots[: catalogue.listed]) if where else None, catalogue.shots["video_id"]
        if rows is not None:
            ids = np.array(ids, np.int64)[np.isin(ids, owners[rows])].tolist()
        if (outlook.sort, outlook.descending) != (Outlook.sort, False):
            places = np.zeros(max(catalogue.videos, default=0) + 1, np.int32)
            places[ids] = np.arange(len(ids))
            rows = np.arange(catalogue.listed) if rows is None else rows
            rows = rows[np.argsort(places[owners[rows]], kind="stable")]
        tree = Folder.of(map(catalogue.videos.__getitem__, ids))
        return cls(catalogue, tree, found, rows, where.notice if where else "")


class Browsing(QObject):
    shelved = Signal()  # there is a new shelf
    narrowed = Signal()  # the person has asked for other videos, or another order

    def __init__(
        self,
        lanes: Lanes,
        library: OpenLibrary,
        archive: Archive,
        offline: Offline,
        searches: Searches,
        coding: OpenCoding,
        bins: OpenBins,
    ) -> None:
        super().__init__(library)
        self._library, self._archive, self._offline, self._lane = library, archive, offline, lanes.add()
        self._searches, self._coding, self._bins = searches, coding, bins
        self._forget()
        library.leaving.connect(self._forget)
        offline.changed.connect(lambda: self.look(only_offline=self.outlook.only_offline and bool(offline.ids)))
        for signal in (
            library.catalogue_changed,
            archive.changed,
            searches.settings_changed,
            coding.changed,
            bins.rated,
        ):
            signal.connect(self._shelve)

    def _forget(self) -> None:
        self._lane.withdraw()
        self.outlook = self._shown = Outlook()
        self.shelf: Shelf | None = None
        self.chosen: Folder | Video | None = None
        self._asked: object = None

    @property
    def video(self) -> Video | None:
        catalogue = self._library.catalogue
        return catalogue.videos.get(self.chosen.id) if catalogue and isinstance(self.chosen, Video) else None

    @property
    def place(self) -> Path | int | None:
        """What is chosen, in a way that outlasts the tree."""
        return self.chosen.id if isinstance(self.chosen, Video) else self.chosen.path if self.chosen else None

    @property
    def video_ids(self) -> np.ndarray | None:
        """Those that the lists are narrowed to, if they are."""
        if self.chosen is None:
            return self.shelf.found if self.shelf else None
        return np.array([self.chosen.id]) if isinstance(self.chosen, Video) else self.chosen.video_ids

    def choose(self, item: Folder | Video | None) -> None:
        before = self.place
        self.chosen = None if isinstance(item, Folder) and item.path is None else item
        if self.place != before:
            self.narrowed.emit()

    def look(self, **changes: str | bool) -> None:
        self.outlook = replace(self.outlook, **changes)  # type: ignore[arg-type]
        self._shelve()

    def _shelve(self) -> None:
        if not (catalogue := self._library.catalogue):
            return
        outlook, inventory, conditions = self.outlook, self._archive.inventory, self._searches.settings.where
        offline = self._offline.ids if outlook.only_offline else frozenset[int]()
        labels, ratings = self._coding.current.labels, self._bins.ratings

        def work(_: object) -> Shelf:
            try:
                where = Filter(catalogue, inventory, labels, ratings, conditions) if conditions else None
            except ShotseekError as error:
                return replace(Shelf.of(catalogue, inventory, outlook, offline, None), notice=str(error))
            return Shelf.of(catalogue, inventory, outlook, offline, where)

        def finish(shelf: Shelf) -> None:
            before, self._shown, self.shelf = self._shown, outlook, shelf
            self.shelved.emit()
            if before != outlook:
                self.narrowed.emit()

        asked = catalogue, inventory, outlook, offline, conditions, conditions and (labels, ratings)
        if asked != self._asked:
            self._asked = asked
            self._lane.replace(work, finish)
