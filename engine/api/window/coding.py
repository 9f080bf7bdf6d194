"""A person's coding as a snapshot, and the rules by which it changes. Only `save_coding` touches the disk."""

from dataclasses import dataclass

from shotseek.engine.api.library import Library
from shotseek.engine.library import coding
from shotseek.engine.library import coding_rules as rules
from shotseek.engine.library.coding import EVERY_LABEL, Coding, CodingChanges
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import Group, groups_of, labels_on_parts
from shotseek.engine.library.labelling import Labelling

__all__ = [
    "EVERY_LABEL",
    "Behaviour",
    "Coding",
    "CodingChanges",
    "Group",
    "StoredCoding",
    "groups_of",
    "labels_on_parts",
    "rules",
    "save_coding",
]


@dataclass(frozen=True)
class StoredCoding:
    coding: Coding
    labelling: Labelling  # an index of its labels

    @classmethod
    def of(cls, library: Library) -> "StoredCoding":
        found = coding.load_coding(library._stored)
        return cls(found, Labelling(dict(found.labels.pairs())))


def save_coding(library: Library, changes: CodingChanges) -> None:
    coding.save_coding(library._stored, changes)
