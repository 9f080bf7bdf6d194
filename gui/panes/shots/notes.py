"""What the lists say about themselves: where an order comes from, or why there is nothing in it."""

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.wording import counted
from shotseek.gui.state.catch_up import CatchUp
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Listing
from shotseek.gui.state.picks import Picks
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
        picks: Picks,
    ) -> None:
        super().__init__(library)
        self._library, self._searches, self._results, self._picks = library, searches, results, picks
        self._indexing, self._catching_up, self._training = indexing.lane, catch_up.lane, concepts.training
        for lane in (results.lane, self._indexing, self._catching_up, self._training):
            lane.busy_changed.connect(lambda: self.changed.emit())
        for signal in (searches.marks_changed, searches.terms_changed, searches.turned, picks.changed):
            signal.connect(self.changed)

    def why_no_shots(self) -> str:
        if self._library.catalogue and self._library.catalogue.listed:
            return "The filters leave no shots."
        if self._indexing.busy:
            return "Indexing. Shots appear here as each video is finished."
        return "This library is empty.\n\nDrop videos or folders here, or choose Add Footage."

    def why_no_results(self) -> str:
        query, results = self._searches.query, self._results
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

    def about(self, listing: Listing | None, shown: int, *, teaching: bool) -> str:
        """`shown` is how many of the selection are in the list."""
        if self._results.failure:
            return self._results.failure
        if picked := len(self._picks.spans):
            elsewhere = f", {picked - shown:,} of them not in this list" if shown < picked else ""
            return f"{picked:,} selected{elsewhere}. Ctrl+E exports; Ctrl+Shift+A deselects."
        if not listing or (ranking := listing.ranking) is None:
            hint = "+ marks a shot as an example. For part of one, set I and O, or drag a box on the picture."
            return hint if listing and len(listing.rows) else ""
        if self._results.out_of_date:
            return "This is from before your last change. Enter ranks again."
        if teaching:
            return "Marking these helps most. Press + or −, then ↓ for the next."
        if listing.held:
            return "The rows that you had passed keep their places. Enter sorts them all."
        count = len(ranking.query.like) + len(ranking.query.unlike)
        basis = ", with ".join(filter(None, (ranking.query.terms_in_words, counted(count, "mark") if count else "")))
        adjusted = ", as you adjusted it" if ranking.settings.weights else ""
        choices = f"{adjusted}: {ranking.choices}" if ranking.choices else ""
        newer = ranking.query.text and self._catching_up.busy and ranking.notice
        matches = self._results.matches
        outlook = matches.outlook if ranking.has_line and matches is not None else ""
        notes = [f"From {basis}{choices}.", outlook, ranking.notice, "Enter ranks again." if newer else ""]
        return " ".join(filter(None, notes))
