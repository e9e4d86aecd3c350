"""Tell a learner whether this kernel can run the course, and how to mend it."""

import sys
from importlib import metadata

from packaging.requirements import Requirement

from privlab._utils.browser import in_browser
from privlab._utils.claims import is_strict

# These serve Jupyter or the tests, which may live in another environment than the kernel.
_NOT_NEEDED_IN_KERNEL = ("jupyter-server", "jupyterlab", "nbval", "pytest", "pytest-xdist")
# These serve downloads, worker processes, the commands, and the rarer kinds of uploaded table.
_NOT_NEEDED_IN_BROWSER = (
    "beautifulsoup4",
    "huggingface-hub",
    "nbformat",
    "openpyxl",
    "pooch",
    "psutil",
    "requests",
    "tokenizers",
)


def check_environment() -> None:
    """Check the packages of this kernel, and print each problem with the command that fixes it."""
    not_needed = _NOT_NEEDED_IN_KERNEL + (_NOT_NEEDED_IN_BROWSER if in_browser() else ())
    problems = []
    for requirement in map(Requirement, metadata.requires("privlab") or ()):
        # A marker stands on an optional extra, or on a limit that only JupyterLab needs.
        if requirement.marker or requirement.name in not_needed:
            continue
        try:
            installed = metadata.version(requirement.name)
        except metadata.PackageNotFoundError:
            installed = None
        if installed is None or not requirement.specifier.contains(installed, prereleases=True):
            problems.append(
                f"✗ The course needs {requirement}, and found {installed or 'none'}.\n"
                f"  {_remedy(requirement)}"
            )
    if problems and is_strict():
        raise RuntimeError("\n".join(problems))
    if problems:
        print(*problems, f"This kernel's Python is {sys.executable}", sep="\n")
    elif in_browser():
        print("✓ This browser can run every lesson and lab, except lesson 31.")
    else:
        print("✓ This kernel has all that the course needs.")


def _remedy(requirement: Requirement) -> str:
    if in_browser():
        return "Reload this page, because a download may have failed."
    return f'Run  %pip install "{requirement}"  in a cell, then restart the kernel.'
