import cv2
import numpy as np
import pytest

from shotseek.engine.library.pictures import from_jpeg
from shotseek.gui.state.pictures import to_image

READING_WHILE_DISCONNECTING = """
import sys, threading
from pathlib import Path
from PySide6.QtCore import QCoreApplication, QTimer
from shotseek.engine.api import Library
from shotseek.gui.state.pictures import read_strip

class Listener:
    def hear(self):
        pass

def read():
    for _ in range(400):
        assert not any(each.isNull() for each in read_strip(library, span))
    print("read")

application, library = QCoreApplication([]), Library(Path(sys.argv[1]))
span = library.shots()[0].span
sys.setswitchinterval(0.0002)
reader = threading.Thread(target=read)
reader.start()
while reader.is_alive():
    timers = [QTimer() for _ in range(200)]  # enough to use each of the locks that Qt's objects share
    for timer in timers:
        timer.timeout.connect(Listener().hear)  # and is disconnected, as the listener goes
"""


def test_reading_pictures_cannot_lock_up_with_the_gui_thread(run_program):
    done = run_program(READING_WHILE_DISCONNECTING)
    assert (done.returncode, done.stdout) == (0, "read\n")


def test_a_keyframe_keeps_its_shape_and_colour():
    image = to_image(from_jpeg(cv2.imencode(".jpg", np.full((20, 30, 3), (10, 120, 240), np.uint8))[1].tobytes()))
    assert image.size().toTuple() == (30, 20)
    assert image.pixelColor(5, 5).getRgb() == pytest.approx((240, 120, 10, 255), abs=3)


@pytest.mark.parametrize("damaged", [b"", bytes(500), b"\xff\xd8\xff\xe0"])
def test_a_damaged_keyframe_is_a_blank(damaged):
    assert to_image(from_jpeg(damaged)).isNull()
