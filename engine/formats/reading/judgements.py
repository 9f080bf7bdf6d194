"""What is known to be relevant: TREC qrels, a table of labels, or the library's own labels."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, lru_cache, partial
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text
from shotseek.engine.formats.reading.columns import Columns, Reading
from shotseek.engine.formats.reading.label_table import LABELS, read_label_table
from shotseek.engine.formats.reading.places import (
    SHOT_HEADINGS,
    localise,
    named_span,
    read_places,
    row_span,
)
from shotseek.engine.formats.reading.tables import Row, read_each
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import EVERY_LABEL, Coding
from shotseek.engine.library.labelling import Names
from shotseek.engine.media.text import as_typed, read_text, without_controls
from shotseek.engine.phrases import counted, listed
from shotseek.engine.timeline import Span

_QRELS = {
    "topic": ["topic", "topic id", "query", "query id", "qid"],
    "shot": ["doc id", "docno", "document", "document id", "doc", "corpus id", "shot", "shot id", "id", *SHOT_HEADINGS],
    "relevance": ["relevance", "relevant", "rel", "judgement", "judgment", "grade", "score"],
}
_FORM = "A line of qrels is TOPIC 0 SHOT RELEVANCE, such as: dives 0 412 1"
_WHOLE = re.compile(r"[-+−]?\d{1,9}(?:[.,]0*)?(?:[eE]\+?0+)?")
_UNUSED = re.compile(r"Q?\d{1,2}(?:[.,]\d{1,2})?", re.IGNORECASE)
_MOMENT = re.compile(r"(\d+)@(.+)")  # as an exported run names one: its shot's id, and times in the video
_YES_OR_NO = {"true": 1, "yes": 1, "false": 0, "no": 0}
_HEADER_LINES = 100
_MOST_COMPARED = 1000


@dataclass(frozen=True)
class Judgements:
    """A topic of labels is a concept."""

    source: str
    relevant: Mapping[str, set[Span]]  # for each topic
    judged: Mapping[str, Collection[Span]]  # relevant or not
    are_labels: bool
    coding: Coding | None = None  # the library's own, if they are from that
    notes: Sequence[str] = ()  # of how their file was read

    @classmethod
    def of_labels(cls, source: str, labels: Mapping[Span, Collection[str]]) -> "Judgements":
        relevant = defaultdict(set)
        for span, concepts in labels.items():
            for concept in concepts:
                relevant[concept].add(span)
        return cls(source, dict(relevant), dict.fromkeys(relevant, labels), True)

    @classmethod
    def of_coding(cls, coding: Coding) -> "Judgements":
        """Fully coded time is judged too."""
        coded = {span: Names() for span, names in coding.absences.pairs() if EVERY_LABEL in names}
        return replace(cls.of_labels("the library's labels", coded | dict(coding.labels.pairs())), coding=coding)

    def topic_called(self, name: str) -> str | None:
        """Letter case counts only where it must, and qrels may have _ for a space."""
        if name in self.relevant:
            return name
        return next((each for each in self.relevant if _plain(each) == _plain(name)), None)

    def notices(self, measured: Iterable[str], known: Iterable[str]) -> list[str]:
        """With a word on a file's labels or topics that are neither measured nor the library's, as typing slips are."""
        names = {_plain(each): each for each in (*known, *measured)}
        lines: dict[str, bool] = {}  # with whether each can come last
        for topic in () if self.coding else sorted(self.relevant):
            if _plain(topic) not in names:
                others = (each for each in names if re.sub(r"\d", "", each) != re.sub(r"\d", "", _plain(topic)))
                near = get_close_matches(_plain(topic), list(others), 1, 0.7) if len(lines) < _MOST_COMPARED else []
                guess = f', perhaps for "{names[near[0]]}"' if near else ""
                lines[f'"{topic}", on {counted(len(self.relevant[topic]), "shot")}{guess}'] = not near
        what = counted(len(lines), "label" if self.are_labels else "topic")
        unknown = f"{self.source} has {what} that the library does not know, and that nothing was measured against:"
        return [*self.notes, *[unknown + listed(sorted(lines, key=lines.__getitem__))] * bool(lines)]


@lru_cache(1024)
def _plain(topic: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", topic).casefold().replace("_", " ").split()).removesuffix(".")


def read_judgements(path: Path, catalogue: Catalogue) -> Judgements:
    """Labels if the file has their header, and otherwise qrels."""
    with Reading().explaining() as reading:
        return (read_labels if _header(_lines(read_text(path)), LABELS) else read_qrels)(path, catalogue, reading)


def read_labels(path: Path, catalogue: Catalogue, reading: Reading | None = None) -> Judgements:
    text = read_text(path, reading := reading or Reading())
    labels = read_label_table(catalogue, path, text, reading).labels
    return replace(Judgements.of_labels(path.name, labels), notes=reading.notes)


def read_qrels(path: Path, catalogue: Catalogue, reading: Reading | None = None) -> Judgements:
    """As in trec_eval, 1 or more is relevant, 0 is not, and less than 0 is unjudged."""
    find, spellings = cache(partial(_shot, catalogue)), dict[str, str]()
    relevant, judged = dict[str, set[Span]](), defaultdict[str, set[Span]](set)

    def add(row: Row) -> None:
        cells = row.cells
        if not cells["topic"]:
            raise ShotseekError(_FORM)
        grade, span = (
            _grade(cells["relevance"]),
            row_span(catalogue, row)
            if cells.get("start") or cells.get("end") or cells.get("other unit")
            else find(cells["shot"]),
        )
        topic = spellings[_plain(cells["topic"])]
        if grade >= 0:
            wanted = relevant.setdefault(topic, set())
            if span in judged[topic] and (span in wanted) != (grade > 0):
                raise ShotseekError(f"An earlier line judges {cells['shot']} the other way for {topic}. Keep one.")
            judged[topic].add(span)
            wanted.update([span] * (grade > 0))

    text = read_text(path, reading := reading or Reading())
    lines = _lines(text)
    if reading.columns or _header(lines, _QRELS):
        rows = read_places(catalogue, path, text, _QRELS, reading)
        if (
            rows
            and rows[0].headings["relevance"] == "score"
            and not any(_WHOLE.fullmatch(row.cells["relevance"]) for row in rows)
        ):
            raise ShotseekError(f'{path} is a ranking, not qrels. Add a column "relevance", with 1 or 0 in each row.')
    elif _header(lines, LABELS):
        raise ShotseekError(f"{path} is a table of labels, not qrels. Give it with --labels.")
    else:
        localise(catalogue, rows := list(_plain_rows(path, lines)), ["shot"], reading)
    if not rows:
        raise ShotseekError(f"{path} has no judgements. Labels begin with the header shot,concept. {_FORM}")
    written = dict.fromkeys(as_typed(row.cells["topic"]) for row in rows)
    for topic in sorted(written, key=lambda each: not unicodedata.is_normalized("NFKC", each)):
        spellings.setdefault(_plain(topic), topic)
    read_each(path, rows, add)
    return Judgements(path.name, relevant, dict(judged), False, notes=reading.notes)


def _lines(text: str) -> list[str]:
    return io.StringIO(without_controls(text).replace("\ufeff", ""), newline=None).readlines()


def _header(lines: list[str], columns: Columns) -> bool:
    """Whether a spreadsheet's header names them all."""
    wanted = [{heading.replace(" ", "") for heading in headings} for headings in columns.values()]
    for line in lines[:_HEADER_LINES]:
        cells = {re.sub(r"[\W_]", "", cell).casefold() for cell in re.split(r"[,;\t|]", line)}
        if all(cells & headings for headings in wanted):
            return True
    return False


def _plain_rows(path: Path, lines: list[str]) -> Iterator[Row]:
    """Lines above the first that looks like a judgement are a title. All have the unused second cell, or none has."""
    numbered = [
        (number, cells)
        for number, line in enumerate(map(str.strip, lines), 1)
        if not line.startswith(("#", "//")) and (cells := _cells(line[: csv.field_size_limit()]))
    ]
    padded = any(len(cells) > 3 and _UNUSED.fullmatch(cells[1]) for _, cells in numbered)
    begun = False
    for number, cells in numbered:
        place = f"{path}, line {number}: "
        if len(cells) == 6 and cells[1].upper() == "Q0" and cells[3].isdigit() and not _WHOLE.fullmatch(cells[5]):
            raise ShotseekError(f"{place}this is a TREC run, not qrels. {_FORM}")
        begun = begun or (len(cells) > 2 and bool(_UNUSED.fullmatch(cells[1]) or _WHOLE.fullmatch(cells[-1])))
        if begun:
            shot = cells[1 + padded : -1]
            if len(shot) == 2 and all(map(str.isdigit, shot)):  # TRECVID's sampled qrels add a stratum
                shot = shot[:1]
            yield Row(place, {"topic": cells[0] if shot else "", "shot": " ".join(shot), "relevance": cells[-1]})


def _cells(line: str) -> list[str]:
    """Parted by spaces, or as a spreadsheet saves them. A name may have spaces in it."""
    for delimiter in "\t;|,":
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
        if len(cells) > (3 if delimiter == "\t" else 2) and " " not in cells[-1]:
            return list(filter(None, cells))
    return list(filter(None, next(csv.reader([re.sub(r"\s", " ", line)], delimiter=" "), [])))


def _shot(catalogue: Catalogue, name: str) -> Span:
    if not name:
        raise ShotseekError("No shot is named.")
    if moment := _MOMENT.fullmatch(name):
        name = f"{catalogue.videos[named_span(catalogue, moment[1]).video_id].path}@{moment[2]}"
    return named_span(catalogue, from_text(name))


def _grade(text: str) -> int:
    if text.casefold() in _YES_OR_NO:
        return _YES_OR_NO[text.casefold()]
    if not _WHOLE.fullmatch(text):
        raise ShotseekError(f'The relevance must be a whole number, such as 1 or 0, not "{text}".')
    return int(re.split("[.,eE]", text.replace("−", "-"))[0])
