"""Turn an independent computation of a pencil problem's answer into a test."""

import inspect

import pytest
from jinja2 import Environment, meta

from privlab._commands.pencil import problems_of
from privlab._commands.workspace import find_lesson


def given_in(problem):
    """The names of the numbers that the student is told."""
    return meta.find_undeclared_variables(Environment().parse(problem.asks)) & set(problem.numbers)


def answers(lesson, title, rel=1e-4, variants=20):
    """The function's parameters may name only numbers that the student is told."""

    def as_test(compute):
        def test():
            (problem,) = [each for each in problems_of(find_lesson(lesson)) if each.title == title]
            needed = inspect.signature(compute).parameters
            assert set(needed) <= given_in(problem)
            for seed in range(variants):
                variant = problem.draw(seed)
                expected = compute(**{name: variant.numbers[name] for name in needed})
                assert variant.answer == pytest.approx(expected, rel=rel), variant.asks

        test.covers = (lesson, title)
        return test

    return as_test
