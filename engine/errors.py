"""The errors that the engine raises on purpose."""


class ShotseekError(Exception):
    """Something that the user can put right. The message is written for them."""


class UnreadableVideoError(ShotseekError):
    """A file cannot be decoded. The message is the cause, without the file's name."""


class CancelledError(Exception):
    """Long work stopped because its `Progress` was cancelled."""
