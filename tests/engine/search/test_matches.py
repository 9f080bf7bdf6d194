"""No threshold, filter or scorer overrules a mark or a label."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from coded_takes import ranges
from hypothesis import given
from hypothesis import strategies as st
from rankings import ranking_of

from shotseek.engine.api import ConceptSettings, Library, Settings, ShotseekError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.search.verdicts import Verdicts
from shotseek.engine.timeline import Span


def places(rows):
    return {(Path(row["video"]).stem, float(row["start"]), float(row["end"])) for row in rows}


def counts(ranking, threshold=None):
    return {Path(row["video"]).stem: row["count"] for row in ranking.per_video(threshold)}


def exported(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture(scope="module")
def catalogue(indexed):
    with StoredLibrary(indexed) as library:
        return library.catalogue()


spans = st.builds(
    lambda video, start, size: Span(video, start, start + size), *map(st.integers, (1, 0, 1), (2, 30, 12))
)


@given(st.dictionaries(spans, st.booleans(), max_size=6), st.sets(st.integers(0, 40), min_size=2), st.randoms())
def test_the_matches_are_the_wanted_spans_and_good_hits_in_time_of_which_nothing_was_said(
    catalogue, marks, cuts, random
):
    def ticks(some):
        return {(span.video_id, tick) for span in some for tick in range(span.start, span.end)}

    hits = [Span(1, *pair) for pair in zip(sorted(cuts), sorted(cuts)[1:], strict=False)]
    scores = [random.randint(-2, 2) for _ in hits]
    wanted, unwanted = ([span for span in marks if marks[span] is side] for side in (True, False))
    ranking = replace(ranking_of(catalogue, hits, scores), verdicts=Verdicts(catalogue, wanted, unwanted))
    for threshold in (-np.inf, 0, 2, np.inf):
        found = ranking.matching(threshold)
        own, others = (
            [Span(*each) for each in found.spans[side].tolist()] for side in (found.confirmed, ~found.confirmed)
        )
        good = [hit for hit, score in zip(hits, scores, strict=True) if score >= threshold]
        assert sorted(own) == sorted(wanted)
        assert ticks(others) <= ticks(good) - ticks(marks)
        assert {hit for hit in good if not ticks([hit]) & ticks(marks)} <= set(others)
        assert ranking.matcher.count(threshold) == len(found) == sum(each.count for each in found.tallies().values())
        seconds = catalogue.videos[1].track.seconds(len(ticks(own + others)))
        assert sum(each.seconds for each in found.tallies().values()) == pytest.approx(seconds)


def test_marks_stand_whichever_scorer_leads_and_whatever_the_filters(embedded, tmp_path):
    (tmp_path / "take.srt").write_text(
        "1\n00:00:11,000 --> 00:00:12,000\nHello\n\n2\n00:00:24,000 --> 00:00:25,000\nHello"
    )
    with Library(embedded) as library:
        library.import_subtitles(tmp_path / "take.srt")
        for colour in ("red", "green"):
            library.label([f"{colour}-rise0.mp4", f"{colour}-back0.mp4"], colour)
        library.train_concepts(ConceptSettings(system="baseline", gaussians=2))
        for words in ({}, {"text": "red"}, {"concept": "red"}, {"said": "hello"}):
            for like, settings in (([], None), (["take.mp4@2-4"], Settings(min_seconds=2.2, no_faces=True))):
                if like or words:
                    ranking = library.search(like, ["take.mp4@10-15", "red-rise1.mp4"], settings=settings, **words)
                    every = places(ranking.matches(-1e9))
                    assert every and not any(name == "take" and start < 15 and end > 10 for name, start, end in every)
                    assert counts(ranking, -1e9)["red-rise1"] == 0
                    assert (("take", 2, 4) in places(ranking.matches(1e9))) == bool(like)


def test_a_concepts_counts_are_the_persons_where_they_have_labelled(trained):
    sunny = {Path(row["video"]).stem for row in trained.labels() if row["concept"] == "sun"}
    others = {Path(row["video"]).stem for row in trained.labels()} - sunny
    ranking = trained.search(concept="sun")
    for threshold in (-1e9, None, 1e9):
        found = counts(ranking, threshold)
        assert {found[name] for name in sunny} == {1} and {found[name] for name in others} == {0}
    assert sum(counts(ranking, 1e9).values()) < sum(counts(ranking).values()) < sum(counts(ranking, -1e9).values())
    first = min(sunny)
    assert counts(trained.search(unlike=f"{first}.png", concept="sun"))[first] == 0


def test_a_concept_counts_moments_and_says_when_it_counts_whole_takes(coded, shotseek):
    coded.train_concepts(ConceptSettings(system="baseline", gaussians=2))
    ranking = coded.search(concept="rise", settings=Settings(moments=True))
    assert {("one", 0, 3), ("two", 12, 15)} <= places(ranking.matches(1e9)) <= places(ranking.table())
    assert all(row["end"] - row["start"] < 21 for row in ranking.matches())
    coded.label("one.mp4", "indoor")
    coded.train_concepts(ConceptSettings(system="maxent", features="C"))
    ranking = coded.search(concept="indoor")
    whole = [row for row in ranking.matches(-1e9) if row["end"] - row["start"] == 21 and not row["mark"]]
    said = shotseek("search", coded.folder, "--concept", "indoor", "--moments", "--per-video", "--threshold", -99)[2]
    assert whole and f"{len(whole)} whole take" in said


def test_counts_and_exports_agree_and_the_printed_threshold_gives_them_again(coded, shotseek, tmp_path):
    query = [coded.folder, "--like", *ranges("one", "rise")[:2], "--unlike", "one.mp4@18-21"]

    def count(*flags):
        _, output, messages = shotseek("search", *query, "--per-video", "--json", *flags)
        return list(map(json.loads, output.splitlines())), re.search(r"scoring (\S+) or more", messages)[1]

    usual, printed = count()
    assert count("--threshold", printed) == (usual, printed) and usual[0]["threshold"] == float(printed)
    strict = [(row["count"], row["confirmed"], row["seconds"]) for row in count("--threshold", "99,5")[0]]
    assert strict == [(2, 2, 6), (0, 0, 0), (0, 0, 0)]

    for name, flags in {"usual": ["--matches"], "strict": ["--threshold", 99], "all": ["--top", 0]}.items():
        assert shotseek("export", *query, *flags, "-o", tmp_path / f"{name}.csv")[0] == 0
    assert len(exported(tmp_path / "usual.csv")) == sum(row["count"] for row in usual)
    assert [row["mark"] for row in exported(tmp_path / "strict.csv")] == ["wanted"] * 2
    every = exported(tmp_path / "all.csv")
    assert places(row for row in every if row["mark"] == "unwanted") == {("one", 18, 21)}
    assert "Left out 1 unwanted hit" in shotseek("export", *query, "--top", 0, "-o", tmp_path / "all.edl")[2]
    assert (tmp_path / "all.edl").read_text().count("FROM CLIP NAME") == len(every) - 1
    assert "that you marked" in shotseek("export", *query, "--top", 1, "-o", tmp_path / "top.csv")[2]
    for flags in (["--matches", "--top", 3], ["--all", "--threshold", 1]):
        assert (
            shotseek("export", *(query[:1] if "--all" in flags else query), *flags, "-o", tmp_path / "no.csv")[0] == 2
        )


def test_a_filter_says_what_it_drops_and_a_wanted_mark_is_still_exported(coded, tmp_path):
    ranking = coded.search("one.mp4@0-3", settings=Settings(max_seconds=0.5))
    assert not ranking and re.search(r"leaves out \d+ moments of over 0.5 s", ranking.notice)
    assert "1 of yours that the list leaves out" in str(coded.export(ranking, tmp_path / "out.csv", matches=True))
    assert places(exported(tmp_path / "out.csv")) == {("one", 0, 3)}
    with pytest.raises(ShotseekError, match="must be a number"):
        ranking.per_video(np.nan)
