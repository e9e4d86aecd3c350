"""run.py's decisions, with the slow commands replaced by a log."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


class Checkout:
    def __init__(self, folder, monkeypatch):
        self.folder, self.log, self.failure = folder, [], None
        folder.mkdir()
        for name in ("run.py", "requirements.txt", "requirements-dev.txt", "pyproject.toml"):
            shutil.copy(ROOT / name, folder)
        self.main = runpy.run_path(str(folder / "run.py"))["main"]
        self.main.__globals__["hand_over"] = lambda command: command
        self.main.__globals__["python_works"] = (folder / ".venv/lib").exists
        monkeypatch.setattr(subprocess, "check_call", self.call)
        monkeypatch.chdir(folder)

    def call(self, command, cwd=None):
        self.log.append("venv" if "venv" in command else command[-1])
        (self.folder / ".venv/lib").mkdir(exist_ok=True)
        if self.failure and "-r" in command:
            raise self.failure

    def run(self, *words):
        self.log = []
        return self.main(list(words))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    return Checkout(tmp_path / "a course", monkeypatch)


def test_installs_once_and_passes_options_on(checkout):
    assert checkout.run("--port=1")[-2:] == [str(checkout.folder / "my-lessons"), "--port=1"]
    assert checkout.log == ["venv", "requirements.txt", "."]
    assert checkout.run("test", "-k", "a b")[-3:] == ["pytest", "-k", "a b"]
    assert checkout.log == []


def test_changed_pins_and_dev_tools_install_over_the_old(checkout):
    checkout.run()
    (checkout.folder / "requirements.txt").write_text("numpy==9")
    checkout.run()
    assert checkout.log == ["requirements.txt", "."]
    checkout.run("test", "--all")
    assert checkout.log == ["requirements-dev.txt", "."]
    checkout.run()
    assert checkout.log == []


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), subprocess.CalledProcessError(1, "pip")])
def test_a_broken_install_starts_afresh(checkout, failure):
    checkout.failure = failure
    with pytest.raises(SystemExit, match="again"):
        checkout.run()
    (checkout.folder / ".venv/lib/half-copied").touch()
    checkout.failure = None
    checkout.run()
    assert checkout.log[0] == "venv" and not (checkout.folder / ".venv/lib/half-copied").exists()


def test_an_old_python_and_a_mistyped_command_are_named(checkout, monkeypatch):
    with pytest.raises(SystemExit, match="Unknown command 'tests'"):
        checkout.run("tests")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="this is Python 3.9"):
        patch.setattr("sys.version_info", (3, 9, 1))
        checkout.run()
    assert checkout.log == []


def test_a_lecture_installs_the_viewer_if_it_is_missing(checkout, monkeypatch):
    for missing, last in ((1, ["jupyterlab-deck"]), (0, [])):
        monkeypatch.setattr(subprocess, "call", lambda *_, code=missing, **__: code)
        command = checkout.run("lecture", "09", "--port=1")
        assert command[-4:] == ["lecture", "09", str(checkout.folder / "my-lessons"), "--port=1"]
        assert checkout.log[-1:] == last
    with pytest.raises(SystemExit, match="Name a lesson"):
        checkout.run("lecture")
