"""Turn a lesson's learner edition into the source of an nbgrader assignment."""

import ast
import builtins
import importlib
import re
from itertools import pairwise

from nbformat import NotebookNode, v4

from privlab.exercises import BLANK

_CHECK = re.compile(r"\n+exercises\.(\w+)\.check\((\w+)\)\s*$")
_BLANK_LINE = re.compile(rf'^( *)raise NotImplementedError\("{BLANK}"\)$', re.M)
_CHECKS_IMPORT = re.compile(r"from privlab\.exercises import (\w+) .*\n+")
# nbgrader takes the value of a cell's last line as its points.
_TEST = """grading_seed = None  # The final marking draws other problems from a secret seed.
### BEGIN HIDDEN TESTS
grading_seed = {seed}
### END HIDDEN TESTS
exercises.{name}.mark({function}, seed=grading_seed)"""
_OPENING = """# Homework {title}

Each coding question says all that its function needs, though the lesson explains why. Fill in the
function, and run the cell below it. The final marking tries your functions on other problems of the
same kind. A build that does not pass can still earn some of its points. Add cells if you like, but
do not copy or delete those that are here.

The first cell holds the lesson's imports, and those of its functions that need no data."""


def assignment(lesson: NotebookNode, seed: int) -> NotebookNode:
    """Build the assignment. `seed` draws the problems of the hidden tests."""
    # A folded cell only checks the lesson's text.
    open_cells = [cell for cell in lesson.cells if "jupyter" not in cell.metadata]
    code = [cell.source for cell in open_cells if cell.cell_type == "code"]
    title = lesson.cells[0].source.splitlines()[0].lstrip("# ")
    exercises = importlib.import_module(
        f"privlab.exercises.{_CHECKS_IMPORT.findall(''.join(code))[0]}"
    )
    cells = [
        graded_cell("opening", _OPENING.format(title=title), is_code=False),
        graded_cell("setup", _setup(code)),
    ]
    for before, cell in pairwise(lesson.cells):
        if cell.cell_type == "code" and (check := _CHECK.search(cell.source)):
            name, function = check.groups()
            stub = with_solution_marks(_CHECKS_IMPORT.sub("", cell.source[: check.start()]))
            points = getattr(exercises, name).points
            unit = "points" if points > 1 else "point"
            worth = f"*({points} {unit})*"
            test = _TEST.format(name=name, function=function, seed=seed)
            cells += [
                graded_cell(
                    f"{name}-question", f"{_question(before.source)}\n\n{worth}", is_code=False
                ),
                graded_cell(f"{name}-answer", stub, solution=True, locked=False),
                graded_cell(f"{name}-test", test, grade=True, points=points),
            ]
    return v4.new_notebook(cells=cells, metadata={"kernelspec": lesson.metadata.kernelspec})


def graded_cell(name: str, text: str, is_code: bool = True, **role: object) -> NotebookNode:
    usual = {"grade": False, "solution": False, "locked": True, "task": False, "schema_version": 3}
    make = v4.new_code_cell if is_code else v4.new_markdown_cell
    return make(text, id=name, metadata={"nbgrader": usual | role | {"grade_id": name}})


def _question(prose: str) -> str:
    """Return the cell's last section, with its links made plain."""
    return plain_links(re.split(r"^#+ .*\n", prose, flags=re.M)[-1])


def plain_links(prose: str) -> str:
    """Replace each link into the course by its text, because it would lead nowhere."""
    return re.sub(r"\[([^\]]+)\]\((?!http)[^)]+\)", r"\1", prose).strip()


def with_solution_marks(code: str) -> str:
    marked = r"\1### BEGIN SOLUTION\n\1raise NotImplementedError\n\1### END SOLUTION"
    return _BLANK_LINE.sub(marked, code)


def _setup(code: list[str]) -> str:
    """Collect the imports, and each function or table of functions that needs only those."""
    known = set(dir(builtins))
    imports = []
    definitions = []
    for source in code:
        for node in ast.parse(source).body:
            text = ast.get_source_segment(source, node) or ""
            if isinstance(node, ast.Import | ast.ImportFrom):
                if not re.search(r"\b(explorers|reproduce|pyplot)\b", text):
                    imports.append(text)
                    known |= {alias.asname or alias.name for alias in node.names}
            elif not _CHECK.search(source) and (name := _defined(node)) and _needs(node) <= known:
                definitions.append(text)
                known.add(name)
    return "\n\n\n".join(["\n".join(dict.fromkeys(imports)), *definitions])


def _defined(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Dict(values=[ast.Lambda(), *_])):
            return name
    return None


def _needs(node: ast.stmt) -> set[str]:
    """Return the names that a statement reads but does not set."""
    read = set()
    own = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(id=name, ctx=ast.Load()):
                read.add(name)
            case ast.Name(id=name) | ast.arg(arg=name) | ast.FunctionDef(name=name):
                own.add(name)
    return read - own
