"""Choose an exam's questions, and draw each paper's numbers and order of options."""

import hashlib
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from privlab._commands.pencil import Problem, Variant, problems_of

_QUESTIONS = Path(__file__).parents[2] / "exercises"
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Option:
    says: str
    reason: str
    right: bool


@dataclass(frozen=True)
class Choice:
    """This is one of a lesson's concept questions."""

    title: str
    asks: str
    options: list[Option]

    @property
    def letter(self) -> str:
        return chr(ord("a") + [option.right for option in self.options].index(True))

    def draw(self, seed: str) -> "Choice":
        return replace(self, options=_shuffled(self.options, f"{seed} {self.title}"))


@dataclass(frozen=True)
class Paper:
    number: int
    # A paper and its key both show this, so that the key of another exam is noticed.
    code: str
    questions: list[Choice | Variant]


def choose(
    lessons: list[Path], concept: int | None, pencil: int | None, seed: str
) -> list[Choice | Problem]:
    """Every paper has the same questions, so that the papers are equally hard."""
    choices: list[Choice | Problem] = []
    problems: list[Choice | Problem] = []
    for lesson in lessons:
        choices += _shuffled(_choices_of(lesson), f"{seed} {lesson.stem} concept")[:concept]
        problems += _shuffled(problems_of(lesson), f"{seed} {lesson.stem} pencil")[:pencil]
    return choices + problems


def draw(questions: list[Choice | Problem], seed: str, number: int) -> Paper:
    drawn = [question.draw(f"{seed} paper {number}") for question in questions]
    return Paper(number, _digest(f"{seed} {drawn}")[:4].upper(), drawn)


def _choices_of(lesson: Path) -> list[Choice]:
    entries = tomllib.loads((_QUESTIONS / f"{lesson.stem[3:]}.toml").read_text("utf-8"))["question"]
    return [
        Choice(
            f"Lesson {lesson.name[:2]}, question {number}",
            _one_line(entry["asks"]),
            [
                Option(_one_line(each["says"]), _one_line(each["reason"]), each.get("right", False))
                for each in entry["option"]
            ],
        )
        for number, entry in enumerate(entries, start=1)
    ]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _shuffled(items: list[_Item], seed: str) -> list[_Item]:
    """Unlike `random.shuffle`, this gives the same order in every version of Python."""
    order = sorted(range(len(items)), key=lambda place: _digest(f"{seed} {place}"))
    return [items[place] for place in order]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
