"""For the fronts, and not promised: what there is to choose from, for their flags and menus."""

from shotseek.engine.concepts.settings import SYSTEMS
from shotseek.engine.evaluation.measures import CUTOFFS
from shotseek.engine.formats.writing.exporting import FORMATS, implied_format
from shotseek.engine.neural.models import IMAGE_MODEL, NO_MODEL, SPEECH_MODEL
from shotseek.engine.search.settings import METHODS
from shotseek.engine.streams.registry import shares, single_streams

__all__ = [
    "CUTOFFS",
    "FORMATS",
    "IMAGE_MODEL",
    "METHODS",
    "NO_MODEL",
    "SPEECH_MODEL",
    "SYSTEMS",
    "implied_format",
    "shares",
    "single_streams",
]
