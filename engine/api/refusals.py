"""For the fronts, and not promised: the kinds of `ShotseekError` that a person may overrule, or put right."""

from shotseek.engine.formats.writing.files import AlreadyThereError
from shotseek.engine.library.backups import DamagedLibraryError
from shotseek.engine.library.removing import WouldLoseWorkError
from shotseek.engine.library.restoring import offer_for

__all__ = ["AlreadyThereError", "DamagedLibraryError", "WouldLoseWorkError", "offer_for"]
