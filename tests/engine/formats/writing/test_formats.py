"""Every format is read back by another project's parser."""

import base64
import csv
import io
import shutil
from dataclasses import replace
from fractions import Fraction
from html.parser import HTMLParser
from types import SimpleNamespace
from urllib.parse import unquote
from xml.etree import ElementTree

import av
import cv2
import ir_measures
import numpy as np
import opentimelineio as otio
import pympi
import pytest
from concept_libraries import import_labels
from footage import number_of, numbered, scenery, write_video
from opentimelineio.opentime import from_timecode

from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.formats.coding.exporting import export_labels
from shotseek.engine.formats.reading.annotations import import_marks
from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.formats.writing.annotations import export_marks
from shotseek.engine.formats.writing.excerpts import Excerpt, Export
from shotseek.engine.formats.writing.exporting import FORMATS, write_export
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.labels import load_labels, save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.library.names import find_span, find_video
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

# Each reel's shots are frames 0-19, 20-36 and 37-54. The middle one crosses a minute of timecode.
FILM, PAL, NTSC, STILL = "#film.mkv", '=東京 <b>&"pal".mov', "ntsc.mov", "-still.png"
REELS = {
    FILM: SimpleNamespace(rate=Fraction(24000, 1001), first=None, cut=("00:00:00:20", "00:00:01:13")),
    PAL: SimpleNamespace(rate=Fraction(25), first="01:00:59:00", cut=("01:00:59:20", "01:01:00:12")),
    NTSC: SimpleNamespace(rate=Fraction(30000, 1001), first="01:00:59;00", cut=("01:00:59;20", "01:01:00;09")),
}


@pytest.fixture(scope="module")
def reels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reels")
    for name, reel in REELS.items():
        write_video(
            folder / name,
            numbered(55, cuts=(20, 37)),
            rate=reel.rate,
            tone=(lambda _: 400) if name == PAL else None,
            prepare=lambda stream, first=reel.first: first and stream.metadata.update(timecode=first),
        )
    cv2.imwrite(folder / STILL, scenery(9))
    with StoredLibrary(tmp_path_factory.mktemp("library"), create=True) as library:
        index_footage(library, [folder])
        yield library


@pytest.fixture
def exported(reels, tmp_path):
    """Exports shots, each a name or (video, number), and gives the path."""

    def run(name, *shots, handles=0, progress=None):
        catalogue = reels.catalogue()
        spans = [
            find_span(catalogue, each)
            if isinstance(each, str)
            else catalogue.span(catalogue.rows_of(find_video(catalogue, each[0]).id)[each[1]])
            for each in shots
        ]
        run.job = Export(reels, [Excerpt.of(catalogue, span) for span in spans], "<i>Dives\n& more", handles)
        write_export(
            run.job, FORMATS[name], path := tmp_path / f"out{FORMATS[name].suffixes[0]}", progress or Progress()
        )
        return path

    return run


def timeline_in(path, rate):
    return otio.adapters.read_from_file(str(path), **({"rate": float(rate)} if path.suffix == ".edl" else {}))


def frames_in(track, reel):
    """Each clip's first frame and end, counted from the file's first."""
    zero = from_timecode(reel.first or "00:00:00:00", float(reel.rate))
    ranges = [clip.source_range for clip in track.find_clips()]
    edges = [(each.start_time - zero, each.end_time_exclusive() - zero) for each in ranges]
    return [tuple(round(time.value_rescaled_to(float(reel.rate)), 4) for time in pair) for pair in edges]


@pytest.mark.parametrize("video", REELS)
@pytest.mark.parametrize("name", ["otio", "edl", "xml"])
def test_edit_lists_hold_the_right_frames(exported, name, video):
    reel = REELS[video]
    timeline = timeline_in(exported(name, (video, 1), (video, 2), (video, 0)), reel.rate)
    assert [track.kind for track in timeline.tracks] == ["Video", "Audio"][: 1 + (video == PAL)]
    for track in timeline.tracks:
        assert frames_in(track, reel) == [(20, 37), (37, 55), (0, 20)]
        assert [clip.name for clip in track] == [video] * 3
        assert track.duration().value_rescaled_to(float(reel.rate)) == pytest.approx(55)
    if name != "edl":
        assert unquote(timeline.tracks[0][0].media_reference.target_url).endswith(
            str(exported.job.excerpts[0].video.path)
        )
        assert timeline.global_start_time == from_timecode(f"01:00:00{';' if video == NTSC else ':'}00", reel.rate)


@pytest.mark.parametrize("name", ["otio", "edl", "xml"])
def test_handles_stop_at_the_ends_of_the_video(exported, name):
    timeline = timeline_in(exported(name, (FILM, 0), (FILM, 1), (FILM, 2), handles=0.25), REELS[FILM].rate)
    assert frames_in(timeline.tracks[0], REELS[FILM]) == [(0, 26), (14, 43), (31, 55)]


@pytest.mark.parametrize("name", ["otio", "edl", "csv"])
def test_mixed_rates_import_again_as_the_same_cuts(exported, reels, name):
    path = exported(name, *((video, 1) for video in REELS))
    cuts = read_shot_list(path, reels.catalogue(), None)
    for hit in exported.job.excerpts:
        assert cuts[hit.video] == pytest.approx([hit.span.start, hit.span.end], abs=1)


def test_an_edl_says_each_sources_mode_and_counts_at_its_rate(exported):
    lines = exported("edl", (NTSC, 1), (PAL, 1), (FILM, 1), (NTSC, 0)).read_text().splitlines()
    assert [" ".join(line.split()) for line in lines if line[:1] in ("F", "0")] == [
        "FCM: DROP FRAME",
        "001 AX V C 01:00:59;20 01:01:00;09 01:00:00;00 01:00:00;17",
        "FCM: NON-DROP FRAME",
        "002 AX B C 01:00:59:20 01:01:00:12 01:00:00;17 01:00:01;07",
        "003 AX V C 00:00:00:20 00:00:01:13 01:00:01;07 01:00:01;28",
        "FCM: DROP FRAME",
        "004 AX V C 01:00:59;00 01:00:59;20 01:00:01;28 01:00:02;18",
    ]
    assert "29.97" in exported.job.notes[0] and "23.976 and 25" in exported.job.notes[1]


def test_an_edl_refuses_more_events_than_it_can_number(exported, tmp_path):
    with pytest.raises(ShotseekError, match="999 shots at most"):
        exported("edl", *[STILL] * 1000)
    assert not list(tmp_path.iterdir())


def test_xml_counts_a_clip_of_another_rate_at_the_sequences_and_stays_inside_the_shot(exported):
    path = exported("xml", (NTSC, 1), (NTSC, 0), (PAL, 1), STILL)
    picture, sound = timeline_in(path, None).tracks
    start, end = frames_in(picture, REELS[PAL])[2]
    assert 20 <= start < 21 and 36 < end <= 37
    assert picture[3].duration().value == 90
    assert sound[1].range_in_parent() == picture[2].range_in_parent()
    root = ElementTree.parse(path)
    assert {item.findtext("rate/timebase") for item in root.iter("clipitem")} == {"30"}
    assert [each.text for each in root.iterfind(".//file/timecode/displayformat")] == ["DF", "NDF", "NDF"]
    ids = [item.get("id") for item in root.iter("clipitem")]
    assert len(set(ids)) == 5 and {each.text for each in root.iter("linkclipref")} == {ids[2], ids[4]}


def test_otio_keeps_sound_under_its_picture_past_silent_clips(exported):
    picture, sound = timeline_in(exported("otio", (FILM, 1), STILL, (PAL, 1)), None).tracks
    assert sound.find_clips()[0].range_in_parent() == picture[2].range_in_parent()


def test_csv_has_times_and_timecodes(exported):
    text = exported("csv", *((video, 1) for video in REELS)).read_text("utf-8")
    assert text[0] == "\ufeff"
    for row, (name, reel) in zip(csv.DictReader(io.StringIO(text[1:])), REELS.items(), strict=True):
        assert row["video"].endswith(name) and (row["timecode_in"], row["timecode_out"]) == reel.cut
        assert [round(float(row[edge]) * reel.rate, 1) for edge in ("start", "end")] == [20, 37]


def test_clips_begin_and_end_with_the_shots_own_frames(exported):
    folder = exported("clips", *((video, 1) for video in REELS)).with_suffix("")
    files = sorted(folder.iterdir())
    assert [file.name for file in files] == [
        "001_#film_0.83s.mp4",
        "002_=東京 _b_&_pal__0.80s.mp4",
        "003_ntsc_0.67s.mp4",
    ]
    for file, expected in [
        *((file, range(20, 37)) for file in files),
        (exported("clips", (NTSC, 2), handles=0.1), range(34, 55)),
    ]:
        with av.open(file) as clip:
            assert [number_of(frame.to_ndarray(format="bgr24")) for frame in clip.decode(video=0)] == list(expected)
            assert len(clip.streams.audio) == ("pal" in file.name)


def test_a_cancelled_export_leaves_nothing(exported, tmp_path):
    progress = Progress(lambda _, share: share > 0.7 and progress.cancel())
    with pytest.raises(CancelledError):
        exported("clips", (PAL, 0), (PAL, 1), progress=progress)
    assert not list(tmp_path.iterdir())


def test_elan_has_a_file_for_each_video_and_keeps_overlaps_apart(exported):
    folder = exported("elan", *((video, 1) for video in REELS), f"{NTSC}@1-1.5").with_suffix("")
    for file, hit in zip(["#film", "=東京 _b_&_pal_", "ntsc"], exported.job.excerpts, strict=False):
        document = pympi.Eaf(str(folder / f"{file}.eaf"))
        ((start, end, text),) = document.get_annotation_data_for_tier("hits")
        if hit.video.path.name != FILM:  # whose own times are whole milliseconds
            assert [int(time * hit.video.track.rate / 1000) for time in (start, end)] == [20, 37]
        assert (start / 1000, end / 1000) == pytest.approx(hit.seconds, abs=0.001) and text == f"shot {hit.shot_id}"
        (media,) = document.media_descriptors
        assert media["MEDIA_URL"] == f"file://{hit.video.path}"
        assert (folder / media["RELATIVE_MEDIA_URL"]).samefile(hit.video.path)
    assert document.get_annotation_data_for_tier("hits 2")[0][:2] == (1000, 1500)


def test_a_contact_sheet_holds_its_pictures_and_shows_names_as_text(exported):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(exported("sheet", (PAL, 1)).read_text("utf-8"))
    assert PAL in texts and "<i>Dives\ufffd& more" in texts and any("01:00:59:20" in text for text in texts)
    jpegs = [base64.b64decode(attributes["src"].partition(",")[2]) for tag, attributes in tags if tag == "img"]
    numbers = [number_of(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) for jpeg in jpegs]
    assert numbers and all(20 <= number < 37 for number in numbers)


def test_a_trec_run_keeps_its_order_through_ties(reels, tmp_path):
    catalogue = reels.catalogue()
    spans = [*map(catalogue.span, range(6)), find_span(catalogue, f"{NTSC}@0.1-0.3")]
    scores = [1 + 1e-12, 1, 1, 0, 0, -2, -2]
    hits = [
        replace(Excerpt.of(catalogue, span, "high\tdives"), rank=rank, score=score)
        for rank, (span, score) in enumerate(zip(spans, scores, strict=True), 1)
    ]
    write_export(Export(reels, hits), FORMATS["trec"], tmp_path / "a.run", Progress())
    run = list(ir_measures.read_trec_run(str(tmp_path / "a.run")))
    assert [each.doc_id for each in run] == [*(str(hit.shot_id) for hit in hits[:6]), f"{hits[6].shot_id}@0.100-0.300"]
    assert [each.score for each in run] == pytest.approx(scores, abs=1e-6)
    for rank, each in enumerate(run, 1):
        assert ir_measures.AP.calc_aggregate({"high_dives": {each.doc_id: 1}}, run) == pytest.approx(1 / rank)
    with pytest.raises(ShotseekError, match="Rename one"):
        write_export(
            Export(reels, [hits[0], replace(hits[1], topic="high_dives")]), FORMATS["trec"], tmp_path / "b", Progress()
        )


def test_marks_and_labels_stay_text_and_import_again(reels, tmp_path):
    catalogue = reels.catalogue()
    spans = [*map(catalogue.span, range(len(catalogue.shots))), Span(find_video(catalogue, NTSC).id, 7, 20_011)]
    marks = {span: number % 2 == 0 for number, span in enumerate(reversed(spans))}
    names = [[], ["=1+1", "+x"], ["-", "@home"], ["'=quoted", "'plain"], ['a,"b"; c'], ["東京"]]
    labels = {span: frozenset(names[number % 6]) for number, span in enumerate(spans)}
    with (
        StoredLibrary(shutil.copytree(reels.folder, tmp_path / "one")) as one,
        StoredLibrary(shutil.copytree(reels.folder, tmp_path / "other")) as other,
    ):
        save_marks(one, marks)
        save_labels(one, labels)
        for kind, write, read in (("marks", export_marks, import_marks), ("labels", export_labels, import_labels)):
            write(one, path := tmp_path / f"{kind}.csv")
            cells = [cell for row in csv.reader(io.StringIO(path.read_text("utf-8-sig"))) for cell in row]
            assert f"'{STILL}" in cells and not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
            assert read(other, path).startswith("Imported")
            assert read(other, path).startswith("Nothing changed")
        assert list(load_marks(other).items()) == list(marks.items()) and load_labels(other) == labels


def test_footage_that_is_away_is_listed_but_not_cut(exported, reels, tmp_path):
    path = find_video(reels.catalogue(), PAL).path
    away = path.rename(path.with_name("away"))
    try:
        with pytest.raises(ShotseekError, match="Cannot read"):
            exported("clips", (NTSC, 0), (PAL, 0))
        assert not list(tmp_path.iterdir())
        assert frames_in(timeline_in(exported("otio", (PAL, 1)), None).tracks[0], REELS[PAL]) == [(20, 37)]
        assert "1 offline video" in exported.job.notes[0]
        with StoredLibrary(shutil.copytree(reels.folder, tmp_path / "older")) as older:
            for name, kinds in (("known.otio", ["Video", "Audio"]), ("unknown.otio", ["Video"])):
                job = Export(older, exported.job.excerpts)
                write_export(job, FORMATS["otio"], tmp_path / name, Progress())
                timeline = timeline_in(tmp_path / name, None)
                assert [track.kind for track in timeline.tracks] == kinds
                with older.database.writing() as connection:
                    connection.execute("DELETE FROM file_facts")
        assert "without sound" in job.notes[0]
    finally:
        away.rename(path)
