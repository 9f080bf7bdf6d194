import json
from contextlib import suppress
from dataclasses import asdict
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shotseek.engine.api import Library, Settings, ShotseekError
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.ratings import Ratings
from shotseek.engine.search.conditions import OPERATORS, Condition, words_in
from shotseek.engine.search.fields import FIELDS, checked
from shotseek.engine.search.filtering import stars_of
from shotseek.engine.timeline import Span

CAMERA, PHONE = ["1/A0118.mxf"], ["10/Café.mov"]
AWKWARD = st.text(' \n"“”=!~<>≥:-/,.019aé²٣tGB', max_size=12)


@settings(max_examples=150)
@given(st.sampled_from(["camera", "Rights holder", "権利"]), st.sampled_from(OPERATORS), AWKWARD)
def test_a_condition_reads_back_as_it_was_written(field, operator, value):
    assert Condition.parsed(str(Condition(field, operator, value))) == Condition(field, operator, value)


@settings(max_examples=300)
@given(st.sampled_from(["", "title", *FIELDS]), st.sampled_from(["", *OPERATORS]), AWKWARD)
def test_any_text_is_a_condition_or_is_refused_in_words(field, operator, value):
    with suppress(ShotseekError):
        condition = checked(field + operator + value)
        assert Condition.parsed(str(condition)) == condition
    if words := words_in(value):
        assert words_in(Condition.of_words(value).value) == words


def test_conditions_on_files(found):
    cases = {
        ("camera=FX6", "Camera == sony", "camera~ilme", "codec=MPEG-2", "name~a0118", "name=a0118", "sound=2"): CAMERA,
        (
            "timecode>=10:00:00:00",
            "timecode=10:00",
            "timecode!=",
            "reel=a001",
            "width>200px",
            "rate=25 fps|a01",
        ): CAMERA,
        ("recorded=2020", "recorded<=2020-03", "recorded=March 2020", "recorded=4 Mar 2020 6:06 am"): CAMERA,
        ("recorded=2020/3/4", "recorded=20200304", "recorded=03/2020", "recorded<25.03.2020"): CAMERA,
        ("recorded>2020-03", "recorded=12/31/2021", "recorded≥Dec 31st, 2021", "CAFE", "camera=iphone 12"): PHONE,
        ("rate=29.97", "rate=29,97", "rate=30000/1001", "rate>25", "height>=160p", "codec=H.264|sound!=0"): PHONE,
        ("camera=FX", "camera=iPhone 1", "rate=30", "size>2GB", "size<1 kB", "folder=day", "timecode>10:00"): [],
        ("folder=day 1", "folder=shoot\\Day 1\\", "folder!~10"): ["1/0042.mp4", *CAMERA, "1/clip10.mp4"],
        ("sound=0|clip 2", "recorded=|name~2|folder=day 10"): ["10/clip2.mp4"],
    }
    for conditions, names in cases.items():
        for each in conditions:
            assert found(*each.split("|")) == names, each


def test_conditions_on_a_catalogues_columns(found, imported):
    imported(
        "file,Title,Rights holder,Date,Copies,Size\n"
        "A0118,Tromsø at dawn,CC BY 4.0,1987-05-03,9,big\n"
        "Café,Red fox,All rights,03/04/1991,10,\n"
    )
    for each in ("rights_holder~cc by", "date<1990", "date=1987-05", "copies<10", "tromso DAWN", "catalogue size=BIG"):
        assert found(each) == CAMERA, each
    for each in ("date>=1991", "copies>9", '"red fox"', "title<s", "title=“red fox”"):
        assert found(each) == PHONE, each
    assert found("date=1991-03") == found('"fox all"') == found("title~%") == []
    assert len(found("title=")) == 4
    assert found(sort="copies")[:2] == found(sort="date")[:2] == CAMERA + PHONE


def test_a_mistake_is_named(archive):
    causes = {
        "camra=FX6": 'Did you mean "camera"\\? The fields are name, folder',
        "recorded>04/03/2020": "2020-03-04 or 2020-04-03",
        "recorded=2020-02-30": "takes a date",
        "size>1,500MB": "thousands",
        "rating>=6": "0 to 5 stars",
        "camera>3": "one of = != ~ !~",
        "name~": "needs a value",
        "=3": "needs a field",
        " ": "empty",
    }
    for condition, cause in causes.items():
        with pytest.raises(ShotseekError, match=cause):
            archive.shots(condition)
    with pytest.raises(ShotseekError, match="no field"):
        archive.create_search("Typo", settings=Settings(where="camra=FX6"))


def test_stars_of_many_spans_are_those_of_each(library):
    catalogue, random = library.catalogue(), np.random.default_rng(0)
    stars, spans = {}, []
    for video in catalogue.videos.values():
        edges = np.unique(random.integers(0, video.track.duration, 8)).tolist()
        stars |= {Span(video.id, *pair): int(random.integers(1, 6)) for pair in list(pairwise(edges))[::2]}
        spans += [Span(video.id, *sorted(random.choice(video.track.duration, 2, False).tolist())) for _ in range(20)]
    ratings = Ratings(stars | {Span(999, 0, 10): 5})
    assert stars_of(catalogue, ratings, span_array(spans)).tolist() == list(map(ratings.of, spans))
    shots = map(catalogue.span, range(catalogue.listed))
    assert stars_of(catalogue, ratings, catalogue.shots).tolist() == list(map(ratings.of, shots))


def test_labels_and_ratings_filter_lists_and_queries_as_soon_as_they_change(library, shotseek):
    with Library(library.folder) as api:

        def hits(*where):
            ranking = api.search("rise0.mp4", settings=Settings(where=where, method="linear"))
            assert {hit.shot for hit in ranking} == set(api.shots(where))
            return sorted(hit.shot.video.stem for hit in ranking)

        assert api.search("rise0.mp4", settings=Settings(where="label=dog")).notice.endswith('labelled "dog".')
        api.label(["rise1.mp4", "sink1.mp4@0-0.2", "a-reel.mp4@1.5"], "Dog")
        api.rate(["rise1.mp4", "rise2.mp4"], 4)
        assert hits("label=DOG") == hits("label!=") == ["a-reel", "rise1", "sink1"]
        assert hits("rating>=3", "label!=dog") == ["rise2"]
        assert hits("label!=dog", "reel", "seconds>1.3") == ["a-reel"]
        assert api.videos(["label!=dog", "reel"]) == []
    status, out, _ = shotseek("shots", library.folder, "--where", "rating=4", "--where", "label=dog", "--json")
    assert (status, json.loads(out)["video"][-9:]) == (0, "rise1.mp4")


def test_a_moment_goes_by_its_own_span(library):
    with Library(library.folder) as api:
        api.label("rise4.mp4@1.8-1.9", "dog")

        def hits(*where):
            ranking = api.search("rise4.mp4@0-0.6", settings=Settings(where=["name=rise4", *where], moments=True))
            return {(hit.shot.start, hit.shot.end) for hit in ranking}

        assert (0, 0.6) in hits("label!=dog")  # though its take has the label
        assert all(end <= 1.8 for _, end in hits("label!=dog"))
        assert all(end > 1.8 for _, end in hits("label=dog"))


def test_conditions_are_kept_with_a_search_and_its_file(archive, tmp_path, shotseek):
    chosen = Settings(where=("camera=FX6", "dawn"))
    assert chosen.filters and Settings(**json.loads(json.dumps(asdict(chosen)))) == chosen
    flags = "--where", "camera=FX6", "--where", "dawn"
    search = archive.create_search("Dawn", settings=chosen)
    search.update(said="dawn")
    search.export(tmp_path / "dawn.shotseek-search")
    search.delete()
    assert archive.import_search(tmp_path / "dawn.shotseek-search").search.settings == chosen
    assert shotseek("searches", "save", archive.folder, "Typed", "--like", "A0118.mxf", *flags)[0] == 0
    assert archive.saved_search("Typed").settings == chosen
