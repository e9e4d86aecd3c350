"""The front page: the words of front.md, with its placeholders filled in."""

import re
from pathlib import Path

from privlab._utils.routes import routes
from tools.course_pages import hours
from tools.editions import learner_path
from tools.lessons import Lesson
from tools.site.frames import Recorded
from tools.site.launch import run_address
from tools.site.notebook import one_explorer

_TEXT = Path(__file__).with_name("front.md")
_EXPLORER = re.compile(r"\{\{explorer (\d\d) (\w+)\}\}")


def front_page(page: Path, course: dict[str, Lesson], recorded: dict[str, list[Recorded]]) -> str:
    def explorer(placeholder: re.Match[str]) -> str:
        number, name = placeholder.groups()
        source = course[number].source
        return one_explorer(learner_path(source), name, page, recorded.get(source.stem))

    first = learner_path(next(iter(course.values())).source)
    start = f'<a class="run" href="{run_address(first, root="")}">Start in your browser</a>'
    text = _TEXT.read_text(encoding="utf-8")
    text = text.replace("{{start}}", start).replace("{{routes}}", _routes(course))
    return _EXPLORER.sub(explorer, text)


def _routes(course: dict[str, Lesson]) -> str:
    """A list, because a table of them would not fit a phone."""
    items = []
    for route in routes().values():
        if not set(route.lessons) <= set(course):
            continue
        taken = [course[number] for number in route.lessons]
        links = ", ".join(lesson.link(lesson.number, "notebooks/") for lesson in taken)
        items.append(
            f"- **{route.title}** ({hours(taken):.0f} hours). Afterward you can {route.outcome}."
            f"<br>Lessons {links}"
        )
    return "\n\n".join(items)
