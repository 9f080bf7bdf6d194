"""What each editing program is given, read back by OpenTimelineIO's adapters, or as XML where they read too little."""

import csv
import html
import io
from fractions import Fraction
from xml.dom import minidom
from xml.etree import ElementTree

import opentimelineio as otio
import pympi
import pytest

from shotseek.engine.formats.reading.shot_lists import read_shot_list

NOTE = '=1+1\t<b>"best" & 東京</b>\n002 BL V C\x07'
SAID = NOTE.replace("\x07", "\ufffd")
FLOWED = " ".join(SAID.split())
COMMENT = f"{SAID}\n4 of 5 stars\nTitle: =Tom & <Jerry>\nStart: 1931 or so"
GROOM = "Mouse A: Groom, Left"
NOTED, NTSC, WIDE = ("camera.mov", 10, 20, NOTE), ("clip é.mkv", 6, 18), ("clip é.mov", 2, 8)
PHONE, STILL = ("phone.mp4", 0, 12), ("black.png", 0, 1)
TEN_HOURS = 900_000  # frames


def read(path, **options):
    return otio.adapters.read_from_file(str(path), **options)


def frames(time_range):
    return round(time_range.start_time.value), round(time_range.end_time_exclusive().value)


def texts(element, *paths):
    return tuple(element.findtext(path) for path in paths)


def test_a_table_has_all_that_is_known_as_text(deliver, archive):
    path, _ = deliver("csv", NOTED, PHONE)
    one, other = (list(row.items())[13:] for row in csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
    assert one == [
        ("note", f"'{NOTE}"),
        ("rating", "4"),
        ("labelled", "harbour"),
        ("partly_labelled", f'"{GROOM}@0.560-0.680"'),
        ("Title", "'=Tom & <Jerry>"),
        ("Start (catalogue)", "1931\tor so"),
        ("'@Rights", ""),
    ]
    assert {text for _, text in other} == {""}
    assert len(read_shot_list(path, archive.catalogue(), None)) == 2


def test_pages_and_annotations_have_it_too(deliver):
    page = deliver("sheet", NOTED)[0].read_text("utf-8")
    assert all(html.escape(text) in page for text in (SAID, GROOM, "4 of 5 stars", "Title: =Tom & <Jerry>"))
    ((*_, value),) = pympi.Eaf(str(deliver("elan", NOTED)[0])).get_annotation_data_for_tier("hits")
    assert value.split("; ")[1:4] == [FLOWED, f"harbour, {GROOM}", "4 of 5 stars"]


@pytest.mark.parametrize(("name", "zero"), [("premiere", 0), ("resolve", 0), ("resolve-otio", TEN_HOURS)])
def test_markers_stay_on_their_frames_whatever_the_handles(deliver, name, zero):
    clip = read(deliver(name, NOTED, handles=0.2)[0]).tracks[0][0]
    assert frames(clip.source_range) == (TEN_HOURS + 5, TEN_HOURS + 25)
    note, *labels = clip.markers
    assert (note.comment or note.metadata["fcp_xml"]["comment"], frames(note.marked_range)[0]) == (COMMENT, zero + 10)
    assert [(each.name, frames(each.marked_range)) for each in labels] == [
        ("harbour", (zero + 10, zero + 20)),
        (GROOM, (zero + 14, zero + 17)),
    ]


def test_only_premiere_is_told_to_scale_and_turn(deliver):
    clips = NOTED, NOTED, PHONE, STILL, WIDE
    items = ElementTree.parse(deliver("premiere", *clips)[0]).findall(".//video/track/clipitem")
    motions = [
        {each.findtext("parameterid"): float(each.findtext("value")) for each in item.iter("parameter")}
        for item in items
    ]
    assert motions == [
        {},
        {},
        {"scale": 75, "rotation": 90},
        {"scale": pytest.approx(100 * 120 / 241, abs=0.001), "rotation": 0},
        {"scale": pytest.approx(100 * 45 / 64, abs=0.2), "rotation": 0},
    ]
    assert texts(items[2], "filter/effect/name", "filter/effect/effectid") == ("Basic Motion", "basic")
    assert ElementTree.parse(deliver("resolve", *clips)[0]).find(".//filter") is None


def test_xml_gives_the_stored_picture(deliver):
    root = ElementTree.parse(deliver("resolve", WIDE, WIDE, PHONE)[0])
    fields = "width", "height", "pixelaspectratio", "anamorphic", "fielddominance"
    wide = "160", "120", "PAL-601", "TRUE", "lower"
    assert texts(root.find(".//video/format/samplecharacteristics"), *fields) == wide
    pictures = [texts(each, *fields) for each in root.iterfind(".//file/media/video/samplecharacteristics")]
    assert pictures == [wide, ("160", "80", "square", "FALSE", "none")]


def test_xml_has_every_sound_stream_and_marks_stereo(deliver):
    root = ElementTree.parse(deliver("premiere", NTSC, NOTED, NOTED)[0])
    streams = [texts(each, "channelcount", "layout", ".//samplerate") for each in root.iterfind(".//file/media/audio")]
    assert streams == [("1", "mono", "44100"), ("1", "mono", "48000"), ("2", "stereo", "48000"), ("1", "mono", "48000")]
    tracks = {"video": root.findall("*/media/video/track"), "audio": root.findall("*/media/audio/track")}
    assert [
        (
            track.get("premiereTrackType"),
            track.get("currentExplodedTrackIndex"),
            [(each.get("premiereChannelType"), each.findtext("*/trackindex")) for each in track.iter("clipitem")],
        )
        for track in tracks["audio"]
    ] == [
        ("Stereo", "0", [("stereo", "2")] * 2),
        ("Stereo", "1", [("stereo", "3")] * 2),
        ("Mono", "0", [("mono", "1")] * 3),
        ("Mono", "0", [("mono", "4")] * 2),
    ]
    links = [texts(each, "linkclipref", "mediatype", "trackindex", "clipindex") for each in root.iter("link")]
    assert len(links) == 2**2 + 2 * 5**2
    for name, kind, track, place in links:
        assert tracks[kind][int(track) - 1].findall("clipitem")[int(place) - 1].get("id") == name
    assert root.findtext(".//timecode/reel/name") == "A001 R2"


def test_resolve_gets_plain_paths_and_the_others_urls(deliver):
    plain, url = (read(deliver(name, NTSC)[0]).tracks[0][0].media_reference for name in ("resolve-otio", "otio"))
    assert plain.target_url.startswith("/") and plain.target_url.endswith("/card 1/clip é.mkv")
    assert url.target_url.startswith("file:///") and url.target_url.endswith("/card%201/clip%20%C3%A9.mkv")


@pytest.mark.parametrize("name", ["avid", "edl", "resolve-otio"])
def test_lists_with_notes_import_again_as_the_same_cuts(deliver, archive, name):
    cuts = read_shot_list(deliver(name, NOTED, NTSC, WIDE)[0], archive.catalogue(), None)
    found = {
        video.path.name: tuple(round(video.track.seconds(tick) * video.track.rate) for tick in ticks)
        for video, ticks in cuts.items()
    }
    assert found == {clip[0]: clip[1:3] for clip in (NOTED, NTSC, WIDE)}


def test_avids_edl_has_reels_and_locators(deliver):
    clips = read(deliver("avid", WIDE, NOTED, STILL, ("clip é.mkv", 0, 6))[0], rate=25, ignore_timecode_mismatch=True)
    wide, noted, still, ntsc = clips.video_tracks()[0].find_clips()
    reels = [clip.metadata["cmx_3600"]["reel"] for clip in (noted, ntsc, wide, still)]
    assert reels[:2] == ["A001_R2", "clip_e"] and reels[2].startswith("clip_e_") and reels[3].startswith("black_")
    assert frames(noted.source_range) == (TEN_HOURS + 10, TEN_HOURS + 20)
    assert [(each.name, each.marked_range.start_time.to_timecode()) for each in noted.markers] == [
        ('=1+1 <b>"best" & 東京</b>', "01:00:00:06"),
        ("harbour (until 01:00:00:16)", "01:00:00:06"),
        (f"{GROOM} (until 01:00:00:13)", "01:00:00:10"),
    ]
    said = [each.removeprefix("COMMENT: ") for each in noted.metadata["cmx_3600"]["comments"][1:]]
    assert said == COMMENT.replace("\t", " ").split("\n")


def test_an_ale_has_the_edls_tapes_and_a_file_for_each_rate(deliver):
    path, notes = deliver("ale", WIDE, NOTED, NTSC)
    pal, ntsc = (read(path.with_suffix("") / f"Selects {rate} fps.ale") for rate in (25, 29.97))
    assert notes == ["An ALE has one frame rate, so there is a file for each."]
    assert [frames(clip.source_range) for clip in (*pal, *ntsc)] == [(2, 8), (TEN_HOURS + 10, TEN_HOURS + 20), (6, 18)]
    row = dict(pal[1].metadata["ALE"])
    assert row.pop("Source Path") and row == {
        "Name": "camera",
        "Tracks": "VA1A2A3A4",
        "Tape": "A001_R2",
        "Comments": FLOWED,
        "Rating": "4",
        "Labels": f"harbour, {GROOM}",
        "Title": "=Tom & <Jerry>",
        "Start (catalogue)": "1931 or so",
        "@Rights": "",
    }
    alone = read(deliver("avid", WIDE)[0], rate=25).tracks[0].find_clips()[0]
    assert alone.metadata["cmx_3600"]["reel"] == pal[0].metadata["ALE"]["Tape"] != ntsc[0].metadata["ALE"]["Tape"]


def test_final_cut_gets_the_shots_in_order(deliver):
    (timeline,) = read(deliver("fcpxml", WIDE, NOTED, WIDE)[0])
    clips = [(clip.name, frames(clip.source_range)) for clip in timeline.find_clips()]
    assert clips == [("clip é", (2, 8)), ("camera", (TEN_HOURS + 10, TEN_HOURS + 20)), ("clip é", (2, 8))]


def test_final_cut_gets_exact_times_formats_and_keywords(deliver):
    def values(element, *names):
        found = map(element.getAttribute, names)
        return tuple(Fraction(each[:-1]) * 25 if each[-1:] == "s" and each[0].isdigit() else each for each in found)

    def children(element):
        return [each for each in element.childNodes if each.nodeType == each.ELEMENT_NODE]

    document = minidom.parse(str(deliver("fcpxml", NOTED, NTSC, WIDE, PHONE, STILL, NOTED)[0]))
    resources = {each.getAttribute("id"): each for each in children(document.getElementsByTagName("resources")[0])}
    noted, ntsc, wide, phone, still, _ = clips = children(document.getElementsByTagName("spine")[0])
    assert [(each.tagName, *values(each, "offset", "start", "duration")) for each in clips] == [
        ("asset-clip", 90_000, TEN_HOURS + 10, 10),
        ("asset-clip", 90_010, Fraction(6 * 1001 * 25, 30000), 9),
        ("asset-clip", 90_019, 2, 6),
        ("asset-clip", 90_025, 0, 12),
        ("video", 90_037, 0, 75),
        ("asset-clip", 90_112, TEN_HOURS + 10, 10),
    ]
    assert values(children(ntsc)[0], "scaleEnabled", "srcFrameRate") == ("0", "29.97")
    assets = [resources[each.getAttribute("ref")] for each in (noted, wide, phone, still)]
    assert values(assets[0], "start", "duration", "audioSources", "audioChannels") == (TEN_HOURS, 40, "3", "4")
    assert children(assets[1])[0].getAttribute("src").endswith("/card%202/clip%20%C3%A9.mov")
    fields = "width", "height", "frameDuration", "paspH", "paspV", "fieldOrder"
    assert [values(resources[each.getAttribute("format")], *fields) for each in assets[1:]] == [
        ("160", "120", 1, "64", "45", "lower first"),
        ("80", "160", 1, "", "", ""),
        ("321", "241", "", "", "", ""),
    ]
    metadata = [each.getAttribute("value") for each in assets[0].getElementsByTagName("md")]
    assert metadata == ["A001 R2", "=Tom & <Jerry>", "1931 or so"]
    note, marker, *ranges = children(noted)
    assert (note.firstChild.data, marker.getAttribute("note")) == (SAID, COMMENT)
    assert [(each.tagName, each.getAttribute("value"), *values(each, "start", "duration")) for each in ranges] == [
        ("rating", "favorite", TEN_HOURS + 10, 10),
        ("keyword", "4 of 5 stars", TEN_HOURS + 10, 10),
        ("keyword", "harbour", TEN_HOURS + 10, 10),
        ("keyword", "Mouse A: Groom; Left", TEN_HOURS + 14, 3),
    ]
    in_browser = children(document.getElementsByTagName("event")[0])[1]
    assert values(in_browser, "start", "duration") == (TEN_HOURS, 40) and len(children(in_browser)) == 5
