"""Read pencil problems from TOML files, and draw their numbers from a seed.

The formulas and texts are Jinja's. docs/exams.md describes the format.
"""

import math
import random
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import NormalDist
from typing import Any

import jinja2
import numpy as np
from jinja2 import nodes
from jinja2.sandbox import SandboxedEnvironment

_BANK = Path(__file__).parent.parent / "problems"
_TOLERANCE = 0.01
_FUNCTIONS = {
    "abs": abs,
    "min": min,
    "max": max,
    "sum": sum,
    "sorted": sorted,
    "round": round,
    "ceil": math.ceil,
    "floor": math.floor,
    "comb": math.comb,
    "exp": math.exp,
    "ln": math.log,
    "log2": math.log2,
    "sqrt": math.sqrt,
    "normal_cdf": NormalDist().cdf,
    "pi": math.pi,
}


def shown(value: object) -> object:
    """Write a number with four significant digits, or whole, and a list with commas."""
    if isinstance(value, list | tuple):
        return ", ".join(str(shown(each)) for each in value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    if abs(value) >= 10_000:
        return f"{value:,.0f}".replace("-", "−")
    digits = np.format_float_positional(value + 0.0, 4, fractional=False, trim="-")
    return digits.replace("-", "−")


_TEMPLATES = SandboxedEnvironment(undefined=jinja2.StrictUndefined, finalize=shown)
# Compiling takes a hundred times as long as drawing a variant.
_template = cache(_TEMPLATES.from_string)


@cache
def _formula(text: str) -> Callable[..., Any]:
    for power in _TEMPLATES.parse(f"{{{{ {text} }}}}").find_all(nodes.Pow):
        # Jinja reads these two in another order than Python and mathematics do.
        if isinstance(power.left, nodes.Neg | nodes.Pow):
            raise ValueError(f"write -(a**b) or a**(b**c) with those parentheses in {text!r}")
    return _TEMPLATES.compile_expression(text, undefined_to_none=False)


@dataclass(frozen=True)
class Variant:
    """This is a problem with its numbers filled in."""

    title: str
    asks: str
    solution: str
    numbers: dict[str, Any]

    @property
    def answer(self) -> float:
        return self.numbers["answer"]

    @property
    def tolerance(self) -> float:
        """A whole number must be exact."""
        return 0 if isinstance(self.answer, int) else _TOLERANCE * abs(self.answer)


@dataclass(frozen=True)
class Problem:
    title: str
    asks: str
    solution: str
    numbers: dict[str, str]

    def draw(self, seed: int | str) -> Variant:
        # Of all its methods, only `random` is promised to stay the same in later Pythons.
        uniform = random.Random(f"{seed} {self.title}").random

        def pick(*options: Any) -> Any:
            return options[int(uniform() * len(options))]

        def between(low: float, high: float, step: float = 1) -> float:
            if high < low or step <= 0:
                raise ValueError(f"between({low}, {high}, {step}) holds no number")
            most_steps = math.floor(round((high - low) / step, 9))
            steps = int(uniform() * (most_steps + 1))
            return round(low + steps * step, 12)

        tools = _FUNCTIONS | {"pick": pick, "between": between}
        numbers: dict[str, Any] = {}
        try:
            for name, formula in self.numbers.items():
                numbers[name] = _formula(str(formula))(tools | numbers)
            if not math.isfinite(numbers["answer"]):
                raise ValueError("its answer is not finite")
            asks, solution = (_filled(text, tools | numbers) for text in (self.asks, self.solution))
        except (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise ValueError(f"the problem {self.title!r} cannot be drawn: {error}") from None
        return Variant(self.title, asks, solution, numbers)


def _filled(text: str, values: dict[str, Any]) -> str:
    """A blank line parts two paragraphs, and any other line break is a space."""
    paragraphs = _template(text).render(values).strip().split("\n\n")
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def problems_of(lesson: Path) -> list[Problem]:
    file = _BANK / f"{lesson.stem[3:]}.toml"
    return read_problems(file) if file.exists() else []


def read_problems(file: Path) -> list[Problem]:
    try:
        entries = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("problem")
        if not entries or not isinstance(entries, list):
            raise ValueError("it needs at least one [[problem]]")
        problems = list(map(_checked, entries))
        if len({problem.title for problem in problems}) < len(problems):
            raise ValueError("two problems have the same title")
    except UnicodeDecodeError:
        raise ValueError(f"{file} must be saved as UTF-8") from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    return problems


def _checked(entry: object) -> Problem:
    match entry:
        case {"title": str(), "asks": str(), "solution": str(), "numbers": {"answer": _}, **rest}:
            if rest:
                raise ValueError(f"a [[problem]] cannot have {', '.join(map(str, rest))}")
            return Problem(**entry)  # type: ignore[arg-type]
    raise ValueError("each [[problem]] needs title, asks, solution, and numbers with an answer")
