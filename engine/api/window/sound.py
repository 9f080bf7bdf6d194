"""A video's sound. This loads little, since the process that plays it must start quickly."""

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.sound import CHANNELS, SAMPLE_RATE, sound

__all__ = ["CHANNELS", "SAMPLE_RATE", "UnreadableVideoError", "sound"]
