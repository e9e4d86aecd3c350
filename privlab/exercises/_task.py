"""What all exercises share: calling the learner's function, hints, replay and the record."""

import copy
import io
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from privlab._utils import record
from privlab._utils.attempts import BLANK, Hints, Wrong, call, name_of, named
from privlab._utils.claims import is_strict, lesson_seed

_NOT_ATTEMPTED = "Not attempted yet. Fill in the function, then run its cell and this check."


class Attempt:
    """An attempt calls the learner's function, and keeps an unspoiled copy of its arguments."""

    def __init__(self, function: Callable[..., Any], explains: bool, goes_on: bool = False) -> None:
        self.function = function
        self.explains = explains
        self.inputs: tuple[Any, ...] = ()
        self.credits: dict[str, int] = {}
        self.faults: list[str] = []
        self._goes_on = goes_on

    def __call__(self, *arguments: Any) -> Any:
        self.inputs = copy.deepcopy(arguments)
        # An oracle goes as it is, so that the check sees how it was used, and so does a generator.
        copies = [value if _is_live(value) else _copy_for_learner(value) for value in arguments]
        return call(self.function, *copies)

    def credit(self, points: int, requirement: str, is_met: object = True) -> None:
        """Give homework points for a requirement, once, whatever fails before or after it."""
        if is_met:
            self.credits[requirement] = points

    @contextmanager
    def separately(self) -> Iterator[None]:
        """A fault in this block ends a check, but marking notes it and goes on below the block."""
        try:
            yield
        except Wrong as fault:
            if not self._goes_on:
                raise
            self.faults.append(str(fault))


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
        with _without_stderr():
            try:
                print(f"✓ {self._judge(Attempt(function, explains=False), rng)}")
            except Wrong as fault:
                raise AssertionError(f"Wrong answer: {fault}") from None

    def mark(self, function: Callable[..., Any], *, seed: int | None = None) -> int:
        """Print what a function earns as homework. End an nbgrader test cell with this call.

        Parameters
        ----------
        function : callable
            This is the learner's answer.
        seed : int or None
            It chooses the problems of the final marking, which gives all the advice that `check`
            gives. None takes `lesson_seed()`, for a trial before the deadline.

        Returns
        -------
        int
            A right answer earns all the points. A wrong one earns none in a warm-up, and in a
            build it earns those of the requirements that it meets.
        """
        is_final = seed is not None
        attempt = Attempt(function, explains=is_final, goes_on=True)
        rng = np.random.default_rng(seed if is_final else lesson_seed())
        # nbgrader cuts long output, so the function's own printing could hide the diagnosis.
        printed = io.StringIO() if is_final else sys.stdout
        try:
            with _without_stderr(), redirect_stdout(printed), attempt.separately():
                verdict = self._judge(attempt, rng)
        except NotImplementedError:
            print(f"… Not attempted, so this answer earns 0 of {_in_words(self.points)}.")
            return 0
        if not attempt.faults:
            print(f"✓ {verdict}\nThis answer earns {self.points} of {_in_words(self.points)}.")
            return self.points
        # The advice for a later fault may assume that the earlier tests passed.
        print(f"✗ {attempt.faults[0]}")
        for requirement, points in attempt.credits.items():
            print(f"✓ {_in_words(points)}: {requirement}")
        earned = min(sum(attempt.credits.values()), self.points - 1)
        print(f"This answer earns {earned} of {_in_words(self.points)}.")
        return earned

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


@contextmanager
def _without_stderr() -> Iterator[None]:
    """nbgrader gives no marks to a cell that writes to stderr, as a warning or tqdm does."""
    with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        yield


def _in_words(points: int) -> str:
    return "1 point" if points == 1 else f"{points} points"


def _copy_for_learner(argument: Any) -> Any:
    """A browser's indices have 32 bits, so there `np.bincount` and `np.repeat` refuse 64."""
    is_wide = isinstance(argument, np.ndarray) and argument.dtype == np.int64
    # The product of two such numbers still fits in 32 bits.
    if is_wide and np.all(np.abs(argument) < 2**15):
        return argument.astype(np.intp)
    return copy.deepcopy(argument)


def _is_live(argument: object) -> bool:
    return callable(argument) or isinstance(argument, np.random.Generator)
