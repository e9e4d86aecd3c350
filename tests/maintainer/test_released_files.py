"""What users saved with the release opens with today's package. Each check is also made to fail."""

import pickle
import re
import shutil
import sys
from dataclasses import astuple
from functools import partial
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.base import clone
from upgrade_steps import names_a_removed_check, upgraded

from privlab import network
from privlab._commands import fingerprints
from privlab._commands.tailoring import course_files
from privlab._commands.unrun import as_delivered
from privlab._commands.workspace import course_folder, update_workspace
from privlab._utils.archives import read_archive
from privlab.cli import main
from privlab.datasets import _cifar, load
from privlab.exercises._checker import Case
from privlab.membership import Audit
from privlab.membership._reporting import saving
from privlab.reproduce import PAPERS
from privlab.reproduce._stored import read_results


@pytest.fixture(scope="module")
def originals(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    release.run("tests/released/save_things.py", cwd=folder)
    return folder


@pytest.fixture
def saved(originals, tmp_path, monkeypatch):
    """Work in a fresh copy of what was saved."""
    monkeypatch.chdir(shutil.copytree(originals, tmp_path / "saved"))


def unpickled(name):
    thing, facts = (pickle.loads(Path(name + end).read_bytes()) for end in (".pickle", ".facts"))
    assert [
        word for word in facts["attributes"] if word[0] != "_" and not hasattr(thing, word)
    ] == []
    return thing, facts


def check_models():
    for name in ("network", "dpsgd", "pipeline"):
        model, facts = unpickled(name)
        assert np.allclose(model.predict_proba(facts["X"]), facts["answers"])
        # These read every argument, and so fail on a new one that an old pickle lacks.
        assert repr(model) and clone(model).get_params().keys() == model.get_params().keys()
        if name == "dpsgd":
            check_that_saving_again_drops_the_secrets(model)
            model.set_params(classes=[0, 1], public_size=600)
        assert model.fit(facts["X"], facts["y"]).predict(facts["X"]).shape == facts["y"].shape


def check_that_saving_again_drops_the_secrets(model):
    assert model.random_state == 0 and len(model.per_example_epsilon_)
    again = pickle.loads(pickle.dumps(model))
    assert again.random_state is None and not hasattr(again, "per_example_epsilon_")


def check_audits():
    audit, facts = unpickled("audit")
    assert {name: audit.auc(name).value for name in facts["auc"]} == pytest.approx(facts["auc"])
    assert all(name in audit.summary() for name in facts["auc"])
    saved_estimate, today = unpickled("estimate")[0], audit.auc("lira")
    assert astuple(saved_estimate)[:3] == pytest.approx(astuple(today)[:3])


def check_reports():
    report, _ = unpickled("report")
    assert report.data.X.equals(unpickled("prepared")[0].X)
    Path("report.html").write_bytes(Path("report.html").read_bytes() + b"earlier")
    with pytest.warns(UserWarning, match="now report-1.html"):
        report.save("report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert all(found.name in page for found in report.findings) and not page.endswith("earlier")


def check_prepared_data():
    with pytest.MonkeyPatch.context() as patch, np.load("photos.npz") as expected:
        patch.setenv("PRIVLAB_DATA", "data")
        patch.setattr(_cifar, "fetch", lambda *_: pytest.fail("it would be prepared again"))
        data = load("cifar10")
        assert np.array_equal(data.X, expected["X"]) and np.array_equal(data.y, expected["y"])


def check_results():
    def contents(pattern):
        return {path: path.read_bytes() for path in Path("results").glob(pattern)}

    tables, jobs = contents("*.csv"), contents(".finished/*/*.npz")
    assert any([read_archive(path) for path in jobs])
    for name in PAPERS:
        assert len(read_results(Path(f"results/{name}-quick.csv")))
        assert main(["reproduce", name, "--quick", "--jobs", "1"]) == 0
    assert jobs and jobs.items() <= contents(".finished/*/*.npz").items()
    assert tables and set(tables.values()) <= set(contents("*.csv").values())


def check_homework(release):
    """The exported notebooks, with the release's own solutions filled in, earn every point."""
    papers = sorted(Path("my-course/source/homework").iterdir())
    assert papers
    for paper in papers:
        worked = nbformat.read(release.folder / "notebooks/solutions" / paper.name, 4).cells
        answers = (c.source for c in worked if c.cell_type == "code" and ".check(" in c.source)
        names = {}
        for cell in nbformat.read(paper, 4).cells:
            if cell.metadata.nbgrader.solution:
                answer = upgraded(next(answers))
                exec(re.sub(r"\nexercises\.\w+\.check\(\w+\)", "", answer), names)
            elif cell.cell_type == "code" and not names_a_removed_check(cell.source, paper):
                exec(cell.source, names)


def check_working_folder(lose_record=False):
    mine, course = Path("my-lessons"), Path(shutil.copytree(course_folder(), "course"))
    for name in course_files(course):  # a later edition of everything
        text = (course / name).read_text(encoding="utf-8")
        (course / name).write_text(text.replace("# ", "# Corrected: ", 1), encoding="utf-8")
    _, opened, edited, *_ = sorted(mine.glob("*.ipynb"))
    for path in (opened, edited):
        notebook = nbformat.read(path, 4)
        notebook.metadata.language_info = {"name": "python"}
        notebook.cells[-1].source += " My note." * (path == edited)
        nbformat.write(notebook, path)
    work = edited.read_bytes()
    if lose_record:
        (mine / ".privlab-copies.json").unlink()

    notes = update_workspace(course, mine)
    beside = edited.with_stem(f"{edited.stem}-new")
    assert edited.read_bytes() == work and any(beside.name in note for note in notes)
    for name in course_files(course):
        copy = beside if name == edited.name else mine / name
        # Outside the assert, whose failure pytest would explain with a diff that takes minutes.
        is_current = copy.read_bytes() == as_delivered(course / name)
        assert is_current, name
    for cell in nbformat.read(beside, 4).cells:
        for target in re.findall(r"\]\(([\w/]+\.(?:ipynb|md))", cell.source):
            assert (beside.parent / target).is_file()


@pytest.mark.parametrize(
    "check", [check_models, check_audits, check_reports, check_prepared_data, check_results]
)
def test_what_was_saved_opens(saved, check):
    check()


def test_homework_is_still_graded(saved, release):
    check_homework(release)


@pytest.mark.parametrize("lose_record", [False, True])
def test_a_working_folder_gets_corrections_and_loses_no_work(saved, lose_record):
    check_working_folder(lose_record)


@pytest.mark.parametrize(
    ("module", "check"),
    [
        ("privlab.dp._dpsgd", check_models),
        ("privlab.membership._result", check_audits),
        ("privlab.membership._estimate", check_audits),
        ("privlab.report._findings", check_reports),
    ],
)
def test_a_moved_private_module_is_caught(saved, monkeypatch, module, check):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=module):
        check()


def init_with_a_new_argument(self, hidden_layer_sizes=(), *, momentum=0):
    self.hidden_layer_sizes, self.momentum = hidden_layer_sizes, momentum


FAULTS = {
    "new argument": (check_models, network.NetworkClassifier, "__init__", init_with_a_new_argument),
    "other answers": (check_models, network, "softmax", lambda logits, axis: logits),
    "new field": (check_audits, Audit, "summary", lambda audit: audit.n_models),
    "other signature": (check_reports, saving, "SIGNATURE", "<!doctype html>"),
    "other file name": (check_prepared_data, _cifar, "find", lambda name: None),
    "forgotten editions": (
        partial(check_working_folder, lose_record=True),
        fingerprints,
        "RELEASED",
        Path("empty"),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(saved, monkeypatch, fault):
    check, *change = FAULTS[fault]
    Path("empty").touch()
    monkeypatch.setattr(*change)
    with pytest.raises((AssertionError, AttributeError, FileExistsError, pytest.fail.Exception)):
        check()


def test_an_exercise_that_asks_something_else_is_caught(saved, release, monkeypatch):
    other = "privlab.exercises.start_here.relative_error.make_case"
    monkeypatch.setattr(other, lambda rng: Case((3.0, 2.0), 50.0))
    with pytest.raises(AssertionError, match="Wrong answer"):
        check_homework(release)
