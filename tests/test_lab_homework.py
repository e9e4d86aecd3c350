"""Labs as homework, without nbgrader. tests/maintainer has the real thing."""

import csv
import re

import nbformat
import pytest
from nbformat import v4

from privlab import datasets
from privlab._utils.course import lab_names
from privlab.cli import main
from privlab.labs import GRADED


def export(course, *words, name="lab1"):
    return main(["homework", *words, "--name", name, "--out", str(course)])


def seed_in(course, name="lab1"):
    text = (course / "source" / name / "copy_the_lender.ipynb").read_text(encoding="utf-8")
    return re.search(r"seed=(\d+)", text)[1]


@pytest.mark.parametrize("lab", lab_names())
def test_an_assignment_has_a_blank_a_hidden_test_and_a_rubric(lab, tmp_path):
    assert export(tmp_path, lab) == export(tmp_path, f"labs/{lab}.ipynb") == 0
    notebook = nbformat.read(tmp_path / "source/lab1" / f"{lab}.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "BEGIN SOLUTION\n    raise NotImplementedError\n" in text and ".ipynb" not in text
    assert f"HIDDEN TESTS\nlab.grade({lab}, seed=" in text
    assert sum(map(int, re.findall(r"^\| (\d) \| \*\*", text, re.M))) == 10


def test_the_seed_is_the_teachers_own_and_differs_between_assignments(tmp_path):
    for course, name in (("a", "lab1"), ("a", "lab2"), ("b", "lab1")):
        export(tmp_path / course, "copy_the_lender", name=name)
    seeds = seed_in(tmp_path / "a"), seed_in(tmp_path / "a", "lab2"), seed_in(tmp_path / "b")
    assert len(set(seeds)) == 3
    kept = tmp_path / "a/lab-seed.txt"
    (tmp_path / "c").mkdir()
    (tmp_path / "c/lab-seed.txt").write_text(f" {kept.read_text()}\n", "utf-8-sig", newline="\r\n")
    export(tmp_path / "c", "copy_the_lender")
    assert seed_in(tmp_path / "c") == seeds[0]


@pytest.mark.thorough
def test_a_teachers_victim_gets_marks_of_its_own(tmp_path, monkeypatch):
    adult = datasets.load("adult")
    table = adult.X.select_dtypes("number").assign(sex=adult.X["sex"], rich=adult.y)[:600]
    table.to_csv(tmp_path / "people.csv", index=False, sep=";")
    (tmp_path / "svm.py").write_text("from sklearn.svm import LinearSVC\nrecipe = LinearSVC()")
    monkeypatch.chdir(tmp_path)
    words = ["--table", "people.csv", "--target", "rich", "--recipe", "svm.py", "--seeds", "3"]
    assert export(tmp_path, "copy_the_lender", *words) == 0
    monkeypatch.chdir(tmp_path / "source/lab1")
    monkeypatch.syspath_prepend(tmp_path / "source/lab1")
    cells, scope = nbformat.read("copy_the_lender.ipynb", 4).cells, {}
    exec(next(cell.source for cell in cells if cell.id == "setup"), scope)
    usual = {}
    exec("from privlab.labs.copy_the_lender import lab", usual)
    assert scope["lab"].marks != usual["lab"].marks
    (first, *_) = scope["lab"].practice(lambda apply, x, _: (x, 0)).rounds
    assert len(first.secret["w"]) == table.shape[1]  # sex became two columns


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("copy_the_bank", "The labs are catch_the_bug, "),
        ("01 --recipe empty.py", "one lab at a time"),
        ("copy_the_lender --table a.csv", "--target"),
        ("copy_the_lender --recipe none.py", "no file none.py"),
        ("copy_the_lender --recipe empty.py", "must set a variable named recipe"),
        ("copy_the_lender --recipe broken.py", "raised NameError"),
        ("copy_the_lender --recipe empty.py --seeds 1", "3 or more"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.py").touch()
    (tmp_path / "broken.py").write_text("recipe = Forest()")
    assert export(tmp_path / "course", *words.split()) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "course").exists()


def test_the_leaderboard_ranks_and_keeps_names_as_text(tmp_path, capsys):
    command = ["leaderboard", "lab1", "--course", str(tmp_path)]
    assert main(command) == 1 and "holds no lab" in capsys.readouterr().err
    export(tmp_path, "copy_the_lender")
    scores = {"=1+1": 0.7, "Zoë, B": 0.99, "007": 0.7, "@x": 0.5, "Mar-1": 0.4, "late": None}
    for student, score in scores.items():
        (tmp_path / "submitted" / student / "lab1").mkdir(parents=True)
        if score:
            facts = {"medal": "bronze", "problem": "", "score": score, "low": 0, "high": 1}
            cell = v4.new_code_cell(metadata={"nbgrader": {"grade_id": "copy_the_lender-test"}})
            cell.outputs = [v4.new_output("execute_result", {GRADED: facts})]
            (folder := tmp_path / "autograded" / student / "lab1").mkdir(parents=True)
            nbformat.write(v4.new_notebook(cells=[cell]), folder / "copy_the_lender.ipynb")
    assert main(command) == 0
    with (tmp_path / "lab1-leaderboard.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["rank"], row["student"], row["points"]) for row in csv.DictReader(file)]
    assert rows == [
        ("1", "Zoë, B", "4"),
        ("2", "'007", "4"),
        ("2", "'=1+1", "4"),
        ("4", "'@x", "4"),
        ("5", "'Mar-1", "4"),
        ("", "late", "0"),
    ]
