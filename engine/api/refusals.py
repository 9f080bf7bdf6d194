"""For the fronts, and not promised: the kinds of `ShotseekError` that a person may overrule."""

from shotseek.engine.formats.writing.files import AlreadyThereError
from shotseek.engine.library.removing import WouldLoseWorkError

__all__ = ["AlreadyThereError", "WouldLoseWorkError"]
