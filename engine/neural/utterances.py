"""From where a voice is heard to the passages that Whisper is given, and from its tokens to cues. Times are seconds."""

import re
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

RATE = 16_000  # of the sound that the models hear
LONGEST_PASSAGE = 24.0  # Whisper takes 30, but near that it leaves sentences out

_PAUSE = 1.5  # a longer one ends a passage, since Whisper fills pauses with words of its own
_CUE_CHARACTERS = 42
_MOST_COMPRESSION = 2.4  # Whisper's authors' test for text that has fallen into a loop
_ASIDE = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|[♪♫]")  # such as [Music]
_SENTENCE_ENDS = tuple(".?!。？！")
_UNSPACED = "\u2e80"  # from here on are the scripts that put no spaces between words

Voiced = tuple[float, float]
Utterance = tuple[float, float, str]


def passages(voiced: Sequence[Voiced]) -> list[list[Voiced]]:
    found: list[list[Voiced]] = []
    for start, end in voiced:
        if found and start - found[-1][-1][1] <= _PAUSE and end - found[-1][0][0] <= LONGEST_PASSAGE:
            found[-1].append((start, end))
        else:
            found.append([(start, end)])
    return found


def is_loop(text: str) -> bool:
    return len(text.encode()) > _MOST_COMPRESSION * len(zlib.compress(text.encode()))


def lines_of(pieces: Sequence[tuple[str, float]], passage: Sequence[Voiced]) -> Iterator[Utterance]:
    """From pieces of words, each with the time at which it ends. A line lies within one stretch of voice."""
    asides = [found.span() for found in _ASIDE.finditer("".join(text for text, _ in pieces))]
    ends = np.array([end for _, end in passage])
    groups: list[tuple[int, float, str]] = []  # each line's stretch of voice, end and text
    place = 0
    for text, end in pieces:
        place += len(text)
        if any(first < place <= last for first, last in asides):
            continue
        stretch = min(int(ends.searchsorted(end)), len(ends) - 1)
        if groups and not _begins_line(text, groups[-1][2], after_pause=stretch != groups[-1][0]):
            groups[-1] = groups[-1][0], end, groups[-1][2] + text
        else:
            groups.append((stretch, end, text))
    before = 0.0
    for stretch, end, text in groups:
        first, last = passage[stretch]
        start, before = min(max(before, first), last - 0.2), end
        if any(map(str.isalnum, text)):
            yield start, min(max(end, start + 0.2), last), text.strip()


def _begins_line(piece: str, line: str, *, after_pause: bool) -> bool:
    begins_word = piece.startswith(" ") or (piece[:1] >= _UNSPACED and piece[:1].isalnum())
    return begins_word and (after_pause or line.endswith(_SENTENCE_ENDS) or len(line) >= _CUE_CHARACTERS)
