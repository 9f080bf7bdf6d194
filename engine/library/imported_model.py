"""The segment model that a library has been given by another. It has one at most."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class ImportedModel:
    name: str
    labels: Mapping[str, str]  # what each of its labels is called here, or "" for one that has been removed
    contents: bytes = field(repr=False)  # its file, as it came

    def __bool__(self) -> bool:
        return bool(self.contents)

    def renamed(self, old: str, new: str) -> "ImportedModel":
        return replace(self, labels={own: new if here == old else here for own, here in self.labels.items()})


NONE_IMPORTED = ImportedModel("", {}, b"")


def load_model(connection: sqlite3.Connection) -> ImportedModel:
    row = connection.execute("SELECT name, labels, contents FROM imported_model").fetchone()
    return ImportedModel(row[0], json.loads(row[1]), row[2]) if row else NONE_IMPORTED


def save_model(connection: sqlite3.Connection, model: ImportedModel) -> None:
    connection.execute("DELETE FROM imported_model")
    if model:
        row = model.name, json.dumps(model.labels), model.contents
        connection.execute("INSERT INTO imported_model VALUES (?, ?, ?)", row)
