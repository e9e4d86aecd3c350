"""What holds for every pencil problem in the bank."""

import importlib
from pathlib import Path

import numpy as np
import pytest
from independent import given_in

from privlab._commands.pencil import problems_of, shown
from privlab._commands.workspace import course_folder

LESSONS = sorted(course_folder().glob("[0-9][0-9]_*.ipynb"))[1:]


def is_shown_exactly(value):
    if isinstance(value, list | tuple):
        return all(map(is_shown_exactly, value))
    if isinstance(value, str):
        return True
    return float(shown(value).replace("−", "-").replace(",", "")) == pytest.approx(value, rel=1e-9)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_a_lesson_has_two_problems_whose_answers_are_tested(lesson):
    titles = {problem.title for problem in problems_of(lesson)}
    tests = vars(importlib.import_module(f"test_{Path(lesson).stem[3:]}_problems")).values()
    covered = {test.covers[1] for test in tests if hasattr(test, "covers")}
    assert len(titles) >= 2 and covered == titles


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_knowing_the_bank_does_not_give_the_answers(lesson):
    for problem in problems_of(lesson):
        variants = [problem.draw(seed) for seed in range(200)]
        answers, tolerances = np.array([(each.answer, each.tolerance) for each in variants]).T
        is_accepted = np.abs(answers[:, None] - answers) <= tolerances
        assert is_accepted.mean(axis=1).max() <= 0.15, f"{problem.title}: one guess is often right"
        for variant in variants:
            assert variant.answer and str(shown(variant.answer)) in variant.solution, variant
            given = {name: variant.numbers[name] for name in given_in(problem)}
            assert is_shown_exactly(list(given.values())), f"{problem.title} rounds {given}"
