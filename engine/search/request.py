"""One search, as its scorers are told of it."""

from dataclasses import dataclass

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.filtering import Filter
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.verdicts import Verdicts


@dataclass(frozen=True)
class Request:
    library: StoredLibrary
    catalogue: Catalogue
    examples: Examples
    settings: Settings
    progress: Progress
    coding: Coding  # empty unless the search names a label
    verdicts: Verdicts
    where: Filter | None = None  # if the settings have conditions
    exact: bool = False  # whether every shot is scanned, however many there are
