"""What is known to be relevant: TREC qrels, a table of labels, or the library's own labels."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from shotseek.engine.errors import ShotseekError
from shotseek.engine.exchange.annotations import _LABELS, _SHOT_HEADINGS, _span
from shotseek.engine.exchange.tables import Columns, Row, read_table
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labels import concept_name
from shotseek.engine.media.text import read_text, without_controls
from shotseek.engine.phrases import counted, listed
from shotseek.engine.timeline import Span

_QRELS = {
    "topic": ["topic", "topic id", "query", "query id", "qid"],
    "shot": ["doc id", "docno", "document", "document id", "doc", "corpus id", *_SHOT_HEADINGS],
    "relevance": ["relevance", "relevant", "rel", "judgement", "judgment", "grade", "score"],
}
_FORM = "A line of qrels is TOPIC 0 SHOT RELEVANCE, such as: dives 0 412 1"
_WHOLE = re.compile(r"[-+−]?\d{1,9}(?:[.,]0{0,2})?")
_ITERATION = re.compile(r"Q?\d{1,2}(?:[.,]\d{1,2})?", re.IGNORECASE)
_YES_OR_NO = {"true": 1, "yes": 1, "false": 0, "no": 0}
_HEADER_LINES = 100

Read = TypeVar("Read")


@dataclass(frozen=True)
class Judgements:
    """A topic of labels is a concept."""

    source: str
    relevant: Mapping[str, set[Span]]  # for each topic
    judged: Mapping[str, Collection[Span]]  # relevant or not
    are_labels: bool

    @classmethod
    def of_labels(cls, source: str, labels: Mapping[Span, Collection[str]]) -> "Judgements":
        relevant = defaultdict(set)
        for span, concepts in labels.items():
            for concept in concepts:
                relevant[concept].add(span)
        return cls(source, dict(relevant), dict.fromkeys(relevant, labels), True)

    def topic_called(self, name: str) -> str | None:
        """Letter case counts only where it must."""
        if name in self.relevant:
            return name
        return next((each for each in self.relevant if each.casefold() == " ".join(name.split()).casefold()), None)


def read_judgements(path: Path, catalogue: Catalogue) -> Judgements:
    """Labels if the file has their header, and otherwise qrels."""
    return (read_labels if _header(_lines(read_text(path)), _LABELS) else read_qrels)(path, catalogue)


def read_labels(path: Path, catalogue: Catalogue) -> Judgements:
    find, name = cache(partial(_shot, catalogue)), cache(concept_name)
    labels = defaultdict[Span, set[str]](set)
    rows = read_table(path, read_text(path), _LABELS)
    for span, concept in _each(path, rows, lambda cells: (find(cells["shot"]), name(cells["concept"]))):
        labels[span].update([concept] if concept else [])
    return Judgements.of_labels(str(path), labels)


def read_qrels(path: Path, catalogue: Catalogue) -> Judgements:
    """As in trec_eval, 1 or more is relevant, 0 is not, and less than 0 is unjudged."""
    find = cache(partial(_shot, catalogue))
    relevant, judged = dict[str, set[Span]](), defaultdict[str, set[Span]](set)

    def add(cells: dict[str, str]) -> None:
        if not cells["topic"]:
            raise ShotseekError(_FORM)
        grade, span, topic = _grade(cells["relevance"]), find(cells["shot"]), cells["topic"]
        if grade >= 0:
            wanted = relevant.setdefault(topic, set())
            if span in judged[topic] and (span in wanted) != (grade > 0):
                raise ShotseekError(f"An earlier line judges {cells['shot']} the other way for {topic}. Keep one.")
            judged[topic].add(span)
            wanted.update([span] * (grade > 0))

    text = read_text(path)
    lines = _lines(text)
    if _header(lines, _QRELS):
        _each(path, read_table(path, text, _QRELS), add)
    elif _header(lines, _LABELS):
        raise ShotseekError(f"{path} is a table of labels, not qrels. Give it with --labels.")
    else:
        _each(path, _plain_rows(path, lines), add)
    return Judgements(str(path), relevant, dict(judged), False)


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
    """Lines above the first judgement are a title, unless they begin as a judgement does."""
    begun = False
    for number, line in enumerate(map(str.strip, lines), 1):
        cells = _cells(line[: csv.field_size_limit()])
        if not cells or line.startswith(("#", "//")):
            continue
        place = f"{path}, line {number}: "
        if len(cells) == 6 and cells[1].upper() == "Q0" and cells[3].isdigit() and not _WHOLE.fullmatch(cells[5]):
            raise ShotseekError(f"{place}this is a TREC run, not qrels. {_FORM}")
        numbered = len(cells) > 2 and bool(_ITERATION.fullmatch(cells[1]))
        begun = begun or numbered or (len(cells) > 2 and bool(_WHOLE.fullmatch(cells[-1])))
        if begun:
            shot = cells[2:-1] if numbered and len(cells) > 3 else cells[1:-1]
            if len(shot) == 2 and all(map(str.isdigit, shot)):  # TRECVID's sampled qrels add a stratum
                shot = shot[:1]
            topic = cells[0] if shot and cells[1:-1] != ["0"] else ""
            yield Row(place, {"topic": topic, "shot": " ".join(shot), "relevance": cells[-1]})


def _cells(line: str) -> list[str]:
    """Parted by spaces, or as a spreadsheet saves them. A name may have spaces in it."""
    for delimiter in "\t;|,":
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
        if len(cells) > 2 and (len(cells) > 3 or " " not in cells[0] + cells[-1] + cells[1][:2]):
            return list(filter(None, cells))
    return list(filter(None, next(csv.reader([re.sub(r"\s", " ", line)], delimiter=" "), [])))


def _shot(catalogue: Catalogue, name: str) -> Span:
    if not name:
        raise ShotseekError("No shot is named.")
    return _span(catalogue, name)


def _grade(text: str) -> int:
    if text.casefold() in _YES_OR_NO:
        return _YES_OR_NO[text.casefold()]
    if not _WHOLE.fullmatch(text):
        raise ShotseekError(f'The relevance must be a whole number, such as 1 or 0, not "{text}".')
    return int(re.split("[.,]", text.replace("−", "-"))[0])


def _each(path: Path, rows: Iterable[Row], read: Callable[[dict[str, str]], Read]) -> list[Read]:
    """Refuses with every row that is wrong."""
    results, problems = [], []
    for row in rows:
        try:
            results.append(read(row.cells))
        except ShotseekError as error:
            problems.append(row.place.removeprefix(f"{path}, ") + str(error).replace("\n", "\n  "))
    if problems:
        raise ShotseekError(f"{path} has a problem in {counted(len(problems), 'row')}:{listed(problems)}")
    if not results:
        raise ShotseekError(f"{path} has no judgements.")
    return results
