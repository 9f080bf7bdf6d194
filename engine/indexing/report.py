"""What became of each file."""

from dataclasses import dataclass, field
from pathlib import Path

from shotseek.engine.phrases import counted


@dataclass
class IndexReport:
    """`skipped`, `damaged` and `passed_over` give the cause. A damaged file is also in `added`."""

    added: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    relinked: list[Path] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    damaged: dict[Path, str] = field(default_factory=dict)
    missing: list[Path] = field(default_factory=list)  # indexed before from these folders, and now gone
    subtitled: list[Path] = field(default_factory=list)  # whose subtitle files were new, changed or gone
    notes: list[str] = field(default_factory=list)
    shots: int = 0
    outcome: str = ""  # of a change that is not indexing
    relearned: bool = False  # whether the older videos were encoded again, with a new vocabulary
    embedded: int = 0  # keyframes
    transcribed: list[Path] = field(default_factory=list)  # in which speech was found
    awaited: set[Path] = field(default_factory=set)  # that could not be read for their embeddings or speech
    unfinished: str = ""  # why catching up could not go on
    backfilled: dict[Path, list[str]] = field(default_factory=dict)  # the streams that indexed videos were given
    detailed: list[Path] = field(default_factory=list)  # indexed by an earlier release, and whose facts were now read
    passed_over: dict[Path, str] = field(default_factory=dict)  # in the folders, and not tried

    def summary(self) -> str:
        counts = {
            f"Indexed {counted(len(self.added), 'file')} into {counted(self.shots, 'shot')}.": self.added,
            f"{counted(len(self.unchanged), 'file')} already indexed.": self.unchanged,
            f"{counted(len(self.relinked), 'moved file')} relinked.": self.relinked,
            f"Updated the subtitles of {counted(len(self.subtitled), 'video')}.": self.subtitled,
            f"{counted(len(self.skipped), 'file')} skipped.": self.skipped,
            f"{counted(len(self.missing), 'file')} missing.": self.missing,
            "Learned the vocabulary of motion again, for the larger library.": self.relearned,
            f"Added missing features to {counted(len(self.backfilled), 'video')}.": self.backfilled,
            f"Read the file details of {counted(len(self.detailed), 'video')}.": self.detailed,
            f"Embedded {counted(self.embedded, 'keyframe')}.": self.embedded,
            f"Transcribed {counted(len(self.transcribed), 'video')}.": self.transcribed,
        }
        done = " ".join(sentence for sentence, files in counts.items() if files) or self.outcome or "Found no footage."
        return f"{done} {counted(len(self.passed_over), 'other file')} passed over." if self.passed_over else done

    def problems(self) -> list[str]:
        return [
            *(f"Skipped {path}: {cause}." for path, cause in self.skipped.items()),
            *(f"Indexed the readable part of {path}: {cause}." for path, cause in self.damaged.items()),
            *(f"{path} is no longer there. Its shots can be searched, but not played." for path in self.missing),
            *(
                f"Cannot read {path} as it was indexed, so its embeddings or speech must wait."
                for path in sorted(self.awaited)
            ),
            *self.notes,
            *filter(None, [self.unfinished]),
        ]
