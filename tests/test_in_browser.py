"""What a browser lacks is taken away from this Python, and the package must do without it."""

import subprocess
import sys

import pytest

ABSENT = "bs4 huggingface_hub jupyter_server nbformat openpyxl pooch psutil pytest requests"
EVERY_MODULE = f"""
import importlib, io, pkgutil, sys
sys.modules.update(dict.fromkeys([*{ABSENT!r}.split(), "tokenizers"]))
import privlab
for module in pkgutil.walk_packages(privlab.__path__, "privlab."):
    if module.name.split(".")[1] not in ("_commands", "cli", "__main__"):
        importlib.import_module(module.name)

sys.platform = "emscripten"
rows = "".join(f"{{row}},{{row % 7}},{{'ab'[row % 2]}}\\n" for row in range(400))
table = privlab.datasets.read_table(io.BytesIO(f"âge,size,label\\n{{rows}}".encode()))
privlab.report.audit_table(table, "label", model="logistic", n_shadows=4, n_jobs="auto")
"""


@pytest.mark.slow
def test_the_lessons_need_no_library_that_a_browser_lacks():
    assert subprocess.run([sys.executable, "-c", EVERY_MODULE]).returncode == 0
