"""Read course files, such as the routes of lesson 00, and record a learner's choice of a route."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from privlab._utils import record
from privlab._utils.course import lab_names, lesson_files

# A folder of lessons keeps its teacher's course file under this name.
COURSE_FILE = "privlab-course.toml"
START = "00"
_FOLDER = Path(__file__).parent.parent / "routes"
_KINDS = {
    "title": (str, "text in quotes"),
    "outcome": (str, "text in quotes"),
    "lessons": (list, 'a list, such as ["09", "12"]'),
    "labs": (list, 'a list, such as ["find_the_members"]'),
    "solutions": (bool, "true or false, without quotes"),
}


@dataclass(frozen=True)
class Route:
    """`lessons` are numbers in the order of study, without lesson 00, which every course has."""

    title: str
    lessons: list[str]
    outcome: str = ""
    labs: list[str] = field(default_factory=list)
    solutions: bool = True


def routes() -> dict[str, Route]:
    """Return the routes by name, from the shortest to the longest."""
    by_name = {file.stem: read_route(file) for file in sorted(_FOLDER.glob("*.toml"))}
    return dict(sorted(by_name.items(), key=lambda item: len(item[1].lessons)))


def find_course_file(given: str) -> Path:
    """Find a teacher's file, or else the route with this name."""
    for file in (Path(given).expanduser(), _FOLDER / f"{given}.toml"):
        if file.is_file():
            return file
    raise ValueError(f"{given} is no course file, and none of the routes {', '.join(routes())}")


def course_of(folder: Path) -> Route | None:
    """Return the course that a folder remembers. Without one, it holds everything."""
    return read_route(folder / COURSE_FILE) if (folder / COURSE_FILE).exists() else None


def read_route(file: Path) -> Route:
    try:
        return _checked(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise ValueError(f"{file} must be saved as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        advice = 'Write lessons in straight quotes, as in lessons = ["09", "12"]'
        raise ValueError(f"{file} is not TOML: {error}. {advice}") from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


def _checked(facts: dict[str, Any]) -> Route:
    for name, value in facts.items():
        if name not in _KINDS:
            raise ValueError(f"{name!r} is unknown. A course has {', '.join(_KINDS)}")
        if not isinstance(value, _KINDS[name][0]):
            raise ValueError(f"{name} must be {_KINDS[name][1]}, not {value!r}")
    if not facts.get("title", "").strip() or not facts.get("lessons"):
        raise ValueError("a course needs a title, and at least one of the lessons")
    numbers = [str(number).strip().zfill(2) for number in facts["lessons"]]
    _require_known("lessons", numbers, list(lesson_files()))
    _require_known("labs", facts.get("labs", []), lab_names())
    facts["lessons"] = [number for number in numbers if number != START]
    return Route(**facts)


def _require_known(kind: str, names: list[str], known: list[str]) -> None:
    for place, name in enumerate(names):
        if name not in known:
            raise ValueError(f"{kind} holds {name!r}, which is none of {', '.join(known)}")
        if name in names[:place]:
            raise ValueError(f"{kind} holds {name!r} twice")


def choose_route(name: str) -> None:
    """Record which route you follow, so that `show_progress` names its next lesson.

    Parameters
    ----------
    name : str
        Lesson 00 lists the routes with their names. You can choose another one at any time.
    """
    # Imported late, because it loads NumPy.
    from privlab._utils.inputs import require_choice

    if (folder := record.folder_for(Path())) and (course := course_of(folder)):
        print(f"This folder follows “{course.title}”, so your route stays as it is.")
        return
    require_choice(name, "name", routes())
    problem = record.try_to_add(record.Entry("route", "", name))
    print(problem or f"Your route has the lessons {', '.join(routes()[name].lessons)}.")


def chosen_route(entries: list[record.Entry]) -> Route | None:
    names = [entry.name for entry in entries if entry.kind == "route"]
    return routes().get(names[-1]) if names else None
