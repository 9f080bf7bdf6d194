"""Shotseek from Python. The window and the command line are fronts on this package.

The names in `__all__`, with the members that docs/python.md lists, keep working from one release to the next.
The submodules do not: some make up these names, and the others hold what only a front needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shotseek.engine.api.bins import Bin, Clip
    from shotseek.engine.api.demo import open_demo
    from shotseek.engine.api.explanation import Explanation
    from shotseek.engine.api.library import Library
    from shotseek.engine.api.results import Change, Outcome
    from shotseek.engine.api.search import Search
    from shotseek.engine.api.study import Study
    from shotseek.engine.comparison.evaluation import Evaluation
    from shotseek.engine.concepts.detector import Concept
    from shotseek.engine.concepts.explaining import BlockMap
    from shotseek.engine.concepts.settings import ConceptSettings
    from shotseek.engine.concepts.stored import ConceptReport
    from shotseek.engine.errors import CancelledError, ShotseekError
    from shotseek.engine.indexing.checking import CheckReport
    from shotseek.engine.indexing.report import IndexReport
    from shotseek.engine.library.records import Shot
    from shotseek.engine.progress import Progress
    from shotseek.engine.search.alignment import Alignment
    from shotseek.engine.search.choices import Choices
    from shotseek.engine.search.query import Query
    from shotseek.engine.search.ranking import Hit, Ranking
    from shotseek.engine.search.settings import Settings
    from shotseek.engine.study.segmentation import Segment, Segmentation
    from shotseek.engine.table import Table

__all__ = [
    "Alignment",
    "Bin",
    "BlockMap",
    "CancelledError",
    "Change",
    "CheckReport",
    "Choices",
    "Clip",
    "Concept",
    "ConceptReport",
    "ConceptSettings",
    "Evaluation",
    "Explanation",
    "Hit",
    "IndexReport",
    "Library",
    "Outcome",
    "Progress",
    "Query",
    "Ranking",
    "Search",
    "Segment",
    "Segmentation",
    "Settings",
    "Shot",
    "ShotseekError",
    "Study",
    "Table",
    "open_demo",
]

# Each is imported when it is first used, so that a process that needs one small submodule need not load the engine.
# scikit-learn and hmmlearn take a second more. So all through this package, what needs them is imported when used.
_LATER = {
    "Alignment": "search.alignment",
    "Bin": "api.bins",
    "BlockMap": "concepts.explaining",
    "CancelledError": "errors",
    "Change": "api.results",
    "CheckReport": "indexing.checking",
    "Choices": "search.choices",
    "Clip": "api.bins",
    "Concept": "concepts.detector",
    "ConceptReport": "concepts.stored",
    "ConceptSettings": "concepts.settings",
    "Evaluation": "comparison.evaluation",
    "Explanation": "api.explanation",
    "Hit": "search.ranking",
    "IndexReport": "indexing.report",
    "Library": "api.library",
    "Outcome": "api.results",
    "Progress": "progress",
    "Query": "search.query",
    "Ranking": "search.ranking",
    "Search": "api.search",
    "Segment": "study.segmentation",
    "Segmentation": "study.segmentation",
    "Settings": "search.settings",
    "Shot": "library.records",
    "ShotseekError": "errors",
    "Study": "api.study",
    "Table": "table",
    "open_demo": "api.demo",
}

if not TYPE_CHECKING:  # or a checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"shotseek.engine.{_LATER[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LATER})
