"""What is loaded, and when. How long it takes is for benchmarks/start.py."""

import ast
import builtins
import os
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path

import pytest

from shotseek.engine.cli.app import COMMANDS
from shotseek.engine.deferring import deferred_imports

ROOT = Path(__file__).parents[1]
SLOW = {"av", "cv2", "hmmlearn", "loky", "matplotlib", "numba", "pandas", "rich", "scipy", "sklearn", "torch"}
COMMAND = "from shotseek.main import main; assert main() == 0"


def loaded_by(program, *arguments):
    """The modules that a process of its own ends up with."""
    command = [sys.executable, "-c", f"import sys\n{program}\nprint(*sys.modules, file=sys.stderr)", *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def under(package, modules):
    return {name.removeprefix(f"{package}.") for name in modules if name.startswith(f"{package}.")}


def test_the_help_loads_no_command_and_none_of_the_engine():
    modules = loaded_by(COMMAND, "--help")
    assert not modules & {*SLOW, "numpy", "sqlite3", "PySide6"}
    assert under("shotseek.engine", modules) == {
        *("api", "api.starting", "cli", "cli.app", "cli.terminal", "deferring", "errors")
    }


def test_the_help_gives_each_commands_whole_summary(shotseek, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    status, listing, _ = shotseek("--help")
    summaries = dict(line.split(None, 1) for line in listing.splitlines() if line.startswith("    "))
    assert status == 0
    assert summaries == {name: import_module(f"shotseek.engine.cli.{each}").__doc__ for name, each in COMMANDS.items()}


def test_listing_shots_loads_only_what_reads_a_library(indexed):
    modules = loaded_by(COMMAND, "shots", indexed)
    assert not modules & {*SLOW, "filelock", "PySide6"}
    parts = {name.partition(".")[0] for name in under("shotseek.engine", modules)}
    assert "library" in parts and not parts & {"concepts", "hmm", "indexing", "neural", "search", "segmenting"}
    assert "registry" not in under("shotseek.engine.streams", modules)


def test_no_command_loads_what_only_ranking_needs_before_it_runs():
    modules = loaded_by("\n".join(f"import shotseek.engine.cli.{each}" for each in COMMANDS.values()))
    assert modules & SLOW <= {"av", "cv2", "loky"}


def test_a_worker_loads_nothing_of_searching_or_of_the_fronts():
    modules = loaded_by("import shotseek.engine.indexing.analysis, shotseek.engine.indexing.tasks")
    assert modules & SLOW == {"av", "cv2"}
    parts = {name.partition(".")[0] for name in under("shotseek.engine", modules)}
    assert not parts & {"api", "cli", "concepts", "formats", "neural", "search", "segmenting", "study"}


def misuses_in(source):
    """The deferred names that are used as more than a stand-in can be, and the deferred imports."""
    tree = ast.parse(source)
    blocks = [each for each in tree.body if isinstance(each, ast.With)]
    imports = [line for each in blocks if "deferred_imports" in ast.unparse(each.items[0]) for line in each.body]
    names = {alias.asname or alias.name for line in imports for alias in line.names}
    allowed, used = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            allowed.add(node.func)
        elif isinstance(node, ast.Attribute):
            allowed.add(node.value)
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            used |= set(ast.literal_eval(node.value))
        elif isinstance(node, ast.Name) and node not in allowed:
            used.add(node.id)
        if "from __future__ import annotations" in source:
            for annotation in filter(None, [getattr(node, "annotation", None), getattr(node, "returns", None)]):
                allowed |= set(ast.walk(annotation))
    return names & used, imports


def test_a_deferred_name_exists_and_is_only_called_or_asked_for_an_attribute():
    sources = {
        path: path.read_text(encoding="utf-8") for part in ("engine", "gui") for path in (ROOT / part).rglob("*.py")
    }
    deferring = {path: source for path, source in sources.items() if "\nwith deferred_imports():" in source}
    assert len(deferring) > 10
    for path, source in deferring.items():
        misused, imports = misuses_in(source)
        assert not misused, path
        exec(compile(ast.Module(imports, []), path, "exec"), {})


@pytest.mark.parametrize(
    "use", ["isinstance(1, A)", "class B(A): pass", "try: pass\nexcept A: pass", "x: A = 1", "__all__ = ['A']"]
)
def test_any_other_use_of_a_deferred_name_is_noticed(use):
    assert misuses_in(f"with deferred_imports():\n    from a import A, C\nC(C.d)\n{use}")[0] == {"A"}


def test_a_deferred_import_waits_for_its_first_use_and_holds_up_no_other(tmp_path, monkeypatch):
    for name in ("put_off", "meanwhile"):
        (tmp_path / f"{name}.py").write_text("def double(x): return 2 * x")
    monkeypatch.syspath_prepend(tmp_path)
    usual, other = builtins.__import__, threading.Thread(target=exec, args=("import meanwhile", {}))
    with deferred_imports():
        from put_off import absent, double

        other.start(), other.join()
    assert builtins.__import__ is usual and sys.modules.pop("meanwhile") and "put_off" not in sys.modules
    assert double(4) == 8
    with pytest.raises(ImportError, match="absent"):
        absent()
    del sys.modules["put_off"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, Qt has one platform, which always starts")
@pytest.mark.parametrize(
    ("before", "platform", "words"),
    [
        ("", "nonesuch", 'Qt cannot start. Could not find the Qt platform plugin "nonesuch"'),
        ("sys.modules['PySide6.QtWidgets'] = None", "offscreen", "sudo apt-get install"),
    ],
)
def test_where_qt_cannot_start_the_cause_is_told(before, platform, words, tmp_path):
    command = [sys.executable, "-c", f"import sys; from shotseek.main import main\n{before}\nsys.exit(main())"]
    environment = os.environ | {"QT_QPA_PLATFORM": platform, "XDG_CONFIG_HOME": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--verison", "`shotseek` does not take --verison. Did you mean --version?"),
        ("--versoin library", "Did you mean --version?"),
        ("index library --nueral", "`shotseek index` does not take --nueral. Did you mean --neural?"),
        ("shots library other", "`shotseek shots --help` lists what it takes."),
    ],
)
def test_a_misspelt_flag_gets_the_nearest(shotseek, arguments, words):
    status, _, said = shotseek(*arguments.split())
    assert status == 2 and words in said


def test_an_interrupt_while_qt_is_imported_ends_quietly(tmp_path):
    program = """
import os, signal, sys
def interrupt(event, given):
    if event == "import" and given[0] == "PySide6.QtGui":
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(interrupt)
from shotseek.main import main
sys.exit(main() or "shotseek.gui.window" in sys.modules)
"""
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
