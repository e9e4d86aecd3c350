"""A built notebook as one page of Markdown, with its pictures beside it."""

import base64
import json
import re
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from privlab._utils.course import EXERCISE_HEADING
from tools import reveals
from tools.editions import is_notebook_only
from tools.site.frames import Recorded
from tools.site.launch import Launcher
from tools.site.markup import fenced, raw_html
from tools.site.pictures import FOLDED, save_small

_DISPLAYED = re.compile(r"\$\$(.+?)\$\$", re.S)
_ONLY_LIVE = "<p><small>Run this cell to have your answer recorded.</small></p>"
# Such an output only tells the reader of a notebook what to do next.
_WAITING = re.compile(r"Not attempted yet|[Rr]un this cell")
_ASKS = re.compile(r"^exercises\.questions\.ask\(.*\)$", re.M)
# Spaces or bars line its columns up, so wrapping would put numbers under the wrong headings.
_COLUMNS = re.compile(r"  |^ |\|", re.M)


@dataclass(frozen=True)
class ShownCell:
    cell: NotebookNode
    text: str  # as Markdown, with its outputs
    is_statement: bool  # of an exercise, or of a lab's task


def shown_cells(launcher: Launcher, page: Path, recorded: list[Recorded] | None) -> list[ShownCell]:
    cells = nbformat.read(launcher.notebook, 4).cells
    drawn, statements = _by_cell(cells, recorded), _statements(cells)
    shown, above = [], None
    for cell in cells:
        if is_notebook_only(cell):
            continue
        file = page.with_name(f"{page.stem}-{cell.id}.webp")
        if cell.cell_type == "markdown":
            text = _prose(cell, file, above.answer if above else None)
        else:
            text = "\n\n".join(_code(cell, file, drawn.get(cell.id), launcher.root))
        shown.append(ShownCell(cell, text, cell.id in statements))
        above = drawn.get(cell.id)
    return shown


def as_markdown(launcher: Launcher, cells: list[ShownCell]) -> str:
    blocks = []
    for shown in cells:
        blocks.append(shown.text)
        if shown.is_statement:
            blocks.append(launcher.at_exercise(shown.cell.id))
    return "\n\n".join(blocks) + "\n"


def one_explorer(notebook: Path, name: str, page: Path, recorded: list[Recorded] | None) -> str:
    """The first that `explore.name` shows, for a page in the site's top folder."""
    cells = nbformat.read(notebook, 4).cells
    cell = next(c for c in cells if reveals.shows_explorer(c) and f"explore.{name}(" in c.source)
    file = page.with_name(f"{page.stem}-{cell.id}.webp")
    if explorer := _by_cell(cells, recorded).get(cell.id):
        return _explorer(explorer, "", file)
    return _output(cell.outputs[-1], file, 0)


def _by_cell(cells: list[NotebookNode], recorded: list[Recorded] | None) -> dict[str, Recorded]:
    showing = [cell.id for cell in cells if reveals.shows_explorer(cell)]
    return dict(zip(showing, recorded, strict=True)) if recorded else {}


def _statements(cells: list[NotebookNode]) -> set[str]:
    """The ids of the cells that state an exercise, or the task of a lab."""
    return {
        cell.id
        for cell, following in pairwise(cells)
        if EXERCISE_HEADING.search(cell.source)
        or following.metadata.get("privlab", {}).get("role") == "reference"
    }


def _prose(cell: NotebookNode, file: Path, sharper: bytes | None) -> str:
    for picture in cell.get("attachments", {}).values():
        save_small(file, sharper or base64.b64decode(picture["image/png"]))
    # Jupyter finds a displayed formula anywhere, and MyST only in a block of its own.
    text = _DISPLAYED.sub(lambda found: " ".join(found[0].split()), cell.source)
    return text.replace(f"(attachment:{reveals.FILE})", f"({file.name}){{.{FOLDED}}}")


def _code(cell: NotebookNode, file: Path, explorer: Recorded | None, root: str) -> list[str]:
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        return list(map(_check, "".join(output.text for output in cell.outputs).splitlines()))
    # A question stands in place of the line that asks it, and the cell's imports stay.
    source = _ASKS.sub("", cell.source).strip() if cell.outputs else cell.source
    outputs = [_output(each, file, number) for number, each in enumerate(cell.outputs)]
    if explorer:
        outputs[-1] = _explorer(explorer, root, file)
        if "image/png" not in cell.outputs[-1].data:
            outputs.append(_note("Here the worked solution draws it."))
    return [fenced("python", source), *outputs] if source else outputs


def _output(output: NotebookNode, file: Path, number: int) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        alt = output.metadata.get("image/png", {}).get("alt", data["text/plain"])
        picture = base64.b64decode(data["image/png"])
        return _image(file.with_stem(f"{file.stem}-{number}"), picture, alt)
    text = data.get("text/plain") or output.get("text", "").rstrip()
    if _WAITING.search(text):
        return ""
    if 'class="dataframe"' in data.get("text/html", ""):
        return raw_html(f'<div class="table-wrapper">{data["text/html"]}</div>')
    if "text/html" in data:
        return raw_html(data["text/html"].replace(_ONLY_LIVE, ""))
    is_table = "\n" in text and _COLUMNS.search(text)
    classes = "{.output .columns}" if is_table else "{.output}"
    return f"{classes}\n{fenced('text', text)}"


def _explorer(explorer: Recorded, root: str, file: Path) -> str:
    if not explorer.kept:
        still = _image(file, explorer.still, explorer.alt)
        reason = "This is a still, because this explorer works only in a running notebook."
        return f"{still}\n\n{_note(reason)}" if explorer.needs_kernel else still
    frames = f"{root}frames/{explorer.folder}/"
    # Without scripts, a browser loads the still in place of the frames.
    still = f'<noscript><img src="{frames}still.png" alt="{escape(explorer.alt)}"></noscript>'
    # In the page itself, so that the explorer has its full height before anything is fetched.
    about = escape(json.dumps(explorer.described, ensure_ascii=False, separators=(",", ":")))
    tag = f'<div class="explorer" data-frames="{frames}" data-about="{about}">{still}</div>'
    block = raw_html(tag, is_searched=False)
    if explorer.kept == explorer.settings:
        return block
    fewer = f"This page has {explorer.kept:,} of the notebook's {explorer.settings:,} settings."
    return f"{block}\n\n{_note(fewer)}"


def _check(sentence: str) -> str:
    return raw_html(f'<p class="check">{escape(sentence)}</p>')


def _note(text: str) -> str:
    return f"{{.about-explorer}}\n{text}"


def _image(file: Path, picture: bytes, alt: str) -> str:
    save_small(file, picture)
    return f"```{{image}} {file.name}\n:alt: {json.dumps(alt, ensure_ascii=False)}\n```"
