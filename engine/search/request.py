"""One search, as its scorers are told of it."""

from dataclasses import dataclass

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.settings import Settings


@dataclass(frozen=True)
class Request:
    library: StoredLibrary
    catalogue: Catalogue
    examples: Examples
    settings: Settings
    progress: Progress
