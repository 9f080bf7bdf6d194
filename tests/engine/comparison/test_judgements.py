import pytest

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.judgements import read_judgements, read_qrels
from shotseek.engine.library.names import find_span

CLEAN = "up 0 4 1\nup 0 rise1.mp4 2\nup 0 5 0\nup 0 6 -1\ndown 0 a-reel.mp4@0.2-0.8 1\n"


@pytest.fixture
def read(stored, tmp_path):
    def read(text, encoding="utf-8", reader=read_judgements):
        (tmp_path / "truth").write_bytes(text.encode(encoding))
        judgements = reader(tmp_path / "truth", stored.catalogue())
        return judgements.relevant, {topic: set(spans) for topic, spans in judgements.judged.items()}

    return read


def spans(stored, *names):
    return {find_span(stored.catalogue(), name) for name in names}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Judged by Ann\n\n# a remark\n" + CLEAN.replace("\n", " \r\n") + "up 0 4 1",
        "topic iteration docno relevance\n" + CLEAN.replace(" ", "\t"),
        CLEAN.replace(" 0 ", "  Q0\t").replace("rise1.mp4", '"rise1.mp4"'),
        CLEAN.replace(" 0 ", " ").replace("up 5", "UP 5"),
        CLEAN.replace(" ", ";") + ";;;\n",
        CLEAN.replace("0.2-0.8", "0,2-0,8").replace(" 1\n", " 1.0\n"),
        CLEAN.replace("a-reel.mp4", "1").replace("up 0 4 1", "up 0 4 2 1"),
        "Query ID,Q0,Doc ID,Relevance\n" + CLEAN.replace(" ", ","),
        "Relevant;Shot;Topic\nTRUE;4;up\nyes;rise1.mp4;up\nFALSE;5;up\n1;a-reel.mp4@0,2-0,8;down",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_qrels_as_people_write_them(read, stored, text, encoding):
    moment = spans(stored, "a-reel.mp4@0.2-0.8")
    assert read(text, encoding) == (
        {"up": spans(stored, "4", "rise1.mp4"), "down": moment},
        {"up": spans(stored, "4", "rise1.mp4", "5"), "down": moment},
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("up 0 999 1\nup 0 4 1", "line 1: The library has no shot with id 999"),
        ("up 0 4 1\nup 0 5 0.5", 'line 2: The relevance must be a whole number, such as 1 or 0, not "0.5"'),
        ("up 0 4 1\n\nup 0 5", "line 3: A line of qrels is"),
        ("\t0\t5\t1\nup\t0\t4\t1", "line 1: A line of qrels is"),
        ("up 0 4 1\nup 0 4 0", "line 2: An earlier line judges 4 the other way"),
        ("up Q0 4 1 0.93 mine", "line 1: this is a TREC run"),
        ("shot,concept\n4,up", "--labels"),
        ("", "has no judgements"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(read, text, cause):
    with pytest.raises(ShotseekError, match=cause):
        read(text, reader=read_qrels)


def test_a_labelled_shot_is_judged_for_every_concept(read, stored):
    relevant, judged = read("My labels\nLabel;File\nUp ;rise0.mp4\n;back0.mp4\n'+1;sink0.mp4")
    assert relevant == {"up": spans(stored, "rise0.mp4"), "+1": spans(stored, "sink0.mp4")}
    assert judged["up"] == spans(stored, "rise0.mp4", "back0.mp4", "sink0.mp4")


def test_an_exported_table_of_moments_is_judged_by_its_times(library, tmp_path):
    catalogue, path = library.catalogue(), tmp_path / "moments.csv"
    rows = ["topic,rank,id,video,start,end,score", "t,1,1,a-reel.mp4,0,0.4,0.9", "t,2,1,a-reel.mp4,0.6,1,0.5"]
    path.write_text("\n".join(rows))
    with pytest.raises(ShotseekError, match="is a ranking"):
        read_qrels(path, catalogue)
    path.write_text("\n".join(f"{row},{mark}" for row, mark in zip(rows, ("relevance", 1, 0), strict=True)))
    found = read_qrels(path, catalogue)
    assert [catalogue.videos[1].track.seconds(span.end) for span in found.relevant["t"]] == [0.4]
    assert len(found.judged["t"]) == 2
