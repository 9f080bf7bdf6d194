"""The library's concepts, each with its number of labels. Picking one ranks the footage for it."""

from shotseek.engine.api import Concept
from shotseek.engine.api.wording import counted
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.side_list import SideList, SideModel

_TOO_SOON = "\nThat was before embedding had finished, so train again."


class _ConceptModel(SideModel[str]):
    """The empty name stands for no concept."""

    headings = (
        ("Concept", "Pick a concept, or any other label, to rank the footage for it"),
        ("Labels", "How many shots or ranges are labelled with it"),
    )

    def __init__(self, concepts: Concepts) -> None:
        super().__init__()
        self._concepts = concepts
        self.trained: dict[str, Concept] = {}
        self.behaviours = set[str]()

    def cells(self, name: str) -> tuple[str, ...]:
        return (name, f"{self._concepts.labelling.counts[name]:,}") if name else ("None", "")

    def tip(self, name: str) -> str:
        return name and f"{name}\n{_about(self.trained.get(name))}{_TOO_SOON * self._concepts.trained_too_soon}"

    def is_quiet(self, name: str) -> bool:
        return name not in self.trained and name not in self.behaviours


def _about(concept: Concept | None) -> str:
    if concept is None:
        return "Not trained as a concept yet."
    trained = f"Trained on {counted(concept.labels, 'label')}, and ranked by {concept.system}."
    if concept.average_precision is None:
        return f"{trained}\nToo few labels could be held out to measure it."
    return f"{trained}\nAP {concept.average_precision:.3f}, measured with {concept.checked:,} of them held out."


class ConceptTable(SideList):
    def __init__(self, searches: Searches, concepts: Concepts) -> None:
        self._model = _ConceptModel(concepts)
        super().__init__("Concepts", self._model, ("Labels",))
        self._searches, self._concepts = searches, concepts
        self.picked.connect(self._choose)
        for signal in (concepts.labels_changed, searches.terms_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        concepts, chosen = self._concepts, next(iter(self._searches.query.labels), "")
        self._model.trained = {each.name: each for each in concepts.report.concepts} if concepts.report else {}
        self._model.behaviours = concepts.behaviours
        names = sorted({"", chosen, *self._model.trained, *concepts.labelling.counts})
        self.show_items(names, names.index(chosen))

    def _choose(self, row: int) -> None:
        if (name := self._model.items[row]) not in self._searches.query.labels:
            self.look_for(name, by_ranges=name in self._model.behaviours)

    def look_for(self, name: str, *, by_ranges: bool) -> None:
        """With its ranges as the examples, or as a trained concept."""
        self._searches.look_for(label=name if by_ranges else "", concept="" if by_ranges else name)
