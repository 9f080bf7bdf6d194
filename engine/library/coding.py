"""All that a person has said of what happens when: labels, absences, the ethogram, and any model brought in."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from dataclasses import astuple, dataclass, field
from itertools import chain
from typing import TypeVar

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.database import of_videos
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.imported_model import NONE_IMPORTED, ImportedModel, load_model, save_model
from shotseek.engine.library.labelling import LabelChanges, Names
from shotseek.engine.library.labels import load_labels, save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.stretches import Stretches
from shotseek.engine.timeline import Span

EVERY_LABEL = ""  # in an absence: the range is fully coded

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class CodingChanges:
    """In a mapping, None deletes."""

    labels: LabelChanges = field(default_factory=dict)
    absences: LabelChanges = field(default_factory=dict)
    ethogram: Mapping[str, Behaviour | None] = field(default_factory=dict)
    model: ImportedModel | None = None  # None leaves it as it is

    def __bool__(self) -> bool:
        return bool(self.labels or self.absences or self.ethogram or self.model is not None)

    def then(self, later: "CodingChanges") -> "CodingChanges":
        return CodingChanges(
            {**self.labels, **later.labels},
            {**self.absences, **later.absences},
            {**self.ethogram, **later.ethogram},
            self.model if later.model is None else later.model,
        )

    @property
    def video_ids(self) -> set[int]:
        return {span.video_id for span in chain(self.labels, self.absences)}


class Ranges(Mapping[Span, Names]):
    """Names on ranges. They are held by video, so that a changed copy shares the videos that it leaves alone."""

    def __init__(self, ranges: Mapping[Span, Names] | None = None) -> None:
        self.by_video: dict[int, dict[Span, Names]] = {}
        for span, names in (ranges or {}).items():
            self.by_video.setdefault(span.video_id, {})[span] = names

    def __getitem__(self, span: Span) -> Names:
        return self.in_video(span.video_id)[span]

    def __iter__(self) -> Iterator[Span]:
        return chain.from_iterable(self.by_video.values())

    def __len__(self) -> int:
        return sum(map(len, self.by_video.values()))

    def __repr__(self) -> str:
        return f"Ranges({dict(self.pairs())})"

    def pairs(self) -> Iterator[tuple[Span, Names]]:
        """As `items`, several times faster."""
        return chain.from_iterable(own.items() for own in self.by_video.values())

    def in_video(self, video_id: int) -> Mapping[Span, Names]:
        return self.by_video.get(video_id, {})

    def having(self, name: str, video_id: int) -> list[Span]:
        return [span for span, names in self.in_video(video_id).items() if name in names]

    def changed(self, changes: LabelChanges) -> "Ranges":
        if not changes:
            return self
        touched = {video_id: dict(self.by_video.get(video_id, {})) for video_id in {span.video_id for span in changes}}
        for span, names in changes.items():
            if names is None:
                touched[span.video_id].pop(span, None)
            else:
                touched[span.video_id][span] = names
        copy = Ranges()
        copy.by_video = {video_id: own for video_id, own in (self.by_video | touched).items() if own}
        return copy


class Coding:
    """A snapshot, which is never altered. Any thread may read one."""

    def __init__(
        self,
        labels: Mapping[Span, Names] | None = None,
        absences: Mapping[Span, Names] | None = None,
        ethogram: Mapping[str, Behaviour] | None = None,
        model: ImportedModel = NONE_IMPORTED,
    ) -> None:
        self.labels = labels if isinstance(labels, Ranges) else Ranges(labels)
        self.absences = absences if isinstance(absences, Ranges) else Ranges(absences)
        self.ethogram: Mapping[str, Behaviour] = dict(ethogram or {})
        self.model = model

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Coding) and self._contents() == other._contents()

    def __repr__(self) -> str:
        return f"Coding({self.labels}, {self.absences}, {self.ethogram}, {self.model})"

    def _contents(self) -> tuple[object, ...]:
        return self.ethogram, self.absences.by_video, self.labels.by_video, self.model

    def behaviour(self, label: str) -> Behaviour:
        return self.ethogram.get(label) or Behaviour(label)

    def fully_coded(self, video_id: int) -> Stretches:
        """A range that was looked at and given no label counts too."""
        empty = [span for span, names in self.labels.in_video(video_id).items() if not names]
        return Stretches([*self.absences.having(EVERY_LABEL, video_id), *empty])

    def rejected(self, label: str, video_id: int) -> Stretches:
        return Stretches(self.absences.having(label, video_id))

    def changed(self, changes: CodingChanges) -> "Coding":
        ethogram = {label: each for label, each in {**self.ethogram, **changes.ethogram}.items() if each}
        model = self.model if changes.model is None else changes.model
        return Coding(self.labels.changed(changes.labels), self.absences.changed(changes.absences), ethogram, model)

    def without_videos(self, video_ids: Collection[int]) -> "Coding":
        labels, absences = (
            dict.fromkeys(span for video_id in video_ids for span in each.in_video(video_id))
            for each in (self.labels, self.absences)
        )
        return self.changed(CodingChanges(labels, absences))

    def undoing(self, changes: CodingChanges) -> CodingChanges:
        """What leads back here from `changed(changes)`."""
        return CodingChanges(
            {span: self.labels.get(span) for span in changes.labels},
            {span: self.absences.get(span) for span in changes.absences},
            {label: self.ethogram.get(label) for label in changes.ethogram},
            None if changes.model is None else self.model,
        )

    def news_in(self, changes: CodingChanges) -> CodingChanges:
        """Without the changes that would change nothing."""
        return CodingChanges(
            _news(self.labels, changes.labels),
            _news(self.absences, changes.absences),
            _news(self.ethogram, changes.ethogram),
            None if changes.model == self.model else changes.model,
        )


def _news(found: Mapping[Key, Value], changes: Mapping[Key, Value | None]) -> dict[Key, Value | None]:
    return {key: value for key, value in changes.items() if found.get(key) != value}


def load_coding(library: StoredLibrary, video_ids: Set[int] | None = None) -> Coding:
    """Of some videos, or of all. The ethogram is always whole."""
    with library.database.at_one_moment() as connection:
        rows = connection.execute("SELECT concept, name, subject, grouping, point, key FROM ethogram")
        ethogram = {
            label: Behaviour(name, who, group, bool(point), key) for label, name, who, group, point, key in rows
        }
        labels = _load_ranges(library, "labels", load_labels, video_ids)
        absences = _load_ranges(library, "absences", _load_absences, video_ids)
        return Coding(labels, absences, ethogram, load_model(connection))


def _load_ranges(
    library: StoredLibrary,
    table: str,
    load: Callable[[StoredLibrary, Set[int]], Mapping[Span, Names]],
    video_ids: Set[int] | None,
) -> Ranges:
    """Only the videos whose rows have changed are loaded again. SQLite tells which in a fraction of the time."""
    kept: dict[int, tuple[str, dict[Span, Names]]] = library.catalogue().derived(("ranges in", table), dict)
    query = f"""SELECT video_id, group_concat(printf('%d %d %s', start, end, concept), char(10))
                FROM {table} {of_videos(video_ids)} GROUP BY video_id"""
    with library.database.reading() as connection:
        texts = dict(connection.execute(query))
    known = {video_id: own for video_id, text in texts.items() if (own := kept.get(video_id)) and own[0] == text}
    fresh = Ranges(load(library, texts.keys() - known.keys())).by_video
    known |= {video_id: (texts[video_id], own) for video_id, own in fresh.items()}
    kept.update(known)
    ranges = Ranges()
    ranges.by_video = {video_id: known[video_id][1] for video_id in texts}
    return ranges


def _load_absences(library: StoredLibrary, video_ids: Set[int]) -> dict[Span, Names]:
    absences = defaultdict[Span, Names](Names)
    with library.database.reading() as connection:
        query = f"SELECT video_id, start, end, concept FROM absences {of_videos(video_ids)}"
        for video_id, start, end, label in connection.execute(query):
            absences[Span(video_id, start, end)] |= {label}
    return absences


def save_coding(library: StoredLibrary, changes: CodingChanges) -> None:
    """All of them, or none."""
    with library.database.as_one() as connection:
        save_labels(library, changes.labels)
        if changes.model is not None:
            save_model(connection, changes.model)
        connection.executemany("DELETE FROM ethogram WHERE concept = ?", ((label,) for label in changes.ethogram))
        connection.executemany(
            "INSERT INTO ethogram VALUES (?, ?, ?, ?, ?, ?)",
            ((label, *astuple(behaviour)) for label, behaviour in changes.ethogram.items() if behaviour),
        )
        absences = {(span.video_id, span.start, span.end): names or () for span, names in changes.absences.items()}
        connection.executemany("DELETE FROM absences WHERE (video_id, start, end) = (?, ?, ?)", absences)
        try:
            connection.executemany(
                "INSERT INTO absences VALUES (?, ?, ?, ?)",
                ((*span, label) for span, names in absences.items() for label in names),
            )
        except sqlite3.IntegrityError as error:
            raise ShotseekError("A coded video is no longer in the library. Nothing was saved.") from error
