"""What the window remembers between runs, apart from any library."""

from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from PySide6.QtCore import QSettings

_RECENT = 8


class Preferences:
    def __init__(self, path: Path | None = None) -> None:
        self._file = QSettings(str(path or user_config_path("shotseek") / "window.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, kind: type) -> Any:
        """An empty one of that kind, if it was never set."""
        return self._file.value(key, kind(), kind)

    def set(self, key: str, value: object) -> None:
        self._file.setValue(key, value)

    def save(self) -> None:
        self._file.sync()

    @property
    def recent(self) -> list[Path]:
        """Libraries, the latest first."""
        return [Path(each) for each in self.get("recent", list) if each]

    def is_segmented(self, folder: Path) -> bool:
        """Whether the machine was at work on that library when it was left."""
        return str(folder) in self.get("segmented", list)

    def set_segmented(self, folder: Path, segmented: bool) -> None:
        kept = [each for each in self.recent if (segmented if each == folder else self.is_segmented(each))]
        self.set("segmented", list(map(str, kept)))

    def remember(self, folder: Path) -> None:
        self.set("recent", list(dict.fromkeys(map(str, [folder, *self.recent])))[:_RECENT])
