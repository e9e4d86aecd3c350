import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from privlab._saving import WIDGET_VIEW
from tools.build import is_current
from tools.editions import NOTEBOOKS, edition, learner_path, solutions_path, sources

each_lesson = pytest.mark.parametrize("source", sources(), ids=lambda source: source.stem)


@each_lesson
def test_built_cells_match_the_source(source):
    assert is_current(source), "run python -m tools.build"


def test_no_notebook_lacks_a_source():
    expected = {place(source) for source in sources() for place in (learner_path, solutions_path)}
    assert {*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("solutions/*.ipynb")} == expected


@each_lesson
def test_the_stored_lesson_is_small_and_shows_pictures_but_no_solutions(source):
    path = learner_path(source)
    assert path.stat().st_size < 600_000 and WIDGET_VIEW not in path.read_text(encoding="utf-8")
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    for cell in notebook.cells:
        if re.search(r"^explore\.", cell.source, re.M):
            assert [list(output.data) for output in cell.outputs] == [["image/png", "text/plain"]]
        if re.search(r"^exercises\.\w+\.check", cell.source, re.M):
            assert "Not attempted yet" in cell.outputs[0].text


@each_lesson
def test_links_lead_somewhere(source):
    for path in (learner_path(source), solutions_path(source)):
        text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        for target in re.findall(r"\]\(([\w./]+\.(?:ipynb|md))", text):
            assert (path.parent / target).is_file(), f"{path.name} links to {target}"


@pytest.mark.parametrize(
    ("text", "words"),
    [("# %%\n### BEGIN SOLUTION\nx = 1\n", "no partner"), ('# %% tags=["slid"]\n1\n', "unknown")],
)
def test_a_faulty_source_is_refused(text, words, tmp_path):
    (tmp_path / "lesson.py").write_text(text)
    with pytest.raises(ValueError, match=words):
        edition(tmp_path / "lesson.py", solved=False)


def test_the_wheel_carries_the_course(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=NOTEBOOKS.parent, check=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    for folder in ("", "solutions/"):
        assert {f"privlab/notebooks/{folder}{source.stem}.ipynb" for source in sources()} <= names
    assert {"privlab/notebooks/glossary.md", "privlab/datasets/data/NOTICE.md"} <= names
