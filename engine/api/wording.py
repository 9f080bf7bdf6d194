"""For the fronts, and not promised: numbers and times in the words that the engine's own messages use."""

from shotseek.engine.phrases import counted, listed, p_text
from shotseek.engine.timeline import clock

__all__ = ["clock", "counted", "listed", "p_text"]
