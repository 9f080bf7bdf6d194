"""Reading the text files that people bring. The code is in `media`, since indexing reads subtitles too."""

from shotseek.engine.media.text import read_text

__all__ = ["read_text"]
