import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.long

SCRIPT = Path(__file__).parents[1] / "benchmarks" / "kills.py"


def test_a_few_kills_in_each_activity_lose_nothing_and_a_loss_would_be_noticed():
    command = [sys.executable, SCRIPT, "--kills", "14", "--faults", "labelling"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout + done.stderr
    rows = [line[12:].split() for line in done.stdout.splitlines() if not line.startswith(" ")]
    assert [(row[0], row[-1]) for row in rows] == [("2", "0")] * 7 and "fault was noticed" in done.stdout
