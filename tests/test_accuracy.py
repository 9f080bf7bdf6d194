import re
import runpy
from pathlib import Path

import pytest
from footage import PATHS

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def test_the_accuracy_script_rewards_true_labels_only(clips, library, tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(BENCHMARKS)
    measure = runpy.run_path(BENCHMARKS / "accuracy.py")["main"]
    (tmp_path / "clips").mkdir()
    for clip in clips.glob("[!a]*"):
        (tmp_path / "clips" / clip.name).symlink_to(clip)

    def figure(test_labels, *flags):
        rows = [f"{kind}{take}.mp4,{kind},train" for kind in PATHS for take in range(3)]
        rows += [
            f"{kind}{take}.mp4,{label},test" for kind, label in zip(PATHS, test_labels, strict=True) for take in (3, 4)
        ]
        (tmp_path / "labels.csv").write_text("\n".join(["clip,label,split", *rows]))
        measure([str(tmp_path), "--library", str(library.folder), "--queries", "marked", "--", *flags])
        return float(re.fullmatch(r"marked: 9 searches, mAP (.*)\n", capsys.readouterr().out)[1])

    assert figure(["rise", "sink", "back"]) == 1
    assert figure(["sink", "back", "rise"]) < 0.5
    assert figure(["rise", "sink", "back"], "--min-seconds", "60") == 0
    with pytest.raises(SystemExit, match="invalid choice"):
        figure(["rise", "sink", "back"], "--method", "none")
