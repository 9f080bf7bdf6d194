"""One video, from its file to shots, keyframes and features. This runs in a worker process."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from shotseek.engine.features.faces import has_frontal_face
from shotseek.engine.features.streams import STREAMS
from shotseek.engine.library import stores
from shotseek.engine.library.records import Track
from shotseek.engine.library.writer import AnalysedVideo
from shotseek.engine.media.keyframes import choose_keyframes, thumbnail
from shotseek.engine.media.pieces import pieces
from shotseek.engine.media.reader import VideoReader


def analyse(path: Path, spool: Path, *, whole: bool, report: Callable[[float], None]) -> AnalysedVideo:
    """Features and thumbnails go to files in `spool`, so that memory does not grow with the video."""
    files = {name: spool / name for name in stores.current_stores()}
    shots: list[tuple[int, int, bool]] = []
    keyframes: list[tuple[int, bool | None, int, int]] = []
    with ExitStack() as stack:
        reader = stack.enter_context(VideoReader(path, threads=1))
        outputs = {name: stack.enter_context(file.open("wb")) for name, file in files.items()}
        pictures = outputs[stores.KEYFRAMES]
        shot_start, faces = 0, []
        for piece in pieces(reader, find_cuts=not whole):
            for name, stream in STREAMS.items():
                outputs[stores.stream_store(name)].write(stores.feature_bytes(stream.compute(piece)))
            chosen = choose_keyframes(piece)
            middle = chosen[len(chosen) // 2]
            faces.append(has_frontal_face(middle.picture))
            for sample in chosen:
                if not keyframes or sample.time > keyframes[-1][0]:
                    face = faces[-1] if sample is middle else None
                    keyframes.append((sample.time, face, pictures.tell(), pictures.write(thumbnail(sample.picture))))
            if piece.ends_shot:
                shots.append((shot_start, piece.end, any(faces)))
                shot_start, faces = piece.end, []
            report(min(1.0, float(piece.end * reader.time_base) / (reader.stated_seconds or float("inf"))))
        track = Track(reader.time_base, reader.origin, shot_start, reader.geometry.width, reader.geometry.height)
        return AnalysedVideo(track, shots, keyframes, files, reader.damage)
