"""Simulate a paid training service that keeps its tuning secret."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

from privlab._utils.inputs import finite_array, require_same_rows
from privlab._utils.products import matmul

Predict = Callable[[ArrayLike], np.ndarray]

CANDIDATES = np.logspace(-3, 3, 7)
FOLDS = 5
_BLOCK_ROWS = 500


class ModelService:
    """This simulates a paid service that trains ridge regression and returns only predictions.

    Parameters
    ----------
    random_state : int or None
        This seeds the folds of the cross-validation.

    Attributes
    ----------
    bill : int
        This counts one credit for each record in each fit, and one for each prediction.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.bill = 0
        self._random_state = random_state

    def train(self, X: ArrayLike, y: ArrayLike, lam: float | None = None) -> Predict:
        """Train a ridge regression, add the cost to `bill`, and return a prediction function.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one training record.
        y : array-like of shape (records,)
            These are the regression targets.
        lam : float or None
            This is the regularization strength λ, above 0. With None, the service secretly chooses
            among 0.001, 0.01, …, 1000 by 5-fold cross-validation, and bills every fit.

        Returns
        -------
        callable
            It maps queries of shape (queries, features) to predictions of shape (queries,).
        """
        X = _table(X)
        y = finite_array(y, "y", [1])
        require_same_rows(X, y)
        if lam is None:
            lam = self._cross_validate(X, y)
        elif not 0 < lam < np.inf:
            raise ValueError(f"lam must be a positive number, or None to tune it, not {lam!r}")
        (weights,), (intercept,) = _ridge(X, y, np.arange(len(X)), np.array([lam]))
        self.bill += len(X)

        def predict(queries: ArrayLike) -> np.ndarray:
            queries = finite_array(queries, "queries", [2])
            if queries.shape[1] != len(weights):
                raise ValueError(
                    f"queries must have {len(weights)} features, not {queries.shape[1]}"
                )
            answers = queries @ weights + intercept
            self.bill += len(answers)
            return answers

        return predict

    def _cross_validate(self, X: np.ndarray, y: np.ndarray) -> float:
        if len(X) < FOLDS:
            raise ValueError(f"tuning needs at least {FOLDS} records, but X has {len(X)}")
        errors = np.zeros(len(CANDIDATES))
        for fit, held in KFold(FOLDS, shuffle=True, random_state=self._random_state).split(X):
            weights, intercepts = _ridge(X, y, fit, CANDIDATES)
            # The answers have shape (held records, candidates).
            answers = matmul(X[held], weights.T) + intercepts
            errors += ((answers - y[held, None]) ** 2).sum(axis=0)
            self.bill += len(fit) * len(CANDIDATES)
        return float(CANDIDATES[errors.argmin()])


def _table(X: ArrayLike) -> np.ndarray:
    """Single precision stays as it is, because `_ridge` converts one block of rows at a time."""
    is_single = isinstance(X, np.ndarray) and X.dtype == np.float32
    if is_single and np.ndim(X) == 2 and np.size(X) and np.isfinite(X).all():
        return np.asarray(X)
    return finite_array(X, "X", [2])


def _ridge(
    X: np.ndarray, y: np.ndarray, rows: np.ndarray, lams: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights (lams, features) and intercepts that `Ridge` would fit to these rows.

    `Ridge` would copy the whole table, and its solver takes several times as long.
    """
    blocks = np.split(rows, range(_BLOCK_ROWS, len(rows), _BLOCK_ROWS))
    center = sum(X[block].sum(axis=0, dtype=float) for block in blocks) / len(rows)
    level = y[rows].mean()
    is_wide = len(rows) < X.shape[1]
    # The smaller system has a weight for each record.
    if is_wide:
        centered = X[rows] - center
        gram = matmul(centered, centered.T)
        targets = y[rows] - level
    else:
        gram = np.zeros((X.shape[1], X.shape[1]))
        targets = np.zeros(X.shape[1])
        for block in blocks:
            centered = X[block] - center
            gram += matmul(centered.T, centered)
            targets += (y[block] - level) @ centered
    weights = np.zeros((len(lams), X.shape[1]))
    for place, lam in enumerate(lams):
        system = gram.copy()
        system[np.diag_indices_from(system)] += lam
        # The transpose is the same matrix, in the memory order that LAPACK overwrites in place.
        _, solution, failed = lapack.dposv(system.T, targets, lower=True, overwrite_a=True)
        # Ridge copes when λ is lost in rounding.
        if failed or not np.isfinite(solution).all():
            weights[place] = Ridge(lam).fit(X[rows].astype(float), y[rows]).coef_
        else:
            weights[place] = solution @ centered if is_wide else solution
    return weights, level - weights @ center
