"""A contact sheet: one HTML page that holds its own pictures. A browser sets any script, and prints it."""

from base64 import b64encode
from html import escape
from pathlib import Path

from shotseek.engine.formats.writing.excerpts import Excerpt, Export, one_line
from shotseek.engine.formats.writing.logs import Log, in_lines, logs_of
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import clock

_STYLE = """
body { font: 10pt/1.35 system-ui, sans-serif; color: #1c1f24; background: white }
body { max-width: 1150px; margin: 2em auto; padding: 0 1em }
h1, h2 { margin: 0 0 .3em; overflow-wrap: anywhere; break-after: avoid }
h2 { margin-top: 1em }
figure { margin: 0; padding: .6em 0; border-top: 1px solid #d3d7de; break-inside: avoid }
figcaption { margin-bottom: .3em; overflow-wrap: anywhere }
figcaption > * { margin-right: .9em }
b { display: inline-block; min-width: 1.6em }
span, p { color: #5d6573 }
figure p { margin: .3em 0 0; white-space: pre-wrap; overflow-wrap: anywhere }
.note { color: inherit }
div { display: flex }
img { width: 19.6%; margin-right: .4%; max-height: 16em; object-fit: contain; object-position: left }
@page { margin: 14mm }
@media print { body { margin: 0; padding: 0; font-size: 8pt } }
"""


def write(export: Export, path: Path, progress: Progress) -> None:
    title, topic = _text(export.title), export.title
    with path.open("w", encoding="utf-8") as file:
        file.write(
            '<!DOCTYPE html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
            f"<title>{title}</title>\n<style>{_STYLE}</style>\n"
            f"<h1><bdi>{title}</bdi></h1>\n<p>{counted(len(export.excerpts), 'shot')}</p>\n"
        )
        for number, (excerpt, log) in enumerate(zip(export.excerpts, logs_of(export), strict=True)):
            progress.report("Laying out the contact sheet", number / len(export.excerpts))
            if excerpt.topic and excerpt.topic != topic:
                file.write(f"<h2><bdi>{_text(topic := excerpt.topic)}</bdi></h2>\n")
            pictures = "".join(
                f'<img alt="At {clock(excerpt.video.track.seconds(each.time))}" '
                f'src="data:image/jpeg;base64,{b64encode(each.jpeg).decode()}">'
                for each in dict.fromkeys(export.library.keyframes(excerpt.span, STRIP_LENGTH))
            )
            caption = f"<figcaption>{_caption(excerpt, number + 1)}</figcaption>"
            file.write(f"<figure>{caption}<div>{pictures}</div>{_remarks(log)}</figure>\n")


def _caption(excerpt: Excerpt, number: int) -> str:
    path, track = excerpt.video.path, excerpt.video.track
    facts = [] if track.is_one_frame else [" – ".join(map(clock, excerpt.seconds))]
    if track.timecode:
        counting = FrameClock.of(track)
        facts.append(f"timecode {counting.label(counting.frame(track, excerpt.span.start))}")
    facts += [f"shot {excerpt.shot_id}", *([] if excerpt.score is None else [f"score {excerpt.score:+.3f}"])]
    facts += [f"xywh={excerpt.written_box}"] if excerpt.box else []
    name = f'<bdi title="{_text(path)}">{_text(path.name)}</bdi>'
    return f"<b>{excerpt.rank or number}</b> {name} <span>{' · '.join(facts)}</span>"


def _remarks(log: Log) -> str:
    facts = " · ".join(f"<bdi>{_text(each)}</bdi>" for each in (*log.keywords, *log.facts))
    note = f'<p class="note" dir="auto">{escape(in_lines(log.note))}</p>' if log.note else ""
    return note + (f"<p>{facts}</p>" if facts else "")


def _text(text: object) -> str:
    return escape(one_line(text))
