"""The ranking for the search on show, kept up with its marks, words and settings."""

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import Alignment, Ranking
from shotseek.engine.api.window.answers import Answer, Matches, Question
from shotseek.engine.api.window.boxes import Trail
from shotseek.engine.api.window.coding import Coding
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.catch_up import CatchUp
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.loader import Loader
from shotseek.gui.state.searches import Searches

_KEPT_ANSWERS = 8  # of the searches last on show


class Results(QObject):
    changed = Signal()
    matches_changed = Signal()  # with every ranking, and with the threshold

    def __init__(
        self,
        lanes: Lanes,
        library: OpenLibrary,
        indexing: Indexing,
        catch_up: CatchUp,
        searches: Searches,
        coding: OpenCoding,
        concepts: Concepts,
        bins: OpenBins,
        archive: Archive,
    ) -> None:
        super().__init__(library)
        self._library, self._indexing, self._catch_up = library, indexing, catch_up
        self._searches, self._coding, self._concepts = searches, coding, concepts
        self._bins, self._archive = bins, archive
        self._answers: dict[int, Answer] = {}  # by search id, the latest last
        self.answer: Answer | None = None  # the one on show
        self.matches: Matches | None = None  # its matches, from the chosen threshold or else its own
        self._thresholds: dict[int, tuple[object, float]] = {}  # by search id, with the scale that each was chosen on
        self.failure = ""  # why the last ranking was refused
        self.lane = lanes.add(quiet=True)
        self.alignments: Loader[Span, Alignment] = Loader(lanes, capacity=500)
        self.trails: Loader[Span, Trail | None] = Loader(lanes, capacity=500)
        self.lane.failed.connect(self._remember_failure)
        library.recut.connect(self._drop_all)
        library.refreshed.connect(self._follow_footage)
        searches.changed.connect(self.rank)
        concepts.report_changed.connect(self.rank)
        coding.changed.connect(self._follow_coding)
        for signal in (bins.rated, archive.changed):
            signal.connect(lambda: self.rank() if searches.settings.where and not indexing.lane.busy else None)

    def forget(self) -> None:
        """Quietly, for another library."""
        self.lane.cancel()
        self._answers, self.answer, self.failure = {}, None, ""
        self._thresholds, self.matches = {}, None
        self.alignments.use(None)
        self.trails.use(None)

    @property
    def ranking(self) -> Ranking | None:
        return self.answer.ranking if self.answer else None

    @property
    def threshold(self) -> float | None:
        """The one that the person has chosen. It outlasts new marks, but not other words or settings."""
        scale, threshold = self._thresholds.get(self._searches.current.id, (None, None))
        return threshold if scale == self._scale() else None

    def choose_threshold(self, threshold: float | None) -> None:
        """None goes back to the ranking's own."""
        self._thresholds.pop(self._searches.current.id, None)
        if threshold is not None:
            self._thresholds[self._searches.current.id] = self._scale(), threshold
        self._match()
        self.matches_changed.emit()

    def _scale(self) -> object:
        ranking = self.ranking
        return () if ranking is None else (ranking.query.terms, ranking.settings, bool(ranking.examples.positives))

    def _match(self) -> None:
        answer, threshold = self.answer, self.threshold
        self.matches = answer.matches if answer else None
        if answer and threshold is not None:
            self.matches = answer.ranking.matching(threshold)

    @property
    def awaits_training(self) -> bool:
        concept = self._searches.query.concept
        return bool(concept) and not self._concepts.is_trained(concept)

    @property
    def awaits_embeddings(self) -> bool:
        """Whether a description must wait for the first of them."""
        catalogue = self._library.catalogue
        return bool(
            self._searches.query.text
            and self._catch_up.lane.busy
            and catalogue
            and not any(catalogue.embedding_runs.values())
        )

    @property
    def out_of_date(self) -> bool:
        """Whether the ranking on show is from other marks, labels or settings, with no newer one on its way."""
        answer, searches = self.answer, self._searches
        if answer is None or self.lane.busy:
            return False
        asked = answer.question
        recoded = bool(asked.query.labels) and asked.coding != self._coding.current
        return recoded or (asked.query, asked.settings) != (searches.query, searches.settings)

    def alignment(self, span: Span) -> Alignment | None:
        """None while it loads, and for footage that is newer than the ranking."""
        return self.alignments.get(span) if self.ranking and self.ranking.catalogue.holds(span) else None

    def trail(self, span: Span) -> Trail | None:
        """Of the actor that earned a hit its score."""
        return self.trails.get(span) if self.ranking and self.ranking.catalogue.holds(span) else None

    @property
    def line(self) -> float | None:
        """The score at which the matches end, if that is known."""
        known = self.ranking is not None and (self.ranking.has_line or self.threshold is not None)
        return self.matches.threshold if known and self.matches is not None else None

    def rank(self) -> None:
        """A question that is answered already, or is being answered, starts no new work.

        Until the new ranking comes, an earlier one stays on show if it was for the same words.
        """
        question, number = self._question(), self._searches.current.id
        self.failure = ""
        if (kept := self._answers.get(number)) and not (question and kept.question.query.terms == question.query.terms):
            del self._answers[number]
        kept = self._answers.get(number)
        if question and not (kept and kept.question == question):
            if question.settings.where:  # they go by what is stored
                self.lane.wait_for(self._library.saving)
            self.lane.replace(lambda progress: Answer.to(question, progress), self._take, request=question)
        else:
            self.lane.cancel()
        self._show(kept)

    def _question(self) -> Question | None:
        api, catalogue, query = self._library.api, self._library.catalogue, self._searches.query
        if not (api and catalogue and query) or self.awaits_training or self.awaits_embeddings:
            return None
        training = self._concepts.report if query.concept else None
        coding = self._coding.current if query.labels else Coding()
        settings, known = self._searches.settings, (self._coding.current, self._bins.ratings, self._archive.inventory)
        return Question(api, catalogue, query, settings, training, coding, known if settings.where else ())

    def _follow_coding(self) -> None:
        if self._searches.query.labels or self._searches.settings.where:
            self.rank()

    def _follow_footage(self, ended: bool) -> None:
        """Work that is under way does not reorder the results beneath the user."""
        if self._indexing.lane.busy or (self.answer and self.answer.question.catalogue is self._library.catalogue):
            return
        if ended or not (self.answer or self.lane.busy):
            self.rank()

    def _drop_all(self) -> None:
        self.lane.cancel()
        self._answers = {}
        self._show(None)

    def _take(self, answer: Answer) -> None:
        number = self._searches.current.id
        self._answers.pop(number, None)
        self._answers = dict([*self._answers.items(), (number, answer)][-_KEPT_ANSWERS:])
        self._show(answer)

    def _remember_failure(self, message: str) -> None:
        self.failure = message

    def _show(self, answer: Answer | None) -> None:
        if answer is not self.answer:
            self.answer = answer
            self.alignments.use(answer.ranking.aligner.align if answer and answer.ranking.aligner else None)
            self.trails.use(answer.ranking.trail if answer and answer.ranking.choices else None)
            self._match()
            self.changed.emit()
            self.matches_changed.emit()
