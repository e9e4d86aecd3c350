"""Each lesson's facts, from the header of its source."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from privlab._utils.course import EXERCISE_HEADING

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
PARTS = NOTEBOOKS / "source" / "parts.toml"

_HEADER = re.compile(r"\A# /// lesson\n(.*?)^# ///\n", re.M | re.S)
_FACTS = {
    "part": str,
    "question": str,
    "minutes": int,
    "builds_on": list,
    "lecture_minutes": int,
    "show": str,
    "misconception": str,
    "discussion": str,
    "not_in_browser": str,
}
_DEFAULTS = {"not_in_browser": ""}


@dataclass(frozen=True)
class Lesson:
    source: Path
    title: str
    body: str  # the source without its header
    part: str
    question: str
    minutes: int
    builds_on: list[str]
    lecture_minutes: int
    show: str
    misconception: str
    discussion: str
    not_in_browser: str  # a sentence that says why, or nothing if the lesson runs there

    @property
    def number(self) -> str:
        return self.source.name[:2]

    @property
    def exercise_minutes(self) -> int:
        """The optional exercises under "Going further" do not count."""
        core, _, _ = self.body.partition("# ## Going further")
        prose = re.sub(r"^# ?", "", core, flags=re.M)
        return sum(int(minutes) for *_, minutes in EXERCISE_HEADING.findall(prose))

    def link(self, text: str, folder: str = "") -> str:
        return f"[{text}]({folder}{self.source.stem}.ipynb)"


def sources() -> list[Path]:
    return sorted(NOTEBOOKS.glob("source/[0-9][0-9]_*.py"))


def lessons() -> dict[str, Lesson]:
    """By number, in order."""
    return {lesson.number: lesson for lesson in map(read_lesson, sources())}


def parts() -> dict[str, str]:
    """Each part's name and question."""
    return tomllib.loads(PARTS.read_text(encoding="utf-8"))


def read_lesson(source: Path) -> Lesson:
    text = source.read_text(encoding="utf-8")
    try:
        if not (header := _HEADER.match(text)):
            raise ValueError("it must start with a header, from '# /// lesson' to '# ///'")
        # The blank line stands for the marker, so that an error has the file's line number.
        toml = "\n" + re.sub(r"^# ?", "", header[1], flags=re.M)
        facts = _checked(_DEFAULTS | tomllib.loads(toml), source.name[:2])
        if not (title := re.search(rf"^# # {source.name[:2]} · (.+)$", text, re.M)):
            raise ValueError(f"it needs a heading like '# # {source.name[:2]} · Its title'")
    except ValueError as error:
        raise ValueError(f"{source.name}: {error}") from None
    return Lesson(source, title[1], text[header.end() :].lstrip("\n"), **facts)


def _checked(facts: dict[str, Any], own_number: str) -> dict[str, Any]:
    if unknown := set(facts) - set(_FACTS):
        raise ValueError(f"unknown facts {sorted(unknown)}: a header holds {', '.join(_FACTS)}")
    for name, kind in _FACTS.items():
        if not isinstance(facts.get(name), kind):
            raise ValueError(f"{name} must be of type {kind.__name__}, not {facts.get(name)!r}")
    if facts["part"] not in parts():
        raise ValueError(f"part must be in {PARTS.name}, and {facts['part']!r} is not")
    numbers = [source.name[:2] for source in sources() if source.name[:2] < own_number]
    if missing := [number for number in facts["builds_on"] if number not in numbers]:
        raise ValueError(f'builds_on must list earlier lessons, as in ["00"], but not {missing}')
    return {k: " ".join(v.split()) if isinstance(v, str) else v for k, v in facts.items()}
