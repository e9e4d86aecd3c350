"""Find the built lessons, and recognize the headings of their exercises."""

import re
from pathlib import Path

# Learners get a copy of these files of `course_folder`.
COURSE_FILES = ("*.ipynb", "*.md", "solutions/*.ipynb", "labs/*.ipynb", "labs/solutions/*.ipynb")
# The groups are an exercise's number, title, difficulty and minutes.
EXERCISE_HEADING = re.compile(
    r"\*\*Exercise (\d+)\. ([^*]+?)\.?\*\*\s+\*(Easy|Medium|Hard),\s+about\s+(\d+)\s+minutes\.\*"
)


def course_folder() -> Path:
    """Return the folder of built notebooks, in an installed wheel or beside the package."""
    package = Path(__file__).parent.parent
    packed = package / "notebooks"
    return packed if packed.is_dir() else package.parent / "notebooks"


def lesson_files() -> dict[str, Path]:
    """Return each lesson's notebook by its number, in order."""
    return {path.name[:2]: path for path in sorted(course_folder().glob("[0-9][0-9]_*.ipynb"))}


def lab_names() -> list[str]:
    return sorted(path.stem for path in course_folder().glob("labs/*.ipynb"))
