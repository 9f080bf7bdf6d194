"""Parses the command line, runs a subcommand, and turns its errors into messages."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.api.refusals import AlreadyThereError, DamagedLibraryError
from shotseek.engine.cli import (
    bins,
    check,
    coding,
    compact,
    concepts,
    demo,
    edit,
    evaluate,
    export,
    importing,
    index,
    rate,
    relink,
    remove,
    search,
    searches,
    segment,
    shots,
    study,
    videos,
)
from shotseek.engine.cli.terminal import REFUSED, say

COMMANDS = {
    "demo": demo,
    "index": index,
    "videos": videos,
    "shots": shots,
    "edit": edit,
    "search": search,
    "searches": searches,
    "bins": bins,
    "rate": rate,
    "import": importing,
    "evaluate": evaluate,
    "export": export,
    "concepts": concepts,
    "coding": coding,
    "segment": segment,
    "study": study,
    "relink": relink,
    "remove": remove,
    "check": check,
    "compact": compact,
}
_INTERRUPTED = 130


def run(arguments: list[str], *, open_window: Callable[[Path | None], int]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name need not be valid text
    arguments = [*arguments[1:], "--help"] if arguments[:1] == ["help"] else arguments
    try:
        if not arguments or (arguments[0] not in COMMANDS and not arguments[0].startswith("-")):
            return open_window(_library_to_open(arguments))
        options = _parser().parse_args(arguments, argparse.Namespace(open_window=open_window))
        status = COMMANDS[options.command].run(options)
        sys.stdout.flush()
        return status
    except AlreadyThereError as error:
        say(f"shotseek: {error}\nChoose another name, or give --overwrite.")
        return REFUSED
    except ShotseekError as error:
        say(f"shotseek: {error}")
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
    except DamagedLibraryError as error:
        say(f"shotseek: {error}")
        return error.folder  # the window offers to restore it


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shotseek",
        description="Find video shots by what happens in them. With no command, `shotseek [LIB]` opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"shotseek {version('shotseek')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        # A shortened flag could stop working when a later release adds one that starts alike.
        module.configure(commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False))
    return parser
