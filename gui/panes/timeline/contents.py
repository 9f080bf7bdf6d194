"""Which rows the timeline has for the video in the player."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from shotseek.engine.api.window.boxes import waveform
from shotseek.engine.api.window.coding import EVERY_LABEL
from shotseek.engine.api.window.footage import span_array
from shotseek.gui.panes.timeline.keys import LabelKeys
from shotseek.gui.panes.timeline.label_rows import Heading, LabelRow
from shotseek.gui.panes.timeline.rows import Keyframes, MatchesRow, Row, Waveform
from shotseek.gui.panes.timeline.view import TimelineView
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.loader import Loader
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.state.timeline.video_coding import VideoCoding


class TimelineContents(QObject):
    def __init__(
        self,
        lanes: Lanes,
        library: OpenLibrary,
        searches: Searches,
        results: Results,
        thumbnails: Thumbnails,
        video_coding: VideoCoding,
        keys: LabelKeys,
        view: TimelineView,
    ) -> None:
        super().__init__(view)
        self._library, self._searches, self._results = library, searches, results
        self._video_coding, self._keys, self._view = video_coding, keys, view
        self._keyframes = Keyframes(thumbnails.tiles)
        self._waveforms: Loader[int, np.ndarray] = Loader(lanes, capacity=8)  # by video id
        self._waveforms.loaded.connect(self._renew)
        library.catalogue_changed.connect(
            lambda: self._waveforms.use(partial(waveform, library.catalogue) if library.catalogue else None)
        )
        thumbnails.tiles.loaded.connect(view.redraw)
        for signal in (video_coding.changed, keys.changed, results.matches_changed, searches.marks_changed):
            signal.connect(self._renew)
        view.shown.connect(self._renew)

    def _renew(self) -> None:
        catalogue, video = self._library.catalogue, self._video_coding.video
        if not (catalogue and video and video.id in catalogue.videos):
            self._view.show_rows(None, [])
        elif self._view.isVisible():
            self._keyframes.show_cuts(catalogue, video.id)
            peaks = self._waveforms.get(video.id)
            sound = [Waveform(peaks)] if peaks is not None and peaks.any() else []
            self._view.show_rows(video, [self._keyframes, *sound, *self._search_rows(video.id), *self._label_rows()])

    def _search_rows(self, video_id: int) -> list[Row]:
        if not self._searches.query:
            return []
        found = self._results.matches.spans if self._results.matches else span_array([])
        marks = {span: mark for span, mark in self._searches.current.marks.items() if span.video_id == video_id}
        return [MatchesRow(found[found["video_id"] == video_id], marks)]

    def _label_rows(self) -> list[Row]:
        coded, number = self._video_coding, 0
        headed = coded.headed_labels
        rows: list[Row] = [LabelRow(None, coded.claims_of(EVERY_LABEL))] if headed else []
        for heading, labels in headed:
            rows += [Heading(heading)] if heading else []
            for label in labels:
                rows.append(LabelRow(coded.behaviour(label), coded.claims_of(label), number, self._keys.works(label)))
                number += 1
        return rows
