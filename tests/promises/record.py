"""Has a release write a library and an exported search, and records what it answers about them.

    python tests/promises/record.py tests/promises/RELEASE

Each release has a folder here, which is never changed afterwards. First put two scripts in it, `python_api.py` and
`command_line.py`, that use whatever the release has made public. Then run this with a Python that has the release
installed from a checkout, whose own test helpers draw the footage and stand in for the networks.

A library holds its videos' full paths, so they lie in /footage meanwhile, which may take root or a container. The
result then names no machine's folders.
"""

import csv
import json
import re
import shlex
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import pytest
from questions import marks, ranking, records, run, table, thumbnails

import shotseek.main

FOOTAGE = Path("/footage")
CHECKOUT = Path(shotseek.main.__file__).resolve().parent
TABLES = {
    "labels": [
        ("shot", "concept"),
        *((f"{colour}-{clip}", colour) for colour in ("red", "blue") for clip in ("rise0", "rise1", "back0")),
        *((f"green-{clip}", "") for clip in ("rise0", "rise1", "back0")),
        ("reel.mp4@0.5", 'red, "côte, d\'azur"'),
        ("take.mp4@10-14", "red"),
        ("changed.mp4", "blue"),
    ],
    "transcripts": [("shot", "text"), ("red-rise0", "a kite is rising"), ("blue-back1", "back to Tromsø, 東京")],
    "sources": [("video", "source"), ("reel.mp4", "Evening News"), ("take.mp4", "Field camera")],
    "marks": [("shot", "mark"), ("green-back0", "wanted"), ("green-rise0", "unwanted")],
}
SEARCHES = {
    "Rises": "--like red-rise0.mp4 blue-rise0.mp4 --unlike red-back0.mp4 --no-moments --no-faces --weights order=0.2",
    "Fisher": "--like red-back0.mp4 green-back1.mp4 --method fisher --stream colour --states 3 --c 50 --gaussians 2",
    "In the take": "--like take.mp4@0-2 take.mp4@6-8 --unlike take.mp4@2-4",
    "Wörds": "--text red --concept red --said kite --max-seconds 5",
    "Shelved": "--like changed.mp4 blue-back0.mp4 --no-moments",
}
LISTS = ["shots LIB", "searches list LIB", "concepts list LIB"]
BY_EXAMPLE = [
    "--saved Rises",
    "--saved Fisher",
    "--saved 'Search 1' --no-moments",
    "--like reel.mp4@0.2 --no-moments --weights appearance=0",  # a shot that an edit made
    "--like reel.mp4@0.2 --method rbf --stream colour",
    "--like red-rise0.mp4 green-rise1.mp4 --method modified",
    "--like red-rise0.mp4 green-rise1.mp4 --method linear",
]
BY_WORDS = ["--concept red", "--concept blue", "--text green", "--saved Wörds"]
SAID = ["rise", "tromso", "東京", '"harbour lights"', "bonsoir", "pitch"]  # tables, two subtitle files, speech


def _draw_footage():
    from footage import action, portrait, write_video
    from stand_in_models import COLOURS, tinted

    def film(name, parts, frames, rate, **options):
        pictures = [each for colour, kind, seed in parts for each in tinted(action(kind, seed, frames), colour)]
        write_video(FOOTAGE / name, pictures, rate=rate, crf="30", **options)

    clips = [(colour, kind, take) for colour in COLOURS for kind in ("rise", "back") for take in (0, 1)]
    for seed, (colour, kind, take) in enumerate(clips):
        film(f"{colour}-{kind}{take}.mp4", [(colour, kind, seed)], 12, 10)
    film("reel.mp4", [(colour, "sink", 20 + seed) for seed, colour in enumerate(COLOURS)], 12, 10)
    (FOOTAGE / "reel.srt").write_text("1\n00:00:01,400 --> 00:00:02,000\nThe harbour lights\n")
    film("changed.mp4", [("blue", "back", 30)], 12, 10)
    turns = [("red" if turn in (5, 6) else "green", ("rise", "back", "sink")[turn % 3], 40) for turn in range(11)]
    film("take.mp4", turns, 10, 5, tone=lambda time: 400 + 0 * time)
    cv2.imwrite(str(FOOTAGE / "face.jpg"), portrait())
    return lambda: film("changed.mp4", [("green", "sink", 31)], 12, 10)


def _make_library(library, work, kept):
    change_a_video = _draw_footage()
    run(f"index LIB {FOOTAGE}/take.mp4 {' '.join(map(str, sorted(FOOTAGE.glob('*-*'))))} --whole-files", library)
    run(f"index LIB {FOOTAGE}", library)
    run("edit LIB --split reel.mp4@0.6", library)
    run("edit LIB --move reel.mp4@2.4 2.7", library)
    for flag, rows in TABLES.items():
        with (work / "table.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        run(f"import LIB --{flag} {work}/table.csv", library)
    (work / "reel.fr.srt").write_text("1\n00:00:03,000 --> 00:00:03,500\nBonsoir\n")
    run(f"import LIB --subtitles {work}/reel.fr.srt", library)
    run("index LIB --neural", library)
    run("concepts train LIB --system rows --gaussians 2", library)  # so that a search can name a concept
    for name, flags in SEARCHES.items():
        run(f"searches save LIB '{name}' {flags}", library)
    shutil.copy(FOOTAGE / "changed.mp4", kept / "changed-before.mp4")
    change_a_video()  # its marks and labels go on the shelf
    run(f"index LIB {FOOTAGE}", library)
    run("concepts train LIB --gaussians 2", library)
    run(f"searches export LIB Rises {kept}/Rises.shotseek-search", library)


def _answers(library):
    return {
        "lists": {command: records(command, library) for command in LISTS},
        "marks": marks(library),
        "labels": table("--labels", library),
        "sources": dict(TABLES["sources"][1:]),
        "thumbnails": thumbnails(library),
        "by example": {flags: ranking(flags, library) for flags in BY_EXAMPLE},
        "by words": {flags: ranking(f"{flags} --no-moments", library) for flags in BY_WORDS},
        "moments": ranking("--saved 'In the take'", library),
        "said": {words: ranking(f"--said {shlex.quote(words)}", library) for words in SAID},
    }


def _unused_names(releases):
    """Those that the release's reference gives, and that no release's scripts use."""
    python, commands = (next(CHECKOUT.glob(f"docs/**/{page}.md")).read_text() for page in ("python", "command-line"))
    names = re.findall(r"\b[A-Za-z]\w+", " ".join(re.findall(r"`([^`\n]+)`", python)))
    scripts = " ".join(script.read_text() for script in releases.glob("*/*.py"))
    return sorted({*names, *re.findall(r"(?<![\w-])--\w[\w-]*", commands)} - set(re.findall(r"[\w-]+", scripts)))


def record(kept):
    if unused := _unused_names(kept.parent):
        sys.exit(f"No script uses {', '.join(unused)}.")
    sys.path.insert(0, str(CHECKOUT / "tests"))
    from stand_in_models import models

    FOOTAGE.mkdir()
    try:
        with TemporaryDirectory() as work, pytest.MonkeyPatch.context() as patch:
            models.__wrapped__(patch, Path(work))
            _make_library(library := Path(work, "library"), Path(work), kept)
            shutil.move(FOOTAGE, kept / "footage")  # the answers are those with the footage out of reach
            text = json.dumps(_answers(library), indent=1, ensure_ascii=False)
            text = re.sub(r"(?<=[\[{])[^\[\]{}]+(?=[\]}])", lambda inner: " ".join(inner[0].split()), text)
            (kept / "answers.json").write_text(text + "\n", "utf-8")
            with closing(sqlite3.connect(library / "library.sqlite")) as connection:
                connection.execute("VACUUM")  # free pages keep what was deleted
            shutil.copytree(library, kept / "library", ignore=shutil.ignore_patterns("*.lock"))
    finally:
        shutil.rmtree(FOOTAGE, ignore_errors=True)


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute())
