import subprocess
import sys

import pytest

WORKER = """
import os, sys, time
from shotseek.engine import child

del os.nice
child._ORPHANS_ARE_ADOPTED = False
child._prepare(int(sys.argv[1]))
print("ready", flush=True)
time.sleep(100)
"""


def test_a_worker_ends_with_its_parent_on_a_system_like_windows():
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent,
        subprocess.Popen([sys.executable, "-c", WORKER, str(parent.pid)], stdout=subprocess.PIPE) as worker,
    ):
        assert worker.stdout.readline() == b"ready\n"
        with pytest.raises(subprocess.TimeoutExpired):
            worker.wait(0.2)
        parent.kill()
        parent.wait()
        assert worker.wait(60) == 1
