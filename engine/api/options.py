"""For the fronts, and not promised: what there is to choose from, for their flags and menus."""

from shotseek.engine.concepts.settings import SYSTEMS
from shotseek.engine.evaluation.measures import CUTOFFS
from shotseek.engine.formats.coding.exporting import CODING_FORMATS, CodingFormat
from shotseek.engine.formats.reading.topics import TopicName, Topics
from shotseek.engine.formats.searches import SUFFIX as SEARCH_SUFFIX
from shotseek.engine.formats.writing.exporting import LONGEST_HANDLES, implied_format
from shotseek.engine.formats.writing.registry import FORMATS, Format
from shotseek.engine.indexing.discovery import SUFFIXES as FOOTAGE_SUFFIXES
from shotseek.engine.indexing.neural import NeuralChoice
from shotseek.engine.media.sequences import PICTURE_SUFFIXES, sequence_rate_of
from shotseek.engine.neural.models import ANY_LANGUAGE, IMAGE_MODEL, NO_MODEL, SPEECH_MODEL, VIDEO_MODEL
from shotseek.engine.search.settings import METHODS, MOST_GAUSSIANS, MOST_STATES
from shotseek.engine.streams.local.vocabulary import STEP_SIZE as MOST_DIMENSIONS
from shotseek.engine.streams.registry import shares, single_streams
from shotseek.engine.study.parts import PARTS as STUDY_PARTS
from shotseek.engine.study.parts import files_for as study_files

MODEL_FORMAT = CodingFormat("Shotseek model", (".shotseek-model",), "To label another library's footage.")

__all__ = [
    "ANY_LANGUAGE",
    "CODING_FORMATS",
    "CUTOFFS",
    "FOOTAGE_SUFFIXES",
    "FORMATS",
    "IMAGE_MODEL",
    "LONGEST_HANDLES",
    "METHODS",
    "MODEL_FORMAT",
    "MOST_DIMENSIONS",
    "MOST_GAUSSIANS",
    "MOST_STATES",
    "NO_MODEL",
    "PICTURE_SUFFIXES",
    "SEARCH_SUFFIX",
    "SPEECH_MODEL",
    "STUDY_PARTS",
    "SYSTEMS",
    "VIDEO_MODEL",
    "CodingFormat",
    "Format",
    "NeuralChoice",
    "TopicName",
    "Topics",
    "implied_format",
    "sequence_rate_of",
    "shares",
    "single_streams",
    "study_files",
]
