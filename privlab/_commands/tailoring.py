"""Fit the course's files to a teacher's choice and order of lessons."""

import json
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from privlab._commands.unrun import as_delivered, dumped
from privlab._utils.course import COURSE_FILES, course_folder, lab_names, lesson_files
from privlab._utils.routes import START, Route

# The build puts these marks around each passage that depends on the choice of lessons.
_PASSAGE = re.compile(r"<!-- course: (\w+) -->\n\n(.*?)\n\n<!-- end course -->", re.S)
_LINK = re.compile(r"\[([^\[\]]+)\]\((?!https?:)([^)#\s]+\.ipynb)(#[^)\s]*)?\)")


def marked(name: str, passage: str) -> str:
    return f"<!-- course: {name} -->\n\n{passage}\n\n<!-- end course -->"


def course_files(course: Path) -> list[str]:
    paths = (path for pattern in COURSE_FILES for path in course.glob(pattern))
    return sorted(path.relative_to(course).as_posix() for path in paths)


def delivered_files(course: Path, route: Route | None) -> dict[str, bytes]:
    """Return each file that a learner gets, by its name."""
    if route is None:
        return {name: as_delivered(course / name) for name in course_files(course)}
    tailor = Tailor(route)
    names = filter(tailor.includes, course_files(course))
    return {name: tailor.file(name, as_delivered(course / name)) for name in names}


def as_plain_text(text: str) -> str:
    """Keep Markdown, HTML and MathJax from reading anything into a teacher's words."""
    words = " ".join(text.split())
    escaped = "".join(f"&#{ord(each)};" if each in string.punctuation else each for each in words)
    # MathJax looks for the end of a formula only within the same element.
    return escaped.replace("&#36;", "<span>&#36;</span>")


@dataclass(frozen=True)
class _Unit:
    """This is a lesson or a lab, with the numbers of the lessons that it builds on."""

    file: str
    title: str
    builds_on: list[str]

    def link(self, folder: str = "") -> str:
        return f"[{self.title}]({folder}{self.file})"


def _read_unit(path: Path) -> _Unit:
    notebook = json.loads(path.read_bytes())
    title = notebook["cells"][0]["source"][0].strip("# \n").removeprefix("Lab · ")
    return _Unit(path.name, title, notebook["metadata"]["privlab"]["builds_on"])


class Tailor:
    def __init__(self, route: Route) -> None:
        self.route = route
        self.order = [START, *route.lessons]
        self._lessons = [_read_unit(lesson_files()[number]) for number in self.order]
        self._labs = [_read_unit(course_folder() / "labs" / f"{lab}.ipynb") for lab in route.labs]
        every = {path.name for path in lesson_files().values()}
        every |= {f"{lab}.ipynb" for lab in lab_names()}
        self._left_out = every - {unit.file for unit in self._lessons + self._labs}

    def includes(self, name: str) -> bool:
        path = PurePosixPath(name)
        is_withheld = "solutions" in path.parts and not self.route.solutions
        return path.name not in self._left_out and not is_withheld

    def warnings(self) -> Iterator[str]:
        for place, unit in enumerate(self._lessons + self._labs):
            for number in unit.builds_on:
                if number not in self.order[:place]:
                    where = "comes after it" if number in self.order else "is not in the course"
                    needed = _read_unit(lesson_files()[number]).title
                    yield f"“{unit.title}” builds on “{needed}”, which {where}."

    def file(self, name: str, content: bytes) -> bytes:
        if not name.endswith(".ipynb"):
            return self.text(name, content.decode()).encode()
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = self.text(name, "".join(cell["source"])).splitlines(keepends=True)
        return dumped(notebook)

    def text(self, name: str, markdown: str) -> str:
        """Rewrite the links and the marked passages in the Markdown of the file `name`."""
        fitted = _PASSAGE.sub(lambda found: self._passage(name, *found.groups()), markdown)
        return _LINK.sub(self._link, fitted)

    def _link(self, link: re.Match[str]) -> str:
        return link[0] if self.includes(link[2]) else f"{link[1]} (not in your course)"

    def _passage(self, name: str, kind: str, whole: str) -> str:
        match kind:
            case "next":
                return self._onward(PurePosixPath(name))
            case "routes":
                links = ", ".join(f"[{unit.file[:2]}]({unit.file})" for unit in self._lessons[1:])
                title = as_plain_text(self.route.title)
                return f"Your route has been chosen for you. **{title}** has the lessons {links}."
            case "map":
                return _with_rows_of(self._lessons[1:], whole)
            case "labs":
                return (
                    _with_rows_of(self._labs, whole) if self._labs else "Your course has no labs."
                )
        return ""

    def _onward(self, here: PurePosixPath) -> str:
        place = self.order.index(here.name[:2])
        folder = "../labs/" if "solutions" in here.parts else "labs/"
        labs = [lab for lab in self._labs if self._last_before(lab) == place]
        lines = [f"**Lab:** {lab.link(folder)}." for lab in labs]
        if later := self._lessons[place + 1 :]:
            return "\n\n".join([*lines, f"**Next:** {later[0].link()}."])
        the_map = f"[the course map]({self._lessons[0].file}#The-map)"
        return "\n\n".join([*lines, f"That is the end of your course. **Back to** {the_map}."])

    def _last_before(self, lab: _Unit) -> int:
        places = [place for place, number in enumerate(self.order) if number in lab.builds_on]
        return max(places, default=len(self.order) - 1)


def _with_rows_of(units: list[_Unit], table: str) -> str:
    rows = table.splitlines()
    return "\n".join(rows[:2] + [row for unit in units for row in rows if f"{unit.file})" in row])
