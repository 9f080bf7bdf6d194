import shutil

import numpy as np
import pytest
from footage import action, write_video

from shotseek.engine.api import CancelledError, Library, Progress, Settings, ShotseekError
from shotseek.engine.library import compacting, disks
from shotseek.engine.library.embeddings import save_embeddings
from shotseek.engine.library.patches import PATCHES
from shotseek.engine.library.placement import Placement
from shotseek.engine.library.stores import files_in
from shotseek.engine.streams.registry import decoded_streams


@pytest.fixture(scope="module")
def worn_folder(indexed, tmp_path_factory):
    """With videos removed from between the others, and shots edited in two."""
    with Library(shutil.copytree(indexed, tmp_path_factory.mktemp("worn") / "library")) as public:
        public.split_shot("a-reel.mp4", 0.6)
        public.merge_shots("a-reel.mp4", 2.2)
        public.split_shot("rise3.mp4", 0.8)
        public.remove(["back1.mp4", "rise2.mp4", "sink0.mp4"])
        for name in ("rise4.mp4", "back0.mp4", "rise0.mp4"):
            public.saved_search().mark(name, wanted=name != "back0.mp4")
    return public.folder


@pytest.fixture
def worn(worn_folder, tmp_path):
    with Library(shutil.copytree(worn_folder, tmp_path / "library")) as public:
        yield public


def features(public):
    stored, catalogue = public._stored, public._stored.catalogue()
    places = [Placement(catalogue, stream, part) for stream in decoded_streams() for part in stream.parts]
    rows = {each.store: each.values[each.as_edited(np.array([*catalogue.videos]))[0]].tobytes() for each in places}
    return rows, [(shot, stored.keyframes(shot.span, 9)) for shot in public.shots()], public.saved_search().marks()


def answers(public):
    choices = Settings(), Settings(method="rbf", stream="colour")
    return [public.rank(public.saved_search().query, each).table() for each in choices]


def stored_bytes(public):
    return sum(path.stat().st_size for path in files_in(public.folder))


def assert_sound(public):
    report = public.check()
    assert (report.mended, report.remaining) == ([], [])


def test_it_leaves_only_what_counts_and_changes_no_answer(worn, shotseek):
    before, size = (features(worn), answers(worn)), stored_bytes(worn)
    status, _, messages = shotseek("compact", worn.folder)
    assert status == 0 and messages.startswith("Gave back")
    assert (features(worn), answers(worn)) == before
    with worn._stored.database.reading() as connection:
        (pictures,) = connection.execute("SELECT sum(size) FROM keyframes").fetchone()
        assert connection.execute("PRAGMA freelist_count").fetchone() == (0,)
    vocabulary = worn._stored.catalogue().stores["vocabulary-v1-1"].size
    assert stored_bytes(worn) == sum(map(len, before[0][0].values())) + pictures + vocabulary < size
    assert_sound(worn)
    files = set(files_in(worn.folder))
    assert "no space to give back" in worn.compact().summary and set(files_in(worn.folder)) == files


def test_it_can_be_stopped_between_streams_and_go_on(worn):
    before, start = features(worn), worn._stored.revision()
    progress = Progress(lambda *_: worn._stored.revision() > start + 3 and progress.cancel())
    with pytest.raises(CancelledError):
        worn.compact(progress=progress)
    assert features(worn) == before and len(worn._stored.catalogue().edited) == 2
    assert_sound(worn)
    worn.compact()
    assert features(worn) == before and not worn._stored.catalogue().stores[PATCHES].size


def test_a_program_that_has_the_library_open_reads_on_and_marks_meanwhile(worn):
    expected, marks = features(worn)[0], []
    with Library(worn.folder) as other:
        old = other._stored.catalogue()  # it has mapped nothing yet
        worn.compact(progress=Progress(lambda *_: marks or marks.append(other.rate("rise0.mp4", 4))))
        motion = Placement(old, stream := decoded_streams()[0], stream.rows)
        assert not old.stores[motion.store].path.exists()
        assert motion.values[motion.as_edited(np.array([*old.videos]))[0]].tobytes() == expected[motion.store]
        assert features(other)[0] == expected and len(other.ratings()) == 1


def test_edits_are_undone_and_redone_and_footage_added_afterwards(library, tmp_path):
    with Library(library.folder) as public:
        whole, split = features(public)[0], public.split_shot("a-reel.mp4", 0.6)
        edited, undone = features(public)[0], split.undo()
        public.compact()  # no video moves, but the bytes that a redo would use are gone
        redone = undone.undo()
        assert features(public)[0] == edited
        public.compact()
        redone.undo()
        assert features(public)[0] == whole
        assert public.index(write_video(tmp_path / "new.mp4", action("rise", 5, 20))).shots == 1
        assert_sound(public)


def test_embeddings_of_removed_videos_go_and_those_made_meanwhile_stay(embedded, monkeypatch):
    with Library(embedded) as public:
        public.remove(["blue-back0.mp4", "red-rise0.mp4"])
        stored, before = public._stored, public.search(text="red").table()
        network, video = stored.catalogue().networks["image"], public.shot("red-rise1.mp4").span.video_id
        size, late = stored.catalogue().stores[network.store].size, {10**7: np.eye(12)[3] / 2}
        copied = compacting._Compaction._copied

        def copy_and_embed(self, parts, copy):
            if copy.name == network.store and not copy.size:
                save_embeddings(stored, network, {stored.catalogue().videos[video].source.fingerprint: late})
            return copied(self, parts, copy)

        shutil.copytree(embedded, twin := embedded.parent / "twin")
        with Library(twin) as other:
            other.compact()
            assert other.search(text="red").table() == before
        monkeypatch.setattr(compacting._Compaction, "_copied", copy_and_embed)
        public.compact()
        data = stored.catalogue().mapped(network.store)
        assert len(data) < size and data[-12:].tolist() == [0, 0, 0, 100, *[0] * 8]
        assert_sound(public)


def test_damage_is_not_given_a_good_checksum(worn):
    with (worn.folder / "stores" / "colour-v1").open("r+b") as file:
        file.write(b"\xff" * 8)
    with pytest.raises(ShotseekError, match="colour-v1 is damaged"):
        worn.compact()
    assert "a-reel.mp4: colour" in str(worn.check())
    before = features(worn)
    worn.compact()
    assert features(worn) == before


def test_too_little_room_is_told_and_nothing_is_lost(worn, monkeypatch):
    before = features(worn)
    monkeypatch.setattr(disks, "free_bytes", lambda _: 100_000)
    with pytest.raises(ShotseekError, match="more free space"):
        worn.compact()
    assert features(worn) == before
