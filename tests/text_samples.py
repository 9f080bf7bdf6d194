"""A small, sound file of each text format that is read, about the indexed clips, and how to read it."""

import json

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from shotseek.engine.formats.coding.importing import plan_import, read_files
from shotseek.engine.formats.coding.placing import ImportOptions
from shotseek.engine.formats.reading.annotations import read_marks, read_sources, read_transcripts
from shotseek.engine.formats.reading.catalogues import read_catalogue
from shotseek.engine.formats.reading.judgements import read_qrels
from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.formats.reading.topics import read_topics
from shotseek.engine.indexing.sidecars import cues_for
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.names import find_mark, find_video
from shotseek.engine.media.subtitles import read_subtitles


def labels(catalogue, path, reading):
    changes = plan_import(catalogue, Coding(), read_files([path], reading), ImportOptions()).changes
    return sorted((span, sorted(names or ())) for span, names in changes.labels.items())


def shots(catalogue, path, reading):
    return sorted((video.id, cuts) for video, cuts in read_shot_list(path, catalogue, None, reading).items())


def sources(catalogue, path, reading):
    return [(video.id, source) for video, source in read_sources(catalogue, path, reading)]


def descriptions(catalogue, path, reading):
    return read_catalogue(path, catalogue, reading).descriptions


def subtitles(catalogue, path, reading):
    return cues_for(find_video(catalogue, "a-reel.mp4"), path, read_subtitles(path, reading), reading.notes)


def qrels(catalogue, path, reading):
    found = read_qrels(path, catalogue, reading)
    return [(topic, sorted(spans), sorted(found.judged[topic])) for topic, spans in sorted(found.relevant.items())]


def topics(catalogue, path, reading):
    def query(like, unlike, **terms):
        return [[find_mark(catalogue, name) for name in names] for names in (like, unlike)], terms

    return dict(read_topics(path, query, reading))


def _timeline():
    def clip(name, start, length):
        times = TimeRange(RationalTime(start, 25), RationalTime(length, 25))
        return otio.schema.Clip(name, otio.schema.ExternalReference(f"file:///old/{name}"), times)

    track = otio.schema.Track(children=[clip("a-reel.mp4", 10, 20), clip("rise0.mp4", 5, 15)])
    return otio.core.serialize_json_to_string(otio.schema.Timeline(tracks=[track]), indent=1)


_PROJECT = {
    "behaviors_conf": {"0": {"code": "Préen", "type": "State event", "key": "p", "excluded": "", "category": ""}},
    "observations": {
        "one": {
            "file": {"1": ["D:/lab/a-reel.mp4"]},
            "time offset": 0.0,
            "media_info": {"length": {"D:/lab/a-reel.mp4": 3.6}, "offset": {"1": 0}},
            "events": [[0.25, "Hen", "Préen", "", ""], [1.5, "Hen", "Préen", "", ""]],
        }
    },
}

SAMPLES = {
    "labels.csv": (labels, 'shot,concept\nrise0.mp4,niño\na-reel.mp4@1.5,"map, boat"\n3,sky\nsink0.mp4,\n'),
    "ranges.csv": (
        labels,
        "video,onset,offset,concept,note\na-reel.mp4,0.25,1.5,groom,first\nD:/lab/rise0.mp4,0.5,1,café,second\n"
        "a-reel.mp4,2.5,3.125,\"['rest', 'sleep']\",third\n",
    ),
    "timecodes.csv": (
        labels,
        "video,TC In,TC Out,behaviour,subject,point\na-reel.mp4,00:00:00:10,00:00:01:20,Groom,Hen,no\n"
        "rise0.mp4,00:00:00:05,00:00:01:00,Rest,Cock,no\n",
    ),
    "marks.csv": (
        read_marks,
        'shot,mark\n"rise0.mp4@0-1#xywh=10,8,30,20",wanted\nsink0.mp4,unwanted\n'
        '"a-reel.mp4@1.5#xywh=percent:10,10,50.5,50",wanted\n',
    ),
    "transcripts.csv": (
        read_transcripts,
        'video,start,end,text\na-reel.mp4,0.5,1.5,"Hello, señor"\na-reel.mp4,1.5,3,Go on\nrise0.mp4,0,1.25,It rises\n',
    ),
    "sources.csv": (sources, "video,source\nrise0.mp4,Télé\nsink0.mp4,News at Ten\nback0.mp4,Sport\n"),
    "catalogue.csv": (
        descriptions,
        'file,identifier,title,rights\nD:\\Masters\\rise0.mov,AV-1,"Fähre, at dawn",CC BY\n,sink0,Market,Reserved\n',
    ),
    "aggregated.csv": (
        labels,
        "Observation id,Media file,Total length,Subject,Behavior,Modifiers,Behavior type,Start (s),Stop (s)\n"
        "one,D:/lab/a-reel.mp4,3.600,Hen,Préen,left,STATE,0.250,1.500\n"
        "one,D:/lab/a-reel.mp4,3.600,Hen,Peck,,POINT,2.500,2.500\n"
        "two,D:/lab/rise0.mp4,1.440,Cock,Walk,,STATE,0.200,1.125\n",
    ),
    "tabular.tsv": (
        labels,
        "Time\tMedia file path\tTotal length\tSubject\tBehavior\tStatus\n0.250\ta-reel.mp4\t3.6\tHen\tWalk\tSTART\n"
        "1.500\ta-reel.mp4\t3.6\tHen\tWalk\tSTOP\n2.500\ta-reel.mp4\t3.6\tHen\tPeck\tPOINT\n",
    ),
    "project.boris": (labels, json.dumps(_PROJECT, ensure_ascii=False)),
    "take.eaf": (
        labels,
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT>\n<HEADER TIME_UNITS="milliseconds">\n'
        '<MEDIA_DESCRIPTOR MEDIA_URL="file://nas/lab/a-reel.mp4" MIME_TYPE="video/mp4" TIME_ORIGIN="100"/></HEADER>\n'
        '<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="250"/><TIME_SLOT TIME_SLOT_ID="ts2" TIME_VALUE="1500"/>'
        '</TIME_ORDER>\n<TIER TIER_ID="Posture" PARTICIPANT="Ann" LINGUISTIC_TYPE_REF="t"><ANNOTATION>\n'
        '<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2">\n'
        "<ANNOTATION_VALUE>Préen</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>\n</ANNOTATION_DOCUMENT>\n",
    ),
    "shots.csv": (shots, "video,start,end\na-reel.mp4,0,0.8\na-reel.mp4,0.8,2.52\nrise0.mp4,0.4,1\n"),
    "a-reel-Scenes.csv": (
        shots,
        "Timecode List:,00:00:02.000\nScene Number,Start Frame,Start Timecode,Start Time (seconds),End Frame,"
        "End Timecode,End Time (seconds)\n1,1,00:00:00.000,0.000,50,00:00:02.000,2.000\n"
        "2,51,00:00:02.000,2.000,90,00:00:03.600,3.600\n",
    ),
    "cut.edl": (
        shots,
        "TITLE: Cut\nFCM: NON-DROP FRAME\n\n001  AX V C 00:00:00:10 00:00:01:05 01:00:00:00 01:00:00:20\n"
        "* FROM CLIP NAME: a-reel.mp4\n* SOURCE RATE: 25\n\n"
        "002  AX V C 00:00:00:05 00:00:01:00 01:00:00:20 01:00:01:15\n* FROM CLIP NAME: rise0.mp4\n",
    ),
    "cut.otio": (shots, _timeline()),
    "a-reel.srt": (
        subtitles,
        "1\n00:00:00,200 --> 00:00:01,000\n<i>Hello,</i> señor\n\n2\n00:00:01,500 --> 00:00:03,000\nGo on\nand on\n",
    ),
    "a-reel.vtt": (
        subtitles,
        "WEBVTT\n\nNOTE checked\n\nfirst\n00:00.200 --> 00:01.000 align:start\n<v Ann>Hello, señor\n\n"
        "00:01.500 --> 00:03.000\nGo <00:02.000>on\n",
    ),
    "a-reel.ass": (
        subtitles,
        "[Script Info]\nTitle: Reel\n\n[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Dialogue: 0,0:00:00.20,0:00:01.00,Default,,0,0,0,,{\\i1}Hello, señor\n"
        "Dialogue: 0,0:00:01.50,0:00:03.00,Default,,0,0,0,,Go on\\Nand on\n",
    ),
    "qrels.txt": (qrels, "rise 0 rise0.mp4 1\nrise 0 sink0.mp4 0\nrise 0 a-reel.mp4@0.5-1 2\nsink 0 3 1\n"),
    "qrels.csv": (qrels, "topic,shot,relevance\nrise,rise0.mp4,1\nrise,sink0.mp4,0\nsink,a-reel.mp4@0.5-1,1\n"),
    "topics.jsonl": (
        topics,
        '{"topic": "montée", "like": ["rise0.mp4", 2], "unlike": ["sink0.mp4"]}\n'
        '{"topic": 7, "like": ["a-reel.mp4@0.5-1#xywh=10,8,30,20"], "said": "go on"}\n',
    ),
}
