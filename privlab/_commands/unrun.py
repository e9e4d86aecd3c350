"""A learner's copy starts unrun. The course's own notebooks keep their results, for readers."""

import json
from pathlib import Path
from typing import Any

# This stands in the metadata of a notebook that the build has run.
_MARK = b'"starts_unrun": true'


def as_delivered(path: Path) -> bytes:
    """Return the file with no outputs but its stills and questions, which say they are stored."""
    content = path.read_bytes()
    if _MARK not in content:
        return content
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = list(filter(_is_stand_in, cell["outputs"]))
            for part in (cell, *cell["outputs"]):
                part["execution_count"] = None
    return dumped(notebook)


def dumped(notebook: dict[str, Any]) -> bytes:
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


def _is_stand_in(output: dict[str, Any]) -> bool:
    data = output["data"] if output["output_type"] == "execute_result" else {}
    return "image/png" in data or "privlab-question" in str(data.get("text/html"))
