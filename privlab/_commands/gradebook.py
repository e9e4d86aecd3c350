"""Implement `privlab gradebook`, which tabulates the marks in nbgrader's database."""

import argparse
import contextlib
import importlib.util
from pathlib import Path
from typing import Any

from privlab._commands.spreadsheet import write_spreadsheet
from privlab._commands.terminal import exit_code, say

_SETTINGS = "nbgrader_config.py"
# The spaces keep these headings apart from the assignments' names.
_STUDENT = "student id"
_TOTAL = "total points"
_PENDING = "still to do"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--course", type=Path, default=Path(), metavar="FOLDER", help="default: this folder")


def run(arguments: argparse.Namespace) -> int:
    return exit_code(lambda: _write(arguments.course.expanduser().resolve()))


def _write(course: Path) -> None:
    if not importlib.util.find_spec("nbgrader"):
        raise ValueError("the gradebook needs nbgrader. Run: pip install nbgrader")
    if not (course / _SETTINGS).is_file() and not (course / "gradebook.db").is_file():
        raise ValueError(f"{course} is not an nbgrader course folder. Name yours with --course")
    # These are imported late, so that --help and `privlab lab` start at once.
    import pandas as pd
    from sqlalchemy.exc import SQLAlchemyError

    # The paths in nbgrader's settings are relative to the course folder.
    with contextlib.chdir(course):
        try:
            rows = _rows(_layout())
        except SQLAlchemyError as error:
            reason = str(error).splitlines()[0]
            raise ValueError(f"nbgrader's database cannot be read: {reason}") from None
    if not rows:
        raise ValueError(f"{course} has no students yet. Run nbgrader autograde first")
    out = course / "gradebook.csv"
    write_spreadsheet(pd.DataFrame(rows), out)
    say(f"Wrote {out}, with {len(rows)} student(s). An empty cell means no graded submission.")
    for row in rows:
        if row[_PENDING]:
            say(f"Still to do for {row[_STUDENT]}: {row[_PENDING]}")


def _layout() -> Any:
    """Read from nbgrader's settings where the database and the submissions are."""
    from nbgrader.coursedir import CourseDirectory
    from sqlalchemy.engine import make_url
    from traitlets.config import Config, PyFileConfigLoader

    try:
        is_set = Path(_SETTINGS).is_file()
        settings = PyFileConfigLoader(_SETTINGS).load_config() if is_set else Config()
        layout = CourseDirectory(config=settings)
    except Exception as error:
        raise ValueError(f"{_SETTINGS} raised {type(error).__name__}: {error}") from error
    address = make_url(layout.db_url)
    file = Path(address.database or "").resolve()
    # nbgrader would create a database that it does not find.
    if address.get_backend_name() == "sqlite" and not (file.is_file() and file.stat().st_size):
        raise FileNotFoundError(
            f"there is no database {file}. Run nbgrader generate_assignment and autograde first"
        )
    return layout


def _rows(layout: Any) -> list[dict[str, Any]]:
    from nbgrader.api import Gradebook, Student

    with Gradebook(layout.db_url, layout.course_id) as book:
        assignments = [assignment.name for assignment in book.assignments]
        # The database learns of a student only when her work is autograded.
        folders = Path(layout.root, layout.submitted_directory).glob("[!.]*")
        students = {folder.name: Student(id=folder.name) for folder in folders if folder.is_dir()}
        students |= {student.id: student for student in book.students}
        return [_row(students[name], assignments, layout) for name in sorted(students)]


def _row(student: Any, assignments: list[str], layout: Any) -> dict[str, Any]:
    def has_folder(step: str, assignment: str) -> bool:
        return Path(layout.format_path(step, student.id, assignment)).is_dir()

    submissions = {submission.name: submission for submission in student.submissions}
    marks: dict[str, float] = {}
    pending = []
    for name in assignments:
        is_submitted = has_folder(layout.submitted_directory, name)
        # When a kernel dies, nbgrader removes the autograded folder but leaves a mark of 0.
        if is_submitted and not has_folder(layout.autograded_directory, name):
            pending.append(f"autograde {name}")
        elif submission := submissions.get(name):
            marks[name] = max(0.0, submission.score - submission.late_submission_penalty)
            if submission.needs_manual_grade:
                pending.append(f"mark {name} by hand")
    return {
        _STUDENT: student.id,
        "last name": student.last_name,
        "first name": student.first_name,
        **{name: round(marks[name], 4) if name in marks else None for name in assignments},
        _TOTAL: round(sum(marks.values()), 4),
        _PENDING: "; ".join(pending),
    }
