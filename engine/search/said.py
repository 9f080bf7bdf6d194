"""Finding the shots in which some words are said."""

import math
import re
import sqlite3
from dataclasses import dataclass

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.cue_search import Hits, cues_across, cues_of_videos, cues_with, hits_of
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.words import is_word_character, searchable

MOST_TERMS = 32

_QUOTE = re.compile('["“”„＂]')
_JOINERS = "'’.,:"
_WORD = re.compile(rf"[^ {_JOINERS}]+(?:(?:['’]|(?<=\d)[.,:](?=\d))[^ {_JOINERS}]+)*")  # don't and 3.5 are one each
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5  # BM25's k1 and b
_USUAL_CHARACTERS = 40  # in a cue


@dataclass(frozen=True)
class Said:
    rows: np.ndarray  # of the catalogue, best first
    scores: np.ndarray  # in the same order; higher is better
    notice: str = ""


def query_words(words: str) -> list[str]:
    """The words that a query looks for, as they were typed."""
    return list(dict.fromkeys(word for term in _terms(words) for word in term))


def find_said(library: StoredLibrary, catalogue: Catalogue, words: str) -> Said:
    """The shots that hold all the words and quoted phrases, or failing that the most."""
    typed = {tuple(searchable(" ".join(term)).split()): len(term) > 1 for term in _terms(words)}
    if not typed:
        raise ShotseekError("Give at least one word to look for in the transcripts.")
    terms = list(typed)[:MOST_TERMS]
    with library.database.reading() as connection:
        if not connection.execute("SELECT 1 FROM cues LIMIT 1").fetchone():
            raise ShotseekError(
                "The library has no transcripts. Put subtitle files beside the videos and index them again, "
                "import some from the File menu or with `shotseek import`, or have the neural extra transcribe them."
            )
        cues = sorted((_cues(connection, term, quoted=typed[term]) for term in terms), key=len)
        held, scores = _tally(connection, catalogue, cues, only_complete=True)
        if len(terms) > 1 and len(terms) in held:  # words side by side count for more than words apart
            scores += _tally(connection, catalogue, [cues_with(connection, sum(terms, ()))])[1]
        elif len(terms) > 1:
            held, scores = _tally(connection, catalogue, cues)
    most = held.max(initial=0)
    rows = np.flatnonzero(held == max(most, 1))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    notices = {
        f"Only the first {MOST_TERMS} words were looked for.": len(typed) > len(terms),
        f"No shot has all the words. These have {most} of the {len(terms)}.": 0 < most < len(terms),
    }
    return Said(rows, scores[rows], " ".join(notice for notice, applies in notices.items() if applies))


def _terms(query: str) -> list[list[str]]:
    """Each is a word, or the words of a phrase. Nothing else that was typed reaches SQLite."""
    parts, terms = _QUOTE.split(query), []
    for place, part in enumerate(parts):
        spaced = "".join(each if is_word_character(each) or each in _JOINERS else " " for each in part)
        words = [word for word in _WORD.findall(spaced) if any(map(str.isalnum, searchable(word)))]
        quoted = place % 2 and place < len(parts) - 1
        terms += [words] if quoted and words else [[word] for word in words]
    return terms


def _cues(connection: sqlite3.Connection, words: tuple[str, ...], *, quoted: bool) -> np.ndarray:
    within = cues_with(connection, words)
    return np.union1d(within, cues_across(connection, words)) if quoted else within


def _tally(
    connection: sqlite3.Connection, catalogue: Catalogue, terms: list[np.ndarray], *, only_complete: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """(shots,) twice: how many terms each holds, and its BM25 score. A term is given as the cues that hold it.

    With `only_complete`, only the rows that hold every term come out right, but common words cost far less.
    """
    held, scores = np.zeros(len(catalogue.shots), int), np.zeros(len(catalogue.shots))
    for place, cues in enumerate(terms):
        rarity = math.log(2 + len(held) / (len(cues) + 1))
        if only_complete and place:
            cues = cues_of_videos(connection, cues, np.unique(catalogue.shots["video_id"][held == place]))
        rows, counts = _counts(hits_of(connection, catalogue, cues))
        held[rows] += 1
        scores[rows] += rarity * counts * (_SATURATION + 1) / (counts + _SATURATION)
    return held, scores


def _counts(hits: Hits) -> tuple[np.ndarray, np.ndarray]:
    """How much of a phrase each row has. Its best transcript counts, so a second copy of one adds nothing."""
    amounts = hits.shares / (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * hits.characters / _USUAL_CHARACTERS)
    slots = hits.transcripts.max(initial=0) + 1
    pairs, places = np.unique(hits.rows * slots + hits.transcripts, return_inverse=True)
    rows, firsts = np.unique(pairs // slots, return_index=True)
    return rows, np.maximum.reduceat(np.bincount(places, amounts), firsts)
