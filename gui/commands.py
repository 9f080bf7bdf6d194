"""Every command, with its menu and its keys. Menus, buttons and shortcuts all come from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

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
        Command("neural", "Use Neural Models", (), lambda w: w.neural.switch(), checkable=True),
        Command("models", "Choose Neural Models…", (), lambda w: w.neural.choose_models()),
        Command("go_on", "Go On Embedding and Transcribing", (), lambda w: w.neural.go_on()),
        None,
        Command("import_shots", "Import Shot Boundaries…", (), lambda w: w.files.import_shots(w.videos.video)),
        Command("import_marks", "Import Marks…", (), lambda w: w.files.import_table("marks")),
        Command("import_labels", "Import Labels…", (), lambda w: w.files.import_table("labels")),
        Command("import_subtitles", "Import Subtitles…", (), lambda w: w.files.import_subtitles(w.videos.video)),
        Command(
            "import_transcripts", "Import a Table of Transcripts…", (), lambda w: w.files.import_table("transcripts")
        ),
        Command("import_sources", "Import a Table of Sources…", (), lambda w: w.files.import_table("sources")),
        None,
        Command("export", "Export Shots…", ("Ctrl+E",), lambda w: w.export()),
        Command("export_marks", "Export Marks…", (), lambda w: w.exports.export_marks()),
        Command("export_labels", "Export Labels…", (), lambda w: w.exports.export_labels()),
        None,
        Command("remove", "Remove the Chosen Video…", (), lambda w: w.files.remove(w.videos.video)),
        Command("check", "Check and Repair the Library", (), lambda w: w.files.check()),
        None,
        Command("quit", "Quit", ("Ctrl+Q",), lambda w: w.close(), needs_library=False),
    ],
    "&Edit": [
        Command("undo", "Undo", ("Ctrl+Z",), lambda w: w.shot.undo()),
        Command("redo", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), lambda w: w.shot.redo()),
        None,
        Command("wanted", "Mark as Wanted", ("+", "="), lambda w: w.shot.mark(True)),
        Command("unwanted", "Mark as Not Wanted", ("-",), lambda w: w.shot.mark(False)),
        Command("unmark", "Unmark", ("Del", "Backspace", "0"), lambda w: w.shot.mark(None)),
        Command("clear_marks", "Clear All Marks", ("Ctrl+Shift+Del",), lambda w: w.session.search.clear_marks()),
        None,
        Command("in", "Set the In Point", ("I",), lambda w: w.player.set_in()),
        Command("out", "Set the Out Point", ("O",), lambda w: w.player.set_out()),
        Command("no_part", "Clear In and Out", ("X",), lambda w: w.player.set_part(None)),
        Command("whole_shot", "Open a Moment's Whole Shot", ("U",), lambda w: w.shot.show_whole_shot()),
        None,
        Command("split", "Split the Shot at the Playhead", ("S",), lambda w: w.editor.split()),
        Command("merge", "Merge It with the Next", ("Shift+S",), lambda w: w.editor.merge()),
        Command("move_start", "Move Its Start to the Playhead", ("[",), lambda w: w.editor.move_start()),
        Command("move_end", "Move Its End to the Playhead", ("]",), lambda w: w.editor.move_end()),
        Command("end_earlier", "End It a Frame Earlier", ("Alt+Left",), lambda w: w.editor.nudge_end(-1)),
        Command("end_later", "End It a Frame Later", ("Alt+Right",), lambda w: w.editor.nudge_end(1)),
        None,
        Command("pick", "Select or Deselect", ("P",), lambda w: w.browser.page.toggle_pick()),
        Command(
            "pick_up",
            "Select Upward",
            ("Shift+Up",),
            lambda w: w.browser.page.move_selection(-1, picking=True),
            repeats=True,
        ),
        Command(
            "pick_down",
            "Select Downward",
            ("Shift+Down",),
            lambda w: w.browser.page.move_selection(1, picking=True),
            repeats=True,
        ),
        Command("pick_all", "Select All", ("Ctrl+A",), lambda w: w.browser.page.pick_all()),
        Command("pick_none", "Select None", ("Ctrl+Shift+A",), lambda w: w.browser.picks.set()),
    ],
    "&Search": [
        Command("rank", "Rank", ("Return", "Enter"), lambda w: w.browser.rank_and_show()),
        Command("cancel", "Cancel Ranking", ("Esc",), lambda w: w.session.ranking.cancel()),
        Command("stop", "Cancel Background Work", ("Ctrl+.",), lambda w: w.status.cancel_work(), needs_library=False),
        Command(
            "adjust",
            "Adjust What Counts…",
            ("A",),
            lambda w: w.browser.notes.show_choices(),
        ),
        Command("inspect", "Inspect the Ranking…", ("Ctrl+R",), lambda w: w.inspect()),
        None,
        Command("text", "Describe What Is Shown", ("D",), lambda w: w.description.begin()),
        Command("said", "Find Words That Are Said", ("Ctrl+F", "/"), lambda w: w.said.begin()),
        Command("concept", "Pick a Concept", ("C",), lambda w: w.concepts.table.setFocus()),
        Command(
            "only_marks",
            "Search by Marks Alone",
            ("Shift+Esc",),
            lambda w: w.session.search.look_for(concept="", said="", text=""),
        ),
        None,
        Command("new_search", "New Search", ("N",), lambda w: w.session.search.add()),
        Command("copy_search", "Duplicate This Search", ("Ctrl+D",), lambda w: w.session.search.add(as_copy=True)),
        Command("name_search", "Name This Search…", ("F2", "Ctrl+S"), lambda w: w.search_actions.rename()),
        Command("delete_search", "Delete This Search…", (), lambda w: w.search_actions.remove()),
        Command("export_search", "Export This Search…", (), lambda w: w.search_actions.export()),
        Command("import_search", "Import a Search…", (), lambda w: w.files.import_search()),
        Command("next_search", "Next Search", ("Ctrl+Tab", "Ctrl+PgDown"), lambda w: w.session.search.turn_by(1)),
        Command(
            "previous_search",
            "Previous Search",
            ("Ctrl+Shift+Tab", "Ctrl+PgUp"),
            lambda w: w.session.search.turn_by(-1),
        ),
    ],
    "&Concepts": [
        Command("label", "Label This Shot", ("T",), lambda w: w.viewer.label_box.begin()),
        Command(
            "label_again",
            "Add the Last Labels to It",
            ("Shift+T",),
            lambda w: w.shot.add_labels(w.session.concepts.last_given),
        ),
        Command(
            "confirm",
            "Add the Chosen Concept to It",
            ("Y",),
            lambda w: w.shot.add_labels({w.session.search.subject.concept}),
        ),
        Command("unlabel", "Forget Its Labels", ("Shift+Del",), lambda w: w.shot.forget_labels()),
        None,
        Command("rename_concept", "Rename or Merge the Chosen Concept…", (), lambda w: w.concepts.rename()),
        Command("delete_concept", "Take It Off Every Shot", (), lambda w: w.concepts.remove()),
        None,
        Command("train", "Train the Concepts", ("Ctrl+T",), lambda w: w.train()),
    ],
    "&Play": [
        Command("play", "Play or Pause", ("Space", "Ctrl+Space"), lambda w: w.player.toggle()),
        Command("reverse", "Play Backwards", ("J",), lambda w: w.player.shuttle(-1)),
        Command("pause", "Pause", ("K",), lambda w: w.player.set_rate(0)),
        Command("forward", "Play Forwards", ("L",), lambda w: w.player.shuttle(1)),
        Command("mute", "Mute", ("M",), lambda w: None, checkable=True),
        None,
        Command("previous_frame", "Previous Frame", ("Left", ","), lambda w: w.player.step(-1), repeats=True),
        Command("next_frame", "Next Frame", ("Right", "."), lambda w: w.player.step(1), repeats=True),
        Command("second_back", "Back 1 s", ("Shift+Left",), lambda w: w.player.skip(-1), repeats=True),
        Command("second_on", "On 1 s", ("Shift+Right",), lambda w: w.player.skip(1), repeats=True),
        Command("far_back", "Back 30 s", ("Ctrl+Left",), lambda w: w.player.skip(-30), repeats=True),
        Command("far_on", "On 30 s", ("Ctrl+Right",), lambda w: w.player.skip(30), repeats=True),
        None,
        Command("previous_example", "Previous Example", ("Shift+E",), lambda w: w.shot.show_example(-1)),
        Command("next_example", "Next Example", ("E",), lambda w: w.shot.show_example(1)),
        Command("previous_shot", "Previous Shot", ("Up",), lambda w: w.browser.page.move_selection(-1), repeats=True),
        Command("next_shot", "Next Shot", ("Down",), lambda w: w.browser.page.move_selection(1), repeats=True),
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
        Command("hide_marked", "Hide Marked and Labelled Results", ("H",), lambda w: None, checkable=True),
        Command("grid", "Show as a Grid", ("G",), lambda w: None, checkable=True),
        Command("filter", "Filter by Length or Faces…", ("F",), lambda w: w.browser.top.filters.button.showMenu()),
        Command("video", "Choose a Video", ("V",), lambda w: w.videos.setFocus()),
        None,
        Command("theme", "Switch Between Light and Dark", (), lambda w: w.switch_theme(), needs_library=False),
        Command("keys", "Keys", ("F1", "?"), lambda w: w.show_keys(), needs_library=False),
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
        menu.setObjectName(title)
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
