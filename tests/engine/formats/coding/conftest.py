import pytest

from shotseek.engine.api import Library


class Coder:
    """Imports files into the indexed clips. The reel lasts 3.6 s, rise0 1.44 s and rise1 1.56 s."""

    def __init__(self, library, folder):
        self.library, self.folder = library, folder

    def bring(self, name, content, *arguments, **options):
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.library.import_labels(path, *arguments, **options)

    def labels(self):
        return [
            (_stem(row), round(row["start"], 3), round(row["end"], 3), row["concept"]) for row in self.library.labels()
        ]

    def absences(self):
        rows = self.library.coding.absences()
        return [(_stem(row), round(row["start"], 3), round(row["end"], 3), row["label"]) for row in rows]

    def ethogram(self):
        rows = self.library.coding.behaviours()
        return sorted((row["name"], row["subject"], row["group"], row["point"], row["key"]) for row in rows)


def _stem(row):
    return row["video"].rpartition("/")[2].removesuffix(".mp4")


@pytest.fixture
def coder(library, tmp_path):
    with Library(library.folder) as opened:
        yield Coder(opened, tmp_path)
