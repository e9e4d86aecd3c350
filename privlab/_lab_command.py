"""`privlab lab` and `privlab lecture`: open the user's own copies in JupyterLab."""

import argparse
import importlib.util
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from privlab._terminal import say
from privlab._workspace import course_folder, find_lesson, update_workspace

FIRST_LESSON = "00_start_here.ipynb"
_LECTURE_SETTINGS = {
    # jupyterlab-deck needs every cell drawn, and would otherwise resume before the lesson has run.
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@deathbeds/jupyterlab-deck/plugin": {"active": False},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def add_arguments(parser: argparse.ArgumentParser, lecture: bool) -> None:
    if lecture:
        parser.add_argument("lesson", metavar="LESSON", help="its number, such as 09")
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        type=Path,
        default=Path("my-lessons"),
        help="where your copies live (default: my-lessons)",
    )


def run(arguments: argparse.Namespace, options: Sequence[str]) -> int:
    folder, is_lecture = arguments.folder.expanduser().absolute(), arguments.command == "lecture"
    try:
        lesson = find_lesson(arguments.lesson).name if is_lecture else FIRST_LESSON
        if is_lecture and not importlib.util.find_spec("jupyterlab_deck"):
            raise ValueError(
                f"slides need a viewer: {sys.executable} -m pip install jupyterlab-deck"
            )
        notes = update_workspace(course_folder(), folder)
        settings = _lecture_settings(folder, lesson) if is_lecture else {}
    except OSError as error:
        say(f"privlab: cannot copy the lessons: {error}", to_stderr=True)
        return 1
    except ValueError as error:
        say(f"privlab: {error}", to_stderr=True)
        return 1
    for note in notes:
        say(note)
    return _hand_over(jupyterlab_command(folder, options, settings))


def _lecture_settings(folder: Path, lesson: str) -> dict[str, str]:
    """Lectures have settings of their own, or the next `privlab lab` would open as slides too."""
    own = folder / ".privlab-lecture"
    for name, values in _LECTURE_SETTINGS.items():
        path = own / "settings" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    return {
        "--LabApp.default_url": f"/lab/tree/{lesson}?reset",
        "--LabApp.user_settings_dir": str(own / "settings"),
        "--LabApp.workspaces_dir": str(own / "workspaces"),
        "--LabApp.extra_labextensions_path": str(Path(__file__).parent / "_lecture"),
    }


def jupyterlab_command(
    folder: Path, options: Sequence[str], more: dict[str, str] | None = None
) -> list[str]:
    defaults = {
        "--ServerApp.root_dir": str(folder),
        "--LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
        "--ContentsManager.pre_save_hook": "privlab._saving.before_save",
    } | (more or {})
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
