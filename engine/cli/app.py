"""Parses the command line, runs a subcommand, and turns its errors into messages."""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.starting import deferred_imports
from shotseek.engine.cli.terminal import REFUSED, say

with deferred_imports():
    import ast
    from difflib import get_close_matches
    from importlib.metadata import version

    from shotseek.engine.api import Library, refusals

# Each one's module, which is imported only to run it. The module's docstring is the command's help.
COMMANDS = {
    "demo": "demo",
    "index": "index",
    "videos": "videos",
    "shots": "shots",
    "edit": "edit",
    "search": "search",
    "searches": "searches",
    "bins": "bins",
    "rate": "rate",
    "import": "importing",
    "evaluate": "evaluate",
    "export": "export",
    "concepts": "concepts",
    "coding": "coding",
    "segment": "segment",
    "study": "study",
    "relink": "relink",
    "remove": "remove",
    "check": "check",
    "compact": "compact",
}
_OWN_FLAGS = "-h", "--help", "--version"
_INTERRUPTED = 130


def run(arguments: list[str], *, open_window: Callable[[Path | None], int]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name need not be valid text
    arguments = [*arguments[1:], "--help"] if arguments[:1] == ["help"] else arguments
    try:
        if not arguments or (arguments[0] not in COMMANDS and not arguments[0].startswith("-")):
            return open_window(_library_to_open(arguments))
        options = _parsed(arguments, argparse.Namespace(open_window=open_window))
        status = _module_of(options.command).run(options)
        sys.stdout.flush()
        return status
    except ShotseekError as error:
        say(f"shotseek: {error}")
        if isinstance(error, refusals.AlreadyThereError):
            say("Choose another name, or give --overwrite.")
        return REFUSED
    except SystemExit as stop:  # argparse has said why
        return int(stop.code or 0)
    except KeyboardInterrupt:
        say("Stopped. Nothing was exported." if arguments[:1] == ["export"] else "Stopped. What was finished is kept.")
        return _INTERRUPTED
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        say(f"shotseek: {error}")
        return REFUSED


def _library_to_open(arguments: Sequence[str]) -> Path | None:
    if not arguments:
        return None
    first = arguments[0]
    near = get_close_matches(first.lower(), COMMANDS, n=1)
    if len(arguments) > 1 or (near and not Path(first).exists()):
        hint = f"Did you mean {near[0]}?" if near else f"The commands are {', '.join(COMMANDS)}."
        raise ShotseekError(f"There is no command called {first}. {hint}")
    try:
        with Library(first) as library:
            return library.folder
    except refusals.DamagedLibraryError as error:
        say(f"shotseek: {error}")
        return error.folder  # the window offers to restore it


def _parsed(arguments: list[str], options: argparse.Namespace) -> argparse.Namespace:
    parser = _parser(arguments)
    if not any(each.startswith(arguments[0]) for each in (*COMMANDS, *_OWN_FLAGS)):
        _refuse(arguments[:1], _OWN_FLAGS, parser.prog)
    options, unknown = parser.parse_known_args(arguments, options)
    if unknown:
        _module_of(options.command).configure(own := argparse.ArgumentParser())
        _refuse(unknown, re.findall(r"--[\w-]+", own.format_help()), f"{parser.prog} {options.command}")
    return options


def _refuse(unknown: list[str], flags: Sequence[str], command: str) -> NoReturn:
    near = get_close_matches(unknown[0].partition("=")[0], flags, n=1, cutoff=0.75)
    hint = f"Did you mean {near[0]}?" if near else f"`{command} --help` lists what it takes."
    raise ShotseekError(f"`{command}` does not take {' '.join(unknown)}. {hint}")


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    """It knows the flags of the command that is asked for, and of no other."""
    parser = argparse.ArgumentParser(
        prog="shotseek",
        description="Find video shots by what happens in them. With no command, `shotseek [LIB]` opens the window.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show program's version number and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    asked = next((each for each in arguments if each in COMMANDS), None)
    for name in [asked] if asked and asked == arguments[0] else COMMANDS:
        summary = _module_of(name).__doc__ if name == asked else _summary_of(name)
        # A shortened flag could stop working when a later release adds one that starts alike.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == asked:
            _module_of(name).configure(command)
    return parser


def _module_of(command: str) -> ModuleType:
    return import_module(f"{__package__}.{COMMANDS[command]}")


def _summary_of(command: str) -> str | None:
    source = Path(__file__).with_name(f"{COMMANDS[command]}.py").read_text(encoding="utf-8")
    return ast.get_docstring(ast.parse(source.partition("\n")[0]))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print("shotseek", version("shotseek"))
        parser.exit()
