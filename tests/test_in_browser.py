"""What a browser lacks is taken away from this Python, and the package must do without it."""

import subprocess
import sys

import numpy as np
import pytest

from privlab import dp
from privlab._utils import products
from privlab._utils.attempts import Wrong, call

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
assert not privlab.language.has_gpt2()
"""


@pytest.mark.slow
def test_the_lessons_need_no_library_that_a_browser_lacks():
    assert subprocess.run([sys.executable, "-c", EVERY_MODULE]).returncode == 0


@pytest.mark.parametrize("density", [0, 0.01, 1])
@pytest.mark.parametrize("right_type", [np.float32, np.float64, int])
@pytest.mark.parametrize("arrange", [np.ascontiguousarray, np.asfortranarray, np.flipud])
def test_products_in_a_browser_equal_numpys(monkeypatch, arrange, right_type, density):
    monkeypatch.setattr(products, "in_browser", lambda: True)
    rng = np.random.default_rng(0)
    left = rng.integers(-9, 9, (30, 400)).astype(np.float32)
    left *= rng.random(left.shape) < density
    right = rng.integers(-9, 9, (400, 50)).astype(right_type)
    for pair in [
        (arrange(left), right),
        (left, arrange(right)),
        (left[0], right),
        (left, left.T),
        (left.T, left),
        (left[:1], np.tile(right, 2)),
        (left, np.stack([right, -right])),
        (left[:0], right),
    ]:
        expected = np.matmul(*pair)
        np.testing.assert_array_equal(products.matmul(*pair), expected, strict=True)
        out = np.ones_like(expected)
        assert products.matmul(*pair, out=out) is out and np.array_equal(out, expected)


def test_an_index_that_is_too_wide_is_explained():
    with pytest.raises(Wrong, match="32 bits in a browser"):
        call(lambda: np.ones(3, np.int64).astype(np.int32, casting="safe"))


def test_names_that_are_imported_late_can_be_listed_and_misspelled():
    assert set(dp.__all__) <= set(dir(dp))
    assert all(hasattr(dp, name) for name in dp.__all__) and not hasattr(dp, "epsilom")
