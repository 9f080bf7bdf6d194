import numpy as np
import pytest
from footage import numbered, write_video

from shotseek.engine.errors import CancelledError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.indexing.segments import Segment
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.progress import Progress
from shotseek.engine.streams.registry import STREAMS

RATE = 2
CUTS = (40, 59, 121, 180)  # the segments meet at frames 60, 120 and 180


def ends(library):
    catalogue = library.catalogue()
    return [round(RATE * catalogue.shot(row).end) for row in range(len(catalogue.shots))]


@pytest.fixture(scope="module")
def long_video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("long") / "long.mp4", numbered(240, cuts=CUTS), rate=RATE, g="16")


@pytest.mark.long
def test_a_long_video_is_done_in_segments_that_survive_a_stop_and_join_without_a_seam(empty_library, long_video):
    def finished():
        return list(empty_library.folder.glob("scratch/*/*/done"))

    def stop_midway(*_):
        if finished():
            raise CancelledError

    with pytest.raises(CancelledError):
        index_footage(empty_library, [long_video], workers=1, progress=Progress(stop_midway))
    index_footage(empty_library, [])
    kept = finished()[0].parent
    Segment(**vars(Segment.load(kept)) | {"damage": "this segment was not done again"}).save(kept)
    assert index_footage(empty_library, [long_video]).damaged == {long_video: "this segment was not done again"}

    assert ends(empty_library) == [*CUTS, 240]
    catalogue = empty_library.catalogue()
    assert (len(StepRows.of(catalogue, STREAMS["motion"]).values), len(Pieces.of(catalogue).steps.values)) == (
        1200,
        600,
    )
    pieces = Pieces.of(catalogue)
    spans = pieces.spans(np.arange(len(pieces.rows)))
    assert np.array_equal(spans["start"][1:], spans["end"][:-1])
    assert not (empty_library.folder / "scratch").exists()


def test_a_capture_whose_clock_restarts_is_read_to_its_end(empty_library, tmp_path):
    halves = [write_video(tmp_path / f"{count}.ts", numbered(count), rate=RATE).read_bytes() for count in (136, 124)]
    (tmp_path / "joined.ts").write_bytes(b"".join(halves))
    index_footage(empty_library, [tmp_path / "joined.ts"], whole_files=True)
    assert ends(empty_library) == [260]
