"""Pyodide's files, from a mock of its release or from a folder, are used only if unchanged."""

import hashlib
import json

import pytest

from tools.site.lite import pyodide_files
from tools.site.lite.learner import serving
from tools.site.lite.pyodide_files import LOCK, Pyodide


def sha256(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


@pytest.fixture
def release(tmp_path, monkeypatch):
    folder = tmp_path / "release"
    folder.mkdir()
    packages = {}
    for name, depends in {"wanted": ["needed"], "needed": [], "unused": []}.items():
        wheel = folder / f"{name}.whl"
        wheel.write_text(name)
        packages[name] = {"file_name": wheel.name, "sha256": sha256(wheel), "depends": depends}
    (folder / LOCK).write_text(json.dumps({"packages": packages}))
    (tmp_path / "hashes.txt").write_text(f"{LOCK} {sha256(folder / LOCK)}\n")
    monkeypatch.setattr(pyodide_files, "HASHES", tmp_path / "hashes.txt")
    monkeypatch.setattr(pyodide_files, "_WANTED", ["wanted"])
    return folder


@pytest.fixture(params=["download", "folder"])
def pyodide(request, release, tmp_path):
    if request.param == "folder":
        yield Pyodide(release)
    else:
        with serving(release) as server:
            yield Pyodide(release=server.address, cache=tmp_path / "cache")


def test_the_wanted_wheels_come_with_their_dependencies(pyodide):
    wheels = pyodide.wheels()
    assert {name: file.read_text() for name, file in wheels.items()} == {
        "wanted": "wanted",
        "needed": "needed",
    }


@pytest.mark.parametrize("name", [LOCK, "needed.whl"])
def test_a_changed_or_missing_file_is_refused_by_name(pyodide, release, name):
    with (release / name).open("a") as file:
        file.write(" ")
    with pytest.raises(ValueError, match="hash"):
        pyodide.wheels()
    (release / name).unlink()
    with pytest.raises(ValueError, match=name):
        pyodide.wheels()


def test_a_second_build_downloads_nothing(release, tmp_path):
    with serving(release) as server:
        pyodide = Pyodide(release=server.address, cache=tmp_path / "cache")
        pyodide.wheels()
        pyodide.wheels()
        assert len(server.sizes) == 3
