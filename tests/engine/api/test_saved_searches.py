import shutil

import pytest

from shotseek.engine.api import Library, Query, Settings, ShotseekError


def marks(search):
    return [(row["video"].rpartition("/")[2], row["start"], row["end"], row["wanted"]) for row in search.marks()]


def test_a_search_is_saved_at_once_and_ranks_as_its_query_does(opened):
    settings, query = Settings(method="linear"), opened.query(["rise0.mp4", "rise1.mp4"])
    made = opened.create_search("Up", query)
    made.mark("sink0.mp4", wanted=False)
    made.update(settings=settings)
    made.rename(" Going  up ")
    made.make_current()
    with Library(opened.folder) as other:
        found = other.saved_search()
        assert (found, found.name, found.settings) == (made, "Going up", settings)
        assert found.rank()[:] == opened.search(query.like, "sink0.mp4", settings=settings)[:]
        assert [each.name for each in other.searches()] == ["Search 1", "Going up"]


def test_a_mark_replaces_one_on_much_the_same_range_and_undoing_brings_that_back(opened):
    search = opened.saved_search()
    search.mark(["a-reel.mp4@0-1", "a-reel.mp4@2-3"])
    before = marks(search)
    change = search.mark(["a-reel.mp4@0.4-1.2", "a-reel.mp4@2.4-3.6", "a-reel.mp4@0.2-1.2"], wanted=False)
    after = [("a-reel.mp4", 2, 3, True), ("a-reel.mp4", 2.4, 3.6, False), ("a-reel.mp4", 0.2, 1.2, False)]
    assert marks(search) == after
    redo = change.undo()
    assert sorted(marks(search)) == before
    redo.undo()
    assert marks(search) == after


def test_undoing_leaves_later_marks_and_other_searches_alone(opened):
    first, second = opened.saved_search(), opened.create_search("Other", opened.query("rise0.mp4"))
    change = first.mark(["rise0.mp4", "rise1.mp4"])
    first.mark("rise2.mp4")
    change.undo()
    assert [[row[0] for row in marks(each)] for each in (first, second)] == [["rise2.mp4"], ["rise0.mp4"]]
    first.unmark(first.query.like)
    assert not first.marks()


def test_one_unknown_shot_marks_none(opened):
    with pytest.raises(ShotseekError, match="no video called lost"):
        opened.saved_search().mark(["rise0.mp4", "lost.mp4"])
    assert not opened.saved_search().marks()


def test_words_are_tidied_kept_and_taken_out_one_by_one(opened):
    search = opened.saved_search()
    search.update(concept=" Open  Water", said=" ahoy ", text="a boat")
    search.update(text="")
    assert (search.query.concept, search.query.said, search.query.text) == ("open water", "ahoy", "")


def test_a_deleted_search_never_stands_for_a_later_one(opened):
    for old in (opened.saved_search(), opened.create_search("Old")):
        old.delete()
    new = opened.create_search("New")
    with pytest.raises(ShotseekError, match="no longer"):
        old.mark("rise0.mp4")
    with pytest.raises(ShotseekError, match="already has"):
        new.rename("search 1")
    assert [(each.name, len(each.marks())) for each in opened.searches()] == [("Search 1", 0), ("New", 0)]


def test_shots_overrule_the_examples_of_a_base_query(opened):
    query = opened.query("sink0.mp4", "rise1.mp4", base=opened.query(["rise0.mp4", "rise1.mp4"], "sink0.mp4"))
    names = [[opened.shot(each).video.name for each in shots] for shots in (query.like, query.unlike)]
    assert names == [["rise0.mp4", "sink0.mp4"], ["rise1.mp4"]]


def test_a_search_and_its_marks_come_back_from_their_files(opened, tmp_path):
    search = opened.create_search("Up", opened.query("rise0.mp4@0.2-1", "sink0.mp4"), Settings(states=3))
    before = marks(search)
    search.export(tmp_path / "up.shotseek-search")
    search.export_marks(tmp_path / "marks.csv")
    search.delete()
    imported = opened.import_search(tmp_path / "up.shotseek-search")
    assert (imported.summary, imported.search.settings.states) == ('Imported "Up", with 2 marks.', 3)
    opened.saved_search("Search 1").import_marks(tmp_path / "marks.csv")
    assert [marks(each) for each in opened.searches()] == [before] * 2


def test_unmarking_takes_away_a_mark_on_much_the_same_range_and_no_other(opened):
    search = opened.saved_search()
    search.mark(["a-reel.mp4@0-1", "a-reel.mp4@2-3"])
    search.unmark(["a-reel.mp4@0-1.04", "a-reel.mp4@2-2.2"])
    assert marks(search) == [("a-reel.mp4", 2, 3, True)]


def test_a_query_that_could_never_rank_here_is_refused(opened, tmp_path):
    own = opened.query("rise0.mp4")
    with Library(shutil.copytree(opened.folder, tmp_path / "other")) as other:
        for query, message in (
            (own, "another library"),
            (opened.create_search("Up", own).query, "another library"),
            (Query(["rise0.mp4"]), "made by `Library.query`"),
            (Query(txt="cat"), 'cannot go by "txt"'),
        ):
            for use in (
                other.rank,
                lambda query: other.create_search("New", query),
                lambda query: other.query(base=query),
            ):
                with pytest.raises(ShotseekError, match=message):
                    use(query)
        assert len(other.searches()) == 1


def test_moments_can_be_picked_in_pandas_and_marked(opened):
    ranking, search = opened.search("a-reel.mp4@0.2-0.73", said=None), opened.saved_search()
    assert ranking.has_moments and len(ranking.table(0)) == len(ranking)
    search.mark(ranking.to_pandas()["shot"])
    assert set(search.query.like) == {hit.shot.span for hit in ranking}


def test_a_value_of_the_wrong_kind_is_not_taken_for_a_mark(opened):
    search = opened.saved_search()
    for shot, wanted in (1, "no"), (1, None), (3.0, True), (search, True):
        with pytest.raises(TypeError):
            search.mark(shot, wanted)
    assert not search.marks()
