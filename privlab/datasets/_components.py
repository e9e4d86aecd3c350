"""Find principal components by the randomized method of Halko, Martinsson and Tropp (2011).

scikit-learn has this method too, but its products take five times as long in a browser.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from privlab._utils.products import matmul

_SPARE_DIRECTIONS = 10
_ITERATIONS = 7


@dataclass(frozen=True, eq=False)
class Components:
    """The names are those of scikit-learn's PCA, which older pickles hold in this one's place."""

    mean_: np.ndarray
    components_: np.ndarray
    singular_values_: np.ndarray


def principal_components(rows: np.ndarray, count: int, seed: int) -> Components:
    """Center `rows` in place, to save memory, and return their `count` leading components."""
    if count > min(rows.shape):
        raise ValueError(f"components must be at most {min(rows.shape)} for this X, not {count}")
    mean = rows.mean(axis=0)
    rows -= mean
    shape = (rows.shape[1], count + _SPARE_DIRECTIONS)
    directions = np.random.RandomState(seed).normal(size=shape).astype(rows.dtype)
    for _ in range(_ITERATIONS):
        scores = _spread_out(matmul(rows, directions))
        directions = _spread_out(matmul(rows.T, scores))
    basis, _ = linalg.qr(matmul(rows, directions), mode="economic")
    _, singular_values, axes = linalg.svd(matmul(basis.T, rows), full_matrices=False)
    axes = axes[:count]
    # An axis may point either way, so its largest entry is made positive.
    largest = axes[np.arange(count), np.abs(axes).argmax(axis=1)]
    return Components(mean, axes * np.sign(largest)[:, None], singular_values[:count])


def _spread_out(columns: np.ndarray) -> np.ndarray:
    """Keep the columns' span, but stop them from all turning toward the first component."""
    return linalg.lu(columns, permute_l=True, check_finite=False)[0]
