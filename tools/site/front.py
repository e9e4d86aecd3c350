"""The front page: the words of front.md, with its placeholders filled in."""

import re
from pathlib import Path

from privlab._commands.tailoring import as_plain_text
from privlab._utils.routes import Route, routes
from tools.course_pages import hours
from tools.editions import learner_path
from tools.lessons import Lesson
from tools.site.frames import Recorded
from tools.site.launch import run_address
from tools.site.notebook import one_explorer

_TEXT = Path(__file__).with_name("front.md")
_EXPLORER = re.compile(r"\{\{explorer (\d\d) (\w+)\}\}")


def front_page(
    page: Path, course: dict[str, Lesson], recorded: dict[str, list[Recorded]], own: Route | None
) -> str:
    """A teacher's `own` course gives the page its title, and is its only route."""

    def explorer(placeholder: re.Match[str]) -> str:
        number, name = placeholder.groups()
        source = course[number].source
        return one_explorer(learner_path(source), name, page, recorded.get(source.stem))

    first = learner_path(next(iter(course.values())).source)
    start = f'<a class="run" href="{run_address(first, root="")}">Start in your browser</a>'
    sections = re.split(r"^(?=## )", _TEXT.read_text(encoding="utf-8"), flags=re.M)
    text = "".join(section for section in sections if _can_be_drawn(section, course))
    if own:
        text = re.sub(
            r"^# .*", lambda _: f"# {as_plain_text(own.title)}", text, count=1, flags=re.M
        )
    listed = _routes(course, [own] if own else list(routes().values()))
    return _EXPLORER.sub(explorer, text.replace("{{start}}", start).replace("{{routes}}", listed))


def _can_be_drawn(section: str, course: dict[str, Lesson]) -> bool:
    return all(number in course for number, _ in _EXPLORER.findall(section))


def _routes(course: dict[str, Lesson], offered: list[Route]) -> str:
    """A list, because a table of them would not fit a phone."""
    items = []
    for route in offered:
        taken = [course[number] for number in route.lessons]
        links = ", ".join(lesson.link(lesson.number, "notebooks/") for lesson in taken)
        title = f"**{as_plain_text(route.title)}** ({hours(taken):.0f} hours)."
        outcome = route.outcome and f" Afterward you can {as_plain_text(route.outcome)}."
        items.append(f"- {title}{outcome}<br>Lessons {links}")
    return "\n\n".join(items)
