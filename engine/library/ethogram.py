"""What a label means in a study."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import concept_name, tidy_name

_LONGEST_KEY = 12  # characters, as in "F11"


@dataclass(frozen=True)
class Behaviour:
    """An entry of the ethogram. Behaviours of one subject and group exclude each other, unless they are points."""

    name: str  # as the person spells it
    subject: str = ""
    group: str = ""
    point: bool = False  # it happens at an instant, and is labelled on one frame
    key: str = ""  # codes it in the window

    def __post_init__(self) -> None:
        for field in ("name", "subject", "group", "key"):
            object.__setattr__(self, field, unicodedata.normalize("NFC", tidy_name(getattr(self, field))))
        if not self.name:
            raise ShotseekError("A behaviour needs a name.")
        if len(self.key) > _LONGEST_KEY:
            raise ShotseekError(f'"{self.key[:40]}" is not a key. Give one character, or a name such as F2.')
        for text in (self.title, self.group, self.key):
            concept_name(text)  # refuses what is too long, or not text

    def shares_key(self, other: "Behaviour") -> bool:
        return bool(self.key) and self.keystroke == other.keystroke

    @property
    def keystroke(self) -> tuple[str, str]:
        """No two behaviours that have keys have the same. Two subjects may share a key, as in BORIS."""
        return self.key, self.subject.lower()

    @property
    def title(self) -> str:
        return f"{self.subject}: {self.name}" if self.subject else self.name

    @cached_property
    def label(self) -> str:
        return concept_name(self.title)
