"""Call a learner's function, and say in words what is wrong with it or with its result.

Exercises, labs and explorers all do that here.
"""

import reprlib
import sysconfig
import traceback
from collections import namedtuple
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

# The learner's edition raises this message in place of a solution.
BLANK = "Replace this line with your code"
_INDEX_ADVICE = ". Indices have 32 bits in a browser, so convert yours with `.astype(int)`."


class Wrong(Exception):
    """The learner gave, returned or typed something unfit. The message is a sentence for her."""


class Unwritten(NotImplementedError):
    """The learner's function is still blank."""


class Hints:
    """Each call prints one more hint."""

    def __init__(self, hints: Sequence[str]) -> None:
        if isinstance(hints, str):
            raise TypeError(f"hints must be a list of sentences, not the one string {hints!r}")
        self.sentences = hints
        self._shown = 0

    def __call__(self) -> None:
        self._shown = min(self._shown + 1, len(self.sentences))
        for index, hint in enumerate(self.sentences[: self._shown], start=1):
            print(f"Hint {index} of {len(self.sentences)}: {hint}")
        if self._shown < len(self.sentences):
            print("Run this again for the next hint.")


def require(condition: object, advice: str) -> None:
    if not condition:
        raise Wrong(advice)


def call(function: Any, *arguments: Any, **options: Any) -> Any:
    """Return the function's result, or raise `Wrong` with the line at which it failed."""
    if not callable(function):
        raise Wrong(
            f"A function is needed here, and not {reprlib.repr(function)}. "
            "Pass its name, with no parentheses after it."
        )
    try:
        result = function(*arguments, **options)
    except (Wrong, Unwritten):
        raise
    except NotImplementedError as error:
        raise Unwritten(f"{_subject(function)} is not written yet.") from error
    except (Exception, SystemExit) as error:
        raise Wrong(_describe_crash(error, function)) from error
    if result is None:
        raise Wrong(f"{_subject(function)} returned nothing. Does it end with `return`?")
    return result


def numbers(
    value: Any,
    shape: tuple[int | None, ...] | None,
    wanted: str,
    source: object = None,
    *,
    allow_inf: bool = False,
    allow_nan: bool = False,
) -> np.ndarray:
    """Return `value` as floats of this shape, where None stands for any length or any shape.

    `wanted` describes the right value. `source` is the function that returned it, or the name of
    the argument that holds it.
    """
    try:
        is_real = value is not None and not np.iscomplexobj(value)
        array = np.asarray(value, dtype=float) if is_real else None
    except (TypeError, ValueError):
        array = None
    if array is None:
        raise unfit(source, wanted, reprlib.repr(value))
    if shape is not None and not _has_shape(array, shape):
        actual = f"an array of shape {array.shape}" if array.ndim else "one number"
        raise unfit(source, wanted, actual)
    if (not allow_nan and np.isnan(array).any()) or (not allow_inf and np.isinf(array).any()):
        advice = "Look for a division by 0, or the mean or log of nothing"
        raise unfit(source, wanted, f"a nan or inf. {advice}")
    return array


def parts(value: Any, count: int, wanted: str, source: object = None) -> Sequence[Any]:
    """Return `value` if it can be unpacked into `count` parts."""
    is_sequence = isinstance(value, tuple | list) or np.ndim(value) == 1
    if not is_sequence or len(value) != count:
        raise unfit(source, wanted, reprlib.repr(value))
    return value


def unfit(source: object, wanted: str, actual: str) -> Wrong:
    if isinstance(source, str):
        return Wrong(f"{source} must hold {wanted}, and not {actual}.")
    return Wrong(f"{_subject(source)} must return {wanted}, and not {actual}.")


def named(arguments: tuple[Any, ...], function: Callable[..., Any]) -> tuple[Any, ...]:
    """Give the arguments the names of the function's parameters, if it has as many."""
    code = getattr(function, "__code__", None)
    if code is None or code.co_argcount != len(arguments):
        return arguments
    return namedtuple("Inputs", code.co_varnames[: code.co_argcount], rename=True)(*arguments)


def name_of(function: object, default: str = "your_function") -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else default


def _describe_crash(error: BaseException, function: object) -> str:
    """Quote the learner's own line that ran last, and name the helper that it stands in."""
    steps = traceback.extract_tb(error.__traceback__)
    own_steps = [step for step in steps if step.line and not _is_library(Path(step.filename))]
    place = f" at `{own_steps[-1].line}`" if own_steps else ""
    # A comprehension or lambda has no name, and counts as part of the function around it.
    names = [step.name for step in own_steps if step.name.isidentifier()]
    if names and names[-1] != name_of(function):
        place += f" in `{names[-1]}`"
    advice = _INDEX_ADVICE if "dtype('int64') to dtype('int32')" in str(error) else ""
    return f"{_subject(function)} raised {type(error).__name__}{place}: {error}{advice}"


def _subject(function: object) -> str:
    name = name_of(function, default="")
    return f"Your function `{name}`" if name else "Your function"


def _has_shape(array: np.ndarray, shape: tuple[int | None, ...]) -> bool:
    if array.ndim != len(shape):
        return False
    return all(wanted in (None, actual) for wanted, actual in zip(shape, array.shape, strict=True))


def _is_library(file: Path) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    homes = sysconfig.get_path("stdlib"), Path(__file__).parent.parent
    return is_installed or any(file.is_relative_to(home) for home in homes)
