"""The scorers that go by words, by name. After the examples, the first that a query has words for leads."""

from shotseek.engine.search.scorers.concept import ConceptScorer
from shotseek.engine.search.scorers.description import DescriptionScorer
from shotseek.engine.search.scorers.scorer import TermScorer
from shotseek.engine.search.scorers.speech import SpeechScorer

SCORERS: dict[str, type[TermScorer]] = {each.name: each for each in (DescriptionScorer, ConceptScorer, SpeechScorer)}
