"""Results for a paper."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Self

from shotseek.engine.api.arguments import FilePath, path_of
from shotseek.engine.api.results import Outcome
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.files import folder_for_files, new_files
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.formats.writing.table import write_rows
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.study.budget import budget_table
from shotseek.engine.study.estimate import Estimate, estimate_for
from shotseek.engine.study.parts import PARTS, files_for
from shotseek.engine.study.segmentation import Segmentation
from shotseek.engine.table import Table

_PRINT_DOTS = 300  # per inch, as journals ask


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """All of it is from the coding at one moment."""

    segments: Segmentation
    _estimate: Estimate
    _library: StoredLibrary

    @classmethod
    def of(cls, library: StoredLibrary, segments: Segmentation, progress: Progress, *, machine: bool) -> Self:
        alone = Estimate(why_none="This is your coding alone, so the machine's errors are not estimated.")
        return cls(segments, estimate_for(segments, progress) if machine else alone, library)

    def __repr__(self) -> str:
        return f"Study of {self.segments.summary()}"

    @property
    def estimate(self) -> str:
        """The agreement in plain words, or why there is none."""
        return self._estimate.sentence(self.segments.labels)

    @property
    def notices(self) -> list[str]:
        segments = self.segments
        partial_videos = sum(bool(segments.unknown_in(video, segments.labels)) for video in segments.videos)
        unjudged = (
            f"In {counted(partial_videos, 'video')}, nobody judged some of the time. It is left out of shares and"
            " rates, and may hide bouts. Where it holds none, mark it as fully coded."
        )
        return [*segments.notices, *self._estimate.notices, *([unjudged] if partial_videos else [])]

    def budget(self, bin_seconds: float | None = None, *, progress: Progress | None = None) -> Table:
        return budget_table(self.segments, bin_seconds, self._estimate.of_labels, progress or Progress())

    def agreement(self) -> Table:
        return self._estimate.table(self.segments.labels)

    def confusion(self) -> Table:
        return self._estimate.confusion(self.segments.labels)

    def export(
        self,
        part: str,
        path: FilePath,
        *,
        bin_seconds: float | None = None,
        overwrite: bool = False,
        progress: Progress | None = None,
    ) -> Outcome:
        """A table as CSV, the ethogram as SVG or PNG, or "all" of them into a folder."""
        tables: dict[str, Callable[[], Table]] = {
            "segments": self.segments.table,
            "budget": partial(self.budget, bin_seconds, progress=progress),
            "agreement": self.agreement,
            "confusion": self.confusion,
        }
        files = files_for(part, path := path_of(path), bin_seconds)
        if part in ("agreement", "confusion") and not self._estimate.compared:
            raise ShotseekError(self.estimate)
        refuse_library_files(self._library, files)
        notes, progress = [], progress or Progress()
        with (
            folder_for_files(path) if part == "all" else nullcontext(),
            new_files(list(files), overwrite=overwrite) as drafts,
        ):
            for (file, each), draft in zip(files.items(), drafts, strict=True):
                progress.report(f"Writing {file.name}")
                if each == "ethogram":
                    from shotseek.engine.study.ethogram import draw_ethogram

                    drawing = draw_ethogram(self.segments, file.suffix.lower()[1:], _PRINT_DOTS, progress)
                    draft.write_bytes(drawing.data)
                    notes += drawing.notes
                else:
                    write_rows(draft, tables[each]())
        return Outcome(f"Exported {PARTS[part]} to {path}.", notes)
