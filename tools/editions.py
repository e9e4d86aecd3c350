"""Turn a lesson's source into the learner's edition and the solutions, without outputs."""

import hashlib
import re
from pathlib import Path

import jupytext
from nbformat import NotebookNode, v4

from privlab.exercises import BLANK
from privlab.labs import lab_named
from tools import reveals
from tools.course_pages import placeholders
from tools.labs import is_lab, read_lab
from tools.lessons import read_lesson

_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)\n *### END SOLUTION$", re.M | re.S)
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_SLIDE_TYPES = ("slide", "subslide", "fragment")
# JupyterLab shows only the first line of a folded cell.
_FOLDED_LINE = "# A folded check of the text"
_QUOTED_FORMULA = re.compile(r"^> \$\$.+?\$\$", re.M | re.S)
_NOTEBOOK_ONLY = "notebook-only"
_LESSON_TAGS = (*_SLIDE_TYPES, "exact", "check", _NOTEBOOK_ONLY)
_COMPARED = "nbval-check-output"
# A lab's cells that calibration runs, and those that only one edition has.
_ROLES = {"setup", "starter", "reference", "lesson"}
_ONLY_IF_SOLVED = {"lesson": True, "solution": True, "learner": False}


def learner_path(source: Path) -> Path:
    return source.parent.parent / f"{source.stem}.ipynb"


def solutions_path(source: Path) -> Path:
    return source.parent.parent / "solutions" / f"{source.stem}.ipynb"


def is_notebook_only(cell: NotebookNode) -> bool:
    return cell.metadata.get("privlab", {}).get("notebook_only", False)


def edition(source: Path, *, solved: bool) -> NotebookNode:
    notebook = v4.new_notebook(metadata={"kernelspec": _KERNEL})
    if not solved:
        builds_on = read_lab(source).after if is_lab(source) else read_lesson(source).builds_on
        notebook.metadata["privlab"] = {"starts_unrun": True, "builds_on": builds_on}
        if is_lab(source):
            # The progress table reads this, since importing a lab takes seconds.
            measure = lab_named(source.stem)._rules.measure
            notebook.metadata["privlab"]["score"] = f"{measure.template} {measure.name}"
    seen: list[str] = []
    body, facts = _body_and_facts(source)
    for cell in jupytext.reads(body, fmt="py:percent").cells:
        tags = cell.metadata.get("tags", [])
        if is_lab(source) and any(_ONLY_IF_SOLVED.get(tag, solved) != solved for tag in tags):
            continue
        is_code = cell.cell_type == "code"
        text = _code(cell.source, solved) if is_code else _prose(cell.source, facts, solved)
        if "check" in tags:
            text = f"{_FOLDED_LINE}\n{text}"
        built = (v4.new_code_cell if is_code else v4.new_markdown_cell)(text)
        # An id follows its cell's text, so that adding a cell changes no other.
        built.id = hashlib.sha256(f"{seen.count(text)}{text}".encode()).hexdigest()[:8]
        seen.append(text)
        built.metadata = _lab_metadata(tags) if is_lab(source) else _metadata(tags, solved)
        for found in [] if is_code or solved else reveals.PLACEHOLDER.findall(cell.source):
            if reveals.expression(built):
                raise ValueError(f"a cell may reveal only one picture:\n{cell.source}")
            built.metadata.setdefault("privlab", {})["reveal"] = " ".join(found.split())
        notebook.cells.append(built)
    return notebook


def _body_and_facts(source: Path) -> tuple[str, dict[str, str]]:
    if is_lab(source):
        lab = read_lab(source)
        return lab.body, lab.placeholders()
    lesson = read_lesson(source)
    return lesson.body, placeholders(lesson)


def _code(text: str, solved: bool) -> str:
    if BLANK in text:
        raise ValueError(f"a lesson's source must hold the solution, not the blank:\n{text}")
    built = _SOLUTION.sub(r"\2" if solved else rf'\1raise NotImplementedError("{BLANK}")', text)
    if re.search("(BEGIN|END) SOLUTION", built):
        raise ValueError(f"a solution marker has no partner:\n{text}")
    return built


def _prose(text: str, facts: dict[str, str], solved: bool) -> str:
    text = reveals.PLACEHOLDER.sub("" if solved else reveals.PICTURE, text)
    if unknown := set(_PLACEHOLDER.findall(text)) - set(facts):
        raise ValueError(f"unknown placeholders {sorted(unknown)}: use {', '.join(facts)}")
    text = _PLACEHOLDER.sub(lambda placeholder: facts[placeholder[1]], text)
    # JupyterLab would take the quotation marks on a formula's later lines for part of it.
    text = _QUOTED_FORMULA.sub(lambda formula: formula[0].replace("\n>", ""), text)
    if not solved:
        return text
    return re.sub(r"\]\((?=\w+\.md|\.\./|labs/)", "](../", text.replace("](solutions/", "]("))


def _metadata(tags: list[str], solved: bool) -> dict[str, object]:
    if unknown := set(tags) - set(_LESSON_TAGS):
        raise ValueError(f"unknown cell tags {sorted(unknown)}: use {', '.join(_LESSON_TAGS)}")
    slide_type = next((tag for tag in tags if tag in _SLIDE_TYPES), "skip")
    metadata: dict[str, object] = {"slideshow": {"slide_type": slide_type}}
    if "exact" in tags and not solved:
        metadata["tags"] = [_COMPARED]
    if _NOTEBOOK_ONLY in tags:
        metadata["privlab"] = {"notebook_only": True}
    if "check" in tags:
        if slide_type != "skip":
            raise ValueError(f"a check stays off the slides, so it cannot be a {slide_type}")
        metadata["jupyter"] = {"source_hidden": True}
    return metadata


def _lab_metadata(tags: list[str]) -> dict[str, object]:
    if unknown := set(tags) - {*_ROLES, *_ONLY_IF_SOLVED}:
        raise ValueError(f"unknown cell tags {sorted(unknown)}: see docs/writing-a-lesson.md")
    roles = _ROLES.intersection(tags)
    return {"privlab": {"role": roles.pop()}} if roles else {}
