"""Fill in an assignment from the course's worked solutions."""

import copy
import re

import nbformat

from privlab._commands.workspace import course_folder


def solved(assignment, name):
    worked = nbformat.read(course_folder() / "solutions" / name, 4)
    answers = [
        re.sub(r"\nexercises\.\w+\.check\(\w+\)", "", cell.source)
        for cell in worked.cells
        if cell.cell_type == "code" and ".check(" in cell.source
    ]
    filled = copy.deepcopy(assignment)
    blanks = [
        cell
        for cell in filled.cells
        if cell.metadata.nbgrader.solution and cell.cell_type == "code"
    ]
    for cell, answer in zip(blanks, answers, strict=True):
        cell.source = answer
    return filled


def points_of(test, names):
    """Run a test cell, and return the value of its last line, as nbgrader reads it."""
    *statements, last = test.splitlines()
    exec("\n".join(statements), names)
    return eval(last, names)
