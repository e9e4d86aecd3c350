"""Homework through real nbgrader, from generation to marks."""

import html
import os
import re
import shutil
import subprocess
import sys
from functools import partial

import nbformat
import pandas as pd
from homework import solved
from nbgrader.api import Gradebook

from privlab._commands.workspace import course_folder
from privlab.cli import main

# A logging handler holds on to the kernel's own stderr, so redirecting that does not silence it.
NOISY = """
import logging
from tqdm import tqdm

logging.basicConfig(force=True)

def {name}(*arguments, quiet={name}):
    for _ in tqdm(range(2)):
        logging.warning("Still working.")
    return quiet(*arguments)
"""
NEGATED = "\n{name} = lambda *given, right={name}: -right(*given)"
OWN_PROBLEM = """
[[problem]]
title = "Mine"
asks = "What is 2 * {{ n }} * 1?"
solution = "Doubling gives {{ answer }}."
numbers = {n = "between(2, 9)", answer = "2 * n"}
"""


def run_nbgrader(course, *words, status=0):
    command = [sys.executable, "-m", "nbgrader", *words]
    # As for a teacher, who has not asked for the tests' strict mode.
    usual = os.environ | {"PRIVLAB_STRICT": "", "JUPYTER_PREFER_ENV_PATH": "1"}
    # nbgrader runs alembic by name, so it needs the environment to be activated.
    usual["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), usual["PATH"]])
    done = subprocess.run(command, cwd=course, env=usual, capture_output=True, text=True)
    assert done.returncode == status, done.stderr


def test_marks_follow_the_answers_whatever_became_of_the_cells(tmp_path):
    nbgrader = partial(run_nbgrader, tmp_path)
    assert main(["homework", "14", "--name", "week1", "--out", str(tmp_path)]) == 0
    nbgrader("generate_assignment", "week1")
    for path in (tmp_path / "release" / "week1").glob("*.ipynb"):
        blank = nbformat.read(path, 4)
        assert not re.search(r"SOLUTION|seed = \d", path.read_text(encoding="utf-8"))
        tampered = nbformat.read(path, 4)
        for cell in tampered.cells:
            if cell.metadata.nbgrader.grade:
                cell.source = "pass"
        papers = {name: solved(blank, path.name) for name in ("solved", "copied", "deleted")}
        papers["noisy"] = solved(blank, path.name)
        last = [cell for cell in papers["noisy"].cells if cell.metadata.nbgrader.solution][-1]
        last.source += NOISY.format(name=re.search(r"def (\w+)", last.source)[1])
        answer = next(cell for cell in papers["copied"].cells if cell.metadata.nbgrader.solution)
        papers["copied"].cells.insert(4, nbformat.from_dict(answer | {"id": "a-copy"}))
        del papers["deleted"].cells[-1]
        papers |= {"blank": blank, "tampered": tampered}
        for student, paper in papers.items():
            (folder := tmp_path / "submitted" / student / "week1").mkdir(
                parents=True, exist_ok=True
            )
            nbformat.write(paper, folder / path.name)
    nbgrader("autograde", "week1")
    nbgrader("export")

    marks = pd.read_csv(tmp_path / "grades.csv").set_index("student_id")
    assert marks["score"].to_dict() == {
        "solved": 6,
        "noisy": 6,
        "copied": 6,
        "deleted": 6,
        "blank": 0,
        "tampered": 0,
    }
    assert set(marks["max_score"]) == {6}


def test_partial_credit_and_marks_by_hand_reach_the_feedback_and_the_gradebook(tmp_path, capsys):
    nbgrader, name = partial(run_nbgrader, tmp_path), "12_differential_privacy.ipynb"
    (own := tmp_path / "own.toml").write_text(OWN_PROBLEM)
    written = ["--pencil", "1", "--discussion", "--problems", str(own)]
    assert main(["homework", "12", *written, "--name", "week1", "--out", str(tmp_path)]) == 0
    nbgrader("generate_assignment", "week1")
    release = tmp_path / "release/week1"
    handed_out = "".join(path.read_text(encoding="utf-8") for path in release.iterdir())
    assert "Pencil problem 1" in handed_out and "A family of five" in handed_out
    assert not re.search(r"Answer:|Doubling|group privacy|seed = \d", handed_out)

    for student in ("=1+1", "é"):
        paper = solved(nbformat.read(release / name, 4), name)
        cells = {cell.id: cell for cell in paper.cells}
        cells["discussion-answer"].source = "My own words."
        if student == "é":
            mean = cells["private_mean-answer"]
            mean.source = re.sub(r"limit = .*", "limit = most; print('A note.')", mean.source)
            warm_up = paper.cells[3]
            warm_up.source += NEGATED.format(name=re.search(r"def (\w+)", warm_up.source)[1])
        (folder := tmp_path / "submitted" / student / "week1").mkdir(parents=True)
        nbformat.write(paper, folder / name)
        if student == "é":
            shutil.copy(release / "problems.ipynb", folder)
    nbgrader("autograde", "week1")
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        grade = book.find_grade("discussion-answer", name.removesuffix(".ipynb"), "week1", "é")
        grade.manual_score = 2.5
        grade.needs_manual_grade = False
        book.db.commit()
    nbgrader("generate_feedback", "week1", "--student", "é")

    page = (tmp_path / "feedback/é/week1" / name).with_suffix(".html").read_text(encoding="utf-8")
    for words in ("sign is flipped", "too much noise", "2 points: No test found", "earns 2 of 4"):
        assert words in html.unescape(page)
    assert "By group privacy" not in page
    assert main(["gradebook", "--course", str(tmp_path)]) == 0
    assert "=1+1: mark week1 by hand" in capsys.readouterr().out
    marks = pd.read_csv(tmp_path / "gradebook.csv", index_col="student id")["week1"]
    coding = sum(c.metadata.nbgrader.points for c in paper.cells if c.id.endswith("-test"))
    assert marks.to_dict() == {"'=1+1": coding, "é": coding - 1 - 2 + 2.5}


def test_a_lab_is_graded_and_ranked_whatever_one_submission_does(tmp_path):
    nbgrader, name = partial(run_nbgrader, tmp_path), "copy_the_lender"
    assert main(["homework", name, "--name", "lab1", "--out", str(tmp_path)]) == 0
    nbgrader("generate_assignment", "lab1")
    handed_out = tmp_path / "release/lab1" / f"{name}.ipynb"
    assert "seed=" not in handed_out.read_text(encoding="utf-8")
    cells = nbformat.read(course_folder() / "labs/solutions" / f"{name}.ipynb", 4).cells
    known = {cell.metadata.get("privlab", {}).get("role"): cell.source for cell in cells}
    pasted = f"{name} = one_counterfactual"
    answers = {
        "a-dies": f"import os\n{name} = lambda *_: os._exit(1)",
        "b-endless": f"def {name}(*_):\n    while True:\n        pass",
        "crashes": f"{name} = lambda *_: 1 / 0",
        "=pasted": pasted,
        "same": f"{pasted}\nimport warnings\nwarnings.warn('a warning')",
        "solved": known["reference"],
    }
    for student, answer in answers.items():
        paper = nbformat.read(handed_out, 4)
        next(cell for cell in paper.cells if cell.id == f"{name}-answer").source = answer
        (folder := tmp_path / "submitted" / student / "lab1").mkdir(parents=True)
        nbformat.write(paper, folder / handed_out.name)
    nbgrader("autograde", "lab1", "--Execute.timeout=25", status=1)  # for the kernel that died
    nbgrader("export")
    assert main(["leaderboard", "lab1", "--course", str(tmp_path)]) == 0

    board = pd.read_csv(tmp_path / "lab1-leaderboard.csv", index_col="student")
    assert board["rank"].dropna().to_dict() == {"solved": 1, "'=pasted": 2, "same": 2}
    assert board["points"]["solved"] >= 7 > board["points"]["same"]
    notes = board["note"][["a-dies", "b-endless", "crashes"]]
    assert notes.str.extract("(Not graded|out of time|ZeroDivision)")[0].nunique() == 3
    marks = pd.read_csv(tmp_path / "grades.csv", index_col="student_id")["score"]
    assert marks.to_dict() == board["points"].rename(lambda name: name.lstrip("'")).to_dict()
    assert main(["gradebook", "--course", str(tmp_path)]) == 0
    book = pd.read_csv(tmp_path / "gradebook.csv", index_col="student id")
    assert book["still to do"].dropna().to_dict() == {"a-dies": "autograde lab1"}
