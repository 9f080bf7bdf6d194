"""Shotseek's entry point: opens the window, or hands over to the command line."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> int:
    from shotseek.engine.cli.app import run

    return run(sys.argv[1:], open_window=_open_window)


def _open_window(library: Path | None) -> int:
    """Qt is imported only here, so that the command line works where Qt cannot."""
    from shotseek.gui.launch import open_window

    return open_window(library)


if __name__ == "__main__":
    if find_spec("shotseek") is None:
        # Run from a checkout by a Python that lacks the project: use the one that scripts/start set up.
        python = Path(__file__).absolute().parent / ".venv" / "bin" / "python"
        if not python.exists() or Path(sys.executable).parent == python.parent:
            sys.exit("Shotseek is not set up yet. Run scripts/start.")
        os.execv(python, [str(python), *sys.argv])
    sys.exit(main())
