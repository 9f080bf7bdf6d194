"""Subtitle files as plain, timed text: SRT, WebVTT, ASS and SSA."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError
from shotseek.engine.media.text import Decoding, read_text, without_controls

with deferred_imports():
    import pysubs2

SUFFIXES = frozenset({".srt", ".vtt", ".ass", ".ssa"})

_ABUTTING_SECONDS = 0.02  # ordinary subtitles leave a frame or two between cues, and rolling ones none
_NAME_TAG = re.compile(r"[^\W\d_]{2,}(?:[-_ (].*)?")  # en, pt-BR, forced; not s01e02

_TIME = r"(?:0*(\d{1,2}):)?0*(\d{1,2}):0*(\d{1,2})(?:[.,:](\d{1,3})\d*)?"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]+ ?>\s*{_TIME}(?![\d:])")
_LIKE_TIMING = re.compile(r"-?\d+:\d.*-->")
_VTT_ASIDE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?=\s).*(?:\n(?!.*-->).+)*")
_VTT_WORD_TIME = re.compile(r"<[\d:.]+>")
_ASS_EVENTS = re.compile(r"^[ \t]*\[events\][ \t]*$", re.MULTILINE | re.IGNORECASE)
_ASS_COLUMNS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_ASS_TIME = re.compile(rf"(-?){_TIME}")

_DRAWING = re.compile(r"\{[^{}]*\\p0*[1-9][^{}]*\}.*?(?=\{[^{}]*\\p0|$)", re.DOTALL)
_ASS_BRACES = re.compile(r"\{[^{}]*\}")  # overrides, and the author's comments
_MARKUP = re.compile(r"\{\s*(?:\\|[a-zA-Z]:)[^{}]*\}|<rt>[^<]*|</?[a-zA-Z][^<>]*>|< ?/? ?[ibu] ?>|<[\d:.]+>")
_BREAK = re.compile(r"\\[Nn]|\n|<br ?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_UNSEEN = re.compile(r"[\u200e\u200f\u202a-\u202e\ufeff]")
# Such as "iso : 100", "F/2.8" and "SS 141"
_READING = re.compile(r"[A-Za-z] ?[:=(/] ?[-+]?\d|\b(?:ISO|SS|EV|DZOOM|GPS|[DH]|[HV]\.S) \(?[-+]?\d")
_NMEA = re.compile(r"\$?G[NP](?:RMC|GGA),")  # a dashboard camera's
_TELEMETRY_SHARE = 0.8  # of the cues


class NotSpeechError(ShotseekError):
    """The file has the form of subtitles, but holds a camera's readings."""


class Subtitle(NamedTuple):
    """Times are in seconds."""

    start: float
    end: float
    text: str


def read_subtitles(path: Path, decoding: Decoding | None = None) -> list[Subtitle]:
    """In order of time. The format is told from the text, since files are often misnamed."""
    text = re.sub(r"\r*\n|\r", "\n", without_controls(read_text(path, decoding)))
    is_ass = bool(_ASS_EVENTS.search(text)) and "-->" not in text[: text.lower().index("[events]")]
    lines, form = (_as_ass(path, text), "ass") if is_ass else (_as_srt(path, text), "srt")
    events = pysubs2.SSAFile.from_string("\n".join(lines), form, keep_html_tags=True)
    timed = (Subtitle(each.start / 1000, each.end / 1000, each.text) for each in events)
    subtitles = plain_subtitles(timed, is_ass=is_ass)
    if not subtitles:
        raise ShotseekError(f"{path} holds no subtitles. SRT, WebVTT, ASS and SSA files can be read.")
    if is_telemetry(subtitles):
        raise NotSpeechError(f'{path} holds a camera\'s readings, such as "{subtitles[0].text[:60]}", and not speech.')
    return subtitles


def is_telemetry(subtitles: Sequence[Subtitle]) -> bool:
    """Drones write their position and exposure as subtitles."""
    sample = [each.text for each in subtitles[:: len(subtitles) // 100 + 1]]
    readings = sum(len(_READING.findall(text)) >= 3 or bool(_NMEA.search(text)) for text in sample)
    return readings > _TELEMETRY_SHARE * len(sample)


def plain_subtitles(marked_up: Iterable[Subtitle], *, is_ass: bool) -> list[Subtitle]:
    """Without markup, or the lines that rolling captions and layered signs repeat from the cue before."""
    subtitles: list[Subtitle] = []
    shown: list[str] = []
    for start, end, text in sorted(marked_up, key=lambda each: each.start):
        lines = _plain_lines(_ASS_BRACES.sub("", _DRAWING.sub("", text)) if is_ass else text)
        if not lines:
            continue
        repeated = 0
        if subtitles and start <= subtitles[-1].end + _ABUTTING_SECONDS:
            counts = range(min(len(lines), len(shown)), 0, -1)
            repeated = next((count for count in counts if lines[:count] == shown[-count:]), 0)
        if repeated == len(lines):
            subtitles[-1] = subtitles[-1]._replace(end=max(end, subtitles[-1].end))
        else:
            subtitles.append(Subtitle(start, max(start, end), " ".join(lines[repeated:])))
        shown = lines
    return subtitles


def video_names(subtitle_name: str) -> Iterator[str]:
    """What a subtitle file's video may be called, likeliest first: film.en.srt gives film.en, then film."""
    name = subtitle_name.rpartition(".")[0]
    while name:
        yield name
        name, _, tag = name.rpartition(".")
        if not _NAME_TAG.fullmatch(tag):
            return


def _as_srt(path: Path, text: str) -> list[str]:
    """SRT or WebVTT as the lines of strict SRT.

    pysubs2 would take a comment, a cue's name or a loosely written time for text, and a word's time for a cue's.
    """
    is_vtt = text.lstrip().startswith("WEBVTT")
    if is_vtt:
        text = _VTT_ASIDE.sub(lambda aside: "\n" * aside[0].count("\n"), text)
    lines = ["", ""]
    for number, line in enumerate(text.split("\n"), 1):
        if timing := _TIMING.match(line.strip(" \t\ufeff")):
            if lines[-1].strip(" \t\ufeff").isdecimal() or (is_vtt and not lines[-2]):
                lines.pop()
            lines += ["", "0", "{}:{}:{},{} --> {}:{}:{},{}".format(*timing.groups("0"))]
        elif _LIKE_TIMING.match(line.strip()):
            raise ShotseekError(f"{path}, line {number}: write the times as 00:01:02,500 --> 00:01:04,000.")
        elif line.strip() or lines[-1].strip():  # pysubs2 is very slow on a long run of blank lines
            lines.append(_VTT_WORD_TIME.sub("", line))
    return [*lines, "", "0"]  # or a last line that is a number would be taken for the next cue's


def _as_ass(path: Path, text: str) -> list[str]:
    """ASS or SSA dialogue in the usual columns. pysubs2 does not read the Format line, which may give others."""
    columns, lines = _ASS_COLUMNS.split(","), []
    for number, line in enumerate(text.split("\n"), 1):
        kind, _, rest = line.strip().partition(":")
        if kind.lower() == "format" and "start" in rest.lower():
            columns = [name.strip() for name in rest.lower().split(",")]
        elif kind.lower() == "dialogue":
            cells = dict(zip(columns, rest.split(",", len(columns) - 1), strict=False))
            start, end = (_ASS_TIME.fullmatch(cells.get(edge, "").strip()) for edge in ("start", "end"))
            if not start or not end or "text" not in cells:
                raise ShotseekError(f"{path}, line {number}: a dialogue needs a start, an end and its text.")
            times = ",".join("{}{}:{}:{}.{}".format(*time.groups("0")) for time in (start, end))
            lines.append(f"Dialogue: 0,{times},Default,,0,0,0,,{cells['text']}")
    return lines


def _plain_lines(text: str) -> list[str]:
    bare = _MARKUP.sub("", _BREAK.sub("\n", text)).replace("\\h", " ")
    bare = _UNSEEN.sub("", without_controls(_ENTITY.sub(lambda entity: html.unescape(entity[0]), bare)))
    return [" ".join(words) for line in unicodedata.normalize("NFC", bare).split("\n") if (words := line.split())]
