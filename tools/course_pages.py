"""The tables, links and pages that are made from the lessons' facts."""

import re
import textwrap
from pathlib import Path

from privlab._commands.tailoring import marked
from privlab._utils.routes import routes
from privlab.labs import lab_named
from privlab.labs._marks import BASELINES, stored_scores
from tools.blocks import with_block
from tools.labs import labs
from tools.lessons import NOTEBOOKS, Lesson, lessons, parts

ROOT = NOTEBOOKS.parent
_COMMAND = "python -m tools.build"


def placeholders(lesson: Lesson) -> dict[str, str]:
    """What each {{name}} in this lesson's prose stands for."""
    course = lessons()
    *others, last = [course[number].link(number) for number in lesson.builds_on] or [""]
    first = next(iter(course.values()))
    onward = f"That is the end of the course. **Back to** [the course map]({first.source.stem}"
    onward += ".ipynb#The-map)"
    if later := [each for each in course.values() if each.number > lesson.number]:
        onward = f"**Next:** {later[0].link(f'{later[0].number} · {later[0].title}')}, or the next "
        onward += f"on [your route]({first.source.stem}.ipynb#Choose-a-route)."
    # A teacher's course file has these passages rewritten.
    passages = {
        "next": "".join(
            f"**Lab:** {lab.link('labs/')}. {lab.task}.\n\n"
            for lab in labs()
            if lab.after[-1] == lesson.number
        )
        + onward,
        "labs": _labs_table("labs/"),
        "parts": _parts_table(),
        "routes": _routes_table(),
        "map": _lessons_table([each for each in course.values() if each.number != lesson.number]),
    }
    answer = " ".join(lesson.discussion.split())
    return {
        "time": f"The lesson takes about {lesson.minutes} minutes up to the exercises, which "
        f"take about {lesson.exercise_minutes} more. Everything after the exercises is optional. "
        "The [glossary](glossary.md) lists the terms and symbols.",
        "discussion": "<details><summary><b>One answer</b></summary>\n\n"
        f"{answer[0].upper()}{answer[1:]}\n\n</details>",
        "ask": "Click your answer to see whether it is right. In a notebook, run the question's "
        "cell first, so that your progress records the question if your first choice is right. "
        "There you can also run the cell again for another try.",
        "help": "In a running notebook, each check tries your function on new random problems, "
        "and says what went wrong. For a hint, replace `.check` with `.hint` there and run the "
        f"cell again. There are also {lesson.link('worked solutions', 'solutions/')}.",
        "checked": "Each statement with a ✓ is tested against this notebook's results whenever it "
        "runs, and the course's tests compare the folded answers with the explorers.",
        "builds_on": f"lessons {', '.join(others)} and {last}" if others else f"lesson {last}",
    } | {name: marked(name, passage) for name, passage in passages.items()}


def pages() -> dict[Path, str]:
    """Each page of the manual that has a generated block, as it should stand."""
    blocks = {
        "README.md": f"{_lessons_by_part()}\n\n### Labs\n\n{_labs_table('notebooks/labs/')}",
        "docs/labs.md": _marks_table(),
        "docs/teaching.md": _graph(),
        "docs/lesson-notes.md": "\n\n".join(map(_notes, lessons().values())),
    }
    return {ROOT / name: with_block(ROOT / name, _COMMAND, text) for name, text in blocks.items()}


def manual() -> dict[str, list[Path]]:
    """Each reader's pages, as the README lists them."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    groups = readme.partition("\n## Manual\n")[2].partition("\n## ")[0].split("\n### ")[1:]
    return {
        group.partition("\n")[0]: [ROOT / name for name in re.findall(r"\]\((.+?\.md)\)", group)]
        for group in groups
    }


def hours(taken: list[Lesson]) -> float:
    """With the exercises."""
    return sum(lesson.minutes + lesson.exercise_minutes for lesson in taken) / 60


def _lessons_by_part() -> str:
    course = lessons().values()
    return "\n\n".join(
        f"### {part}\n\n{_lessons_table(listed, 'notebooks/')}"
        for part in parts()
        if (listed := [each for each in course if each.part == part])
    )


def _lessons_table(listed: list[Lesson], folder: str = "") -> str:
    rows = [
        f"| {each.link(f'{each.number} {each.title}', folder)} | {each.question} "
        f"| {each.minutes} + {each.exercise_minutes} |"
        for each in listed
    ]
    return "\n".join(
        ["| Lesson | The question | Minutes: lesson + exercises |", "|---|---|--:|", *rows]
    )


def _labs_table(folder: str) -> str:
    rows = [f"| {lab.link(folder)} | {lab.task} | {lab.lessons} |" for lab in labs()]
    return "\n".join(["| Lab | The open problem | After lessons |", "|---|---|---|", *rows])


def _marks_table() -> str:
    rows = ["| Lab | Score | Starter | Lessons' method | Reference | Bronze | Silver | Gold |"]
    rows.append("|---|---|--:|--:|--:|--:|--:|--:|")
    for name in (each.source.stem for each in labs()):
        lab, scores = lab_named(name), stored_scores()[name]
        measure = lab._rules.measure
        ranges = [
            " to ".join(dict.fromkeys(measure.text(end(scores[role])) for end in (min, max)))
            for role in BASELINES
        ]
        cells = [f"`{name}`", measure.name, *ranges, *map(measure.text, lab.marks)]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)


def _parts_table() -> str:
    rows, course = ["| Lessons | Part | The question |", "|---|---|---|"], lessons()
    for part, question in parts().items():
        if question and (numbers := [n for n, each in course.items() if each.part == part]):
            span = " to ".join(sorted({numbers[0], numbers[-1]}))
            rows.append(f"| {span} | {part} | {question} |")
    return "\n".join(rows)


def _routes_table() -> str:
    course = lessons()
    rows = ["| Route | Lessons, in order | Hours | Afterward you can |", "|---|---|--:|---|"]
    for name, route in routes().items():
        taken = [course[number] for number in route.lessons]
        links = ", ".join(lesson.link(lesson.number) for lesson in taken)
        title = f"**{route.title}**<br>`{name}`"
        rows.append(f"| {title} | {links} | {hours(taken):.0f} | {route.outcome} |")
    return "\n".join([*rows, "", "The hours include the exercises."])


def _graph() -> str:
    """Without the arrows that a longer path implies."""
    course = lessons()

    def behind(number: str) -> set[str]:
        direct = course[number].builds_on
        return {*direct}.union(*map(behind, direct))

    def nearest(lesson: Lesson) -> set[str]:
        return set(lesson.builds_on).difference(*map(behind, lesson.builds_on))

    following = {start: [n for n in course if start in nearest(course[n])] for start in course}
    arrows = [f"  {start} --> {' & '.join(ends)}" for start, ends in following.items() if ends]
    return "\n".join(["```mermaid", "graph LR", *arrows, "```"])


def _notes(lesson: Lesson) -> str:
    items = [
        textwrap.fill(f"- **{name.title()}:** {getattr(lesson, name)}", 120, subsequent_indent="  ")
        for name in ("show", "misconception", "discussion")
    ]
    heading = f"## {lesson.number} · {lesson.title} ({lesson.lecture_minutes} minutes)"
    return "\n".join([heading, "", *items])
