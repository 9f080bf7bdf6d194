"""Keeping the library's copy of the subtitle files beside its videos up to date."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.discovery import SUFFIXES, is_still, why_not_footage
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import folded
from shotseek.engine.library.records import Video
from shotseek.engine.library.transcripts import Cue, Origin, Transcript, cues_in, load_stamps, save_transcripts
from shotseek.engine.media import subtitles
from shotseek.engine.media.container import cause_of
from shotseek.engine.media.text import Decoding
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import clock
from shotseek.engine.times import parse_timecode

_VIDEOS_AT_ONCE = 200  # in one transaction
_ENGLISH = frozenset({"en", "eng", "english"})
_READER = 2  # in each stamp, so that files are read again when what we make of them changes
_TIMELINE_SECONDS = 1800  # from here on, a first timecode is a timeline's hour and not a few seconds of leader
_LEADER_SECONDS = 120


class _OutsideError(ShotseekError):
    """No cue falls inside the video."""


def cues_for(video: Video, file: Path, timed: Sequence[subtitles.Subtitle], notes: list[str]) -> list[Cue]:
    """An editing program times subtitles by the timeline, whose first timecode the video has too."""
    track, label = video.track, parse_timecode(video.track.timecode or "")
    length, origin = track.seconds(track.duration), label.seconds + label.frames / float(track.rate) if label else 0
    plain, shifted = (sum(each.end > zero and each.start < zero + length for each in timed) for zero in (0, origin))
    from_label = origin >= _TIMELINE_SECONDS and timed[0].start >= origin - _LEADER_SECONDS and shifted >= plain
    if origin and shifted and (from_label or not plain):
        notes.append(f"The times in {file.name} were counted from its video's first timecode, {label}.")
        return cues_in(track, ((start - origin, end - origin, text) for start, end, text in timed))
    if not plain:
        raise _OutsideError(
            f"The subtitles in {file} start at {clock(max(0, timed[0].start))}, and {video.path.name} "
            f"lasts {clock(length)}{f' from timecode {label}' * bool(origin)}. Check that they are for that video."
        )
    return cues_in(track, timed)


def without_sidecars(files: list[Path]) -> list[Path]:
    """A shell's `*` names subtitle files along with their videos, and they are not footage."""
    folders = {file.parent for file in files if _is_subtitles(file)}
    if not folders:
        return files
    sidecars = _sidecars([file for file in files if file.parent in folders])
    claimed = {sidecar for own in sidecars.values() for sidecar in own}
    return [file for file in files if file not in claimed]


def passed_over(files: list[Path], others: list[Path]) -> dict[Path, str]:
    """Why each of the other files in the footage's folders is of no use. A video's subtitles are of use."""
    unpaired = set(without_sidecars([*files, *filter(_is_subtitles, others)]))
    return {
        path: "no video has the name of these subtitles" if _is_subtitles(path) else why_not_footage(path)
        for path in others
        if path in unpaired or not _is_subtitles(path)
    }


def update_sidecars(library: StoredLibrary, files: Iterable[Path], report: IndexReport, progress: Progress) -> None:
    """Read the new and changed ones of these videos, and forget those that have gone."""
    wanted = set(files)
    videos = [each for each in library.catalogue().videos.values() if each.path in wanted and not is_still(each.path)]
    sidecars: dict[Path, list[Path]] = {}
    unlisted = set()
    for folder in {video.path.parent for video in videos}:
        progress.report("Looking for subtitles")
        try:
            listing = [path for path in folder.iterdir() if not path.name.startswith(".")]
        except OSError:
            unlisted.add(folder)
        else:
            sidecars |= _sidecars([path for path in listing if path in wanted or _may_pair(path)])
    stamps, telemetry = load_stamps(library, Origin.SIDECAR), list[str]()
    videos = [
        each for each in videos if (each.path in sidecars or each.id in stamps) and each.path.parent not in unlisted
    ]
    for first in range(0, len(videos), _VIDEOS_AT_ONCE):
        batch, transcripts = {video.id: video for video in videos[first : first + _VIDEOS_AT_ONCE]}, {}
        for number, video in enumerate(batch.values(), first):
            progress.report("Reading subtitles", number / len(videos))
            own = sidecars.get(video.path, [])
            transcripts[video.id] = list(_read(video, own, stamps.get(video.id, {}), report.notes, telemetry))
        changed = save_transcripts(library, Origin.SIDECAR, transcripts, keep_others=False)
        report.subtitled += [batch[video_id].path for video_id in changed]
    if telemetry:
        files_of = counted(len(telemetry), "subtitle file")
        report.notes.append(f"Passed over {files_of} with a camera's readings, and no speech:{listed(telemetry)}")


def _is_subtitles(path: Path) -> bool:
    return path.suffix.lower() in subtitles.SUFFIXES


def _may_pair(path: Path) -> bool:
    return _is_subtitles(path) or path.suffix.lower() in SUFFIXES


def _sidecars(files: list[Path]) -> dict[Path, list[Path]]:
    """Each video's subtitle files. One goes to the videos whose name it fits most closely."""
    by_name = defaultdict(list)
    for file in files:
        if not _is_subtitles(file) and not is_still(file):
            for name in {file.name, file.stem}:
                by_name[file.parent, folded(name)].append(file)
    sidecars = defaultdict(list)
    for file in filter(_is_subtitles, files):
        fitting = (by_name.get((file.parent, folded(name))) for name in subtitles.video_names(file.name))
        videos = next(filter(None, fitting), [])
        for video in [each for each in videos if file.name.startswith(each.stem)] or videos:
            sidecars[video].append(file)
    return sidecars


def _read(
    video: Video, files: list[Path], stamps: dict[str, str], notes: list[str], telemetry: list[str]
) -> Iterator[Transcript]:
    """One that cannot be read keeps the text that it had."""
    for file in sorted(files, reverse=True):  # among equals, the one saved last is shown
        cues, stamp = None, ""
        try:
            status = file.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns} {video.track.timecode} {_READER}"
            if stamp != stamps.get(file.name) and file.is_file():
                timed = subtitles.read_subtitles(file, decoding := Decoding())
                cues = cues_for(video, file, timed, notes)
                notes += decoding.notes
        except OSError as error:
            notes.append(f"Passed over some subtitles. Cannot read {file}: {cause_of(error)}.")
        except subtitles.NotSpeechError:
            cues = []
            telemetry.append(str(file))
        except ShotseekError as error:
            notes.append(f"Passed over some subtitles. {error}")
            if isinstance(error, _OutsideError):
                cues, stamp = [], ""  # to be tried again, as the video may grow
        yield Transcript(file.name, cues, _preference(video.path, file), stamp)


def _preference(video: Path, sidecar: Path) -> int:
    """No language named, then English, which words are stemmed as, then the rest. Forced subtitles say little."""
    tags = folded(sidecar.stem).removeprefix(folded(video.stem)).removeprefix(folded(video.suffix))
    words = set(tags.replace("-", ".").replace("_", ".").split(".")) - {""}
    return 3 if "forced" in words else 0 if not words else 1 if words & _ENGLISH else 2
