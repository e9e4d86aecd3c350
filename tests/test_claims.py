import subprocess
import sys
from importlib import metadata

import pytest

from privlab import check_environment, claim, lesson_seed


def test_a_false_claim_raises_under_the_tests_and_explains_itself_otherwise(monkeypatch, capsys):
    with pytest.raises(AssertionError, match="Pigs fly"):
        claim(False, "Pigs fly.")
    monkeypatch.delenv("PRIVLAB_STRICT")
    claim(False, "Pigs fly.")
    assert "✗ Not true in this run: Pigs fly." in capsys.readouterr().out


def test_a_bad_seed_is_named(monkeypatch):
    monkeypatch.setenv("PRIVLAB_SEED", "-1")
    with pytest.raises(ValueError, match="PRIVLAB_SEED"):
        lesson_seed()


@pytest.mark.parametrize("old", ["scikit-learn", "anywidget", "pillow"])
def test_an_old_library_is_named_with_its_fix(monkeypatch, old):
    real = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "0.2" if name == old else real(name))
    with pytest.raises(RuntimeError, match=f'found 0.2.\n.*%pip install "{old}>='):
        check_environment()


def test_the_browser_needs_fewer_libraries_and_gets_its_own_advice(monkeypatch, capsys):
    real = metadata.version
    absent = {"psutil", "tokenizers", "huggingface-hub", "pooch", "nbformat", "openpyxl"}
    monkeypatch.setattr(metadata, "version", lambda name: real("?" if name in absent else name))
    monkeypatch.setattr(sys, "platform", "emscripten")
    check_environment()
    assert "except lesson 31" in capsys.readouterr().out
    absent.add("scipy")
    with pytest.raises(RuntimeError, match="needs scipy.*\n.*Reload"):
        check_environment()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("privlab", "numpy"),
        ("privlab.dp", "matplotlib"),
        ("privlab.dp", "dp_accounting"),
        ("privlab.dp", "pandas"),
        ("privlab.datasets", "sklearn"),
        ("privlab.explorers.differential_privacy", "scipy.special"),
        ("privlab.exercises", "pandas"),
        ("privlab.membership", "matplotlib"),
        ("privlab.membership", "ipywidgets"),
        ("privlab.stealing", "matplotlib"),
        ("privlab.stealing", "ipywidgets"),
    ],
)
def test_imports_stay_light(module, heavy):
    probe = f"import sys, {module}; sys.exit({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
