"""The browser edition: JupyterLite with the course's notebooks and package, and no server."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from privlab._commands.fingerprints import edition_mark
from privlab._commands.lab import LAB_EXTENSIONS
from privlab._commands.tailoring import delivered_files
from privlab._utils.course import course_folder
from privlab._utils.routes import COURSE_FILE, course_of
from tools.lessons import lessons
from tools.site.generator import npm_package
from tools.site.lite import distribution
from tools.site.lite.packages import EXTENSIONS, KERNEL_EXTENSION
from tools.site.lite.pyodide_files import Pyodide

_HERE = Path(__file__).parent
_KERNEL_PLUGIN = "@jupyterlite/pyodide-kernel-extension:kernel"
_LIBRARY_EXTENSIONS = ["@jupyter-widgets/jupyterlab-manager", "anywidget"]


def build(out: Path, pyodide: Pyodide, course_file: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        settings = json.loads((_HERE / "jupyter-lite.json").read_bytes())
        kernel = distribution.write(pyodide, project / "python")
        settings["jupyter-config-data"]["litePluginSettings"] = {_KERNEL_PLUGIN: kernel}
        (project / "jupyter-lite.json").write_text(json.dumps(settings), encoding="utf-8")
        _write_notebooks(project / "files", course_file)
        _run_jupyterlite(project, _own_extension(project / "extension"), out.absolute())
        shutil.copytree(project / "python", out, dirs_exist_ok=True)


def _write_notebooks(folder: Path, course_file: Path | None) -> None:
    folder.mkdir()
    if course_file:
        shutil.copyfile(course_file, folder / COURSE_FILE)
    reasons = {lesson.source.stem: lesson.not_in_browser for lesson in lessons().values()}
    for name, content in delivered_files(course_folder(), course_of(folder)).items():
        if name.endswith(".ipynb"):
            notebook = json.loads(content)
            facts = notebook["metadata"].setdefault("privlab", {})
            facts["edition"] = edition_mark(content)
            if reason := reasons.get(Path(name).stem):
                facts["not_in_browser"] = reason
            content = json.dumps(notebook, ensure_ascii=False).encode()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _own_extension(folder: Path) -> Path:
    shutil.copytree(_HERE / "extension", folder)
    with npm_package("fflate") as fflate:
        shutil.copy(fflate / "esm/browser.js", folder / "static/fflate.js")
        shutil.copy(fflate / "LICENSE", folder / "static/fflate-LICENSE.txt")
    return folder


def _run_jupyterlite(project: Path, own_extension: Path, out: Path) -> None:
    extensions = [EXTENSIONS / name for name in _LIBRARY_EXTENSIONS]
    extensions += [KERNEL_EXTENSION, LAB_EXTENSIONS / "privlab-place", own_extension]
    options = {
        "apps": ["lab"],
        "output_dir": str(out),
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,
        "federated_extensions": [str(extension) for extension in extensions],
    }
    config = json.dumps({"LiteBuildConfig": options})
    (project / "jupyter_lite_config.json").write_text(config, encoding="utf-8")
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{done.stdout}{done.stderr}JupyterLite could not be built.")
