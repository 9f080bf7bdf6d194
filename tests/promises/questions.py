"""Asking the command line what a library holds. Every release can be asked in this way."""

import base64
import csv
import hashlib
import io
import json
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import shotseek.main


def run(command, library):
    """Gives what a command printed. LIB stands for the library."""
    arguments = [str(library) if each == "LIB" else each for each in shlex.split(command)]
    with mock.patch("sys.argv", ["shotseek", *arguments]), redirect_stdout(io.StringIO()) as output:
        assert shotseek.main.main() == 0, command
    return output.getvalue()


def records(command, library):
    return [json.loads(line) for line in run(f"{command} --json", library).splitlines()]


def ranking(flags, library):
    """Each hit's id, start, end and score."""
    hits = records(f"search LIB {flags} --top 0", library)
    return [[hit["id"], hit["start"], hit["end"], round(hit["score"], 4)] for hit in hits]


def table(flags, library):
    return list(csv.DictReader(io.StringIO(_exported(f"{flags} --format csv", library))))


def marks(library):
    names = [each["name"] for each in records("searches list LIB", library) if each["like"] or each["unlike"]]
    return {name: table(f"--marks --saved {shlex.quote(name)}", library) for name in names}


def thumbnails(library):
    """A digest of each different picture on the contact sheet."""
    pictures = re.findall(r"base64,([\w+/=]+)", _exported("--all --format sheet", library))
    return sorted({hashlib.sha256(base64.b64decode(each)).hexdigest()[:8] for each in pictures})


def _exported(flags, library):
    with TemporaryDirectory() as folder:
        run(f"export LIB {flags} -o {shlex.quote(folder)}/file", library)
        return Path(folder, "file").read_text("utf-8-sig")
