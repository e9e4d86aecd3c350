"""`privlab homework`, without nbgrader. tests/maintainer has the real thing."""

import builtins
import re

import nbformat
import numpy as np
import pytest
from homework import points_of, solved
from tqdm import tqdm

from privlab._commands.assignment import assignment
from privlab._commands.workspace import course_folder
from privlab._commands.written_questions import discussion_cells
from privlab.cli import main
from privlab.exercises import differential_privacy, start_here

LESSONS = sorted(course_folder().glob("[0-9][0-9]_*.ipynb"))


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_an_assignment_gives_nothing_away_and_is_enough_to_solve(lesson):
    learner = nbformat.read(lesson, 4)
    blank = assignment(learner, seed=1)
    nbformat.validate(blank)
    text = "\n".join(cell.source for cell in blank.cells)
    assert not any(word in text for word in ("hint", "solutions/", "<details>", ".ipynb"))
    tests = [cell.source for cell in blank.cells if cell.metadata.nbgrader.grade]
    assert len(tests) == sum("raise NotImplementedError" in cell.source for cell in learner.cells)

    names = {}
    exec(
        "\n".join(c.source for c in blank.cells if c.cell_type == "code" and c.source not in tests),
        names,
    )
    assert {points_of(test, names) for test in tests} == {0}
    names = {}
    for cell in solved(blank, lesson.name).cells:
        if cell.metadata.nbgrader.grade:
            assert points_of(cell.source, names) == cell.metadata.nbgrader.points
        elif cell.cell_type == "code":
            exec(cell.source, names)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_each_question_stands_alone_and_a_build_is_worth_more(lesson):
    _, setup, *cells = assignment(nbformat.read(lesson, 4), seed=1).cells
    code = setup.source
    for question, answer, test in zip(cells[::3], cells[1::3], cells[2::3], strict=True):
        code += f"\n{answer.source}"
        pointer = r"(`|cell|code|audit|picture|formula|function|attack) above|the lesson|explorer"
        assert not re.search(pointer, " ".join(question.source.split())), question.source
        # A quoted call or expression introduces the names in it.
        quoted = re.findall(r"`([^`]+)`", question.source)
        expressions = " ".join(text for text in quoted if not text.isidentifier())
        known = {*re.findall(r"\w+", f"{code} {expressions}"), *dir(builtins)}
        assert set(re.findall(r"`([A-Za-z_]\w+)`", question.source)) <= known, question.source
        assert test.metadata.nbgrader.points == (4 if "Build" in question.source else 1)


def test_a_wrong_answer_fails_without_advice():
    with pytest.raises(AssertionError, match="Expected") as error:
        start_here.relative_error.grade(lambda estimate, truth: abs(estimate - truth))
    assert "Divide" not in str(error.value)


def test_only_the_final_marking_gives_advice_and_it_hides_other_printing(capsys):
    def undivided(estimate, truth):
        print("A note.")
        return abs(estimate - truth)

    assert start_here.relative_error.mark(undivided) == 0
    trial = capsys.readouterr().out
    assert start_here.relative_error.mark(undivided, seed=1) == 0
    final = capsys.readouterr().out
    assert "Divide" in final and "Divide" not in trial
    assert "A note." in trial and "A note." not in final


def inaccurate_mean(values, most, epsilon, release):
    total = release(np.clip(values, 0, most).sum(), most, epsilon / 2)
    return total / max(release(len(values), 1, epsilon / 2), 1)


@pytest.mark.parametrize(
    ("answer", "points"),
    [
        (inaccurate_mean, 2),
        (lambda values, *_: values.sum() / max(len(values), 1), 1),
        (lambda values, most, epsilon, release: release(0, 1, epsilon), 0),
        (lambda values, most, epsilon, release: release(len(values), 1, epsilon), 0),
        (lambda *_: 1000, 0),
    ],
    ids=["inaccurate", "not private", "only noise", "only the size", "constant"],
)
def test_a_mean_earns_the_requirements_that_it_meets(answer, points):
    assert differential_privacy.private_mean.mark(answer, seed=1) == points
    # An earlier export's cell has full marks unless it raises.
    with pytest.raises(AssertionError, match="Wrong answer"):
        differential_privacy.private_mean.grade(answer)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_discussion_question_is_parted_from_its_answer(lesson):
    question, answer = discussion_cells(nbformat.read(lesson, 4))
    assert "?" in question.source or "Give" in question.source
    assert len(answer.source) > 40 and answer.source not in question.source
    assert "details>" not in question.source + answer.source


def test_pencil_problems_follow_the_seed(tmp_path):
    def questions(name):
        assert (
            main(["homework", "12", "--pencil", "2", "--name", name, "--out", str(tmp_path)]) == 0
        )
        (path,) = (tmp_path / "source" / name).iterdir()
        return [cell.source for cell in nbformat.read(path, 4).cells if "pencil" in cell.id]

    (tmp_path / "lab-seed.txt").write_text("fixed")
    first = questions("week1")
    assert len(first) == 4 and first == questions("week1") != questions("resit")


def test_a_progress_bar_stays_out_of_the_graded_cell(capsys):
    def with_a_bar(estimate, truth):
        return sum(abs(estimate - truth) / truth for _ in tqdm([1]))

    start_here.relative_error.grade(with_a_bar)
    assert start_here.relative_error.mark(with_a_bar, seed=1) == 1
    assert capsys.readouterr().err == ""


def exported_test(course, name):
    assert main(["homework", "00", "--name", name, "--out", str(course)]) == 0
    return nbformat.read(course / "source" / name / "00_start_here.ipynb", 4).cells[-1].source


def test_a_table_of_the_visible_problems_fails_the_hidden_ones(tmp_path):
    test, table = exported_test(tmp_path, "week1"), {}

    def remember(estimate, truth):
        return table.setdefault((estimate, truth), abs(estimate - truth) / truth)

    visible = re.sub("### BEGIN.*END HIDDEN TESTS", "", test, flags=re.S)
    exec(visible, {"exercises": start_here, "relative_error": remember})
    cheat = {"exercises": start_here, "relative_error": lambda *problem: table.get(problem, 0)}
    assert (points_of(visible, cheat), points_of(test, cheat)) == (1, 0)


def test_each_course_and_assignment_has_its_own_seed(tmp_path):
    places = [("mine", "week1"), ("mine", "week2"), ("yours", "week1")]
    assert len({exported_test(tmp_path / course, name) for course, name in places}) == 3


def test_an_edited_assignment_is_never_overwritten(tmp_path, capsys):
    command = ["homework", "1", "09_membership_inference.ipynb", "--out", str(tmp_path)]
    assert main(command) == main(command) == 0
    first, second = sorted(tmp_path.glob("source/homework/*"))
    first.unlink()
    second.write_text("mine")
    assert main(command) == 1 and "has been changed" in capsys.readouterr().err
    assert second.read_text() == "mine" and not first.exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["99"], f"00 to {LESSONS[-1].name[:2]}"),
        (["01", "--name", "../up"], "--name"),
        (["01", "--pencil", "-1"], "--pencil"),
        (["find_the_members", "--discussion"], "need a lesson"),
        (["01", "--problems", "absent.toml"], "absent.toml"),
    ],
)
def test_bad_input_is_named(tmp_path, capsys, words, cause):
    assert main(["homework", *words, "--out", str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
