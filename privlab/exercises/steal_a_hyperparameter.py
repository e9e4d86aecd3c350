"""Checks and hints for lesson 01."""

import numpy as np
from sklearn.linear_model import Lasso, Ridge, lars_path

from privlab.exercises._checker import Case, Exercise
from privlab.exercises._problems import regression, strength


def _lasso_alpha(rng: np.random.Generator) -> Case:
    (X, y), alpha = regression(rng), rng.uniform(0.2, 0.5)
    model = Lasso(alpha, tol=1e-12, max_iter=100_000).fit(X, y)
    slips = {
        "That is λ. Now convert it to scikit-learn's alpha.": 2 * len(X) * alpha,
        "The notebook's n belongs to the diabetes data. Use len(X).": alpha * len(X) / 442,
        "You multiplied by 2n where you should divide.": (2 * len(X)) ** 2 * alpha,
    }
    return Case((X, y, model.coef_, model.intercept_), alpha, slips)


def _lambda_max(rng: np.random.Generator) -> Case:
    X, y = regression(rng)
    first_knot = lars_path(X - X.mean(axis=0), y - y.mean(), max_iter=1)[0][0]
    b = 2 * X.T @ (y.mean() - y)
    slips = {
        "With w = 0 the best intercept is the mean of y, not 0.": 2 * np.abs(X.T @ y).max(),
        "That is scikit-learn's alpha. Return λ, for the summed loss.": first_knot,
        "A large negative gradient counts too: compare absolute values.": b.max(),
        "Take the absolute value first, and the maximum second.": abs(b.max()),
    }
    return Case((X, y), 2 * len(X) * first_knot, slips)


def _fine_tuning(rng: np.random.Generator) -> Case:
    (X, y), lam = regression(rng), strength(rng)
    w_public = rng.normal(0, 2, X.shape[1])
    change = Ridge(lam).fit(X, y - X @ w_public)
    w = w_public + change.coef_
    slips = {
        "That is the attack on plain ridge. This penalty has another gradient a.": (
            lam * (w @ change.coef_) / (w @ w)
        )
    }
    return Case((X, y, w, change.intercept_, w_public), lam, slips)


lasso_alpha = Exercise(
    _lasso_alpha,
    [
        "First get λ, as in the LASSO section. Then multiply scikit-learn's objective by 2n.",
        "That gives summed loss + 2n·alpha·‖w‖₁, so λ = 2n·alpha, where n = len(X).",
    ],
)
lambda_max = Exercise(
    _lambda_max,
    [
        "A weight stays at zero as long as |b| for that weight is at most λ.",
        "Compute b at w = 0 and c = y.mean(). Which of its entries is the last to give in?",
    ],
)
fine_tuning = Exercise(
    _fine_tuning,
    [
        "The loss has not changed, so b has not either. Differentiate the new penalty.",
        "The gradient of ‖w − w_public‖² is 2(w − w_public).",
    ],
)
