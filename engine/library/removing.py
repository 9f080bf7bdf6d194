"""Taking videos, or their imported text, out of a library. The files themselves are not touched."""

from __future__ import annotations

from collections.abc import Set
from pathlib import Path

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError
from shotseek.engine.phrases import counted, listed

with deferred_imports():
    from shotseek.engine.library.bins import load_bins
    from shotseek.engine.library.coding import load_coding
    from shotseek.engine.library.library import StoredLibrary
    from shotseek.engine.library.marks import count_marks
    from shotseek.engine.library.ratings import load_ratings
    from shotseek.engine.library.transcripts import Origin, Transcript, load_stamps, save_transcripts
    from shotseek.engine.library.writer import LibraryWriter


class WouldLoseWorkError(ShotseekError):
    """A front may ask, and try again with `with_marks`."""

    def __init__(self, work: str) -> None:
        super().__init__(f"That would lose {work}.")
        self.work = work


def refuse_losing_work(library: StoredLibrary, video_ids: Set[int]) -> None:
    marks, coding = count_marks(library), load_coding(library, video_ids)
    counts = {
        "mark": sum(marks[each] for each in video_ids),
        "labelled shot": len(coding.labels),
        "fully coded or rejected range": len(coding.absences),
        "clip": sum(clip.span.video_id in video_ids for clip in load_bins(library).clips.values()),
        "rating": sum(span.video_id in video_ids for span in load_ratings(library).stars),
    }
    if any(counts.values()):
        raise WouldLoseWorkError(" and ".join(counted(count, noun) for noun, count in counts.items() if count))


def remove_imported_text(library: StoredLibrary, video_ids: Set[int], file: Path | None = None) -> str:
    """All of it, or what one subtitle file gave. Returns what was done."""
    with LibraryWriter(library):
        names = {each: own for each, own in load_stamps(library, Origin.IMPORTED).items() if each in video_ids}
        kept = {
            each: [Transcript(name, None) for name in own if file and name != file.name] for each, own in names.items()
        }
        changed = save_transcripts(library, Origin.IMPORTED, kept, keep_others=False)
    if file and not changed:
        files = sorted(set().union(*names.values()) - {""})
        others = f" These were:{listed(files)}" if files else ""
        raise ShotseekError(f"No subtitles called {file.name} were imported for that.{others}")
    if not changed:
        return "Nothing changed: there is no imported text to remove."
    return f"Removed {file.name if file else 'the imported text'} from {counted(len(changed), 'video')}."
