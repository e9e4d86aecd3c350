"""Keep a learner's folder of lessons up to date without ever replacing their work."""

import hashlib
import json
import os
from pathlib import Path

from privlab._files import whole_file

# Maps each file to the digest of the copy that privlab last wrote there.
RECORD = ".privlab-copies.json"


def course_folder() -> Path:
    """The built notebooks: inside an installed wheel, or beside the package in a checkout."""
    package = Path(__file__).parent
    packed = package / "notebooks"
    return packed if packed.is_dir() else package.parent / "notebooks"


def find_lesson(name: str) -> Path:
    """The course's notebook with this number or file name."""
    lessons = sorted(course_folder().glob("[0-9][0-9]_*.ipynb"))
    if not lessons:
        raise FileNotFoundError(f"no lessons in {course_folder()}: reinstall privlab")
    for path in lessons:
        if Path(name).name.zfill(2) in (path.name[:2], path.stem, path.name):
            return path
    raise ValueError(f"a lesson is a number from 00 to {lessons[-1].name[:2]}, not {name!r}")


def update_workspace(course: Path, folder: Path) -> list[str]:
    """Add missing files and refresh untouched ones. Returns what to tell the learner."""
    patterns = ("*.ipynb", "*.md", "solutions/*.ipynb")
    originals = sorted(path for pattern in patterns for path in course.glob(pattern))
    if not originals:
        raise FileNotFoundError(f"no lessons in {course}: reinstall privlab")
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and the lessons need a folder")
    if folder.resolve() == course.resolve():
        raise FileExistsError(f"{folder} holds the course's originals: choose another folder")
    written, notes = _read_record(folder / RECORD)
    before, added = dict(written), 0
    for original in originals:
        name, content = original.relative_to(course).as_posix(), original.read_bytes()
        copy, latest = folder / name, _digest(content)
        present = _digest(copy.read_bytes()) if copy.is_file() else None
        if not os.path.lexists(copy):
            _write(copy, content)
            added += 1
        elif present == latest:
            pass
        elif present and present == written.get(name) and not copy.is_symlink():
            _write(copy, content)
            notes.append(f"Updated {name}.")
        else:
            if written.get(name) != latest:
                notes.append(f"Kept your {name}. To get the course's current one, rename yours.")
            continue
        written[name] = latest
    if written != before:
        _write(folder / RECORD, json.dumps({"format": 1, "files": written}, indent=1).encode())
    return ([f"Added {added} file(s) to {folder}."] if added else []) + notes


def _read_record(path: Path) -> tuple[dict[str, str], list[str]]:
    try:
        return dict(json.loads(path.read_bytes())["files"]), []
    except FileNotFoundError:
        return {}, []
    except (ValueError, KeyError, TypeError, RecursionError):
        return {}, [f"{path} is damaged, so every file that differs from the course's is kept."]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    """All or nothing: half a file would pass for the learner's edit."""
    with whole_file(path) as draft:
        draft.write_bytes(content)
