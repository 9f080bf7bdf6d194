"""Subtitles found while indexing, and what becomes of labels and text when a video changes."""

import shutil
from fractions import Fraction

import av
import pytest
from footage import action, write_video
from rankings import rank

from shotseek.engine.formats.reading.annotations import import_sources, import_transcripts
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.labels import load_labels, save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span, find_video
from shotseek.engine.library.sources import load_sources
from shotseek.engine.library.transcripts import load_transcript, with_written_text


def transcript(library, name):
    video = find_video(library.catalogue(), name)
    seconds = video.track.seconds
    return [(round(seconds(cue.start), 2), cue.text) for cue in load_transcript(library, video.id)]


def subtitle(path, text):
    path.write_text(f"1\n00:00:00,200 --> 00:00:01,000\n{text}\n")


def with_text_tracks(video, path, codec, tracks, *, delay=0):
    """A copy of a video, starting `delay` seconds late, with tracks given as (disposition, {millisecond: packet})."""
    with av.open(video) as source, av.open(path, "w") as copy:
        pictures = copy.add_stream_from_template(source.streams.video[0])
        packets = []
        for disposition, cues in tracks:
            stream = copy.add_stream(codec)
            stream.codec_context.subtitle_header = b"[Script Info]\n[V4+ Styles]\n[Events]\n"
            stream.time_base, stream.disposition = Fraction(1, 1000), av.stream.Disposition[disposition]
            for time, data in cues.items():
                packet = av.Packet(data)
                packet.stream, packet.time_base, packet.duration = stream, Fraction(1, 1000), 300
                packet.pts = packet.dts = time + 1000 * delay
                packets.append(packet)
        for packet in source.demux(video=0):
            if packet.size:
                packet.pts, packet.dts = (time + int(delay / packet.time_base) for time in (packet.pts, packet.dts))
                packet.stream = pictures
                copy.mux(packet)
        copy.mux(packets)


def edit(*kinds):
    return [frame for kind in kinds for frame in action(kind, ord(kind[0]), frames=25)]


@pytest.fixture(scope="module")
def films(indexed, clips, tmp_path_factory):
    """A library, a folder and the report of indexing it. Each test keeps to its own files in the folder."""
    video, folder = clips / "rise0.mp4", tmp_path_factory.mktemp("films")
    tracks = [("forced", {0: b"sign"}), ("default", {200: b"<i>Hello</i>,\nthere", 600: b"\xff\xfe", 1000: b"again"})]
    with_text_tracks(video, folder / "late.mkv", "subrip", tracks, delay=5)
    with_text_tracks(video, folder / "styled.mkv", "ass", [("default", {400: rb"0,0,Main,,0,0,0,,{\b1}Bold, yes"})])
    with_text_tracks(video, folder / "phone.mp4", "mov_text", [("default", {400: b"\0\5hello"})])
    with_text_tracks(video, folder / "broken.mkv", "subrip", [("default", {0: b"\xff\xfe"})])
    write_video(folder / "edit.mp4", edit("rise", "sink"))
    for name in ("film.mp4", "film.extra.mp4"):
        shutil.copy(video, folder / name)
    for name in ("FILM.de.SRT", "film.en.vtt", "film.en.forced.srt", "film.extra.srt", "edit.srt"):
        subtitle(folder / name, name)
    (folder / "film.fr.srt").write_text("not subtitles")
    with StoredLibrary(shutil.copytree(indexed, tmp_path_factory.mktemp("text") / "library")) as library:
        yield library, folder, index_footage(library, sorted(folder.iterdir()), workers=1)


def test_text_tracks_are_read_on_our_clock(films):
    library, _, report = films
    assert len(report.added) == 7
    assert transcript(library, "late.mkv") == [(0.2, "Hello, there"), (1, "again")]
    assert transcript(library, "styled.mkv") == [(0.4, "Bold, yes")]
    assert transcript(library, "phone.mp4") == [(0.4, "hello")]
    assert transcript(library, "broken.mkv") == []
    assert len(rank(library, said="sign")) == 1


def test_subtitle_files_are_followed_without_decoding_again(films):
    library, folder, report = films
    assert not report.skipped and "film.fr.srt" in report.notes[0]
    assert transcript(library, "film.mp4") == [(0.2, "film.en.vtt")]
    assert transcript(library, "film.extra.mp4") == [(0.2, "film.extra.srt")]

    revision = library.catalogue().revision
    (folder / "film.en.vtt").touch()
    assert not index_footage(library, [folder]).subtitled and library.catalogue().revision == revision

    subtitle(folder / "film.srt", "added later")
    (folder / "film.extra.srt").unlink()
    report = index_footage(library, [folder])
    assert not report.added and "subtitles of 2 videos" in report.summary()
    assert (transcript(library, "film.mp4"), transcript(library, "film.extra.mp4")) == ([(0.2, "added later")], [])
    for text in ("corrected", ""):  # the second cannot be read, so the first stays
        subtitle(folder / "film.srt", text)
        index_footage(library, [folder])
        assert transcript(library, "film.mp4") == [(0.2, "corrected")]


def test_labels_follow_their_pictures_and_imported_text_stays(films, tmp_path):
    library, path = films[0], films[1] / "edit.mp4"

    def shot(seconds):
        return find_span(library.catalogue(), f"{path}@{seconds}")

    labels = {shot(0): frozenset({"up", "square"}), shot(1.5): frozenset()}
    save_labels(library, labels)
    (table := tmp_path / "table.csv").write_text("shot,video,text,source\nedit.mp4@1.5,edit.mp4,spoken,News\n")
    import_transcripts(library, table)
    import_sources(library, table)

    original, clock = path.read_bytes(), find_video(library.catalogue(), "edit.mp4").track.time_base
    write_video(path, edit("back", "rise"), times=range(0, 2000, 40))
    (note,) = index_footage(library, [path], workers=1).notes
    assert "Carried over 1 labelled shot" in note and "0:01.0 to 0:02.0" in note
    assert load_labels(library) == {shot(1.5): {"up", "square"}}
    assert find_video(library.catalogue(), "edit.mp4").track.time_base != clock
    assert transcript(library, "edit.mp4") == [(1, "spoken")]

    path.write_bytes(original)
    index_footage(library, [path], workers=1, whole_files=True)
    assert index_footage(library, [path.rename(tmp_path / "moved.mp4")]).relinked
    assert sorted(load_labels(library).values(), key=len) == [set(), {"up", "square"}]
    assert transcript(library, "moved.mp4") == [(1, "spoken")]
    assert list(load_sources(library).values()) == ["News"]


def test_readings_and_subtitles_of_another_time_are_named_and_leave_room_for_transcription(
    empty_library, clips, tmp_path
):
    (folder := tmp_path / "card").mkdir()
    readings = "[iso : 100] [shutter : 1/640.0] [fnum : 280]"
    for name, take in (("drone", "rise0"), ("late", "rise1"), ("spoken", "rise2")):
        shutil.copy(clips / f"{take}.mp4", folder / f"{name}.mp4")
    with_text_tracks(clips / "rise3.mp4", folder / "inside.mkv", "subrip", [("default", {200: readings.encode()})])
    subtitle(folder / "drone.SRT", readings)
    (folder / "late.srt").write_text("1\n01:00:00,200 --> 01:00:01,000\nhello\n")
    (folder / "spoken.srt").write_bytes("1\n00:00:00,200 --> 00:00:01,000\nFähre\n".encode("cp1252"))
    report = index_footage(empty_library, [folder], workers=1)
    notes = "\n".join(report.notes)
    assert "drone.SRT" in notes and "late.srt start at" in notes and "spoken.srt is not Unicode" in notes
    assert with_written_text(empty_library) == {find_video(empty_library.catalogue(), "spoken.mp4").id}
    assert report.subtitled == [folder / "spoken.mp4"]
