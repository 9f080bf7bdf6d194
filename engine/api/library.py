"""A library, and all that can be done with one."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.library import StoredLibrary, is_library
from shotseek.engine.library.networks import CLOSEUPS
from shotseek.engine.library.records import Shot
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.table import Table

with deferred_imports():
    from shotseek.engine.api import changes, coding_files, listings
    from shotseek.engine.api.archive import LibraryArchive
    from shotseek.engine.api.arguments import (
        FilePath,
        Shots,
        VideoName,
        Videos,
        instant_in,
        path_of,
        shot_at,
        spans_of,
        video_ids_of,
        video_of,
    )
    from shotseek.engine.api.bins import Bin
    from shotseek.engine.api.coding import LibraryCoding
    from shotseek.engine.api.examples import examples_of
    from shotseek.engine.api.exporting import Results, Selection
    from shotseek.engine.api.results import Change, ImportedLabels, Outcome, ShotList
    from shotseek.engine.api.search import ImportedSearch, Search
    from shotseek.engine.concepts.settings import ConceptSettings
    from shotseek.engine.formats.coding.exporting import export_labels
    from shotseek.engine.formats.coding.placing import ImportOptions
    from shotseek.engine.formats.reading.annotations import import_sources, import_subtitles, import_transcripts
    from shotseek.engine.formats.reading.columns import Headings, Reading
    from shotseek.engine.formats.reading.shot_lists import read_shot_list
    from shotseek.engine.formats.reading.topics import Topics, read_topics
    from shotseek.engine.formats.searches import import_search
    from shotseek.engine.formats.writing.excerpts import Export
    from shotseek.engine.formats.writing.exporting import check_handles, format_for, write_export
    from shotseek.engine.indexing import editing
    from shotseek.engine.indexing.catching_up import catch_up, outcome_of
    from shotseek.engine.indexing.checking import CheckReport, check_library
    from shotseek.engine.indexing.edit_points import Seconds, boundary_near, frame_start, frames_from
    from shotseek.engine.indexing.indexer import import_cuts, index_footage, index_watched
    from shotseek.engine.indexing.neural import NeuralChoice
    from shotseek.engine.indexing.relinking import relink_footage
    from shotseek.engine.indexing.report import IndexReport
    from shotseek.engine.library.bins import load_bins
    from shotseek.engine.library.coding import load_coding
    from shotseek.engine.library.compacting import compact
    from shotseek.engine.library.embeddings import chosen_networks, use_networks
    from shotseek.engine.library.labels import concept_name, load_labels
    from shotseek.engine.library.networks import Network
    from shotseek.engine.library.pictures import still
    from shotseek.engine.library.ratings import load_ratings
    from shotseek.engine.library.removing import refuse_losing_work, remove_imported_text
    from shotseek.engine.library.restoring import restore
    from shotseek.engine.library.sketches import update_sketches
    from shotseek.engine.library.writer import remove_videos
    from shotseek.engine.search.conditions import Conditions
    from shotseek.engine.search.filtering import Filter
    from shotseek.engine.search.query import Query
    from shotseek.engine.search.ranking import Ranking, ShotName, span_of
    from shotseek.engine.search.saved import SavedSearch, add_search, find_search, load_searches
    from shotseek.engine.search.settings import Settings
    from shotseek.engine.study.segmentation import Segmentation, segment_library

if TYPE_CHECKING:
    from shotseek.engine.api.study import Study
    from shotseek.engine.comparison.evaluation import Evaluation
    from shotseek.engine.concepts.explaining import BlockMap
    from shotseek.engine.concepts.stored import ConceptReport


class Library:
    """A library's folder. With `create`, it is made if it is not there. Any number of threads may share one.

    `index` ends with a `catch_up`, and other changes to shots embed them, unless `auto_catch_up` is off.
    """

    def __init__(self, folder: FilePath, *, create: bool = False, auto_catch_up: bool = True) -> None:
        self._stored, self._auto_catch_up = StoredLibrary(folder, create=create), auto_catch_up

    @staticmethod
    def exists(folder: FilePath) -> bool:
        return is_library(path_of(folder))

    @property
    def folder(self) -> Path:
        return self._stored.folder

    def close(self) -> None:
        self._stored.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Library({str(self.folder)!r})"

    # Footage

    def index(
        self,
        *paths: FilePath,
        whole_files: bool = False,
        sensitivity: float | None = None,
        sequence_rate: float | str | Fraction | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        neural: bool | None = None,
        image_model: str | None = None,
        speech_model: str | None = None,
        video_model: str | None = None,
        speech_language: str | None = None,
        progress: Progress | None = None,
        report: IndexReport | None = None,
    ) -> IndexReport:
        """Add files and folders. Files that cannot be read are listed in the report, not raised.

        With no paths and no choice about the neural extra, it looks at the watched folders.
        With `sequence_rate`, numbered pictures and stacks are videos of so many frames a second.
        A `report` that is given is filled in as the work goes, so it tells how far cancelled work got.
        """
        choice = NeuralChoice(neural, image_model, speech_model, video_model, speech_language)
        progress, networks = progress or Progress(), None
        if choice.on is not None:
            self._stored.database.require_writable()
            networks = choice.networks(chosen_networks(self._stored), progress)
        options = {"whole_files": whole_files, "sensitivity": sensitivity, "workers": workers, "scheduler": scheduler}
        return self._index(paths, networks, progress, report or IndexReport(), sequence_rate=sequence_rate, **options)

    def catch_up(
        self, *, scheduler: str | None = None, progress: Progress | None = None, report: IndexReport | None = None
    ) -> IndexReport:
        """Make the file facts, streams, embeddings and transcripts that are lacking, from where it was stopped."""
        catch_up(self._stored, report := report or IndexReport(), progress or Progress(), scheduler=scheduler)
        on = bool(self._stored.catalogue().networks)
        report.outcome = outcome_of(report, on=on) if chosen_networks(self._stored) else "No features were added."
        return report

    def neural_models(self) -> dict[str, str]:
        """The names of the "image" and any "speech" and "video" model in use. It is empty while the extra is off."""
        return {kind: network.name for kind, network in self._stored.catalogue().networks.items() if kind != CLOSEUPS}

    def relink(self, *paths: FilePath, progress: Progress | None = None) -> IndexReport:
        """Look in these files and folders for videos that have moved. Unlike `index`, it adds none."""
        return relink_footage(self._stored, paths, progress or Progress())

    def remove(self, videos: Videos, *, with_marks: bool = False) -> Outcome:
        """Videos, or folders of them. The files are not touched. Marks and labels are lost only `with_marks`."""
        ids = video_ids_of(self._stored.catalogue(), videos)
        if not with_marks:
            refuse_losing_work(self._stored, ids)
        remove_videos(self._stored, ids)
        return Outcome(f"Removed {counted(len(ids), 'video')}.")

    def remove_text(self, videos: Videos, subtitles: FilePath | None = None) -> Outcome:
        """All that was imported for these videos, or what one subtitle file gave."""
        ids, file = video_ids_of(self._stored.catalogue(), videos), None if subtitles is None else Path(subtitles)
        return Outcome(remove_imported_text(self._stored, ids, file))

    def check(self, *, progress: Progress | None = None) -> CheckReport:
        """Verify the library, and rebuild what can be rebuilt."""
        report = check_library(self._stored, progress := progress or Progress())
        if report.lost_embeddings:
            report.notes += self._follow_change(self._stored.catalogue().videos, progress).problems()
        return report

    def compact(self, *, progress: Progress | None = None) -> Outcome:
        """Give back the space of videos that were removed, replaced or edited. No answer changes."""
        report = compact(self._stored, progress := progress or Progress())
        update_sketches(self._stored, progress)
        return Outcome(str(report))

    def back_up(self, *, progress: Progress | None = None) -> Path:
        """Copy the database into the library's rotating backups now."""
        return self._stored.database.back_up(progress or Progress())

    @staticmethod
    def restore(folder: FilePath, *, progress: Progress | None = None) -> Outcome:
        """If its database is damaged: from its newest sound backup, and all that can still be read."""
        done = restore(path_of(folder), progress or Progress())
        return Outcome(done.summary, done.notes)

    @property
    def archive(self) -> LibraryArchive:
        return LibraryArchive(self._stored)

    def videos(self, where: Conditions | None = None, *, sort: str | None = None, reverse: bool = False) -> Table:
        """Those that meet the conditions, in order of path or of the field `sort`."""
        return listings.videos(self._stored, where, sort, reverse=reverse)

    def shots(self, where: Conditions | None = None) -> ShotList:
        """Those that meet the conditions, in order of path, then time."""
        return ShotList(listings.shots(self._stored, where))

    def shot(self, name: ShotName) -> Shot:
        catalogue = self._stored.catalogue()
        return shot_at(catalogue, span_of(catalogue, name))

    def picture(self, shot: ShotName, at: float | None = None) -> np.ndarray:
        """(height, width, 3), RGB: a frame of a shot. With the video out of reach, it is the nearest thumbnail."""
        found = still(self._stored, instant_in(self._stored.catalogue(), shot, at), None)
        if found is None:
            raise ShotseekError("Neither the video nor its thumbnail can be read. `shotseek check` says why.")
        return found[..., ::-1].copy()

    def transcript(self, video: VideoName) -> Table:
        return listings.transcript(self._stored, video_of(self._stored.catalogue(), video))

    # Boundaries. Features, marks and labels follow an edit.

    def split_shot(self, video: VideoName, at: Seconds, *, progress: Progress | None = None) -> Change:
        """Start a new shot at the frame on show then."""
        found = video_of(catalogue := self._stored.catalogue(), video)
        return self._edit(editing.split(catalogue, found.id, frame_start(found, at)), progress)

    def merge_shots(self, video: VideoName, at: Seconds, *, progress: Progress | None = None) -> Change:
        """Remove the boundary at about that time."""
        found = video_of(catalogue := self._stored.catalogue(), video)
        return self._edit(editing.merge(catalogue, found.id, boundary_near(catalogue, found, at)), progress)

    def move_boundary(self, video: VideoName, at: Seconds, to: Seconds, *, progress: Progress | None = None) -> Change:
        found = video_of(catalogue := self._stored.catalogue(), video)
        boundary = boundary_near(catalogue, found, at)
        return self._edit(editing.move(catalogue, found.id, boundary, frame_start(found, to)), progress)

    def nudge_boundary(self, video: VideoName, at: Seconds, frames: int, *, progress: Progress | None = None) -> Change:
        """Later by so many frames, or earlier if they are negative."""
        found = video_of(catalogue := self._stored.catalogue(), video)
        boundary = boundary_near(catalogue, found, at)
        return self._edit(editing.move(catalogue, found.id, boundary, frames_from(found, boundary, frames)), progress)

    # Searching

    def search(
        self,
        like: Shots | None = None,
        unlike: Shots | None = None,
        *,
        label: str = "",
        text: str = "",
        concept: str = "",
        said: str = "",
        settings: Settings | None = None,
        progress: Progress | None = None,
    ) -> Ranking:
        """Rank the shots by examples, a label's ranges, a description, a concept or spoken words. Nothing is saved."""
        return self.rank(
            self._query(like, unlike, progress, label=label, text=text, concept=concept, said=said),
            settings,
            progress=progress,
        )

    def query(
        self,
        like: Shots | None = None,
        unlike: Shots | None = None,
        *,
        label: str = "",
        text: str = "",
        concept: str = "",
        said: str = "",
        base: Query | None = None,
        progress: Progress | None = None,
    ) -> Query:
        """What `search` looks for, checked but not ranked. Shots add to those of `base`, and words replace its own."""
        from shotseek.engine.search.searching import check_query

        query = self._query(like, unlike, progress, label=label, text=text, concept=concept, said=said)
        query = query if base is None else base.joined(query)
        check_query(self._stored, self._stored.catalogue(), query)
        return query

    def read_topics(self, file: FilePath, *, encoding: str | None = None) -> Topics:
        """The queries of a topics file, by name. All are checked."""
        with Reading(encoding).explaining() as reading:
            return read_topics(path_of(file), self.query, reading)

    def rank(self, query: Query, settings: Settings | None = None, *, progress: Progress | None = None) -> Ranking:
        from shotseek.engine.search.searching import search

        return search(self._stored, self._stored.catalogue(), query, settings or Settings(), progress or Progress())

    def evaluate(
        self,
        queries: Query | Mapping[Any, Query],
        settings: Settings | None = None,
        *,
        labels: FilePath | bool = False,
        qrels: FilePath | None = None,
        relevant: str | None = None,
        folds: int = 5,
        compare: str | Iterable[str] = (),
        top: int = 0,
        judged_only: bool = False,
        overlap: float = 0.5,
        encoding: str | None = None,
        columns: Headings | None = None,
        progress: Progress | None = None,
    ) -> Evaluation:
        """Measure a query, or several by name, and compare other methods with that of `settings`.

        The truth is a table of `labels` (True for the library's own), `qrels`, or else its own marks, held out in turn.
        """
        from shotseek.engine.comparison.comparing import Rules
        from shotseek.engine.comparison.evaluation import Examination, judgements_from
        from shotseek.engine.comparison.systems import systems_for

        rules, catalogue = Rules(top=top, judged_only=judged_only, overlap=overlap), self._stored.catalogue()
        systems = systems_for(settings or Settings(), [compare] if isinstance(compare, str) else compare)
        table = labels if isinstance(labels, bool) else path_of(labels)
        with Reading.of(encoding, columns).explaining() as reading:
            judgements = judgements_from(
                self._stored, catalogue, table, None if qrels is None else path_of(qrels), reading
            )
        examination = Examination(self._stored, catalogue, Topics.of(queries), judgements, relevant, folds)
        return examination.evaluate(systems, rules, progress or Progress())

    # Saved searches

    def searches(self) -> list[Search]:
        """In the order made. There is always one."""
        return [Search(self._stored, each.id) for each in load_searches(self._stored)[0]]

    def saved_search(self, name: str | None = None) -> Search:
        """In any letter case. With no name, the current one."""
        return Search(self._stored, find_search(self._stored, name).id)

    def create_search(self, name: str, query: Query | None = None, settings: Settings | None = None) -> Search:
        """The examples of `query` become its marks."""
        from shotseek.engine.search.searching import check_parts

        check_parts(self._stored, query := Query() if query is None else query)
        Filter.of(self._stored, self._stored.catalogue(), settings.where if settings else ())  # refuses unknown fields
        saved = SavedSearch.of(name, query, settings or Settings())
        return Search(self._stored, add_search(self._stored, saved).id)

    # Bins and ratings

    def bins(self) -> list[Bin]:
        """In the order made."""
        return [Bin(self._stored, number) for number in load_bins(self._stored).names]

    def bin(self, name: str) -> Bin:
        """In any letter case."""
        return Bin(self._stored, load_bins(self._stored).find(name))

    def create_bin(self, name: str, shots: Shots = ()) -> Bin:
        with self._stored.database.as_one():
            changes.change_bins(self._stored, load_bins(self._stored).creating(name))
            (made := self.bin(name)).add(shots)
        return made

    def rate(self, shots: Shots, stars: int) -> Change:
        """From 1 to 5, or 0 for no rating. It belongs to the footage, so every list and bin shows it."""
        return changes.rate(self._stored, spans_of(self._stored.catalogue(), shots), stars)

    def ratings(self) -> Table:
        catalogue, stars = self._stored.catalogue(), load_ratings(self._stored).stars
        spans = catalogue.in_order(list(filter(catalogue.holds, stars)))
        return listings.of_spans(catalogue, "rating", ((span, stars[span]) for span in spans))

    # Labels and concepts

    @property
    def coding(self) -> LibraryCoding:
        return LibraryCoding(self._stored)

    def labels(self) -> Table:
        return listings.labels(self._stored)

    def label(self, shots: Shots, *concepts: str) -> Change:
        """Add concepts to shots' labels. With none, it records that the shots were looked at."""
        return changes.label(self._stored, spans_of(self._stored.catalogue(), shots), concepts)

    def unlabel(self, shots: Shots, *concepts: str) -> Change:
        """Take concepts off shots. With none, it forgets that the shots were looked at."""
        return changes.unlabel(self._stored, spans_of(self._stored.catalogue(), shots), concepts)

    def rename_concept(self, old: str, new: str) -> Change:
        """In every label and search. The name of another concept merges the two."""
        if not concept_name(new):
            raise ShotseekError("Give the concept a new name.")
        return changes.rename_concept(self._stored, old, new)

    def remove_concept(self, concept: str) -> Change:
        """From every label and search. Its shots still count as looked at."""
        return changes.rename_concept(self._stored, concept, "")

    def train_concepts(
        self, settings: ConceptSettings | None = None, *, score: bool = False, progress: Progress | None = None
    ) -> ConceptReport:
        """With `score`, every shot is scored now, and not at the next search."""
        from shotseek.engine.concepts.scoring import keyframe_scores
        from shotseek.engine.concepts.stored import train_concepts

        report = train_concepts(self._stored, settings or ConceptSettings(), progress := progress or Progress())
        if score:
            keyframe_scores(self._stored, self._stored.catalogue(), report, progress)
        return report

    def concepts(self) -> ConceptReport | None:
        """From the last training, if there was one."""
        from shotseek.engine.concepts.stored import load_report

        return load_report(self._stored)

    def concepts_are_current(self) -> bool:
        """Whether they were trained on the labels as they are now."""
        from shotseek.engine.concepts.stored import is_from

        return (report := self.concepts()) is not None and is_from(report, load_labels(self._stored))

    def block_map(self, shot: ShotName, concept: str) -> BlockMap:
        """Where in a shot's best keyframe the HMM sees a concept."""
        from shotseek.engine.concepts.explaining import map_blocks
        from shotseek.engine.concepts.stored import require_report

        catalogue, report = self._stored.catalogue(), require_report(self._stored)
        if found := map_blocks(self._stored, catalogue, report, concept, span_of(catalogue, shot)):
            return found
        raise ShotseekError("The system that was trained last has no HMM.")

    # Labels throughout the videos

    def segment(
        self,
        videos: Videos | None = None,
        *,
        only: str | Iterable[str] | None = None,
        machine: bool = True,
        progress: Progress | None = None,
    ) -> Segmentation:
        """A person's labelled ranges, and the `machine`'s for the rest. Labels left out by `only` still compete."""
        catalogue, coding = self._stored.catalogue(), load_coding(self._stored)
        ids = None if videos is None else video_ids_of(catalogue, videos, by_stem=True)
        return segment_library(catalogue, coding, ids, only, progress or Progress(), machine=machine)

    def study(
        self,
        videos: Videos | None = None,
        *,
        only: str | Iterable[str] | None = None,
        machine: bool = True,
        progress: Progress | None = None,
    ) -> Study:
        """What `segment` gives, as results for a paper, with an estimate of the machine's errors."""
        from shotseek.engine.api.study import Study

        segments = self.segment(videos, only=only, machine=machine, progress=progress)
        return Study.of(self._stored, segments, progress or Progress(), machine=machine)

    # Other programs' files. An import is whole or not at all.

    def import_labels(
        self,
        file: FilePath,
        video: VideoName | None = None,
        *,
        only: str | Iterable[str] = (),
        fully_coded: bool = False,
        modifiers: bool = False,
        with_machine: bool = False,
        encoding: str | None = None,
        columns: Headings | None = None,
    ) -> ImportedLabels:
        """From a table, BORIS or ELAN. `only` names observations or tiers, and `video` is the one that they are of."""
        found = None if video is None else video_of(self._stored.catalogue(), video)
        options = ImportOptions(
            found, [only] if isinstance(only, str) else [*only], fully_coded, modifiers, with_machine
        )
        return coding_files.import_labels(self._stored, path_of(file), options, Reading.of(encoding, columns))

    def import_transcripts(
        self, file: FilePath, *, encoding: str | None = None, columns: Headings | None = None
    ) -> Outcome:
        with Reading.of(encoding, columns).explaining() as reading:
            return Outcome(import_transcripts(self._stored, path_of(file), reading), reading.notes)

    def import_sources(
        self, file: FilePath, *, encoding: str | None = None, columns: Headings | None = None
    ) -> Outcome:
        with Reading.of(encoding, columns).explaining() as reading:
            return Outcome(import_sources(self._stored, path_of(file), reading), reading.notes)

    def import_subtitles(
        self, file: FilePath, video: VideoName | None = None, *, encoding: str | None = None
    ) -> Outcome:
        """With no `video`, they are for the one that the file is named after."""
        with Reading(encoding).explaining() as reading:
            summary = import_subtitles(self._stored, path_of(file), self._name_of(video), reading)
        return Outcome(summary, reading.notes)

    def import_shots(
        self,
        file: FilePath,
        video: VideoName | None = None,
        *,
        progress: Progress | None = None,
        report: IndexReport | None = None,
        encoding: str | None = None,
        columns: Headings | None = None,
    ) -> IndexReport:
        """Cut videos as a shot list says. `video` is the one that it is for, if it does not say."""
        with Reading.of(encoding, columns).explaining() as reading:
            cuts = read_shot_list(path_of(file), self._stored.catalogue(), self._name_of(video), reading)
        report = import_cuts(self._stored, cuts, progress := progress or Progress(), report)
        report.notes += reading.notes
        return self._follow_change([each.id for each in cuts], progress, report)

    def import_search(self, file: FilePath, *, progress: Progress | None = None) -> ImportedSearch:
        """From `Search.export`. Clips of the videos that this library lacks are kept as examples from outside."""
        saved, summary = import_search(self._stored, path_of(file), progress := progress or Progress())
        notes = self._follow_change({span.video_id for span in saved.marks}, progress).problems()
        return ImportedSearch(summary, notes, search=Search(self._stored, saved.id))

    def export(
        self,
        results: Results,
        path: FilePath,
        *,
        format: str | None = None,
        top: int | None = None,
        only: Shots | None = None,
        matches: bool = False,
        threshold: float | None = None,
        title: str | None = None,
        handles: float = 0,
        overwrite: bool = False,
        progress: Progress | None = None,
    ) -> Outcome:
        """Write a ranking, several by name, or some shots, in the format that is named or that the suffix implies.

        Of a ranking it takes the `top` hits (0 for all), or `only` these, each ranked as the hit it overlaps most,
        or its `matches`. A `threshold` asks for the matches from that score.
        """
        kind = format_for(path := path_of(path), format)
        check_handles(handles, kind)
        excerpts, notes = Selection(top, only, matches, threshold).excerpts(self._stored.catalogue(), results, kind)
        export = Export(self._stored, excerpts, path.stem if title is None else title, handles, notes)
        return Outcome(write_export(export, kind, path, progress or Progress(), overwrite=overwrite), export.notes)

    def export_labels(self, file: FilePath, *, format: str | None = None, overwrite: bool = False) -> Outcome:
        """As a table, or for BORIS or ELAN, by the format that is named or that the suffix implies."""
        return Outcome(*export_labels(self._stored, path_of(file), format, overwrite=overwrite))

    def export_segments(
        self, segments: Segmentation, file: FilePath, *, format: str | None = None, overwrite: bool = False
    ) -> Outcome:
        """What `segment` gave, in the same formats, with the machine's told from a person's."""
        return coding_files.export_segments(self._stored, segments, path_of(file), format, overwrite=overwrite)

    def _index(
        self,
        paths: Sequence[FilePath],
        networks: list[Network] | None,
        progress: Progress,
        report: IndexReport,
        **options: Any,
    ) -> IndexReport:
        """`networks` replace those that the library uses."""
        if networks is not None:
            progress.check()
            use_networks(self._stored, networks)
        if paths:
            index_footage(self._stored, paths, progress=progress, report=report, **options)
        elif networks is None:
            index_watched(self._stored, progress, report, **options)
        if self._auto_catch_up:
            catch_up(self._stored, report, progress, workers=options["workers"], scheduler=options["scheduler"])
        if networks is not None and not paths:
            report.outcome = outcome_of(report, on=bool(networks))
        return report

    def _edit(self, edit: editing.ShotEdit, progress: Progress | None) -> Change:
        opposite = editing.apply_edit(self._stored, edit, progress := progress or Progress())
        shots = [shot_at(self._stored.catalogue(), span) for span in edit.new_spans]
        notes = [*filter(None, [opposite.notice]), *self._follow_change([edit.video_id], progress).problems()]
        return Change(partial(self._edit, opposite), shots, notes)

    def _follow_change(
        self, video_ids: Collection[int], progress: Progress, report: IndexReport | None = None
    ) -> IndexReport:
        """Embeds what is new in some videos. It comes last, so that stopping it loses nothing."""
        report = report or IndexReport()
        if self._auto_catch_up:
            catch_up(self._stored, report, progress, video_ids)
        return report

    def _query(self, like: Shots | None, unlike: Shots | None, progress: Progress | None, **terms: str) -> Query:
        return Query(
            examples_of(self._stored, like, progress, wanted=True),
            examples_of(self._stored, unlike, progress),
            self.folder,
            **terms,
        )

    def _name_of(self, video: VideoName | None) -> str | None:
        return None if video is None else str(video_of(self._stored.catalogue(), video).path)
