"""What all exercises share: calling the learner's function, hints, replay and the record."""

import copy
import io
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from typing import Any

import numpy as np

from privlab._utils import record
from privlab._utils.attempts import BLANK, Hints, Wrong, call, name_of, named
from privlab._utils.claims import is_strict, lesson_seed

_NOT_ATTEMPTED = "Not attempted yet. Fill in the function, then run its cell and this check."


class Attempt:
    """An attempt calls the learner's function, and keeps an unspoiled copy of its arguments."""

    def __init__(self, function: Callable[..., Any], explains: bool) -> None:
        self.function = function
        self.explains = explains
        self.inputs: tuple[Any, ...] = ()

    def __call__(self, *arguments: Any) -> Any:
        self.inputs = copy.deepcopy(arguments)
        # An oracle goes as it is, so that the check sees how it was used, and so does a generator.
        copies = [value if _is_live(value) else _copy_for_learner(value) for value in arguments]
        return call(self.function, *copies)


class Task:
    """Every exercise has hints, a check, and the inputs on which it last failed."""

    points = 1

    def __init__(self, maker: Callable[..., Any], hints: Sequence[str]) -> None:
        self.passed = False
        self._home = getattr(maker, "__module__", None) or ""
        self._hints = Hints(hints)
        self._inputs: tuple[Any, ...] | None = None

    def hint(self, function: object = None) -> None:
        """Print a hint. Call it again for a stronger one.

        Parameters
        ----------
        function : callable, optional
            It is ignored, so that `hint` can be typed in place of `check`.
        """
        self._hints()

    @property
    def inputs(self) -> tuple[Any, ...]:
        """This is a fresh copy of the arguments on which a check last failed, with their names."""
        if self._inputs is None:
            raise AttributeError("no check has failed since the kernel started, so none are kept")
        return copy.deepcopy(self._inputs)

    def check(self, function: Callable[..., Any]) -> None:
        """Try a function on new random problems, and print the verdict.

        Parameters
        ----------
        function : callable
            This is the learner's answer.
        """
        if not callable(function):
            raise TypeError(f"pass the function itself, without calling it, not {function!r}")
        self.passed = False
        attempt = Attempt(function, explains=True)
        rng = np.random.default_rng(lesson_seed() if is_strict() else None)
        try:
            verdict = self._judge(attempt, rng)
        except NotImplementedError as error:
            if is_strict() and str(error.__cause__ or error) != BLANK:
                raise
            print(f"… {_NOT_ATTEMPTED}")
        except Wrong as fault:
            self._inputs = named(attempt.inputs, function)
            if is_strict():
                raise AssertionError(f"Wrong answer: {fault}") from fault
            print(f"✗ {fault}\n{self._ways_on(function)}")
        else:
            self.passed = True
            print(f"✓ {verdict}")
            if self._lesson:
                record.add("exercise", self._lesson, self._name)

    def grade(self, function: Callable[..., Any], *, seed: int | None = None) -> None:
        """Check a function as marked homework, and raise `AssertionError` if it is wrong.

        Parameters
        ----------
        function : callable
            This is the learner's answer.
        seed : int or None
            It chooses the problems. None takes `lesson_seed()`.
        """
        rng = np.random.default_rng(lesson_seed() if seed is None else seed)
        # nbgrader gives no marks to a cell that writes to stderr, as a warning or tqdm does.
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            try:
                print(f"✓ {self._judge(Attempt(function, explains=False), rng)}")
            except Wrong as fault:
                raise AssertionError(f"Wrong answer: {fault}") from None

    def _judge(self, attempt: Attempt, rng: np.random.Generator) -> str:
        """Say what the function achieved, or raise `Wrong`."""
        raise TypeError("a Task is an Exercise or a Build")

    @property
    def _lesson(self) -> str:
        package, _, module = self._home.rpartition(".")
        return module if package == __package__ else ""

    @property
    def _name(self) -> str:
        known = getattr(sys.modules.get(self._home), "__dict__", {})
        return next((name for name, value in known.items() if value is self), "exercise")

    def _ways_on(self, function: Callable[..., Any]) -> str:
        exercise = f"exercises.{self._name}" if self._lesson else self._name
        replay = f"{name_of(function)}(*{exercise}.inputs)"
        return f"  To replay that call: {replay}\n  For a hint: {exercise}.hint()"


def _copy_for_learner(argument: Any) -> Any:
    """A browser's indices have 32 bits, so there `np.bincount` and `np.repeat` refuse 64."""
    is_wide = isinstance(argument, np.ndarray) and argument.dtype == np.int64
    # The product of two such numbers still fits in 32 bits.
    if is_wide and np.all(np.abs(argument) < 2**15):
        return argument.astype(np.intp)
    return copy.deepcopy(argument)


def _is_live(argument: object) -> bool:
    return callable(argument) or isinstance(argument, np.random.Generator)
