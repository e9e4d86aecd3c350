"""`privlab lab`: the learner's copies, and the command that opens them."""

import pytest

from privlab import _lab_command, cli
from privlab._workspace import RECORD, update_workspace


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course/solutions").mkdir(parents=True)
    for name in ("00.ipynb", "01.ipynb", "solutions/00.ipynb", "glossary.md"):
        (tmp_path / "course" / name).write_text("first edition")
    return tmp_path / "course"


@pytest.fixture
def mine(course, tmp_path):
    update_workspace(course, tmp_path / "my lessons")
    return tmp_path / "my lessons"


def publish(course, text, *names):
    for name in names:
        (course / name).write_text(text)


def test_adds_refreshes_and_keeps(course, mine):
    (mine / "00.ipynb").write_text("my work")
    (mine / "glossary.md").unlink()
    for edition in ("second", "third"):
        publish(course, edition, "00.ipynb", "01.ipynb", "02.ipynb")
        notes = " ".join(update_workspace(course, mine))
        assert (mine / "00.ipynb").read_text() == "my work" and "Kept your 00.ipynb" in notes
        assert (mine / "01.ipynb").read_text() == (mine / "02.ipynb").read_text() == edition
    assert (mine / "glossary.md").exists() and (mine / "solutions/00.ipynb").exists()


def test_an_edit_alone_needs_no_comment(course, mine):
    (mine / "00.ipynb").write_text("my work")
    assert update_workspace(course, mine) == []


@pytest.mark.parametrize("record", [None, b"", b"[]", b'{"files": 3}', b"\xff\xfe\x00"])
def test_without_a_readable_record_nothing_is_overwritten(course, mine, record):
    (mine / RECORD).unlink() if record is None else (mine / RECORD).write_bytes(record)
    (mine / "00.ipynb").write_text("my work")
    update_workspace(course, mine)
    publish(course, "second", "00.ipynb", "01.ipynb")
    update_workspace(course, mine)
    assert [(mine / name).read_text() for name in ("00.ipynb", "01.ipynb")] == ["my work", "second"]


def test_the_course_itself_is_refused_as_a_working_folder(course):
    with pytest.raises(OSError, match="originals"):
        update_workspace(course, course)


@pytest.fixture
def launched(monkeypatch, tmp_path):
    commands = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_lab_command, "_hand_over", lambda command: commands.append(command) or 0)
    return commands


def test_options_reach_jupyterlab(launched, tmp_path):
    assert cli.main(["lab", "--port", "9999"]) == 0
    assert launched[0][-2:] == ["--port", "9999"]
    assert (tmp_path / "my-lessons" / _lab_command.FIRST_LESSON).is_file()


def test_a_file_in_the_way_is_named(launched, tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert cli.main(["lab", "taken"]) == 1
    assert "taken is a file" in capsys.readouterr().err and not launched


def test_a_lecture_names_what_it_lacks(launched, monkeypatch, capsys):
    assert cli.main(["lecture", "99"]) == 1
    assert "00 to 25" in capsys.readouterr().err
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    assert cli.main(["lecture", "9"]) == 1
    assert "pip install jupyterlab-deck" in capsys.readouterr().err and not launched
