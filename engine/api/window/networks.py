"""Which neural models a library uses, and whether they can run here."""

from shotseek.engine.api.library import Library
from shotseek.engine.indexing.neural import NeuralChoice, language_name, model_names, video_model_name
from shotseek.engine.library import embeddings
from shotseek.engine.library.networks import Network
from shotseek.engine.neural.host import INSTALLING, has_extra

__all__ = [
    "INSTALLING",
    "Network",
    "NeuralChoice",
    "chosen_networks",
    "has_extra",
    "language_name",
    "model_names",
    "video_model_name",
]


def chosen_networks(library: Library) -> dict[str, Network]:
    """By kind, even while the extra is off."""
    return embeddings.chosen_networks(library._stored)
