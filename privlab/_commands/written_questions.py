"""Make the cells of homework questions that the teacher marks by hand.

The teacher's answer fills the answer cell, which nbgrader empties in the release.
"""

import re
from pathlib import Path

from nbformat import NotebookNode, v4

from privlab._commands.assignment import graded_cell, plain_links
from privlab._commands.exam.papers import choose
from privlab._commands.pencil import Problem, shown

_POINTS = 3
_DISCUSSION = re.compile(r"\*\*To discuss\.\*\*(.+?)<details>.*?</summary>(.+?)</details>", re.S)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def chosen_problems(lesson: Path, count: int, seed: int) -> list[Problem]:
    questions = choose([lesson], concept=0, pencil=count, seed=str(seed))
    return [question for question in questions if isinstance(question, Problem)]


def pencil_cells(problems: list[Problem], seed: int) -> list[NotebookNode]:
    cells = []
    for number, problem in enumerate(problems, start=1):
        variant = problem.draw(seed)
        question = f"**Pencil problem {number}.** {_as_markdown(variant.asks)} Show your steps."
        answer = f"**Answer: {shown(variant.answer)}.** {_as_markdown(variant.solution)}"
        cells += _marked_by_hand(f"pencil-{number}", question, answer)
    return cells


def discussion_cells(lesson: NotebookNode) -> list[NotebookNode]:
    for cell in lesson.cells:
        if found := _DISCUSSION.search(cell.source):
            question, answer = map(plain_links, found.groups())
            opening = "**To discuss.** Read the lesson first, and answer in one paragraph."
            return _marked_by_hand("discussion", f"{opening}\n\n{question}", answer)
    return []


def own_problems(problems: list[Problem], seed: int) -> NotebookNode:
    title = graded_cell("opening", "# Homework: further problems", is_code=False)
    cells = [title, *pencil_cells(problems, seed)]
    return v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def _marked_by_hand(name: str, question: str, answer: str) -> list[NotebookNode]:
    worth = f"*({_POINTS} points, marked by hand. Double-click the next cell to write in it.)*"
    role = {"grade": True, "solution": True, "locked": False, "points": _POINTS}
    return [
        graded_cell(f"{name}-question", f"{question}\n\n{worth}", is_code=False),
        graded_cell(f"{name}-answer", answer, is_code=False, **role),
    ]


def _as_markdown(plain: str) -> str:
    return re.sub(r"([\\`*_$<~])", r"\\\1", plain)
