"""Tell an edition of a lesson from a learner's work, whatever Jupyter adds when it saves."""

import hashlib
import json
from pathlib import Path
from typing import Any

# This has a line for each released edition of each file, with its name and its fingerprint.
RELEASED = Path(__file__).with_name("released_editions.txt")

# Jupyter writes these as soon as a notebook is opened, scrolled or folded.
_NOT_WORK = {"kernelspec", "language_info", "trusted", "collapsed", "scrolled", "jupyter"}
_NOT_WORK |= {"jp-MarkdownHeadingCollapsed", "widgets"}
# It adds these to a cell while its property inspector is open.
_BLANKS = [("editable", True), ("tags", []), ("slideshow", {"slide_type": ""})]


def fingerprint(content: bytes) -> str:
    """Return "CELLS:OUTPUTS" as two digests for a notebook, and one digest for any other file."""
    try:
        notebook = json.loads(content, object_hook=_with_lines_joined)
        cells = [_work_in(notebook["metadata"])]
        outputs = []
        for cell in notebook["cells"]:
            outputs.append([cell.pop("execution_count", None), cell.pop("outputs", None)])
            cells.append(cell | {"id": None, "metadata": _work_in(cell["metadata"])})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return digest(content.replace(b"\r\n", b"\n"))
    texts = (json.dumps(part, sort_keys=True) for part in (cells, outputs))
    return ":".join(digest(text.encode())[:24] for text in texts)


def edition_mark(content: bytes) -> str:
    """A notebook in the browser edition carries this, to tell which edition it was copied from."""
    return fingerprint(content).partition(":")[0]


def is_copy_of(content: bytes, edition: str) -> bool:
    """Check whether a notebook carries the mark of the edition that has this fingerprint."""
    return f'"{edition.partition(":")[0]}"'.encode() in content


def have_same_cells(one: str, other: str) -> bool:
    return one.partition(":")[0] == other.partition(":")[0]


def released_fingerprints(name: str) -> set[str]:
    lines = (line.split() for line in RELEASED.read_text(encoding="utf-8").splitlines())
    return {edition for file, edition in lines if file == name}


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _work_in(metadata: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in metadata.items()
        if key not in _NOT_WORK and (key, value) not in _BLANKS
    }


def _with_lines_joined(part: dict[str, Any]) -> dict[str, Any]:
    """Join each text's lines, because the format allows a text either whole or as a list."""
    for key, value in part.items():
        is_text = key in ("source", "text") or key.startswith(("text/", "image/"))
        if is_text and isinstance(value, list):
            part[key] = "".join(value)
    return part
