"""Each lab's facts, from the header of its source, and the words that all labs share."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from tools.lessons import NOTEBOOKS, lessons

_HEADER = re.compile(r"\A# /// lab\n(.*?)^# ///\n", re.M | re.S)
_RULES = """After you have filled in the function in the notebook, there are two ways to try it.

- `lab.practice(function)` reveals the secrets afterward, in the result's `.rounds`. The same
  `random_state` gives the same victims.
- `lab.score(function)` draws new secrets each time, does not reveal them, and adds the score to
  your progress. The best of many scores overestimates your method, so look at the interval too.

Each result also shows a baseline, called "doing nothing", which is the score of a trivial answer.
The method of the lessons earns a bronze medal at most, and gold needs an idea that goes beyond
them. Each call of `lab.hint()` gives a stronger hint than the one before.

Use only the arguments that your function receives. Nothing prevents you from reading the secret in
the scorer's memory or in its source, and [a solution](solutions/{name}.ipynb) is public too.
However, you would then learn little from the lab."""


@dataclass(frozen=True)
class LabSource:
    source: Path
    title: str
    body: str  # the source without its header
    after: list[str]
    task: str

    def link(self, folder: str) -> str:
        return f"[{self.title}]({folder}{self.source.stem}.ipynb)"

    @property
    def lessons(self) -> str:
        first, last = self.after[0], self.after[-1]
        is_a_run = len(self.after) == int(last) - int(first) + 1 > 2
        return f"{first} to {last}" if is_a_run else " and ".join(self.after)

    def placeholders(self) -> dict[str, str]:
        course = lessons()
        links = ", ".join(course[number].link(number, "../") for number in self.after)
        return {
            "after": "*A lab is an open problem, and may take some hours. "
            f"This one follows lessons {links}.*",
            "rules": _RULES.format(name=self.source.stem),
            "write_up": "One page, with at most two pictures. It is marked out of 10.",
        }


def is_lab(source: Path) -> bool:
    return source.parent.parent.name == "labs"


def labs() -> list[LabSource]:
    """In the order of the lessons that they follow."""
    return sorted(map(read_lab, NOTEBOOKS.glob("labs/source/*.py")), key=lambda lab: lab.after)


def lab_sources() -> list[Path]:
    return [lab.source for lab in labs()]


def read_lab(source: Path) -> LabSource:
    text = source.read_text(encoding="utf-8")
    header, title = _HEADER.match(text), re.search(r"^# # Lab · (.+)$", text, re.M)
    if not (header and title):
        raise ValueError(f"{source.name} needs a '# /// lab' header, and a '# # Lab · ' heading")
    facts = tomllib.loads(re.sub(r"^# ?", "", header[1], flags=re.M))
    if set(facts) != {"after", "task"} or not set(facts["after"]) <= set(lessons()):
        raise ValueError(f"{source.name}: a header holds task, and after, which lists lessons")
    return LabSource(source, title[1], text[header.end() :].lstrip("\n"), **facts)
