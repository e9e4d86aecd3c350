"""Implement `privlab restore`, which brings work from the browser edition into a working folder."""

import argparse
import json
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from privlab._commands.lab import add_arguments as add_folder
from privlab._commands.lab import working_folder
from privlab._commands.terminal import exit_code, say
from privlab._commands.workspace import add_work, course_folder, update_workspace
from privlab._utils import record
from privlab._utils.routes import COURSE_FILE

# The browser edition's backup.js writes this file among the others.
_MANIFEST = "privlab-work.json"
_FORMAT = 1
_MOST_BYTES = 500_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="from Download All My Work")
    add_folder(parser, lecture=False)


def run(arguments: argparse.Namespace) -> int:
    return exit_code(
        lambda: _restore(arguments.file.expanduser(), working_folder(arguments.folder))
    )


def _restore(file: Path, folder: Path) -> None:
    files = _unpack(file)
    with tempfile.TemporaryDirectory() as scratch:
        # Work from a class's website brings its course, which only a new folder takes on.
        course_file = Path(scratch, COURSE_FILE)
        has_course = course_file.write_bytes(files.pop(COURSE_FILE, b"")) > 0
        is_new = not (folder / record.COPIES_FILE).exists()
        update_workspace(course_folder(), folder, course_file if has_course and is_new else None)
    restored = int(_join_progress(folder / record.FILE, files.pop(record.FILE, b"")))
    for name, content in files.items():
        place = add_work(folder, name, content)
        restored += place is not None
        if place not in (None, name):
            say(f"Kept your {name}. The restored one is beside it, as {place}.")
    for note in update_workspace(course_folder(), folder):
        say(note)
    say(f"Restored {restored} file(s) to {folder}.")


def _unpack(file: Path) -> dict[str, bytes]:
    if file.is_dir():
        raise ValueError(f"{file} is a folder. Give the zip file, or compress the folder again")
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise ValueError(f"{file} holds more than {_MOST_BYTES // 10**6} MB")
            files = {name: archive.read(name) for name in filter(_is_work, archive.namelist())}
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError(f"{file} cannot be read as a zip file: {error}") from None
    manifests = [name for name in files if PurePosixPath(name).name == _MANIFEST]
    if not manifests:
        raise ValueError(f"{file} did not come from Download All My Work")
    manifest = min(manifests, key=len)
    if json.loads(files.pop(manifest)) != {"format": _FORMAT}:
        raise ValueError(f"a later course made {file}: update privlab")
    # A file that was unpacked and compressed again has a folder at its top.
    top = manifest.removesuffix(_MANIFEST)
    return {name.removeprefix(top): files[name] for name in files if name.startswith(top)}


def _is_work(name: str) -> bool:
    """Folders, hidden files, and names that would lead out of the working folder are not."""
    is_plain = all(part and not part.startswith(".") for part in name.split("/"))
    return is_plain and "\\" not in name and ":" not in name


def _join_progress(path: Path, content: bytes) -> bool:
    """Append the lines that the record lacks, and tell whether there were any."""
    own = path.read_bytes().splitlines() if path.exists() else []
    lines = [line for line in content.splitlines() if line.strip() and line not in own]
    if lines:
        with path.open("ab") as file:
            file.write(b"\n" + b"\n".join(lines))
    return bool(lines)
