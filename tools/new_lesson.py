"""Start a lesson that already builds and passes: python -m tools.new_lesson 26_linkage"""

import argparse
import keyword
import re
import string
from pathlib import Path

from tools import build
from tools.lessons import NOTEBOOKS, lessons

TEMPLATES = Path(__file__).parent / "lesson_template"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", metavar="NN_name", help="the notebook's file name, which is final")
    stem, course = parser.parse_args().name, lessons()
    if not re.fullmatch(r"\d\d_[a-z][a-z0-9_]*", stem, re.A) or keyword.iskeyword(stem[3:]):
        parser.error(f"a name is two digits, _ and a lowercase module name, not {stem!r}")
    number, name = stem[:2], stem[3:]
    files = {
        NOTEBOOKS / "source" / f"{stem}.py": "lesson",
        NOTEBOOKS.parent / "privlab" / "explorers" / f"{name}.py": "explorers",
        NOTEBOOKS.parent / "privlab" / "exercises" / f"{name}.py": "exercises",
        NOTEBOOKS.parent / "privlab" / "exercises" / f"{name}.toml": "questions",
        NOTEBOOKS.parent / "tests" / "lessons" / f"test_{name}.py": "tests",
        NOTEBOOKS.parent / "privlab" / "problems" / f"{name}.toml": "problems",
        NOTEBOOKS.parent / "tests" / "problems" / f"test_{name}_problems.py": "problem_tests",
    }
    if number in course:
        parser.error(f"lesson {number} exists: {course[number].source.name}")
    if taken := [path for path in files if path.exists()]:
        parser.error(f"{taken[0]} exists, so nothing was written")
    words = {
        "number": number,
        "name": name,
        "title": name.replace("_", " ").capitalize(),
        "part": [lesson for lesson in course.values() if lesson.number < number][-1].part,
    }
    for path, template in files.items():
        text = string.Template((TEMPLATES / f"{template}.txt").read_text(encoding="utf-8"))
        path.write_text(text.substitute(words), encoding="utf-8", newline="\n")
        print(f"Wrote {path}")
    build.main([])
    build.main(["00"])  # its progress cell counts the built lessons


if __name__ == "__main__":
    main()
