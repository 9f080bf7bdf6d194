"""What the lists hold, apart from a ranking: every shot, a label's ranges, and a bin."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import Settings, ShotseekError
from shotseek.engine.api.window.archive import Filter
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.browsing import Browsing
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Listing
from shotseek.gui.state.picks import Picks
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches


class Lists(QObject):
    everything_changed = Signal()
    labelled_changed = Signal()
    bin_changed = Signal()

    def __init__(
        self,
        library: OpenLibrary,
        archive: Archive,
        browsing: Browsing,
        searches: Searches,
        results: Results,
        coding: OpenCoding,
        bins: OpenBins,
    ) -> None:
        super().__init__(library)
        self._library, self._archive, self._browsing = library, archive, browsing
        self._searches, self._results, self._coding, self._bins = searches, results, coding, bins
        self.narrowed = browsing.narrowed
        self.picks = Picks(library, lambda: searches.current.id, searches.turned)
        self.bin_picks = Picks(library, lambda: bins.current, bins.turned)
        for signal in (searches.settings_changed, browsing.shelved):
            signal.connect(self.everything_changed)
        for signal in (searches.terms_changed, searches.settings_changed, coding.changed, library.catalogue_changed):
            signal.connect(lambda: None if results.answer else self.labelled_changed.emit())
        for signal in (bins.changed, bins.settings_changed):
            signal.connect(self.bin_changed)
        for signal in (bins.rated, coding.changed, archive.changed):
            signal.connect(lambda: self.bin_changed.emit() if bins.settings.where else None)

    @property
    def is_narrowed(self) -> bool:
        return self._browsing.video_ids is not None

    @property
    def notice(self) -> str:
        """Why the conditions may leave out more than was meant."""
        return self._browsing.shelf.notice if self._browsing.shelf else ""

    def narrow(self, listing: Listing) -> Listing:
        """To the videos that are chosen in the tree."""
        ids = self._browsing.video_ids
        return listing if ids is None else listing.only(ids)

    def everything(self) -> Listing | None:
        if not (catalogue := self._library.catalogue):
            return None
        shelf = self._browsing.shelf
        listing = Listing(shelf.catalogue, shelf.rows) if shelf and shelf.rows is not None else None
        return (listing or Listing.of_library(catalogue)).filtered(self._searches.settings)

    def labelled(self) -> Listing | None:
        """What has the search's concept as a label, while there is no training to rank by."""
        if not (catalogue := self._library.catalogue) or not self._results.awaits_training:
            return None
        concept, labels = self._searches.query.concept, self._coding.current.labels
        spans = catalogue.in_order(
            [span for span, names in labels.items() if concept in names and catalogue.holds(span)]
        )
        return self._filtered(Listing.of_ranges(catalogue, spans), self._searches.settings) if spans else None

    def bin(self) -> Listing | None:
        if not (catalogue := self._library.catalogue):
            return None
        clips = self._bins.clips
        return self._filtered(Listing.of_ranges(catalogue, [clip.span for clip in clips], clips), self._bins.settings)

    def _filtered(self, listing: Listing, settings: Settings) -> Listing:
        listing = listing.filtered(settings)
        if not settings.where:
            return listing
        known = self._archive.inventory, self._coding.current.labels, self._bins.ratings
        try:
            passing = Filter(listing.catalogue, *known, settings.where)
        except ShotseekError:  # the catalogue's column that it names has gone
            return listing
        return listing.taking(passing.spans(listing.spans(np.arange(len(listing.rows)))))
