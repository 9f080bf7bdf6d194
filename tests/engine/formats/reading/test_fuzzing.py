"""Damaged copies of a file of each format are read, or refused in words. SHOTSEEK_FUZZ_ROUNDS makes a longer run."""

import os
import random
import re

import pytest
from text_samples import SAMPLES

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.columns import Reading
from shotseek.engine.library.library import StoredLibrary

ROUNDS = int(os.environ.get("SHOTSEEK_FUZZ_ROUNDS", "30"))
ODD = (
    *"\"',;\t|\n\r\0\\/@#:.-[]{}<>&% \ufeff\x1a\x85\u2028²٣é",
    *("", "NaN", "nan", "NA", "null", "true", "[]", "{}", "-1", "0", "1e99", "1e999", "-0", "9" * 30, "9" * 5000),
    *("Infinity", "99:99:99:99", "00:00:00;00", "23:59:59:24", "-->", "file:", "file:%00", "file:%ED%A0%80", "../"),
    *("\\ud800", "\\u0000", "&#0;", "#N/A", "['a'", "#xywh=", "#xywh=0,0,0,0", "STATE", "STOP", "a" * 300, "start"),
)


def damaged(text, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        parts = chance.choice([re.findall(r"\w+|\W", text), re.findall(r"[\w.:@-]+|\W", text), text.splitlines(True)])
        if not parts:
            break
        place, other = chance.randrange(len(parts)), chance.choice(parts)
        odd = chance.choice(ODD)
        parts[place] = chance.choice(["", other, odd, odd, parts[place] + odd, parts[place] * 2])
        text = "".join(parts[: place if chance.random() < 0.05 else None])
    data = bytearray(text.encode(chance.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace"))
    if data and chance.random() < 0.05:
        data[chance.randrange(len(data))] = chance.randrange(256)
    return data


@pytest.fixture(scope="module")
def catalogue(indexed):
    with StoredLibrary(indexed) as library:
        return library.catalogue()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_in_words(catalogue, tmp_path, name):
    read, text = SAMPLES[name]
    (path := tmp_path / name).write_text(text, "utf-8")
    assert read(catalogue, path, Reading())
    for seed in range(ROUNDS):
        chance = random.Random(f"{name} {seed}")
        path.write_bytes(data := damaged(text, chance))
        try:
            read(catalogue, path, Reading(chance.choice([None, "utf-8", "utf-8", "latin-1"])))
        except ShotseekError as error:
            assert name in str(error), (seed, data)
