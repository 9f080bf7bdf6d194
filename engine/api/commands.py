"""For the command line, and not promised: what a process that does one thing and ends needs beyond `Library`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from shotseek.engine.api.library import Library
from shotseek.engine.deferring import deferred_imports
from shotseek.engine.library.records import Shot
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

with deferred_imports():
    from shotseek.engine.api.arguments import FilePath, stretches_of
    from shotseek.engine.api.bins import Bin
    from shotseek.engine.api.results import Outcome
    from shotseek.engine.indexing.cutting import Cutting
    from shotseek.engine.indexing.discovery import existing
    from shotseek.engine.indexing.neural import NeuralChoice
    from shotseek.engine.indexing.report import IndexReport
    from shotseek.engine.library.embeddings import chosen_networks
    from shotseek.engine.library.names import folded
    from shotseek.engine.library.networks import Network
    from shotseek.engine.library.stretches import by_video
    from shotseek.engine.library.titles import plain_name
    from shotseek.engine.media.sequences import sequence_rate_of

if TYPE_CHECKING:
    from shotseek.engine.concepts.stored import ConceptReport
    from shotseek.engine.study.segmentation import Segment


def index_into(
    folder: FilePath,
    paths: Sequence[FilePath],
    neural: NeuralChoice,
    progress: Progress,
    *,
    whole_files: bool,
    sensitivity: float | None,
    sequence_rate: str | None,
    workers: int | None,
    scheduler: str | None,
) -> IndexReport:
    """As `Library.index`, but a new library is made only when nothing is left to refuse."""
    existing(paths)
    Cutting.asked_for(whole_files, sensitivity)
    if sequence_rate is not None:
        sequence_rate_of(sequence_rate)
    networks = None if neural.on is None else neural.networks(_chosen(folder, may_be_new=bool(paths)), progress)
    options = {"whole_files": whole_files, "sensitivity": sensitivity, "workers": workers, "scheduler": scheduler}
    with Library(folder, create=True) as library:
        return library._index(paths, networks, progress, IndexReport(), sequence_rate=sequence_rate, **options)


def each_shot(library: Library) -> Iterator[Shot]:
    """As `Library.shots`, without holding them all."""
    catalogue = library._stored.catalogue()
    return map(catalogue.shot, range(catalogue.listed))


def import_marks_into(library: Library, file: FilePath, name: str | None, **how: Any) -> Outcome:
    """As `Search.import_marks`, but a search that is not there is made, and stays only if the import succeeds."""
    with library._stored.database.as_one():
        if name is None or any(folded(each.name) == folded(plain_name(name, "search")) for each in library.searches()):
            return library.saved_search(name).import_marks(file, **how)
        search = library.create_search(name)
        outcome = search.import_marks(file, **how)
        return Outcome(outcome.summary, [f'They are in a new search, "{search.name}".', *outcome.notes])


def bin_called(library: Library, name: str) -> Bin:
    """It is made if there is none."""
    with library._stored.database.as_one():
        known = any(folded(each.name) == folded(plain_name(name, "bin")) for each in library.bins())
        return library.bin(name) if known else library.create_bin(name)


def segments_at(
    library: Library, places: Sequence[str], only: Sequence[str] | None, progress: Progress
) -> list[Segment]:
    """The machine's: in the videos named, on show at the times, or mostly inside the ranges. No place means all."""
    spans = stretches_of(library._stored.catalogue(), places, instants=True)
    segments = library.segment(spans or None, only=only, progress=progress)
    near = by_video(spans)

    def is_meant(own: Span) -> bool:
        """Over half of the shorter of the two is shared."""
        return any(
            2 * (min(own.end, span.end) - max(own.start, span.start)) > min(own.end - own.start, span.end - span.start)
            for span in near[own.video_id]
        )

    return [each for each in segments if each.by == "machine" and (not spans or is_meant(each.span))]


def trained_concepts(library: Library) -> ConceptReport:
    """As `Library.concepts`, but where there are none, it says why."""
    from shotseek.engine.concepts.stored import require_report

    return require_report(library._stored)


def _chosen(folder: FilePath, *, may_be_new: bool) -> dict[str, Network]:
    if may_be_new and not Library.exists(folder):
        return {}
    with Library(folder) as library:
        return chosen_networks(library._stored)
