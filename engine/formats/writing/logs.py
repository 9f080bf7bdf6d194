"""What is known of each excerpt, for the formats that have a place for it: note, rating, labels and catalogue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shotseek.engine.formats.writing.excerpts import Excerpt, Export, one_line
from shotseek.engine.library.coding import Coding, load_coding
from shotseek.engine.library.descriptions import load_descriptions
from shotseek.engine.library.ratings import MOST_STARS, load_ratings
from shotseek.engine.timeline import Span

_LONGEST_HEADLINE = 80  # characters


class Label(NamedTuple):
    name: str  # as the person spells it
    span: Span  # inside the excerpt
    whole: bool  # whether that is all of the excerpt


@dataclass(frozen=True)
class Log:
    note: str
    rating: int  # 0 for none
    labels: list[Label]  # in order of time
    columns: Mapping[str, str]  # the catalogue's, by heading

    @property
    def keywords(self) -> list[str]:
        return list(dict.fromkeys(label.name for label in self.labels))

    @property
    def stars(self) -> str:
        return f"{self.rating} of {MOST_STARS} stars" if self.rating else ""

    @property
    def cells(self) -> dict[str, str]:
        """The columns that are not blank, as one line each."""
        return {flowed(heading): flowed(text) for heading, text in self.columns.items() if text.strip()}

    @property
    def facts(self) -> list[str]:
        """The rating and the columns, a line each."""
        return [*filter(None, [self.stars]), *(f"{heading}: {text}" for heading, text in self.cells.items())]

    @property
    def comment(self) -> str:
        """All but the labels, which a timeline marks where they are."""
        return "\n".join(filter(None, [in_lines(self.note), *self.facts]))

    @property
    def headline(self) -> str:
        """What to call a marker that holds the comment."""
        line = flowed(self.comment.partition("\n")[0])
        return line if len(line) <= _LONGEST_HEADLINE else f"{line[: _LONGEST_HEADLINE - 3]}..."

    @property
    def tags(self) -> dict[str, str]:
        """For a video file."""
        tags = {"comment": self.comment, "keywords": ", ".join(self.keywords)}
        return {name: text for name, text in tags.items() if text}


def logs_of(export: Export) -> list[Log]:
    """One for each excerpt."""
    library, video_ids = export.library, {excerpt.video.id for excerpt in export.excerpts}
    with library.database.at_one_moment():
        coding, ratings = load_coding(library, video_ids), load_ratings(library)
        descriptions = load_descriptions(library, video_ids)
    labels = {video_id: _VideoLabels(coding, video_id) for video_id in coding.labels.by_video}
    return [
        Log(
            each.note,
            ratings.of(each.span),
            list(labels[each.video.id].on(each)) if each.video.id in labels else [],
            descriptions.get(each.video.id, {}),
        )
        for each in export.excerpts
    ]


class _VideoLabels:
    def __init__(self, coding: Coding, video_id: int) -> None:
        """Ranges of one label that touch are joined, so that it covers a clip that runs over a cut."""
        runs = defaultdict[str, list[list[int]]](list)
        for span, labels in sorted(coding.labels.in_video(video_id).items()):
            for own in (runs[label] for label in labels):
                if own and span.start <= own[-1][1]:
                    own[-1][1] = max(own[-1][1], span.end)
                else:
                    own.append([span.start, span.end])
        self._runs = sorted(
            (start, end, coding.behaviour(label).title) for label, own in runs.items() for start, end in own
        )
        self._starts, self._ends = np.array([run[:2] for run in self._runs], np.int64).reshape(-1, 2).T

    def on(self, excerpt: Excerpt) -> Iterator[Label]:
        """Under half a frame is rounding: it neither brings in a neighbour's label nor makes a whole one partial."""
        span, track = excerpt.span, excerpt.video.track
        slack = float(1 / (2 * track.rate * track.time_base))
        for place in np.flatnonzero((self._starts < span.end) & (self._ends > span.start)):
            start, end, name = self._runs[place]
            inside = Span(span.video_id, max(start, span.start), min(end, span.end))
            if inside.end - inside.start >= min(slack, end - start, span.end - span.start):
                whole = max(inside.start - span.start, span.end - inside.end) < slack
                yield Label(name, span if whole else inside, whole)


def column_headings(logs: Iterable[Log], taken: Iterable[str]) -> dict[str, str]:
    """What each of the catalogue's headings is called in a table that has those columns of its own."""
    used, names = {each.casefold() for each in taken}, {}
    for heading in dict.fromkeys(heading for log in logs for heading in log.columns):
        name = flowed(heading)
        while not name or name.casefold() in used:
            name = f"{name} (catalogue)".lstrip()
        used.add(name.casefold())
        names[heading] = name
    return names


def flowed(text: str) -> str:
    """A person's text, for a field in which a tab or a line break would begin another."""
    return one_line(" ".join(text.split()))


def in_lines(text: str) -> str:
    """A person's text, for a field that may hold tabs and line breaks, but no other control characters."""
    return "\n".join("\t".join(map(one_line, line.split("\t"))) for line in text.splitlines())
