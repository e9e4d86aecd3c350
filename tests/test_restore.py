"""`privlab restore`: work from the browser edition arrives, and replaces nobody's work."""

import json
import zipfile

import pytest

from privlab import cli
from privlab._commands.fingerprints import edition_mark
from privlab._commands.unrun import as_delivered
from privlab._commands.workspace import course_folder, update_workspace
from privlab._utils import record

LESSON = "00_start_here.ipynb"
MANIFEST = {"privlab-work.json": '{"format": 1}'}


def worked_on(text, edition=None):
    delivered = as_delivered(course_folder() / LESSON)
    notebook = json.loads(delivered)
    notebook["metadata"]["privlab"]["edition"] = edition or edition_mark(delivered)
    notebook["cells"][-1]["source"] = text
    return json.dumps(notebook)


def passed(name):
    return json.dumps({"format": 1, "kind": "exercise", "lesson": "start_here", "name": name})


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "my lessons"


@pytest.fixture
def restore(tmp_path, mine):
    def run(files):
        with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return cli.main(["restore", str(tmp_path / "work.zip"), str(mine)])

    return run


@pytest.mark.parametrize("top", ["", "privlab-work (1)/"])
def test_work_takes_the_place_of_an_untouched_copy(restore, mine, top):
    files = MANIFEST | {LESSON: worked_on("mine"), "notes/é.txt": "ε"}
    for _ in range(2):
        assert restore({top + name: content for name, content in files.items()}) == 0
    assert (mine / LESSON).read_text() == worked_on("mine")
    assert (mine / "notes/é.txt").read_text("utf-8") == "ε"
    assert [path.name for path in mine.glob("00_*")] == [LESSON]


def test_work_on_both_sides_is_kept(restore, mine, capsys):
    update_workspace(course_folder(), mine)
    (mine / LESSON).write_text(worked_on("installed"))
    (mine / record.FILE).write_text(f"{passed('a')}\n{passed('b')}")
    for text in ("first", "second", "first"):
        progress = f"\n{passed('b')}\n{passed('c')}"
        restore(MANIFEST | {LESSON: worked_on(text), record.FILE: progress})
    assert {path.name[13:]: path.read_text() for path in mine.glob("00_*")} == {
        ".ipynb": worked_on("installed"),
        "-restored.ipynb": worked_on("first"),
        "-restored-2.ipynb": worked_on("second"),
    }
    assert [entry.name for entry in record.read(mine)[0]] == ["a", "b", "c"]
    assert "beside it, as 00_start_here-restored.ipynb" in capsys.readouterr().out


def test_work_on_another_edition_gets_the_current_one_beside_it(restore, mine):
    restore(MANIFEST | {LESSON: worked_on("mine", edition="older")})
    assert (mine / LESSON).read_text() == worked_on("mine", edition="older")
    assert (mine / "00_start_here-new.ipynb").read_bytes() == as_delivered(course_folder() / LESSON)


def test_a_new_folder_takes_on_the_course_of_a_classs_website(restore, mine):
    for lesson in ("09", "26"):
        restore(MANIFEST | {"privlab-course.toml": f'title = "Ours"\nlessons = ["{lesson}"]'})
        assert sorted(path.name[:2] for path in mine.glob("*.ipynb")) == ["00", "09"]


def test_nothing_is_written_outside_the_folder_or_over_its_record(restore, mine, tmp_path):
    strays = ["../stray", f"{tmp_path}/stray", "..\\stray", "C:stray", record.COPIES_FILE]
    assert restore(MANIFEST | dict.fromkeys(strays, "x")) == 0
    assert not list(tmp_path.rglob("*stray")) and not list(mine.glob("*restored*"))


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"a.txt": ""}, "did not come from"), ({"privlab-work.json": '{"format": 2}'}, "later")],
)
def test_another_zip_file_is_refused(restore, mine, capsys, files, cause):
    assert restore(files) == 1 and cause in capsys.readouterr().err
    assert not mine.exists()


def test_a_notebook_or_a_folder_is_refused(mine, capsys):
    for given, cause in ((course_folder() / LESSON, "as a zip"), (course_folder(), "is a folder")):
        assert cli.main(["restore", str(given), str(mine)]) == 1
        assert cause in capsys.readouterr().err
