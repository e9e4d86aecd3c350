"""Store pictures in notebooks, not references to widgets that die with their kernel."""

import hashlib
import os
import sys
from collections.abc import Iterator
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def kernel_stamp() -> dict[str, Any]:
    """Return the metadata by which `revive_widget_views` knows whether an output's widget lives."""
    # In a browser, a kernel ends with its page.
    if sys.platform == "emscripten":
        return {"privlab": {"in_browser": True}}
    return {"privlab": {"process": os.getpid(), "proof": _digest(_command_of(os.getpid()))}}


def drop_widget_views(notebook: dict[str, Any]) -> None:
    """Leave each output that has a picture, or other stand-in, with just that."""
    for output in _outputs(notebook):
        ours = output.get("metadata", {}).get("privlab", {})
        if "image/png" in output.get("data", {}) or ours:
            view = output["data"].pop(WIDGET_VIEW, None)
            if view and "process" in ours:
                ours["view"] = view


def revive_widget_views(notebook: dict[str, Any], kernel_id: str) -> None:
    """Put back the widgets that this kernel made, unless it has restarted since.

    JupyterLab shows a widget only in a trusted cell, and trusts no cell of a half-run lesson. So we
    trust the cells that prove to come from this kernel, whose random id no other author knows.
    """
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            match output.get("metadata"):
                case {"privlab": {"process": int(process), "proof": proof, "view": view}}:
                    command = _command_of(process)
                    if kernel_id in command and proof == _digest(command):
                        output["data"][WIDGET_VIEW] = view
                        cell["metadata"]["trusted"] = True


def before_save(model: dict[str, Any], **_context: object) -> None:
    """Jupyter Server calls this hook before it saves a file."""
    if model.get("type") == "notebook" and model.get("content"):
        drop_widget_views(model["content"])


def _outputs(notebook: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for cell in notebook.get("cells", []):
        yield from cell.get("outputs", [])


def _command_of(process: int) -> str:
    """Return the process's command line. A kernel's id is part of its command line."""
    # This is imported late, because the browser edition has no psutil.
    import psutil

    try:
        return " ".join(psutil.Process(process).cmdline())
    except (psutil.Error, ValueError):
        return ""


def _digest(command: str) -> str:
    return hashlib.sha256(command.encode(errors="replace")).hexdigest()
