import pytest

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import concept_name, load_labels, save_labels
from shotseek.engine.library.marks import load_marks
from shotseek.engine.library.names import find_span, find_video
from shotseek.engine.library.sources import load_sources
from shotseek.engine.library.transcripts import load_transcript
from shotseek.engine.timeline import Span


def has_text(library):
    return any(load_transcript(library, video_id) for video_id in library.catalogue().videos)


@pytest.fixture
def bring(shotseek, library, tmp_path):
    """Imports some text as a file, and gives the status and the message."""

    def call(flag, text, *more, name="table.csv", encoding="utf-8"):
        (path := tmp_path / name).write_bytes(text.encode(encoding))
        status, output, message = shotseek("import", library.folder, flag, path, *more)
        assert not output
        return status, message

    return call


def srt(*cues):
    return "".join(f"1\n00:00:{start:06.3f} --> 00:00:{end:06.3f}\n{text}\n\n" for start, end, text in cues)


def texts(library, name):
    return [cue.text for cue in load_transcript(library, find_video(library.catalogue(), name).id)]


def test_a_concept_has_one_spelling():
    assert concept_name(" Caf\u0065\u0301\xa0 Table\u200b") == concept_name("café table") == "café table"
    for name in ("x" * 81, "a\0b", "\ud800"):
        with pytest.raises(ShotseekError):
            concept_name(name)


def test_labels_are_replaced_forgotten_and_saved_whole(library):
    first, second = map(library.catalogue().span, (0, 1))
    save_labels(library, {first: frozenset({"map", "007"}), second: frozenset({"car"})})
    save_labels(library, {second: frozenset()})
    with pytest.raises(ShotseekError, match="no longer"):
        save_labels(library, {first: None, Span(999, 0, 1): frozenset()})
    assert load_labels(library) == {first: {"map", "007"}, second: set()}
    save_labels(library, {first: None})
    assert load_labels(library) == {second: set()}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spreadsheet_of_labels_adds_to_those_there(library, bring, encoding):
    catalogue = library.catalogue()
    rise, middle = find_span(catalogue, "rise0.mp4"), find_span(catalogue, "a-reel.mp4@1.5")
    save_labels(library, {rise: frozenset({"sky"})})
    rows = ["Our labels;;", "Concept;Notes;Shot", "Car;;rise0.mp4", "car ;x;RISE0.MP4", ";;a-reel.mp4@1,5", ";;"]
    table = "\r\n".join([*rows, f"Fährschiff;;{catalogue.shot(0).id}.0"])
    assert bring("--labels", table, encoding=encoding) == (0, "Imported 2 labels of 2 concepts on 3 shots.\n")
    assert bring("--labels", table)[1].startswith("Nothing changed")
    assert load_labels(library) == {rise: {"sky", "car"}, middle: set(), catalogue.span(0): {"fährschiff"}}


@pytest.mark.parametrize(
    ("flag", "header"), [("--labels", "shot,concept"), ("--transcripts", "shot,text"), ("--sources", "video,source")]
)
def test_wrong_rows_are_listed_and_nothing_changes(library, bring, flag, header):
    revision = library.catalogue().revision
    status, message = bring(flag, f"{header}\nrise0.mp4,a\n9999,b\n\n,c\n" + "a/rise0.mp4,d\n" * 20)
    assert status == 2 and "22 rows" in message and "and 14 more" in message
    assert "line 3: " in message and "9999" in message and "line 5: " in message and "line 2: " not in message
    assert not (load_labels(library) or has_text(library) or load_sources(library))
    assert library.catalogue().revision == revision


def test_a_table_replaces_the_text_of_its_own_shots_only(library, bring):
    table = 'shot,text\na-reel.mp4@2.5,last\na-reel.mp4@0,"one,\ntwo"\na-reel.mp4@0,007\n'
    before = library.catalogue().revision
    assert bring("--transcripts", table) == (0, "Imported the text of 2 shots.\n")
    revision = library.catalogue().revision
    assert bring("--transcripts", table)[1].startswith("Nothing changed")
    assert before < revision == library.catalogue().revision
    assert texts(library, "a-reel.mp4") == ["one, two", "007", "last"]
    bring("--transcripts", "shot,text\na-reel.mp4@1.5,middle\na-reel.mp4@0,\n")
    assert texts(library, "a-reel.mp4") == ["middle", "last"]


def test_sources_are_set_changed_and_taken_away(library, bring):
    rise, sink = (find_video(library.catalogue(), name).id for name in ("rise0.mp4", "sink0.mp4"))
    table = "video,source\nrise0.mp4,News\nsink0,0123\n"
    before = library.catalogue().revision
    assert bring("--sources", table)[0] == bring("--sources", table)[0] == 0
    assert library.catalogue().revision == before + 1
    assert "two sources" in bring("--sources", f"{table}rise0.mp4,Sport")[1]
    assert load_sources(library) == {rise: "News", sink: "0123"}
    bring("--sources", "video,source\nrise0.mp4,\n")
    assert load_sources(library) == {sink: "0123"}


def test_subtitles_find_their_video_and_replace_their_own_earlier_version(library, bring):
    text = srt((0, 1, "first"), (3, 9, "over the end"), (20, 21, "past it"))
    status, message = bring("--subtitles", text, name="A-Reel.en.srt")
    assert (status, message) == (0, "Imported 2 subtitles for a-reel.mp4, leaving out 1 past its end.\n")
    revision, reel = library.catalogue().revision, find_video(library.catalogue(), "a-reel.mp4")
    assert bring("--subtitles", text, name="A-Reel.en.srt")[1].startswith("Nothing changed")
    assert library.catalogue().revision == revision
    times = [(cue.start, cue.end) for cue in load_transcript(library, reel.id)]
    assert times == [(0, reel.track.ticks(1)), (reel.track.ticks(3), reel.track.duration)]
    bring("--subtitles", srt((0, 1, "corrected")), name="A-Reel.en.srt")
    assert texts(library, "a-reel.mp4") == ["corrected"]


def test_subtitles_that_fit_no_video_say_what_to_give(library, bring):
    assert "--video" in bring("--subtitles", srt((0, 1, "hello")), name="other.srt")[1]
    assert "are for that video" in bring("--subtitles", srt((50, 51, "hello")), name="rise0.srt")[1]
    assert "goes with" in bring("--labels", "shot,concept\n1,car", "--video", "rise0.mp4")[1]
    assert not has_text(library)
    assert bring("--subtitles", srt((0, 1, "hello")), "--video", "rise1", name="other.srt")[0] == 0
    assert texts(library, "rise1.mp4") == ["hello"]


def test_removing_a_labelled_video_must_be_meant(shotseek, library, bring):
    bring("--labels", "shot,concept\nrise0.mp4,\n")
    bring("--transcripts", "shot,text\nrise0.mp4,hello\n")
    status, _, message = shotseek("remove", library.folder, "rise0.mp4")
    assert status == 2 and "1 labelled shot" in message and load_labels(library)
    assert shotseek("remove", library.folder, "rise0.mp4", "--with-marks")[0] == 0
    with library.database.reading() as connection:
        assert not load_labels(library) and not connection.execute("SELECT * FROM cue_words").fetchall()


def labelled(library):
    """By file, start and end."""
    videos = library.catalogue().videos
    return {
        (videos[span.video_id].path.name, *map(videos[span.video_id].track.seconds, (span.start, span.end))): names
        for span, names in load_labels(library).items()
    }


def change_video(library, name, **values):
    video = find_video(library.catalogue(), name)
    with library.database.writing() as connection:
        for column, value in values.items():
            connection.execute(f"UPDATE videos SET {column} = ? WHERE id = ?", (value, video.id))
        connection.execute("UPDATE state SET revision = revision + 1")


def test_a_number_under_a_file_heading_is_a_file(library, bring):
    change_video(library, "rise0.mp4", path=b"/photos/12.mp4")
    for table in ("ID,File name,Keywords\n1,12.mp4,a", "image,labels\n12,b", "Photo;Tag(s);id\n12,0;c;2"):
        assert bring("--labels", table)[0] == 0
    assert labelled(library) == {("12.mp4", 0, 1.44): {"a", "b", "c"}}


@pytest.mark.parametrize(
    ("table", "start", "end"),
    [
        ("id,concept\n2,a", 1.2, 2.2),
        ("video,shot,concept\na-reel,2,a", 1.2, 2.2),
        ("video,concept\na-reel@1.5,a", 1.2, 2.2),
        ("video,start,end,concept\na-reel.mp4,0.5,0:00:01.75,a", 0.5, 1.75),
        ("id;shot;file;In;Out;concept\n9;9;a-reel;1,19;2,21s;a", 1.2, 2.2),
        ("shot,start tc,end tc,concept\na-reel.mp4,00:00:01:05,00:00:03:00,a", 1.2, 3),
        ("shot,start,duration,concept\n2,1.5,0.5,a", 1.5, 2),
        ("video,time,concept\na-reel.mp4,0:02.5,a", 2.2, 3.6),
    ],
)
def test_columns_that_name_a_range(library, bring, table, start, end):
    assert bring("--labels", table)[0] == 0
    assert labelled(library) == {("a-reel.mp4", start, end): {"a"}}


def test_times_count_for_text_and_marks_and_timecode_is_the_files_own(library, bring):
    change_video(library, "a-reel.mp4", timecode="23:59:59:00")
    rows = "a-reel,23:59:59:00,00:00:00:05,yes\na-reel,00:00:01:05,00:00:02:00,no"
    assert bring("--transcripts", f"video,start,end,text\n{rows}")[0] == 0
    assert bring("--marks", f"video,start,end,marks\n{rows}")[0] == 0
    reel = find_video(library.catalogue(), "a-reel.mp4")
    spans = [find_span(library.catalogue(), f"a-reel.mp4@{times}") for times in ("0-1.2", "2.2-3")]
    assert [Span(reel.id, cue.start, cue.end) for cue in load_transcript(library, reel.id)] == spans
    assert load_marks(library) == {spans[0]: True, spans[1]: False}


def test_a_row_that_could_be_misread_is_refused(library, bring):
    for table, cause in {
        "image,concept\n12,yak": "no video called 12",
        "id,file,concept\n1,,yak": "No shot is named",
        "id,Bild,concept\n1,rise0.mp4,yak": "is in a-reel.mp4, not rise0.mp4",
        "video,shot,concept\nrise0.mp4,1,yak": "is in a-reel.mp4, not rise0.mp4",
        "id,start,end,concept\n1,2,3,yak": "outside shot 1",
        "video,start,end,concept\nrise0,,1,yak": "start is missing",
        "video,start,end,concept\nrise0,1,0.5,yak": "must end after",
        "video,start,concept\nrise0,00:00:00:25,yak": "not a timecode at 25",
        "video,start_frame,concept\nrise0,10,yak": '"start frame" is not read',
        "shot,concept\na-reel.mp4@00:00:01:10,yak": "is timecode",
        "shot,concept\n1,#N/A": "#N/A is a spreadsheet's error",
        'shot,concept\n1,"map, #DIV/0!"': "#DIV/0! is a spreadsheet's error",
        "Labels\nshot,animal\n1,yak": 'line 2: the header has no concept column, only "shot", "animal"',
    }.items():
        status, message = bring("--labels", table)
        assert status == 2 and cause in message, table
    assert "spreadsheet's error" in bring("--sources", "video,source\nrise0,#REF!")[1]
    assert not load_labels(library)


def test_a_cell_may_list_concepts(library, bring):
    bring("--labels", 'shot,tags\n1,"Map, car;; ""paris, texas"" ;12"" disc"\n1,#tbt\n1,\'#N/A')
    assert list(load_labels(library).values()) == [{"map", "car", "paris, texas", '12" disc', "#tbt", "#n/a"}]


def test_empty_values_are_summed_up_as_such(bring):
    def twice(flag, table):
        return [bring(flag, table)[1].strip() for _ in range(2)]

    assert twice("--labels", "shot,concept\n1,") == [
        "Noted 1 shot as looked at. The concept column is empty.",
        "Nothing changed: 1 shot had been looked at already. The concept column is empty.",
    ]
    bring("--sources", "video,source\nrise0,News")
    assert twice("--sources", "video,source\nrise0,") == [
        "Left 1 video with no source.",
        "Nothing changed: the library already has 1 video with no source.",
    ]
    assert twice("--transcripts", "shot,text\n1,hello\n2,") == [
        "Imported the text of 1 shot. Left 1 shot with no text from a table.",
        "Nothing changed: the library already has the text of 1 shot, and 1 shot with no text from a table.",
    ]


def test_imported_text_can_be_taken_out_again(shotseek, library, bring):
    bring("--transcripts", "shot,text\nrise0.mp4,typed\nrise1.mp4,other")
    bring("--subtitles", srt((0, 1, "wrong")), name="rise0.srt")
    status, _, message = shotseek("remove", library.folder, "rise0.mp4", "--subtitles", "rise.srt")
    assert status == 2 and "rise0.srt" in message and texts(library, "rise0.mp4") == ["wrong"]
    assert shotseek("remove", library.folder, "rise0.mp4", "--subtitles", "away/rise0.srt")[0] == 0
    assert texts(library, "rise0.mp4") == ["typed"]
    assert shotseek("remove", library.folder, "rise0.mp4", "--imported-text")[0] == 0
    assert (texts(library, "rise0.mp4"), texts(library, "rise1.mp4")) == ([], ["other"])
    with library.database.reading() as connection:
        assert len(connection.execute("SELECT * FROM cue_words").fetchall()) == 1
