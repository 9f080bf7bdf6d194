"""Which ranges an export holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shotseek.engine.api.arguments import Shots, each_of, spans_of
from shotseek.engine.api.bins import Clip
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.excerpts import Excerpt, chosen_excerpts, excerpts_of, matching_excerpts
from shotseek.engine.formats.writing.registry import Format
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.phrases import counted
from shotseek.engine.search.ranking import Hit, Ranking, span_of

Results = Ranking | Mapping[Any, Ranking] | Shots


@dataclass(frozen=True)
class Selection:
    """Which of a ranking's hits to export: the `top` ones, `only` some, or the matches."""

    top: int | None = None
    only: Shots | None = None
    matches: bool = False
    threshold: float | None = None

    @property
    def takes_matches(self) -> bool:
        return self.matches or self.threshold is not None

    def excerpts(self, catalogue: Catalogue, results: Results, kind: Format) -> tuple[list[Excerpt], list[str]]:
        """With notes on what they are."""
        ways = (self.top is not None) + (self.only is not None) + self.takes_matches
        if self.top is not None and self.top < 0:
            raise ShotseekError("The number of hits to export must be 0 or more.")
        if ways > 1:
            other = "the matches" if self.takes_matches else "only some"
            raise ShotseekError(
                f"Export {'only some hits' if self.top is None else 'the top hits'} or {other}, not both."
            )
        if not isinstance(results, Ranking | Mapping):
            if ways:
                raise ShotseekError(
                    "Only a ranking has hits to choose from. These shots are exported as they are given."
                )
            return _as_given(catalogue, results), []
        excerpts, notes, chosen = list[Excerpt](), list[str](), spans_of(catalogue, self.only)
        for name, ranking in {None: results}.items() if isinstance(results, Ranking) else results.items():
            topic = "" if name is None else str(name)
            if self.takes_matches:
                own, said = (
                    matching_excerpts(ranking, self.threshold, topic),
                    [ranking.matching(self.threshold).summary],
                )
            elif self.only is not None:
                own, said = chosen_excerpts(ranking, chosen, topic), []
            else:
                own, said = _best(ranking, (kind.top if self.top is None else self.top) or len(ranking), topic, kind)
            excerpts += own
            notes += [f"{topic}: {note}" if topic else note for note in said]
        return excerpts, notes


def _best(ranking: Ranking, count: int, topic: str, kind: Format) -> tuple[list[Excerpt], list[str]]:
    """A timeline or a clip would show what the person has rejected as if it were a find."""
    if not (ranking.verdicts.wanted or ranking.verdicts.unwanted):
        return excerpts_of(ranking, range(len(ranking))[:count], topic), []
    places = np.flatnonzero(kind.keeps_unwanted | ~ranking.unwanted)[:count]
    passed = (places[-1] + 1 if 0 < len(places) == count else len(ranking)) - len(places)
    beyond = np.count_nonzero(~np.isin(ranking.matching(np.inf).places, places))
    notes = {
        f"Left out {counted(passed, 'unwanted hit')}.": passed,
        f"These lack {beyond:,} that you marked or labelled. To have them all, export the matches.": beyond,
    }
    return excerpts_of(ranking, places, topic), [note for note, applies in notes.items() if applies]


def _as_given(catalogue: Catalogue, shots: Shots) -> list[Excerpt]:
    """A hit keeps its rank and score, and a clip its note. Only clips may repeat, as a person put them in order."""
    excerpts: dict[object, Excerpt] = {}
    for place, each in enumerate(each_of(shots)):
        excerpt = Excerpt.of(catalogue, span_of(catalogue, each), hit=each if isinstance(each, Hit) else None)
        if isinstance(each, Clip):
            excerpts[place] = replace(excerpt, note=each.note)
        else:
            excerpts[excerpt.span] = excerpt
    return list(excerpts.values())
