"""Implement `privlab leaderboard`, which ranks the labs of a graded nbgrader assignment."""

import argparse
import json
from pathlib import Path
from typing import Any

from privlab._commands.spreadsheet import write_spreadsheet
from privlab._commands.terminal import exit_code, say
from privlab._utils.course import lab_names

_COLUMNS = ["lab", "rank", "student", "score", "low", "high", "medal", "points", "note"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="ASSIGNMENT", help="the name that you gave to privlab homework")
    add("--course", type=Path, default=Path(), metavar="FOLDER", help="default: this folder")


def run(arguments: argparse.Namespace) -> int:
    return exit_code(lambda: _write(arguments.course.expanduser(), arguments.name))


def _write(course: Path, assignment: str) -> None:
    # This is imported late, so that --help and `privlab lab` start at once.
    import pandas as pd

    source = course / "source" / assignment
    labs = [name for name in lab_names() if (source / f"{name}.ipynb").is_file()]
    if not labs:
        raise ValueError(f"{source} holds no lab. Give the assignment's name, and --course")
    folders = (course / "submitted").glob("*")
    students = sorted(folder.name for folder in folders if (folder / assignment).is_dir())
    if not students:
        raise ValueError(f"{course / 'submitted'} holds no STUDENT/{assignment} folder")
    rows = [
        {"lab": lab, "student": student}
        | _graded(course / "autograded" / student / assignment / f"{lab}.ipynb")
        for lab in labs
        for student in students
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).round(4)
    table["rank"] = table.groupby("lab")["score"].rank("min", ascending=False).astype("Int64")
    out = course / f"{assignment}-leaderboard.csv"
    write_spreadsheet(table.sort_values(["lab", "rank"]), out)
    say(f"Wrote {out}: {table['rank'].count()} of {len(table)} submissions have a score.")


def _graded(path: Path) -> dict[str, Any]:
    from privlab.labs import GRADED, POINTS

    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (FileNotFoundError, ValueError):
        cells = []
    tests = (
        c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == f"{path.stem}-test"
    )
    row = {"medal": "no medal", "points": 0, "note": "Not graded: see what nbgrader printed."}
    for output in (output for cell in tests for output in cell["outputs"]):
        if facts := output.get("data", {}).get(GRADED):
            return facts | {"points": POINTS[facts["medal"]], "note": facts["problem"]}
        if output["output_type"] == "error":
            is_late = output["ename"] in ("KeyboardInterrupt", "CellTimeoutError")
            row["note"] = (
                "Ran out of time." if is_late else f"{output['ename']}: {output['evalue']}"
            )
    return row
