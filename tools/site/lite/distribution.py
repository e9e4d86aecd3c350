"""Write the Python that the browser loads: Pyodide's runtime, and the packages as bytecode."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import pooch
from deno import find_deno_bin

from privlab._utils.files import atomic_write
from tools.site.lite import packages
from tools.site.lite.pyodide_files import LOCK, VERSION, Pyodide

_COMPILER = Path(__file__).with_name("compiler.py")
_ON_DEMAND = Path(__file__).with_name("on_demand.py")
_CACHE = pooch.os_cache("privlab") / "browser"
_STANDARD_LIBRARY = "python_stdlib.zip"
# JupyterLite would install any of these that Pyodide has not loaded.
_KERNEL_PACKAGES = ["ipython", "micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi"]


def write(pyodide: Pyodide, site: Path) -> dict[str, Any]:
    """Return the settings of JupyterLite's kernel, whose addresses start from `site`."""
    inside = f"pyodide-{VERSION}"
    folder = site / inside
    folder.mkdir(parents=True)
    runtime = pyodide.runtime()
    for name in runtime.keys() - {LOCK, _STANDARD_LIBRARY}:
        shutil.copyfile(runtime[name], folder / name)
    archives = packages.archives(pyodide)
    sources = {f"{name}.zst": _zipped(files) for name, files in archives.items()}
    standard_library = packages.unzipped(runtime[_STANDARD_LIBRARY])
    standard_library["sitecustomize.py"] = _ON_DEMAND.read_bytes()
    sources[_STANDARD_LIBRARY] = _zipped(standard_library)
    file_of = _compile(sources, runtime, folder)
    _write_lock(pyodide, folder)
    archive_of = {
        module: file_of[f"{name}.zst"]
        for name, files in archives.items()
        for module in sorted(packages.importable(name, files))
    }
    python = ".".join(pyodide.lock()["info"]["python"].split(".")[:2])
    return {
        "pyodideUrl": f"./{inside}/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {
            "stdLibURL": f"{inside}/{file_of[_STANDARD_LIBRARY]}",
            "packages": _KERNEL_PACKAGES,
            "env": {
                "PYTHONSTARTUP": f"/lib/python{python}/site-packages/{packages.STARTUP}",
                "PRIVLAB_ARCHIVES": json.dumps(archive_of),
            },
        },
    }


def _zipped(files: packages.Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path])
    return packed.getvalue()


def _versioned(name: str, content: bytes) -> str:
    """A name that follows the content keeps a browser's cache from mixing two editions."""
    digest = hashlib.sha256(VERSION.encode() + _COMPILER.read_bytes() + content).hexdigest()
    return f"{Path(name).stem}-{digest[:12]}{Path(name).suffix}"


def _compile(sources: dict[str, bytes], runtime: dict[str, Path], folder: Path) -> dict[str, str]:
    """Compile into `folder`, and return each file's name there. The libraries are cached."""
    file_of = {name: _versioned(name, content) for name, content in sources.items()}
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch)
        for part in ("runtime", "sources", "packed"):
            (job / part).mkdir()
        for name, file in runtime.items():
            shutil.copyfile(file, job / "runtime" / name)
        for name, file_name in file_of.items():
            if (_CACHE / file_name).exists():
                shutil.copyfile(_CACHE / file_name, folder / file_name)
            else:
                (job / "sources" / file_name).write_bytes(sources[name])
        command = [find_deno_bin(), "run", "--allow-all", "--no-config", "--no-npm", "--no-remote"]
        environment = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
        subprocess.run([*command, _COMPILER.with_suffix(".js"), job], env=environment, check=True)
        for packed in (job / "packed").iterdir():
            shutil.copyfile(packed, folder / packed.name)
            # The course changes too often for its old versions to be worth their room.
            if packed.name != file_of["privlab.zst"]:
                with atomic_write(_CACHE / packed.name) as draft:
                    shutil.copyfile(packed, draft)
    return file_of


def _write_lock(pyodide: Pyodide, folder: Path) -> None:
    """Each package that it lists is empty, because on_demand.py fetches the real ones."""
    nothing = folder / "nothing.zip"
    nothing.write_bytes(_zipped({}))
    empty = {
        "version": "0",
        "file_name": nothing.name,
        "sha256": pooch.file_hash(str(nothing)),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }
    listed = {name: empty | {"name": name} for name in _KERNEL_PACKAGES}
    lock = {"info": pyodide.lock()["info"], "packages": listed}
    (folder / LOCK).write_text(json.dumps(lock), encoding="utf-8")
