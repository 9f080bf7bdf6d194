"""For the fronts, and not promised: numbers and times in the words that the engine's own messages use."""

from shotseek.engine.formats.writing.naming import file_stem
from shotseek.engine.phrases import counted, listed, p_text
from shotseek.engine.study.wording import figure_text, typed_bin
from shotseek.engine.table import rounded
from shotseek.engine.timeline import clock

__all__ = ["clock", "counted", "figure_text", "file_stem", "listed", "p_text", "rounded", "typed_bin"]
