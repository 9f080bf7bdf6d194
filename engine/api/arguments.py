"""The ways in which a caller may name files, shots and videos."""

import os
from collections.abc import Iterable
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import find_called, find_instant, find_videos, videos_called, videos_under
from shotseek.engine.library.records import Shot, Video
from shotseek.engine.search.ranking import Hit, ShotName, span_of
from shotseek.engine.timeline import Span

FilePath = str | os.PathLike[str]
Shots = ShotName | Iterable[ShotName]
VideoName = FilePath | Hit | Shot | Span  # a shot stands for its video
Videos = VideoName | Iterable[VideoName]


def path_of(file: FilePath) -> Path:
    return Path(file).expanduser()


def each_of(names: Shots) -> Iterable[ShotName]:
    """One may stand for a list of one."""
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else names


def spans_of(catalogue: Catalogue, shots: Shots | None) -> list[Span]:
    """In the order given, without repeats."""
    return [] if shots is None else list(dict.fromkeys(span_of(catalogue, shot) for shot in each_of(shots)))


def instants_of(catalogue: Catalogue, shots: Shots) -> list[Span]:
    """As `spans_of`, where FILE@SECONDS is that very time."""
    return [
        find_instant(catalogue, shot) if isinstance(shot, str) else span_of(catalogue, shot) for shot in each_of(shots)
    ]


def stretches_of(catalogue: Catalogue, places: Shots, *, instants: bool = False) -> list[Span]:
    """As `spans_of`, where a video or a folder stands for all of its time."""
    spans: list[Span] = []
    for place in each_of(places):
        name = os.fspath(place) if isinstance(place, str | os.PathLike) else ""
        is_video = name and not name.isdigit() and videos_called(catalogue, name)
        videos = [find_called(catalogue, name)] if is_video else videos_under(catalogue, name)
        whole = [Span(video.id, 0, video.track.duration) for video in videos]
        spans += whole or (instants_of if instants else spans_of)(catalogue, place)
    return spans


def shot_at(catalogue: Catalogue, span: Span) -> Shot:
    return catalogue.shot(catalogue.rows_under(span)[0], span)


def instant_in(catalogue: Catalogue, shot: ShotName, at: float | None) -> Span:
    """One tick of a shot: at those seconds of its video, or else in its middle."""
    span = span_of(catalogue, shot)
    track = catalogue.videos[span.video_id].track
    start, end = track.seconds(span.start), track.seconds(span.end)
    if at is not None and not start <= at <= end:
        raise ShotseekError(f"{at:g} s is outside the shot, which runs from {start:g} to {end:g} s of its video.")
    tick = (span.start + span.end) // 2 if at is None else min(max(track.ticks(at), span.start), span.end - 1)
    return Span(span.video_id, tick, tick + 1)


def video_of(catalogue: Catalogue, video: VideoName) -> Video:
    if isinstance(video, Hit | Shot | Span):
        return catalogue.videos[span_of(catalogue, video).video_id]
    return find_called(catalogue, str(video))


def video_ids_of(catalogue: Catalogue, videos: Videos, *, by_stem: bool = False) -> set[int]:
    """A folder stands for the videos under it. With `by_stem`, a name may lack its suffix."""
    found: list[Video] = []
    for each in each_of(videos):
        if isinstance(each, Hit | Shot | Span):
            found.append(video_of(catalogue, each))
        else:
            found += find_videos(catalogue, str(each), by_stem=by_stem)
    return {video.id for video in found}
