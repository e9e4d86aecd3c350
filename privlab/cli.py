"""The `privlab` command."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from privlab import _audit_command, _reproduce_command
from privlab._workspace import course_folder, update_workspace

FIRST_LESSON = "00_start_here.ipynb"
_COMMANDS = {"audit": _audit_command.run, "reproduce": _reproduce_command.run}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in _COMMANDS:
        return _COMMANDS[words[0]](_parser().parse_args(words))
    # Split by hand, or the 9999 of "--port 9999" would be taken for the folder.
    options_start = next((i for i, word in enumerate(words) if word.startswith("-")), len(words))
    ours, options = words[:options_start], words[options_start:]
    arguments = _parser().parse_args(ours + [word for word in options if word in ("-h", "--help")])
    folder = arguments.folder.expanduser().absolute()
    try:
        notes = update_workspace(course_folder(), folder)
    except OSError as error:
        print(f"privlab: cannot copy the lessons: {error}", file=sys.stderr)
        return 1
    for note in notes:
        print(note, flush=True)
    return _hand_over(jupyterlab_command(folder, options))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="privlab", description="A course on ML privacy.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a folder and open them in JupyterLab",
        usage="privlab lab [FOLDER] [JupyterLab options]",
        description="Copy the lessons to a folder and open it. Your edits are never overwritten.",
    )
    lab.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        type=Path,
        default=Path("my-lessons"),
        help="where your copies live (default: my-lessons)",
    )
    _audit_command.add_arguments(
        commands.add_parser(
            "audit",
            help="attack a model trained on your table, and write a report",
            description="Train a model on a table, attack it, and write a report. Nothing is sent.",
        )
    )
    _reproduce_command.add_arguments(
        commands.add_parser(
            "reproduce",
            help="run a paper's experiment at its own scale",
            description="Run a paper's experiment, and write a table and figures. It can resume.",
        )
    )
    return parser


def jupyterlab_command(folder: Path, options: Sequence[str]) -> list[str]:
    defaults = {
        "--ServerApp.root_dir": str(folder),
        "--LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
        "--ContentsManager.pre_save_hook": "privlab._saving.before_save",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        defaults["--ServerApp.allow_root"] = "True"
    given = {option.split("=")[0] for option in options}
    settings = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    return [sys.executable, "-m", "jupyterlab", *settings, *options]


def _hand_over(command: list[str]) -> int:
    # The lessons' matrices are small, and more threads only slow them down.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Otherwise a "python3" kernel in the user's home, which lacks privlab, can win.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    if os.name == "posix":
        os.execv(command[0], command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0
