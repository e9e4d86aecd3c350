"""Set-up needs no compiler: resolve it for every supported system, from wheels alone."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent.parent
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
LINUX, INTEL_MAC = "x86_64-manylinux_2_28", "x86_64-apple-darwin"
SYSTEMS = [LINUX, "aarch64-manylinux_2_28", "x86_64-pc-windows-msvc"]
SYSTEMS += [INTEL_MAC, "aarch64-apple-darwin"]


def resolved(python, system, *words, more=""):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-python-downloads"]
    command += ["--only-binary", ":all:", "--no-binary", "privlab", "--no-header", "--no-annotate"]
    command += ["--python-version", python, "--python-platform", system, "-", *words]
    done = subprocess.run(command, cwd=ROOT, input=more, capture_output=True, text=True)
    if done.returncode:
        raise LookupError(done.stderr)
    return set(done.stdout.splitlines())


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("python", PYTHONS)
def test_the_pins_have_wheels_and_are_all_that_the_course_needs(python, system):
    pins = resolved(python, system, "--no-deps", "requirements.txt")
    assert pins == resolved(python, system, "pyproject.toml", "-c", "requirements.txt")
    # What run.py adds to them.
    resolved(python, system, "-c", "requirements-dev.txt", more="uv\njupyterlab-deck")


@pytest.mark.parametrize(
    ("python", "system", "pin"),
    [
        ("3.15", LINUX, "numpy==2.0.0"),
        ("3.12", INTEL_MAC, "turbohtml==1.16.5"),
        ("3.12", INTEL_MAC, "argon2-cffi-bindings==26.2.0"),
    ],
)
def test_a_pin_that_would_need_a_compiler_is_caught(python, system, pin):
    with pytest.raises(LookupError, match="wheel"):
        resolved(python, system, "--no-deps", more=pin)


def test_the_maintainers_pins_include_the_learners():
    learners, maintainers = (
        resolved("3.12", LINUX, "--no-deps", name)
        for name in ("requirements.txt", "requirements-dev.txt")
    )
    assert learners < maintainers


def test_binder_gets_a_notebook_that_fits_our_jupyterlab():
    python = (ROOT / "binder/runtime.txt").read_text().strip().removeprefix("python-")
    # Binder installs with pip, which knows nothing of the settings for uv.
    pins = resolved(python, LINUX, "--no-config", "binder/requirements.txt")
    assert any(pin.startswith("notebook==") for pin in pins)
    with pytest.raises(LookupError, match="jupyterlab"):
        resolved(python, LINUX, "requirements.txt", more="notebook==7.4.7")


def test_whatever_the_package_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    imported = set()
    for path in ROOT.glob("privlab/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or node.names[0].name
                imported.add(module.partition(".")[0])
    # `privlab gradebook` imports these only after it has found nbgrader, which requires the others.
    declared |= {"nbgrader", "sqlalchemy", "traitlets"}
    makers = packages_distributions()
    others = imported - sys.stdlib_module_names - {"privlab"}
    assert {canonicalize_name(makers[module][0]) for module in others} - declared == set()
