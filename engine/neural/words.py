"""A query's words or box as an embedding. The model stays loaded for a while, so only a first search waits for it."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from shotseek.engine.library.networks import Network
from shotseek.engine.neural.host import Host
from shotseek.engine.neural.models import fetch_same
from shotseek.engine.progress import Progress

_IDLE_SECONDS = 1800
_KEPT = 1000
_folders: dict[Network, Path] = {}
_known: dict[tuple[str, str], tuple[np.ndarray, bool]] = {}


def embed_words(network: Network, text: str, progress: Progress) -> tuple[np.ndarray, bool]:
    """A vector of unit length, and whether the model read all the words."""
    key = network.fingerprint, text
    if (found := _known.get(key)) is None:
        folder = _folder_of(network, progress)
        progress.report("Reading the words. The first time takes a few seconds")
        if len(_known) >= _KEPT:
            _known.clear()
        found = _known[key] = _reader().call(progress, "embeddings.of_words", folder, text)
    return found


def embed_picture(network: Network, key: str, picture: Callable[[], np.ndarray], progress: Progress) -> np.ndarray:
    """An RGB one, which is read only the first time that its key is asked for."""
    if (found := _known.get((network.fingerprint, f"\0{key}"))) is None:
        folder = _folder_of(network, progress)
        progress.report("Looking at the box. The first time takes a few seconds")
        found = _reader().call(progress, "embeddings.of_pictures", folder, [picture()])[0], True
        _known[network.fingerprint, f"\0{key}"] = found
    return found[0]


def _folder_of(network: Network, progress: Progress) -> Path:
    if network not in _folders:
        with Host() as downloader:  # a download must stop when it is cancelled
            _folders[network] = fetch_same(downloader, network, progress)
    return _folders[network]


@cache
def _reader() -> Host:
    return Host(_IDLE_SECONDS)
