import csv
import json

from shotseek.engine.api import Library


def test_a_bin_is_exported_in_its_order_with_its_repeats(shotseek, library, tmp_path):
    with Library(library.folder) as public:
        selects = public.create_bin("Selects")
        selects.add(["sink0.mp4", "a-reel.mp4@0.2-1", "a-reel.mp4@0.4-1"])
        selects.trim(2, start=0.2)
        selects.set_note(2, "Hold on this")
        public.export([selects[2], selects[0], selects[2]], tmp_path / "some.csv")
    clips = [(row["start"], row["note"]) for row in csv.DictReader((tmp_path / "some.csv").read_text().splitlines())]
    assert clips == [("0.2", "Hold on this"), ("0.0", ""), ("0.2", "Hold on this")]
    status, _, message = shotseek("export", library.folder, "--bin", "selects", "-o", tmp_path / "a.otio")
    assert status == 0 and "3 shots" in message and json.loads((tmp_path / "a.otio").read_text())["name"] == "Selects"
    for flags, cause in [(["--bin", "nope"], "Selects"), (["--bin", "Selects", "--top", 1], "does not go with --bin")]:
        status, _, message = shotseek("export", library.folder, *flags, "-o", tmp_path / "b.csv")
        assert status == 2 and cause in message
