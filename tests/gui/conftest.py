import os
import subprocess
import sys
import threading
from contextlib import contextmanager

import cv2
import numpy as np
import pytest
from footage import number_of
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLineEdit

from shotseek.engine.library.names import find_span
from shotseek.gui.commands import MENUS
from shotseek.gui.state.preferences import Preferences
from shotseek.gui.widgets.theme import DARK, apply_theme, styled_afterwards
from shotseek.gui.window import Window


class Driver:
    """Works the window as a person does."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.session, self.player, self.browser = window.session, window.player, window.browser

    @property
    def stored(self):
        """The library under the API, to see what was really saved."""
        return self.session.library.api._stored

    @property
    def wanted(self):
        return list(self.session.searches.query.like)

    @property
    def unwanted(self):
        return list(self.session.searches.query.unlike)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        self.qtbot.wait(20)
        self.until(lambda: not self.session.lanes.busy)

    def wait_out(self, lane):
        """Cancelled jobs too, which `settle` cannot see."""
        ended = []
        lane.submit(lambda _: None, ended.append)
        self.until(lambda: ended)

    @contextmanager
    def slow_disk(self):
        """Nothing is saved until the block has ended, and other work has had time to overtake the saving."""
        free = threading.Event()
        self.session.library.saving.submit(lambda _: free.wait())
        try:
            yield
            self.qtbot.wait(150)
        finally:
            free.set()
        self.settle()

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            self.qtbot.keyClick(self.window.focusWidget() or self.window, getattr(Qt.Key, f"Key_{key}"), modifier)

    def type(self, text):
        for character in text:
            self.qtbot.keyClick(self.window.focusWidget(), Qt.Key.Key_Tab if character == "\t" else character)

    def choose_file(self, path):
        (dialog,) = [each for each in self.window.findChildren(QFileDialog) if each.isVisible()]
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()

    def answer(self, text):
        (dialog,) = [each for each in self.window.findChildren(QInputDialog) if each.isVisible()]
        dialog.setTextValue(text)
        dialog.accept()
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()

    def concept_rows(self):
        """Each one's name, labels and AP."""
        model, lines = self.window.concepts.table.model(), self.window.concepts.precisions.toPlainText().splitlines()
        precisions = {name: figure[3:] for figure, name in (line.split("    ") for line in lines)}
        rows = ([model.index(row, column).data() for column in range(2)] for row in range(1, model.rowCount()))
        return [(name, count, precisions.get(name, "–")) for name, count in rows]

    def add_condition(self, field, test, value):
        filters = self.browser.top.filters
        menu = filters.button.menu()
        menu.popup(filters.button.pos())
        self.settle()
        filters.field.setCurrentText(field)
        filters.operator.setCurrentText(test)
        self.qtbot.keyClicks(filters.value.lineEdit(), value + "\r")
        menu.close()
        self.window.activateWindow()
        self.settle()

    def control(self, key):
        self.press(key, modifier=Qt.KeyboardModifier.ControlModifier)

    def click(self, widget, point=None):
        self.qtbot.mouseClick(
            widget, Qt.MouseButton.LeftButton, pos=point.toPoint() if point else widget.rect().center()
        )

    def span(self, name):
        return find_span(self.session.library.catalogue, name)

    def go_to(self, name):
        page = self.browser.page
        distance = page.listing.position(self.span(name)) - page.position
        self.press(*["Down" if distance > 0 else "Up"] * abs(distance))

    def mark(self, *names, key="Plus"):
        for name in names:
            self.go_to(name)
            self.press(key)

    def listed(self):
        shots = self.browser.page.shots
        return [shots.entry(row).video.path.stem for row in range(shots.count)]

    def frame(self, image=None):
        """The number on a picture, or on the one in the player."""
        if not image and not self.player.picture:
            return None
        image = image or self.player.picture.image
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        return number_of(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR))


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(DARK)


@pytest.fixture
def blank(qtbot, themed, tmp_path_factory):
    """A window with no library. The test fails if closing it leaves a thread behind."""
    with styled_afterwards():
        window = Window(Preferences(tmp_path_factory.mktemp("preferences") / "window.ini"), MENUS)
    window.resize(1300, 760)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield Driver(qtbot, window)
    window.close()
    window.deleteLater()
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith("shotseek")] == []


@pytest.fixture
def user(blank, library):
    blank.session.open(library.folder)
    blank.until(lambda: blank.player.picture)
    return blank


@pytest.fixture
def run_program(library):
    """Runs Python text in a process of its own, with the library's folder as its first argument."""

    def run(program, *arguments):
        command = [sys.executable, "-c", program, library.folder, *arguments]
        environment = os.environ | {"XDG_CONFIG_HOME": str(library.folder)}
        return subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment)

    return run
