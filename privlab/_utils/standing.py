"""Show what a learner has passed, and what she should do next."""

import json
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from privlab._utils import record
from privlab._utils.course import EXERCISE_HEADING, course_folder, lesson_files
from privlab._utils.routes import START, chosen_route, course_of


@dataclass(frozen=True)
class Standing:
    """`exercises` and `questions` tell, by their titles, which ones are passed."""

    title: str
    file: str
    exercises: dict[str, bool]
    questions: dict[str, bool]
    # This is its last place in the record, or -1 if it has not been begun.
    latest: int

    @property
    def left(self) -> list[str]:
        tasks = self.questions | self.exercises
        return [title for title, is_passed in tasks.items() if not is_passed]


def show_progress(folder: str | PathLike[str] = ".") -> None:
    """Print how many exercises and questions you have passed, and what to do next.

    Parameters
    ----------
    folder : str or path
        This is your folder of lessons, or a folder inside it.
    """
    top = record.folder_for(Path(folder)) or Path(folder)
    try:
        entries, unread = record.read(top)
    except OSError as error:
        print(f"{record.FILE} cannot be read: {error.strerror}. The lessons work without it.")
        return
    lessons = {number: _standing(path, entries) for number, path in lesson_files().items()}
    course = course_of(top)
    # A teacher's course shows all its lessons, and then any others that were begun.
    listed = course.lessons if course else []
    begun = [number for number, lesson in lessons.items() if lesson.latest >= 0]
    order = [START] * (START in begun) + listed + begun
    _print_lessons([lessons[number] for number in dict.fromkeys(order)])
    _print_labs(entries)
    if route := course or chosen_route(entries):
        ahead = [lessons[number] for number in route.lessons]
        scope = f"lessons on your route, “{route.title}”"
    else:
        # Without a route, go on from the lesson that was last worked on.
        ahead = list(lessons.values())
        last = ahead.index(max(ahead, key=lambda lesson: lesson.latest))
        ahead = ahead[last:] + ahead[:last]
        scope = "lessons"
    unfinished = [lesson for lesson in ahead if lesson.left]
    print(f"You have finished {len(ahead) - len(unfinished)} of {len(ahead)} {scope}.")
    if unfinished and unfinished[0].latest < 0:
        print(f"Next: open {unfinished[0].file}.")
    elif unfinished:
        print(f"Next, in {unfinished[0].file}: {', '.join(unfinished[0].left)}.")
    if unread:
        print(f"{unread} line(s) of {record.FILE} are damaged, or need a later privlab.")


def _print_lessons(lessons: list[Standing]) -> None:
    if lessons:
        print(f"{'Lesson':46} Exercises  Questions")
    for lesson in lessons:
        mark = " " if lesson.left else "✓"
        counts = f"{_count(lesson.exercises):10} {_count(lesson.questions)}"
        print(f"{mark} {lesson.title:44} {counts}")


def _count(tasks: dict[str, bool]) -> str:
    return f"{sum(tasks.values())} of {len(tasks)}"


def _print_labs(entries: list[record.Entry]) -> None:
    for path in sorted(course_folder().glob("labs/*.ipynb")):
        own = [entry for entry in entries if entry.kind == "lab" and entry.lesson == path.stem]
        if results := [(entry.score, entry.name) for entry in own if entry.score is not None]:
            score, medal = max(results)
            notebook = json.loads(path.read_bytes())
            best = notebook["metadata"]["privlab"]["score"].format(score)
            print(f"  {_title(notebook)}: your best is {best}, which earns {medal}.")


def _standing(path: Path, entries: list[record.Entry]) -> Standing:
    notebook = json.loads(path.read_bytes())
    lesson = path.stem[3:]
    exercises = {}
    questions = {}
    title = "an exercise"
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        if heading := EXERCISE_HEADING.search(text):
            title = f"exercise {heading[1]} ({' '.join(heading[2].split())})"
        if check := re.search(r"^exercises\.(\w+)\.check\(", text, re.M):
            exercises[title] = record.Entry("exercise", lesson, check[1]) in entries
        for number in re.findall(r"^exercises\.questions\.ask\((\d+)", text, re.M):
            questions[f"question {number}"] = record.Entry("question", lesson, number) in entries
    places = [place for place, entry in enumerate(entries) if entry.lesson == lesson]
    return Standing(_title(notebook), path.name, exercises, questions, max(places, default=-1))


def _title(notebook: dict) -> str:
    return notebook["cells"][0]["source"][0].strip("# \n")
