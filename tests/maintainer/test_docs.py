"""The manual agrees with the code and the lessons."""

import ast
import importlib
import re
from pathlib import Path

import pytest

from tools import reference
from tools.editions import sources

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", ROOT / "notebooks/glossary.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_the_reference_page_is_current():
    assert text_of(reference.PAGE) == reference.page(), "run python -m tools.reference"


@pytest.mark.parametrize("source", sources(), ids=lambda path: path.stem)
def test_a_lesson_imports_only_public_names(source):
    for node in ast.walk(ast.parse(text_of(source))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("privlab"):
            assert "._" not in node.module
            public = getattr(importlib.import_module(node.module), "__all__", [])
            for alias in node.names:
                assert alias.name in public or importlib.import_module(
                    f"{node.module}.{alias.name}"
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text_of(page)):
        assert (page.parent / target).exists(), target


def test_every_lesson_has_teaching_notes():
    notes = re.split(r"^## ", text_of(ROOT / "docs/lesson-notes.md"), flags=re.M)[1:]
    assert [note[:2] for note in notes] == [source.name[:2] for source in sources()]
    for note in notes:
        assert all(part in note for part in ("minutes", "Show:", "Misconception:", "Discussion:"))


def test_the_graph_leads_from_each_prerequisite_to_its_lesson():
    arrows = re.findall(r"(\d\d) --> (.*)", text_of(ROOT / "docs/teaching.md"))
    following = {start: ends.split(" & ") for start, ends in arrows}

    def reaches(start, end):
        return any(step == end or reaches(step, end) for step in following.get(start, []))

    for source in sources()[1:]:
        opening = re.search(r"\*(About|An elective).*?\*", text_of(source), re.S)[0]
        needed = re.findall(r"\[(\d\d)\]", opening.split("recalls")[0])
        assert needed and all(reaches(start, source.name[:2]) for start in needed), source.name
