"""What the lists say about themselves: where an order comes from, or why there is nothing in it."""

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.wording import clock, counted
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.catch_up import CatchUp
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Listing
from shotseek.gui.state.lists import Lists
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches


class ListNotes(QObject):
    changed = Signal()

    def __init__(
        self,
        library: OpenLibrary,
        indexing: Indexing,
        catch_up: CatchUp,
        searches: Searches,
        concepts: Concepts,
        results: Results,
        lists: Lists,
        bins: OpenBins,
    ) -> None:
        super().__init__(library)
        self._library, self._searches, self._results = library, searches, results
        self._lists, self._bins, picks = lists, bins, lists.picks
        self._indexing, self._catching_up, self._training = indexing.lane, catch_up.lane, concepts.training
        for lane in (results.lane, self._indexing, self._catching_up, self._training):
            lane.busy_changed.connect(lambda: self.changed.emit())
        for signal in (
            searches.marks_changed,
            searches.terms_changed,
            searches.turned,
            picks.changed,
            lists.bin_picks.changed,
        ):
            signal.connect(self.changed)

    def why_no_shots(self) -> str:
        if self._library.catalogue and self._library.catalogue.listed:
            return (
                "No video in the tree has shots to show." if self._lists.is_narrowed else "The filters leave no shots."
            )
        if self._indexing.busy:
            return "Indexing. Shots appear here as each video is finished."
        return "This library is empty.\n\nDrop videos or folders here, or choose Add Footage."

    def why_no_clips(self) -> str:
        if self._bins.clips:
            return "The filters leave no clips."
        return "Nothing is in a bin yet.\n\nIn any list, set I and O if you want only part of a shot, and press P."

    def about_bin(self, listing: Listing | None, picked: int) -> str:
        if not listing or not len(listing.rows):
            return ""
        if picked:
            return f"{picked:,} selected. Drag them, or press Del to take them out. Ctrl+Shift+A deselects."
        count = counted(len(self._bins.clips), "clip")
        count = (
            count
            if len(listing.rows) == len(self._bins.clips)
            else f"the filters leave {len(listing.rows):,} of {count}"
        )
        return f"{self._bins.name}: {count}, {clock(listing.running_seconds)}. Drag to order. I and O trim."

    @property
    def _transcripts_to_come(self) -> bool:
        return bool(self._searches.query.said) and (self._indexing.busy or self._catching_up.busy)

    def why_no_results(self) -> str:
        query, results = self._searches.query, self._results
        if self._transcripts_to_come and not results.lane.busy and not results.ranking:
            return "Not found so far. Subtitles and speech are still being read, and it will look again when they are."
        if results.failure:
            return ""  # it is said above the list
        if not query:
            return (
                "Nothing is marked as wanted yet.\n\nUnder All shots, find one that shows what you want, and press +."
            )
        if results.awaits_training:
            step = "Training is under way." if self._training.busy else "Press Train (Ctrl+T)."
            return f"“{query.concept}” is not trained yet.\n\n{step}"
        if results.awaits_embeddings:
            return "Results appear as soon as the first keyframes are embedded."
        if results.lane.busy:
            return "Ranking…"
        if results.ranking is None:
            return "Press Enter to rank."
        if query.said and not results.ranking:
            filtered = ", in what the filters leave" * self._searches.settings.filters
            return f"Nobody says that in the transcripts{filtered}."
        return "The filters leave no results."

    def about(self, listing: Listing | None, shown: int, *, teaching: bool, grid: bool) -> str:
        """`shown` is how many of the selection are in the list."""
        if self._results.failure and not self._transcripts_to_come:
            return self._results.failure
        if picked := len(self._lists.picks.spans):
            elsewhere = f", {picked - shown:,} of them not in this list" if shown < picked else ""
            return f"{picked:,} selected{elsewhere}. P puts them in the bin, T labels them, Ctrl+Shift+A deselects."
        if listing and listing.ranges is not None:
            return f"These have the label “{self._searches.query.concept}”. Train (Ctrl+T) to find more."
        if not listing or (ranking := listing.ranking) is None:
            hint = "+ marks an example, and P puts it in a bin. For part of a shot, set I and O, or drag a box."
            return self._lists.notice or (hint if listing and len(listing.rows) else "")
        if self._results.out_of_date:
            return "This is from before your last change. Enter ranks again."
        if teaching:
            return f"Marking these helps most. Press + or −, then {'→' if grid else '↓'} for the next."
        if listing.held:
            return "The rows that you had passed keep their places. Enter sorts them all."
        count = len(ranking.query.like) + len(ranking.query.unlike)
        basis = ", with ".join(filter(None, (ranking.query.terms_in_words, counted(count, "mark") if count else "")))
        adjusted = ", as you adjusted it" if ranking.settings.weights else ""
        choices = adjusted + ", by who moves in the picture" * bool(ranking.choices and ranking.choices.by_actors)
        newer = ranking.query.text and self._catching_up.busy and ranking.notice
        matches = self._results.matches
        outlook = matches.outlook if ranking.has_line and matches is not None else ""
        notes = [f"From {basis}{choices}.", outlook, ranking.notice, "Enter ranks again." if newer else ""]
        return " ".join(filter(None, notes))
