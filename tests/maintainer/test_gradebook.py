"""`privlab gradebook`, on databases that nbgrader's own API has filled."""

import os
import sys

import pytest
from nbgrader.api import Gradebook

from privlab.cli import main


def gradebook(course):
    return main(["gradebook", "--course", str(course)])


# nbgrader's own add_submission causes this warning.
@pytest.mark.filterwarnings("ignore:Object of type .* not in session")
def test_names_stay_text_and_a_missing_submission_is_no_zero(tmp_path, monkeypatch):
    # To create a database, nbgrader runs alembic by name.
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    (tmp_path / "nbgrader_config.py").write_text('c.CourseDirectory.db_url = "sqlite:///my.db"')
    (tmp_path / "submitted/new/march2").mkdir(parents=True)
    with Gradebook(f"sqlite:///{tmp_path / 'my.db'}") as book:
        for assignment in ("march2", "week1"):
            book.add_assignment(assignment)
            book.add_notebook("paper", assignment)
            book.add_grade_cell("test", "paper", assignment, max_score=4, cell_type="code")
        for student in ("007", "=1+1", "March1", "é"):
            book.add_student(student, last_name="-Li, Jr." if student == "é" else None)
        marks = [("007", "week1", 0, 0), ("é", "week1", 4, 1), ("é", "march2", 2.5, 0)]
        for student, assignment, score, penalty in marks:
            book.add_submission(assignment, student).notebooks[0].late_submission_penalty = penalty
            grade = book.find_grade("test", "paper", assignment, student)
            grade.auto_score = score
            grade.needs_manual_grade = False
            book.db.commit()
    assert gradebook(tmp_path) == 0
    assert (tmp_path / "gradebook.csv").read_text(encoding="utf-8").splitlines() == [
        "\ufeffstudent id,last name,first name,'march2,week1,total points,still to do",
        "'007,,,,0.0,0.0,",
        "'=1+1,,,,,0.0,",
        "'March1,,,,,0.0,",
        "new,,,,,0.0,autograde march2",
        'é,"\'-Li, Jr.",,2.5,3.0,5.5,',
    ]
    assert not (tmp_path / "gradebook.db").exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "not an nbgrader course"),
        ({"nbgrader_config.py": ""}, "no database"),
        ({"gradebook.db": ""}, "no database"),
        ({"gradebook.db": "This is no database."}, "cannot be read"),
        ({"nbgrader_config.py": "1 / 0"}, "ZeroDivisionError"),
    ],
)
def test_a_wrong_folder_is_named_and_left_as_it_was(tmp_path, capsys, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert gradebook(tmp_path) == 1 and cause in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_without_nbgrader_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    assert gradebook(tmp_path) == 1 and "pip install nbgrader" in capsys.readouterr().err
