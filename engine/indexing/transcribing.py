"""Transcribing the videos that have sound and no other text."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

import av
import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.network_cluster import Job, NetworkCluster
from shotseek.engine.indexing.planning import is_in_place
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.file_facts import FileFacts, load_file_facts
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import SPEECH, Network
from shotseek.engine.library.records import Video
from shotseek.engine.library.transcripts import (
    Cue,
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
from shotseek.engine.neural.host import AnyHost, Host
from shotseek.engine.neural.models import fetch_whisper, language_of
from shotseek.engine.neural.utterances import RATE, Utterance
from shotseek.engine.progress import Progress

CHUNK_SECONDS = 120.0  # of sound: what is held in memory
_FINISHED = "all"  # a transcript's stamp is this, or else the seconds that it has reached
_ALL_TRACKS = "all tracks"  # the same for a video of which an earlier release heard one track, or none
_CHUNKS_A_TASK = 15  # on a cluster
_QUIET_AT_ONCE = 200  # videos with nothing said, in one transaction

Starts = dict[Video, float]  # the seconds at which to go on
Chunk = tuple[list[Utterance], float]  # its lines, and the time that it reached
Heard = tuple[Video, list[Utterance], float]  # one of a video's chunks
Listener = Callable[[np.ndarray, bool], Chunk]


def transcribe_videos(
    library: StoredLibrary, host: Host | NetworkCluster, report: IndexReport, progress: Progress
) -> None:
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
    unfinished, unsaved = dict[Video, list[Cue]](), dict[Video, Transcript]()
    if isinstance(host, NetworkCluster):
        heard = _on_cluster(host, network, starts, report, progress)
    else:
        heard = _here(host, network, starts, report, progress)
    try:
        for video, lines, reached in heard:
            if video not in unfinished:
                resumed = starts[video] > 0
                unfinished[video] = (
                    load_named(library, Origin.RECOGNISED, name, [video.id])[video.id] if resumed else []
                )
            cues = unfinished.pop(video) + cues_in(video.track, lines)
            if goes_on := reached < _seconds(video):
                unfinished[video] = cues
            unsaved[video] = Transcript(name, cues, stamp=str(reached) if goes_on else finished[video.id])
            if lines or goes_on or len(unsaved) >= _QUIET_AT_ONCE:
                save_recognised(library, unsaved)
                unsaved = {}
            report.transcribed += [video.path] * bool(cues and not goes_on)
    finally:
        if unsaved:
            save_recognised(library, unsaved)


def _here(host: Host, network: Network, starts: Starts, report: IndexReport, progress: Progress) -> Iterator[Heard]:
    listen, total, before = _listener(host, network, progress), sum(map(_seconds, starts)), 0.0
    for video, start in starts.items():
        progress.report(stage := f"Transcribing {video.path.name}", (before + start) / total)
        try:
            for lines, reached in _chunks(video, start, listen):
                yield video, lines, reached
                progress.report(stage, (before + reached) / total)
        except UnreadableVideoError:
            report.awaited.add(video.path)
        before += _seconds(video)


def _on_cluster(
    cluster: NetworkCluster, network: Network, starts: Starts, report: IndexReport, progress: Progress
) -> Iterator[Heard]:
    """Where one chunk ends depends on what is said, so a long video is heard in turns, and not side by side."""
    while starts:
        jobs = [
            Job(video, min(_seconds(video) - start, _CHUNKS_A_TASK * CHUNK_SECONDS), (network, start))
            for video, start in starts.items()
        ]
        starts = {}
        for video, chunks in cluster.run(_some_chunks, jobs, "Transcribing", report, progress):
            yield from ((video, lines, end) for lines, end in chunks)
            if chunks and (reached := chunks[-1][1]) < _seconds(video):
                starts[video] = reached


def _some_chunks(host: AnyHost, video: Video, progress: Progress, network: Network, start: float) -> list[Chunk]:
    chunks = []
    for chunk in islice(_chunks(video, start, _listener(host, network, progress)), _CHUNKS_A_TASK):
        progress.check()
        chunks.append(chunk)
    return chunks


def _listener(host: AnyHost, network: Network, progress: Progress) -> Listener:
    """The model is fetched only once there is sound."""
    language = list(filter(None, [language_of(network)]))
    folder = cache(lambda: fetch_whisper(host, network.name, progress))
    return lambda samples, is_last: host.call(progress, "speech.transcribe", folder(), samples, is_last, *language)


def _is_mixed(facts: FileFacts) -> bool:
    return len(facts.sound) > 1 and any(track.channels < 2 for track in facts.sound)


def _seconds(video: Video) -> float:
    return video.track.seconds(video.track.duration)


def _chunks(video: Video, start: float, listen: Listener) -> Iterator[Chunk]:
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
