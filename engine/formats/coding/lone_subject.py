"""A subject is in a label's name to tell it from other subjects. One that is alone in its table need not be."""

from dataclasses import replace

from shotseek.engine.formats.coding.placing import Placed
from shotseek.engine.library.coding import Coding


def without_lone_subject(coding: Coding, placed: Placed) -> Placed:
    """Tables of one animal each then teach the same labels. A second animal in a video keeps its name."""
    subjects = {each.subject for each in placed.behaviours.values()}
    if len(subjects) != 1 or not (subject := min(subjects)) or any(each.subject for each in coding.ethogram.values()):
        return placed
    plain = {label: replace(each, subject="") for label, each in placed.behaviours.items()}
    bouts = [(span, plain[label].label) for span, label in placed.bouts]
    earlier = {
        (span, label)
        for video_id in {span.video_id for span, _ in bouts}
        for span, labels in coding.labels.in_video(video_id).items()
        for label in labels & coding.ethogram.keys()
    }
    if 2 * len(earlier & set(bouts)) < len(earlier):  # or it is the same coding again, perhaps revised
        return placed
    notes = [*placed.notes, f'"{subject}" is the only subject, so the labels do not name it.']
    return replace(placed, bouts=bouts, behaviours={each.label: each for each in plain.values()}, notes=notes)
