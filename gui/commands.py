"""Every command, with its menu and its keys. Menus, buttons and shortcuts all come from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from shotseek.gui.theme import DARK, LIGHT, apply_theme, current_theme

if TYPE_CHECKING:
    from shotseek.gui.window import Window


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    keys: tuple[str, ...]
    run: Callable[["Window"], object]
    needs_library: bool = True
    checkable: bool = False
    repeats: bool = False  # while its key is held down


# How footage is cut as it is added: the text, whether files stay whole, and the sensitivity.
CUTTINGS = {
    "usual_cuts": ("Find Cuts", False, None),
    "more_cuts": ("Find More Cuts", False, 0.75),
    "fewer_cuts": ("Find Fewer Cuts", False, 0.25),
    "whole_files": ("Keep Each File as One Shot", True, None),
}

# None is a separator.
MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("new_library", "New Library…", ("Ctrl+N",), lambda w: w.files.new_library(), needs_library=False),
        Command("open_library", "Open Library…", ("Ctrl+O",), lambda w: w.files.open_library(), needs_library=False),
        Command("demo", "Open the Demo", (), lambda w: w.files.open_demo(), needs_library=False),
        None,
        Command("add_files", "Add Files…", ("Ctrl+I",), lambda w: w.files.add_files()),
        Command("add_folder", "Add Folder…", ("Ctrl+Shift+I",), lambda w: w.files.add_folder()),
        None,
        *(Command(name, text, (), lambda w: None, checkable=True) for name, (text, *_) in CUTTINGS.items()),
        None,
        Command("import_shots", "Import Shot Boundaries…", (), lambda w: w.files.import_shots(w.videos.video)),
        Command("import_labels", "Import Labels…", (), lambda w: w.files.import_table("labels")),
        Command("import_subtitles", "Import Subtitles…", (), lambda w: w.files.import_subtitles(w.videos.video)),
        Command(
            "import_transcripts", "Import a Table of Transcripts…", (), lambda w: w.files.import_table("transcripts")
        ),
        Command("import_sources", "Import a Table of Sources…", (), lambda w: w.files.import_table("sources")),
        None,
        Command("remove", "Remove the Chosen Video…", (), lambda w: w.files.remove(w.videos.video)),
        Command("check", "Check and Repair the Library", (), lambda w: w.files.check()),
        None,
        Command("quit", "Quit", ("Ctrl+Q",), lambda w: w.close(), needs_library=False),
    ],
    "&Edit": [
        Command("undo", "Undo", ("Ctrl+Z",), lambda w: w.session.undo_stack.undo()),
        Command("redo", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), lambda w: w.session.undo_stack.redo()),
        None,
        Command("wanted", "Mark as Wanted", ("+", "="), lambda w: w.mark(True)),
        Command("unwanted", "Mark as Not Wanted", ("-",), lambda w: w.mark(False)),
        Command("unmark", "Unmark", ("Del", "Backspace", "0"), lambda w: w.mark(None)),
        Command("clear_marks", "Clear All Marks", ("Ctrl+Shift+Del",), lambda w: w.session.search.clear_marks()),
    ],
    "&Search": [
        Command("rank", "Rank", ("Return", "Enter"), lambda w: w.browser.rank_and_show()),
        Command("cancel", "Cancel Ranking", ("Esc",), lambda w: w.session.ranking.cancel()),
        None,
        Command("said", "Find Words That Are Said", ("Ctrl+F", "/"), lambda w: w.said.begin()),
        Command("concept", "Pick a Concept", ("C",), lambda w: w.concepts.table.setFocus()),
        Command(
            "only_marks",
            "Search by Marks Alone",
            ("Shift+Esc",),
            lambda w: w.session.search.look_for(concept="", said=""),
        ),
    ],
    "&Concepts": [
        Command("label", "Label This Shot", ("T",), lambda w: w.viewer.label_box.begin()),
        Command("label_again", "Give It the Last Labels", ("Shift+T",), lambda w: w.label_again()),
        Command("unlabel", "Forget Its Labels", ("Shift+Del",), lambda w: w.forget_labels()),
        None,
        Command("train", "Train the Concepts", ("Ctrl+T",), lambda w: w.train()),
    ],
    "&Play": [
        Command("play", "Play or Pause", ("Space",), lambda w: w.player.toggle()),
        Command("reverse", "Play Backwards", ("J",), lambda w: w.player.shuttle(-1)),
        Command("pause", "Pause", ("K",), lambda w: w.player.set_rate(0)),
        Command("forward", "Play Forwards", ("L",), lambda w: w.player.shuttle(1)),
        Command("mute", "Mute", ("M",), lambda w: w.player.set_muted(w.commands["mute"].isChecked()), checkable=True),
        None,
        Command("previous_frame", "Previous Frame", ("Left",), lambda w: w.player.step(-1), repeats=True),
        Command("next_frame", "Next Frame", ("Right",), lambda w: w.player.step(1), repeats=True),
        Command("previous_shot", "Previous Shot", ("Up",), lambda w: w.browser.move_selection(-1), repeats=True),
        Command("next_shot", "Next Shot", ("Down",), lambda w: w.browser.move_selection(1), repeats=True),
    ],
    "&View": [
        Command("all_shots", "All Shots", ("Ctrl+1",), lambda w: w.browser.show_page(w.browser.everything)),
        Command("results", "Results", ("Ctrl+2",), lambda w: w.browser.show_page(w.browser.results)),
        Command("teach", "Teach", ("Ctrl+3",), lambda w: w.browser.show_page(w.browser.teach)),
        None,
        Command("why", "Why", ("Ctrl+4",), lambda w: w.viewer.show_panel(w.viewer.why)),
        Command("blocks", "Concept", ("Ctrl+5",), lambda w: w.viewer.show_panel(w.viewer.blocks)),
        Command("transcript", "Transcript", ("Ctrl+6",), lambda w: w.viewer.show_panel(w.viewer.transcript)),
        None,
        Command("where", "Show the Motion That Counted", ("W",), lambda w: None, checkable=True),
        Command("hide_marked", "Hide or Show Marked Results", ("H",), lambda w: w.browser.hide_marked.toggle()),
        None,
        Command(
            "theme",
            "Switch Between Light and Dark",
            (),
            lambda w: apply_theme(LIGHT if current_theme() is DARK else DARK),
            needs_library=False,
        ),
    ],
}
COMMANDS = [command for commands in MENUS.values() for command in commands if command]


def install_commands(window: "Window") -> dict[str, QAction]:
    actions = {command.name: _action(command, window) for command in COMMANDS}
    cuttings = QActionGroup(window)
    for name in CUTTINGS:
        cuttings.addAction(actions[name])
    actions["usual_cuts"].setChecked(True)
    for title, commands in MENUS.items():
        menu = QMenu(title, window)
        window.menuBar().addMenu(menu)
        for command in commands:
            if command:
                menu.addAction(actions[command.name])
            else:
                menu.addSeparator()
    return actions


def _action(command: Command, window: "Window") -> QAction:
    action = QAction(command.text, window, checkable=command.checkable, autoRepeat=command.repeats)
    action.setShortcuts([QKeySequence(key) for key in command.keys])
    if command.keys:
        action.setToolTip(f"{command.text} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    action.triggered.connect(lambda: command.run(window))
    return action
