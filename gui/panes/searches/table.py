"""The list of searches. Choosing one puts it on show."""

from PySide6.QtGui import QAction

from shotseek.engine.api.window.drafts import SavedSearch
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.side_list import SideList, SideModel


class _SearchModel(SideModel[SavedSearch]):
    headings = (("Search", "Each keeps its own marks and settings"), ("Marks", "Wanted and not wanted"))

    def cells(self, search: SavedSearch) -> tuple[str, ...]:
        return search.name, f"{len(search.marks):,}"

    def tip(self, search: SavedSearch) -> str:
        return f"{search.name}\nFor {search.query.terms_in_words}" if search.terms else search.name


class SearchTable(SideList):
    def __init__(self, searches: Searches, new: QAction) -> None:
        self._model = _SearchModel()
        super().__init__("Searches", self._model, ("Marks",))
        self._searches = searches
        self.add_link(new, "New")
        self.picked.connect(lambda row: searches.turn_to(self._model.items[row].id))
        searches.list_changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.show_items(list(self._searches.all.values()), list(self._searches.all).index(self._searches.current.id))
