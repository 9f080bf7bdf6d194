"""A contact sheet: one HTML page that holds its own pictures. A browser sets any script, and prints it."""

from base64 import b64encode
from html import escape
from pathlib import Path

from shotseek.engine.export.hits import Hit, Job, one_line
from shotseek.engine.export.timecodes import FrameClock, is_one_frame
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
div { display: flex }
img { width: 19.6%; margin-right: .4%; max-height: 16em; object-fit: contain; object-position: left }
@page { margin: 14mm }
@media print { body { margin: 0; padding: 0; font-size: 8pt } }
"""


def write(job: Job, path: Path, progress: Progress) -> None:
    title, topic = _text(job.title), job.title
    with path.open("w", encoding="utf-8") as file:
        file.write(
            '<!DOCTYPE html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
            f"<title>{title}</title>\n<style>{_STYLE}</style>\n"
            f"<h1><bdi>{title}</bdi></h1>\n<p>{counted(len(job.hits), 'shot')}</p>\n"
        )
        for number, hit in enumerate(job.hits):
            progress.report("Laying out the contact sheet", number / len(job.hits))
            if hit.topic and hit.topic != topic:
                file.write(f"<h2><bdi>{_text(topic := hit.topic)}</bdi></h2>\n")
            pictures = "".join(
                f'<img alt="At {clock(hit.video.track.seconds(each.time))}" '
                f'src="data:image/jpeg;base64,{b64encode(each.jpeg).decode()}">'
                for each in dict.fromkeys(job.library.keyframes(hit.span, STRIP_LENGTH))
            )
            file.write(f"<figure><figcaption>{_caption(hit, number + 1)}</figcaption><div>{pictures}</div></figure>\n")


def _caption(hit: Hit, number: int) -> str:
    path, track = hit.video.path, hit.video.track
    facts = [] if is_one_frame(track) else [" – ".join(map(clock, hit.seconds))]
    if track.timecode:
        counting = FrameClock.of(track)
        facts.append(f"timecode {counting.label(counting.frame(track, hit.span.start))}")
    facts += [f"shot {hit.shot_id}", *([] if hit.score is None else [f"score {hit.score:+.3f}"])]
    name = f'<bdi title="{_text(path)}">{_text(path.name)}</bdi>'
    return f"<b>{hit.rank or number}</b> {name} <span>{' · '.join(facts)}</span>"


def _text(text: object) -> str:
    return escape(one_line(text))
