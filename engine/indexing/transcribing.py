"""Transcribing the videos that have sound and no other text."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import av
import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.file_facts import FileFacts, load_file_facts
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import SPEECH
from shotseek.engine.library.records import Video
from shotseek.engine.library.transcripts import (
    Origin,
    Transcript,
    cues_in,
    load_named,
    load_stamps,
    save_recognised,
    with_written_text,
)
from shotseek.engine.media.sequences import is_picture
from shotseek.engine.media.sound import CHANNELS, sound
from shotseek.engine.neural.host import Host
from shotseek.engine.neural.models import fetch_whisper, language_of
from shotseek.engine.neural.utterances import RATE, Utterance
from shotseek.engine.progress import Progress

CHUNK_SECONDS = 120.0  # of sound: what is held in memory
_FINISHED = "all"  # a transcript's stamp is this, or else the seconds that it has reached
_ALL_TRACKS = "all tracks"  # the same for a video of which an earlier release heard one track, or none
_QUIET_AT_ONCE = 200  # videos with nothing said, in one transaction

Listener = Callable[[np.ndarray, bool], tuple[list[Utterance], float]]


def transcribe_videos(library: StoredLibrary, host: Host, report: IndexReport, progress: Progress) -> None:
    catalogue = library.catalogue()
    if not (network := catalogue.networks.get(SPEECH)):
        return
    name, written = network.fingerprint, with_written_text(library)
    stamps = {video_id: own.get(name, "0") for video_id, own in load_stamps(library, Origin.RECOGNISED).items()}
    mixed = {video_id for video_id, facts in load_file_facts(library).items() if _is_mixed(facts)}
    finished = {video_id: _ALL_TRACKS if video_id in mixed else _FINISHED for video_id in catalogue.footage}
    starts = {
        video: 0.0 if stamp == _FINISHED else float(stamp)
        for video in catalogue.footage.values()
        if (stamp := stamps.get(video.id, "0")) not in (finished[video.id], _ALL_TRACKS)
        and not (video.id in written or is_picture(video.path))
    }
    language = list(filter(None, [language_of(network)]))

    @cache
    def folder() -> Path:
        return fetch_whisper(host, network.name, progress)

    def listen(samples: np.ndarray, is_last: bool) -> tuple[list[Utterance], float]:
        return host.call(progress, "speech.transcribe", folder(), samples, is_last, *language)

    total, before, unsaved = sum(map(_seconds, starts)), 0.0, dict[Video, Transcript]()
    try:
        for video, start in starts.items():
            progress.report(stage := f"Transcribing {video.path.name}", (before + start) / total)
            cues = load_named(library, Origin.RECOGNISED, name, [video.id])[video.id] if start else []
            try:
                for lines, reached in _chunks(video, start, listen):
                    cues += cues_in(video.track, lines)
                    stamp = str(reached) if reached < _seconds(video) else finished[video.id]
                    unsaved[video] = Transcript(name, cues, stamp=stamp)
                    if lines or stamp != finished[video.id] or len(unsaved) >= _QUIET_AT_ONCE:
                        save_recognised(library, unsaved)
                        unsaved = {}
                    progress.report(stage, (before + reached) / total)
                report.transcribed += [video.path] * bool(cues)
            except UnreadableVideoError:
                report.awaited.add(video.path)
            before += _seconds(video)
    finally:
        if unsaved:
            save_recognised(library, unsaved)


def _is_mixed(facts: FileFacts) -> bool:
    return len(facts.sound) > 1 and any(track.channels < 2 for track in facts.sound)


def _seconds(video: Video) -> float:
    return video.track.seconds(video.track.duration)


def _chunks(video: Video, start: float, listen: Listener) -> Iterator[tuple[list[Utterance], float]]:
    """Each one's lines, and the time that it reached."""
    while start < _seconds(video):
        end = min(start + CHUNK_SECONDS, _seconds(video))
        samples, lines, reached = _samples(video, start, end), list[Utterance](), end
        if samples.any():
            lines, heard = listen(samples, end == _seconds(video))
            reached = start + heard if heard < len(samples) / RATE else end
        yield [(start + first, start + last, text) for first, last, text in lines], reached
        start = reached


def _samples(video: Video, start: float, end: float) -> np.ndarray:
    """Mono, up to where the file stops being readable."""
    origin, blocks = video.track.seconds(video.track.origin), [np.zeros((0, CHANNELS), np.int16)]
    with suppress(av.FFmpegError):
        blocks.extend(sound(video.path, origin + start, origin + end, RATE))
    if not is_in_place(video):
        raise UnreadableVideoError("it has changed")
    left, right = np.concatenate(blocks).T.astype(np.float32)
    # One microphone that is wired the wrong way round would cancel the other.
    return ((left + right if left @ right >= 0 else left - right) / 2).clip(-32767, 32767).astype(np.int16)
