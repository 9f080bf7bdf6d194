"""Files that were once read as something else, with no word."""

import os
import shutil
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pympi import Eaf

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.formats.cells import as_item, as_text, from_text, items
from shotseek.engine.formats.writing.elan import media_url


class Importer:
    def __init__(self, library, folder):
        self.library, self.path = library, folder / "t.csv"

    def __call__(self, text, kind="labels", saved_as="utf-8", **options):
        self.path.write_bytes(text.encode(saved_as))
        return getattr(self.library, f"import_{kind}")(self.path, **options)

    def labels(self):
        return [
            (PurePosixPath(row["video"]).name, round(row["start"], 3), round(row["end"], 3), row["concept"])
            for row in self.library.labels()
        ]

    def said(self, name):
        return [(round(row["start"], 3), row["text"]) for row in self.library.transcript(name)]

    def change(self, column, values):
        with self.library._stored.database.writing() as connection:
            for name, value in values.items():
                query = f"UPDATE videos SET {column} = ? WHERE id = ?"
                connection.execute(query, (value, self.library.shot(f"{name}@0").span.video_id))
            connection.execute("UPDATE state SET revision = revision + 1")

    def move(self, **paths):
        self.change("path", {name: os.fsencode(path) for name, path in paths.items()})


@pytest.fixture
def bring(library, tmp_path):
    with Library(library.folder) as opened:
        yield Importer(opened, tmp_path)


def test_the_usual_headings_of_times_are_read(bring):
    pairs = ["TC In,TC Out", "onset,offset", "t_start,t_end", "in point,out point", "start,finish", "Src In,Src Out"]
    pairs += ["Onset (s),Offset (s)", "timeStart,timeEnd", "timecode_in,timecode_out", "Mark In,Mark Out"]
    for pair in pairs:
        outcome = bring(f"video,{pair},concept\nrise0.mp4,00:00:00:05,00:00:01:00,a")
        assert bring.labels() == [("rise0.mp4", 0.2, 1, "a")], pair
        outcome.undo()


def test_times_that_would_be_ignored_are_refused_by_name(bring):
    for headings, cells, named in [
        ("od,do", "0.2,1", '"od" and "do"'),
        ("a,b", "0,1", '"a" and "b"'),
        ("Einstieg", "00:00:00:05", '"Einstieg"'),
        ("mikor", "1.25", '"mikor"'),
        ("where", "0:00.2 - 0:01", '"where"'),
        ("part", '"[0.2, 1.0]"', '"part"'),
        ("onset_ms,offset_ms", "200,1000", '"onset ms" is not read'),
        ("first frame,last frame", "5,25", '"first frame" is not read'),
        ("frame_number", "5", '"frame number" is not read'),
        ("start,konec", "0.2,0:01", '--column end="konec"'),
        ("start,length", "0.2,0.5", '--column duration="length"'),
        ("Scene In,Scene Out", "00:00:00:05,00:00:01:00", '"Scene In" and "Scene Out"'),
        ("Cam TC In,Cam TC Out", "00:00:00:05,00:00:01:00", '"Cam TC In" and "Cam TC Out"'),
        ("take", "00:00:00:05", '"take"'),
        ("trial_onset,trial_offset", "0.2,1", '"trial_onset" and "trial_offset"'),
        ("xmin,xmax", "0.2,1", '"xmin" and "xmax"'),
        ("start,end,Einstieg", ",,00:00:00:05", '"Einstieg"'),
        ("start,end,TC In,TC Out", ",,00:00:00:05,00:00:01:00", '"TC In" and "TC Out"'),
        ("Start,Schluss", "0,1", '--column end="Schluss"'),
        ("Beginn,Schluss", "0,1", '--column start="Beginn" --column end="Schluss"'),
        ("first,last", "5,25", '"first" and "last"'),
        ("Position", "2", '"Position"'),
        ("when", "PT1.2S", '"when"'),
        ("when", "0'01", '"when"'),
        ("offset,duration", "0.2,1", '--column start="offset"'),
    ]:
        for kind, column in (("labels", "concept"), ("transcripts", "text")):
            with pytest.raises(ShotseekError) as refusal:
                bring(f"video,{headings},{column}\nrise0.mp4,{cells},a", kind)
            assert named in str(refusal.value), headings
    assert not bring.labels() and not bring.said("rise0.mp4")


def test_other_numbers_are_not_taken_for_times(bring):
    header = ",video,concept,confidence,width,height,coder,year,duration,date,cage,weight"
    bring(f"{header}\n0,rise0.mp4,a,0.9,360,640,1,2020,00:00:01,2020-03-01,10-12,1.5")
    bring("video,concept,in frame,out of focus,segment,camera,take\nrise0.mp4,a,1,0,7,1,2")
    bring("video,concept,xmin,ymin,xmax,ymax,scene id,subject_age\nrise0.mp4,a,0.1,0.2,0.5,0.6,1,1.5")
    bring("shot,concept,checked\na-reel.mp4@0.5-1,b,14:30")
    assert bring.labels() == [("a-reel.mp4", 0.5, 1, "b"), ("rise0.mp4", 0, 1.44, "a")]


def test_columns_are_chosen_by_flag_and_keyword(bring, shotseek):
    def run(*flags):
        return shotseek("import", bring.library.folder, *flags)[::2]

    bring.path.write_text("Film;od;do;time;co\nrise0;0,2;1;14:30:00;yes")
    chosen = "--column", "shot=film", "start=OD", "--column", "end=do"
    assert run("--labels", bring.path, *chosen, "concept=co")[0] == 0
    assert run("--marks", bring.path, *chosen, "mark=co", "--saved", "new")[0] == 0
    assert list(bring.library.saved_search("new").query.like) == [bring.library.shot("rise0@0.2-1").span]
    bring.library.import_labels(bring.path, columns={"file": "Film", "concept": "od", "start": None})
    assert ("rise0.mp4", 0.2, 1, "yes") in bring.labels() and ("rise0.mp4", 0, 1.44, "2") in bring.labels()
    bring.library.import_sources(bring.path, columns={"video": "Film", "source": "co"})
    assert not bring.library.archive.import_catalogue(bring.path, columns={"file": "Film"}).unmatched
    assert 'no "what" column' in run("--labels", bring.path, *chosen, "concept=what")[1]
    assert "Its columns are shot, concept" in run("--labels", bring.path, "--column", "colour=co")[1]
    with pytest.raises(ShotseekError, match='"t_ms" is not read'):
        bring("video,t_ms,concept\nrise0,1,a", columns={"start": "t_ms"})


def test_a_guessed_encoding_is_named_and_can_be_given(bring, shotseek):
    table = "shot,concept\nrise0.mp4,niño\nrise1.mp4,sol\nrise2.mp4,mar\n"
    outcome = bring(table, saved_as="cp1252")
    assert "was read as" in outcome.notes[0] and f'"{bring.labels()[0][3]}"' in outcome.notes[0].lower()
    outcome.undo()
    status, _, message = shotseek("import", bring.library.folder, "--labels", bring.path, "--encoding", "cp1252")
    assert status == 0 and "read as" not in message and bring.labels()[0][3] == "niño"
    assert not bring(table).notes and not bring(table, saved_as="utf-8-sig", encoding="utf-8").notes
    for encoding, cause in (("utf-8", "line 2: the text is not utf-8"), ("klingon", "not an"), ("hex", "not an")):
        with pytest.raises(ShotseekError, match=cause):
            bring(table, saved_as="cp1252", encoding=encoding)


def test_every_kind_of_file_takes_an_encoding(bring):
    bring.move(rise0="/films/łódź.mp4")
    library = bring.library
    for read, text in [
        (library.import_labels, "shot,concept\nłódź.mp4,a"),
        (library.import_labels, "Media file,Behavior,Status,Time\nłódź.mp4,a,POINT,1"),
        (library.import_transcripts, "shot,text\nłódź.mp4,a"),
        (library.import_sources, "video,source\nłódź.mp4,a"),
        (library.saved_search().import_marks, "shot,mark\nłódź.mp4,yes"),
        (library.read_topics, '{"topic": 1, "like": "łódź.mp4"}'),
    ]:
        bring.path.write_bytes(text.encode("cp1250"))
        with pytest.raises(ShotseekError, match="was read as"):
            read(bring.path)
        assert read(bring.path, encoding="cp1250")
    bring.path.write_bytes("file,title\nłódź.mp4,a".encode("cp1250"))
    assert "was read as" in str(library.archive.import_catalogue(bring.path))
    assert not library.archive.import_catalogue(bring.path, encoding="cp1250").unmatched
    with pytest.raises(ShotseekError, match=r"past the end of łódź\.mp4"):
        bring("video,start,end\nłódź.mp4,0,9", "shots", "cp1250", encoding="cp1250")
    bring("1\n00:00:00,000 --> 00:00:01,000\nżółć", "subtitles", "cp1250", video="rise1", encoding="cp1250")
    assert bring.said("rise1") == [(0, "żółć")]


def test_a_quotation_that_swallows_rows_is_refused(bring):
    for table in [
        'shot,text\na-reel.mp4@0,"Well\na-reel.mp4@1.5,he said\na-reel.mp4@2.5,go"\n',
        'shot,text\n1,"Well\n2,go"\n',
        'video,text\nrise0,"Well\nrise1,"go on"\n',
        'video;start;end;text;by\nrise0;0;1;"Well;me\nrise0;1;1,4;go";me\n',
        'text,shot\n"Well,rise0.mp4\ngo",rise1.mp4\n',
        'speaker,text,video\nBob,"he said,rise0.mp4\nAl,hello,rise1.mp4\nJo,bye",rise2.mp4\n',
    ]:
        with pytest.raises(ShotseekError, match="line 2: a quotation opens here"):
            bring(table, "transcripts")
    bring.path.write_text('identifier,title\nAV-1,"Big one\nAV-2,hello\nAV-13,7 inch"')
    with pytest.raises(ShotseekError, match="line 2: a quotation opens here"):
        bring.library.archive.import_catalogue(bring.path)
    bring('shot,text\nrise0.mp4,"Well,\nyes, sir\n3, then 4"', "transcripts")
    assert bring.said("rise0") == [(0, "Well, yes, sir 3, then 4")]


def test_what_pandas_writes_for_nothing_and_for_lists(bring):
    rows = ["rise0,NaN", "rise1,\"['a', 'b']\"", "rise2,[]", "rise3,<NA>", "rise4,'nan", "sink0,NA", "sink1,[music]"]
    assert "NaN was read as empty, in 2 cells" in str(bring("\n".join(["shot,concept", *rows])))
    found = [(name, concept) for name, _, _, concept in bring.labels() if concept]
    assert found == [("rise1.mp4", "a"), ("rise1.mp4", "b"), ("rise4.mp4", "nan"), ("sink1.mp4", "[music]")]
    with pytest.raises(ShotseekError, match="cut short"):
        bring("shot,concept\nrise0,\"['a', 'b...\"")
    bring("shot,text\nrise0,nan", "transcripts")
    assert not bring.said("rise0")


def test_lists_as_programs_write_them():
    for cell in ("['a' 'b']", '["a","b"]', "('a', 'b')", "{'a', 'b'}", 'c("a", "b")', "[a, b]", "['a', nan, 'b']"):
        assert items(cell) == ["a", "b"], cell
    assert items("[np.str_('a, b'), \"it's\", 3]") == ["a, b", "it's", "3"]
    assert items('["ni\\u00f1o", "\\ud83d\\ude00"]') == ["niño", "😀"] and items("[1 2]") == ["1", "2"]
    assert items("[music], [noise]") == ["[music]", "[noise]"] and items("(a)") == ["(a)"]


@given(st.lists(st.text("a1[](){}', ").map(str.strip).filter(bool) | st.sampled_from(["nan", "'nan", "set()"])))
def test_names_that_look_like_those_survive_a_cell(texts):
    assert items(from_text(as_text(", ".join(map(as_item, texts))))) == texts


def test_text_that_looks_the_same_is_the_same(bring):
    bring("Media file,Behavior,Status,Time\nrise0.mp4,\uff37alk.,START,0.2\nrise0.mp4,Walk,STOP,1")
    assert bring.labels() == [("rise0.mp4", 0.2, 1, "walk")]
    bring.path.write_text("file,title\nrise0.mp4,Fa\u0308hre\xa0one", "utf-8")
    bring.library.archive.import_catalogue(bring.path)
    assert [row["title"] for row in bring.library.videos() if row["title"]] == ["Fähre one"]
    bring("shot,text\nrise0,montée one", "transcripts")
    bring.path.write_text('{"topic": 1, "like": "rise0.mp4", "said": "monte\u0301e\xa0one"}', "utf-8")
    assert bring.library.read_topics(bring.path)[1].terms["said"] == "montée one"


def test_another_computers_paths_are_matched_by_their_ends(bring):
    bring.move(rise0="/new/day1/cam.mp4", rise1="/new/day2/cam.mp4", rise2="/new/my mouse.mp4")
    rows = ["D:\\lab\\day2\\cam.mp4,a", "/Volumes/x/DAY1/cam.mp4@0-1,b", "file:///C:/lab/my%20mouse.mp4,c"]
    outcome = bring("\n".join(["shot,concept", *rows]))
    assert bring.labels() == [("cam.mp4", 0, 1, "b"), ("cam.mp4", 0, 1.56, "a"), ("my mouse.mp4", 0, 1.68, "c")]
    assert "1 path by the file's name alone" in str(outcome)
    for rows, cause in {
        "D:/day3/cam.mp4,a": "could be any",
        "D:/a/sink0.mp4,a\nD:/b/sink0.mp4,a": "no video called",
        "D:/new/my mouse.mp4,a\nD:/other/my mouse.mp4,a": "line 3: The library has no video",
    }.items():
        with pytest.raises(ShotseekError, match=cause):
            bring(f"shot,concept\n{rows}")
    (other := bring.path.with_name("sink0.mp4")).write_bytes(b"another film")
    with pytest.raises(ShotseekError, match="no video called"):
        bring(f"shot,concept\n{other},a")


def test_any_file_name_is_exported_so_that_another_library_finds_it(bring, indexed, tmp_path):
    names = ["a\\b.mp4", "two\nlines.mp4", os.fsdecode(b"caf\xe9.mp4"), " space.mp4", "caf%E9.mp4", "file:x.mp4"]
    stems = ["rise0", "rise1", "rise2", "rise3", "rise4", "sink0"]
    for stem in stems:
        bring.library.label(f"{stem}.mp4", stem)
    bring.move(**{stem: f"/one/{name}" for stem, name in zip(stems, names, strict=True)})
    bring.library.export_labels(bring.path)
    with Library(shutil.copytree(indexed, tmp_path / "other")) as library:
        other = Importer(library, tmp_path)
        other.move(**{stem.replace("rise", "back"): f"/two/{name}" for stem, name in zip(stems, names, strict=True)})
        library.import_labels(bring.path)
        assert {(name, concept) for name, _, _, concept in other.labels()} == set(zip(names, stems, strict=True))


def test_a_truths_unknown_label_is_named(bring, shotseek):
    bring.library.label("back0.mp4", "sink")
    bring.path.write_bytes("clip;co\nrise1;montée\nrise2;montée\nrise3;motnée\nsink0;sink".encode("mac-roman"))
    query = "--like", "rise0.mp4", "--relevant", "montée", "--method", "linear", "--stream", "colour"
    flags = "--labels", bring.path, "--encoding", "mac-roman", "--column", "concept=co"
    status, _, message = shotseek("evaluate", bring.library.folder, *query, *flags)
    assert status == 0 and "has 1 label that" in message and '"motnée", on 1 shot, perhaps for "montée"' in message


def test_subtitles_are_timed_from_the_videos_own_timecode(bring):
    text = "1\n01:00:00,400 --> 01:00:01,000\nhello\n"
    with pytest.raises(ShotseekError, match="are for that video"):
        bring(text, "subtitles", video="rise0")
    bring.change("timecode", {"rise0": "01:00:00:05", "rise1": "01:00:00:00", "rise2": "00:00:00:05"})
    assert "01:00:00:05" in bring(text, "subtitles", video="rise0").notes[0]
    for name in ("rise1", "rise2"):
        assert not bring(text.replace("01:00:0", "00:00:0"), "subtitles", video=name).notes
    assert [bring.said(f"rise{take}") for take in range(3)] == [[(0.2, "hello")], [(0.4, "hello")], [(0.4, "hello")]]


def test_a_drones_readings_are_not_speech(bring):
    for readings in [
        '<font size="28">FrameCnt: 1, DiffTime: 33ms\n[iso : 100] [shutter : 1/640.0] [latitude: 52.1]</font>',
        "HOME(149.0251,-20.2532) 2017.08.05 14:11:51\nGPS(149.0251,-20.2533,16) BAROMETER:1.9\nISO:100 Shutter:60",
        "F/2.8, SS 141.87, ISO 110, EV 0, GPS (8.6, 49.1, 19), D 24.26m, H 6.00m",
        "signal:4 ch:1 flightTime:0 uavBat:16.4V delay:28ms",
    ]:
        with pytest.raises(ShotseekError, match="not speech"):
            bring(f"1\n00:00:00,000 --> 00:00:01,000\n{readings}\n", "subtitles", video="rise0")
    bring("1\n00:00:00,000 --> 00:00:01,000\nAt 10:30, set ISO 100 and f/2.8\n", "subtitles", video="rise0")
    assert bring.said("rise0")


def test_elan_gets_its_own_addresses_and_types(bring, tmp_path):
    assert media_url(PureWindowsPath(r"\\nas\lab\a b.mp4")) == "file://nas/lab/a b.mp4"
    assert media_url(PureWindowsPath(r"D:\a.mp4")) == "file:///D:/a.mp4"
    for number, (suffix, kind) in enumerate({"avi": "video/*", "MTS": "video/*", "MOV": "video/quicktime"}.items()):
        bring.move(**{f"rise{number}": f"/films/{number}.{suffix}"})
        bring.library.export([bring.library.shot(f"{number}.{suffix}")], path := tmp_path / f"{number}.eaf")
        (media,) = Eaf(path).media_descriptors
        assert (media["MEDIA_URL"], media["MIME_TYPE"]) == (f"file:///films/{number}.{suffix}", kind)


@pytest.mark.parametrize("name", ["coded.boris", "coded.eaf"])
def test_a_backslash_in_a_videos_own_name_is_no_folder(bring, tmp_path, name):
    bring.move(rise0="/films/cam\\b.mp4", rise1="/films/b.mp4")
    labelling = bring.library.label("file:cam%5Cb.mp4", "dog")
    bring.library.export_labels(tmp_path / name)
    labelling.undo()
    bring.library.import_labels(tmp_path / name)
    assert [each[0] for each in bring.labels()] == ["cam\\b.mp4"]


def test_the_word_that_is_shown_is_one_that_was_spoilt(bring):
    bring.path.write_bytes(("shot,concept\n" + "rise0,niño\n" * 9).encode() + "rise1,café".encode("cp1252"))
    assert '"caf\ufffd"' in bring.library.import_labels(bring.path).notes[0]
