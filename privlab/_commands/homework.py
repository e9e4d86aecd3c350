"""Implement `privlab homework`, which writes an assignment into an nbgrader course folder."""

import argparse
import re
from pathlib import Path

from privlab._commands.grading_seed import grading_seed
from privlab._commands.terminal import exit_code, say
from privlab._commands.workspace import find_lesson
from privlab._utils.course import course_folder, lab_names
from privlab._utils.files import atomic_write

_SETTINGS = """\
c = get_config()
# Put back a test cell that a student has deleted, which would otherwise score 0.
c.OverwriteCells.add_missing_cells = True
# Seconds for each cell. A lab needs more than the usual 30.
c.Execute.timeout = 600
# Ignore progress bars and warnings. A cell that writes to stderr would otherwise score 0.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "(?s)."


def forget_copies(notebook, resources):
    # nbgrader empties the metadata of a copied cell, and then stops at that very emptiness.
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader") == {}:
            del cell.metadata["nbgrader"]
    return notebook, resources


c.Autograde.sanitize_preprocessors = [
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.DeduplicateIds",
    forget_copies,
    "nbgrader.preprocessors.OverwriteKernelspec",
    "nbgrader.preprocessors.OverwriteCells",
    "nbgrader.preprocessors.CheckCellMetadata",
]
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lessons", metavar="LESSON", nargs="+", help="numbers, such as 01 09 12, or names of labs")
    add("--name", default="homework", help="the assignment's name (default: homework)")
    add(
        "--out",
        type=Path,
        default=Path("my-course"),
        metavar="FOLDER",
        help="your nbgrader course folder (default: my-course)",
    )
    add(
        "--pencil", type=int, default=0, metavar="N", help="pencil problems per lesson (default: 0)"
    )
    add("--discussion", action="store_true", help="add each lesson's discussion question")
    add("--problems", type=Path, metavar="FILE", help="add the pencil problems of your own file")
    add("--table", type=Path, metavar="FILE", help="for a lab: a public table of your own")
    add("--target", metavar="COLUMN", help="that table's column of classes")
    add("--recipe", type=Path, metavar="FILE", help="for a lab: a Python file that sets `recipe`")
    add("--seeds", type=int, default=10, metavar="N", help="to calibrate those on (default: 10)")


def run(arguments: argparse.Namespace) -> int:
    return exit_code(lambda: _export(arguments))


def _export(arguments: argparse.Namespace) -> None:
    if not re.fullmatch(r"\w[\w-]*", arguments.name):
        raise ValueError(f"--name may hold letters, digits, - and _, not {arguments.name!r}")
    course = arguments.out.expanduser()
    folder = course / "source" / arguments.name
    files = {folder / name: content for name, content in _contents(arguments, course).items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise FileExistsError(
                f"{path} has been changed, or is from another edition, so nothing was written. "
                "Move it, or change --name"
            )
    for path, content in files.items():
        with atomic_write(path) as draft:
            draft.write_bytes(content)
        say(f"Wrote {path}")
    _add_settings(course / "nbgrader_config.py")
    say(f"Next, in {course}, with this environment activated and nbgrader installed:")
    say(f"    nbgrader generate_assignment {arguments.name}")
    say("The solutions are public: they ship with the course. To examine, use privlab exam.")


def _contents(arguments: argparse.Namespace, course: Path) -> dict[str, bytes]:
    # These are imported late, so that --help and `privlab lab` start at once.
    import nbformat

    from privlab._commands import lab_assignment as labs
    from privlab._commands import written_questions as written
    from privlab._commands.assignment import assignment
    from privlab._commands.pencil import read_problems

    names = [Path(name).stem for name in arguments.lessons if Path(name).stem in lab_names()]
    try:
        lessons = [find_lesson(name) for name in arguments.lessons if Path(name).stem not in names]
    except ValueError as error:
        raise ValueError(f"{error}. The labs are {', '.join(lab_names())}") from None
    if arguments.pencil < 0:
        raise ValueError(f"--pencil must be 0 or more, not {arguments.pencil}")
    if (arguments.pencil or arguments.discussion) and not lessons:
        raise ValueError("--pencil and --discussion need a lesson, because a lab has neither")
    own = read_problems(arguments.problems.expanduser()) if arguments.problems else []
    variant = labs.Variant()
    if arguments.table or arguments.target or arguments.recipe:
        if len(names) != 1 or bool(arguments.table) != bool(arguments.target):
            raise ValueError("--table with --target, and --recipe, are for one lab at a time")
        if arguments.seeds < 3:
            raise ValueError(f"--seeds must be 3 or more, not {arguments.seeds}")
        if (course / "source" / arguments.name / f"{names[0]}.ipynb").exists():
            raise FileExistsError(f"{arguments.name} already holds {names[0]}. Change --name")
        victim = arguments.table, arguments.target, arguments.recipe
        variant = labs.variant_of(names[0], *victim, arguments.seeds)
    notebooks = {}
    for lesson in lessons:
        seed = grading_seed(course, arguments.name, lesson.stem)
        learner = nbformat.read(lesson, 4)
        notebook = assignment(learner, seed)
        problems = written.chosen_problems(lesson, arguments.pencil, seed)
        notebook.cells += written.pencil_cells(problems, seed)
        if arguments.discussion:
            notebook.cells += written.discussion_cells(learner)
        notebooks[lesson.name] = notebook
    if own:
        seed = grading_seed(course, arguments.name, "problems")
        notebooks["problems.ipynb"] = written.own_problems(own, seed)
    for name in names:
        lab = nbformat.read(course_folder() / "labs" / f"{name}.ipynb", 4)
        seed = grading_seed(course, arguments.name, name)
        notebooks[f"{name}.ipynb"] = labs.lab_assignment(name, lab, seed, variant)
    return {
        name: nbformat.writes(notebook).encode() for name, notebook in notebooks.items()
    } | variant.files


def _add_settings(path: Path) -> None:
    if not path.exists():
        with atomic_write(path) as draft:
            draft.write_text(_SETTINGS, encoding="utf-8")
        say(f"Wrote {path}")
    elif _SETTINGS.partition("\n")[2].encode() not in path.read_bytes().replace(b"\r", b""):
        say(f"Kept your {path}. For slow, noisy, copied and deleted cells, add:\n\n{_SETTINGS}")
