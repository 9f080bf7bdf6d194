"""What is known of a library's files beyond their pictures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from shotseek.engine.library.descriptions import Description, load_descriptions
from shotseek.engine.library.file_facts import FileFacts, load_file_facts
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.spelling import heading_key, plain


@dataclass(frozen=True, eq=False)
class Inventory:
    """The files' facts and the imported descriptions at one moment, by video id. Any thread may read one."""

    facts: Mapping[int, FileFacts] = field(default_factory=dict)
    descriptions: Mapping[int, Description] = field(default_factory=dict)

    @classmethod
    def of(cls, library: StoredLibrary, video_ids: Iterable[int] | None = None) -> "Inventory":
        ids = None if video_ids is None else list(video_ids)
        with library.database.at_one_moment():
            return cls(load_file_facts(library, ids), load_descriptions(library, ids))

    @cached_property
    def columns(self) -> dict[str, dict[int, str]]:
        """The text under each heading, by video id. Headings that are spelt alike go under the first."""
        headings, first = {}, dict[str, str]()
        for heading in dict.fromkeys(heading for cells in self.descriptions.values() for heading in cells):
            headings[heading] = first.setdefault(heading_key(heading), heading)
        columns: dict[str, dict[int, str]] = {heading: {} for heading in first.values()}
        for video_id, cells in self.descriptions.items():
            for heading, text in cells.items():
                columns[headings[heading]][video_id] = text
        return columns

    @cached_property
    def words(self) -> dict[int, str]:
        """All of each description, as `plain` text. No phrase runs from one cell into the next."""
        return {video_id: plain("\0".join(cells.values())) for video_id, cells in self.descriptions.items()}
