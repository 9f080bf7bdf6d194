"""Which videos, shots and moments meet some conditions."""

from collections.abc import Iterable, Mapping, Set
from functools import cached_property

import numpy as np

from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue, span_array
from shotseek.engine.library.descriptions import load_descriptions
from shotseek.engine.library.file_facts import load_file_facts
from shotseek.engine.library.inventory import Inventory
from shotseek.engine.library.joined_timeline import JoinedTimeline, Pair, RangeIndex
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.ratings import MOST_STARS, Ratings, load_ratings
from shotseek.engine.library.spelling import heading_key, plain
from shotseek.engine.phrases import counted
from shotseek.engine.search.comparisons import Test
from shotseek.engine.search.conditions import Condition, words_in
from shotseek.engine.search.fields import FIELDS, LABEL, NAME, RATING, SECONDS, Field, find_field
from shotseek.engine.search.spans import seconds_of
from shotseek.engine.timeline import Span

Labels = Mapping[Span, Set[str]]


class Filter:
    """Conditions that must all hold, on a library at one moment. It reads nothing, and refuses an unknown field."""

    def __init__(
        self, catalogue: Catalogue, inventory: Inventory, labels: Labels, ratings: Ratings, conditions: Iterable[str]
    ) -> None:
        self._catalogue, self._labels, self._ratings = catalogue, labels, ratings
        self._ids = np.fromiter(catalogue.videos, np.int64)
        self._videos = np.zeros(self._ids.max(initial=0) + 2, bool)  # by id; the last stands for any that is newer
        self._labelled: list[tuple[np.ndarray, bool]] = []  # ranges, and whether a span must overlap one or none
        self._stars = np.ones(MOST_STARS + 1, bool)  # whether each number of them passes
        self._lengths: list[tuple[Test, bool]] = []
        self._notes: list[str] = []
        passing = np.ones(len(self._ids), bool)
        for condition in map(Condition.parsed, conditions):
            if condition.field:
                passing &= self._take(condition, find_field(condition.field, inventory), inventory)
            else:
                passing &= having_words(catalogue, inventory, condition.value)
        self._videos[self._ids] = passing

    @classmethod
    def of(cls, library: StoredLibrary, catalogue: Catalogue, conditions: Iterable[str]) -> "Filter":
        """On what is stored now. Only what the conditions are about is loaded."""
        conditions = list(conditions)
        fields = {FIELDS.get(heading_key(Condition.parsed(each).field)) for each in conditions}
        with library.database.at_one_moment():
            facts = load_file_facts(library) if any(field and field.needs_facts for field in fields) else {}
            inventory = Inventory(facts, load_descriptions(library) if None in fields else {})
            labels = load_labels(library) if LABEL in fields else {}
            ratings = load_ratings(library) if RATING in fields else Ratings({})
        return cls(catalogue, inventory, labels, ratings, conditions)

    @property
    def notice(self) -> str:
        """Why it may leave out more than was meant."""
        return " ".join(dict.fromkeys(self._notes))

    @cached_property
    def shots(self) -> np.ndarray:
        """A mask over the catalogue's shots. Do not change it."""
        return self.spans(self._catalogue.shots)

    @cached_property
    def video_ids(self) -> list[int]:
        """The footage that passes, in order, with each video taken as one span."""
        videos = self._catalogue.footage.values()
        wholes = np.array([(video.id, 0, video.track.duration) for video in videos], SPAN_TYPE)
        return wholes["video_id"][self.spans(wholes)].tolist()

    def spans(self, spans: np.ndarray) -> np.ndarray:
        """A mask over any array with a `video_id`, `start` and `end`."""
        passing = self._videos.take(spans["video_id"], mode="clip")
        for ranges, wanted in self._labelled:
            passing &= self._touched(spans, ranges) == wanted
        if not self._stars.all():
            passing &= self._stars[stars_of(self._catalogue, self._ratings, spans)]
        for test, wanted in self._lengths:
            lengths, places = np.unique(seconds_of(self._catalogue, spans[passing]), return_inverse=True)
            passing[passing] = np.array([test(each) == wanted for each in lengths.tolist()], bool)[places]
        return passing

    def may_hold(self) -> np.ndarray:
        """A mask of the shots in which some moment could pass, though the whole shot may fail."""
        shots = self._catalogue.shots
        possible = self._videos[shots["video_id"]]
        needed = [ranges for ranges, wanted in self._labelled if wanted]
        if not self._stars[0]:
            needed.append(span_array([span for span, stars in self._ratings.stars.items() if self._stars[stars]]))
        for ranges in needed:
            possible &= self._touched(shots, ranges)
        return possible

    def _take(self, condition: Condition, field: Field, inventory: Inventory) -> np.ndarray | bool:
        """Gives the videos that pass. One that is about spans is kept for when they are given."""
        test, wanted = field.test(condition), not condition.operator.startswith("!")
        if field.values:
            values = field.values(self._catalogue, inventory)
            if unread := values[: len(self._catalogue.footage)].count(None):
                self._notes.append(
                    f"Left out {counted(unread, 'video')} whose {field.heading.lower()} is not known yet. "
                    "Indexing reads it once the file is in reach."
                )
            return np.array([value is not None and test(value) == wanted for value in values], bool)
        if field is RATING:
            self._stars &= [test(stars) == wanted for stars in range(MOST_STARS + 1)]
        elif field is SECONDS:
            self._lengths.append((test, wanted))
        elif not condition.value.strip():
            self._labelled.append((span_array([span for span, names in self._labels.items() if names]), not wanted))
        else:
            ranges = [span for span, names in self._labels.items() if any(map(test, names))]
            self._labelled.append((span_array(ranges), wanted))
            if not ranges:
                self._notes.append(f'Nothing is labelled "{condition.value}".')
        return True

    def _touched(self, spans: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        touched = np.zeros(len(spans), bool)
        touched[_overlapping(self._catalogue, spans, ranges)[0]] = True
        return touched


def having_words(catalogue: Catalogue, inventory: Inventory, text: str) -> np.ndarray:
    """For each of the catalogue's videos: whether every word is in its name or its description, even as a part."""
    assert NAME.values
    read = NAME.values
    names = catalogue.derived("plain names", lambda: list(map(plain, read(catalogue, inventory))))
    having, described = np.ones(len(names), bool), [inventory.words.get(each, "") for each in catalogue.videos]
    for word in map(plain, words_in(text)):
        having &= np.array([word in name or word in own for name, own in zip(names, described, strict=True)], bool)
    return having


def stars_of(catalogue: Catalogue, ratings: Ratings, spans: np.ndarray) -> np.ndarray:
    """`Ratings.of`, for many spans at once."""
    ranges, given = span_array(list(ratings.stars)), np.fromiter(ratings.stars.values(), np.int8)
    places, others = _overlapping(catalogue, spans, ranges)
    own, rated = spans[places], ranges[others]
    shared = np.minimum(own["end"], rated["end"]) - np.maximum(own["start"], rated["start"])
    counts = 2 * shared > np.minimum(own["end"] - own["start"], rated["end"] - rated["start"])
    stars = np.zeros(len(spans), np.int8)
    np.maximum.at(stars, places[counts], given[others[counts]])
    return stars


def _overlapping(catalogue: Catalogue, spans: np.ndarray, ranges: np.ndarray) -> Pair:
    """The places of each span and range that overlap. For the shots, the time depends on the ranges alone."""
    line = JoinedTimeline.of(catalogue)
    if spans is catalogue.shots:
        shots = catalogue.derived("shot index", lambda: RangeIndex(line.shot_edges))
        return shots.overlapping(line.edges(ranges))[::-1]
    return RangeIndex(line.edges(ranges)).overlapping(line.edges(spans))
