"""Checks and hints for lesson 05."""

from functools import partial
from itertools import product

import numpy as np
from scipy.optimize import brentq
from sklearn.linear_model import Ridge

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    Wrong,
    build,
    exercise,
    numbers,
    require,
)
from privlab.exercises._lenders import Rationed
from privlab.exercises._problems import regression

questions = Questions(__file__)


@exercise(
    "The step is 10**-decimals. Rounding changes each weight, and also the intercept, by at most "
    "half a step.",
    "The prediction changes by x · e plus the intercept's rounding error. In the worst case each "
    "rounding error has the sign of its feature, so the absolute values of the features add up.",
)
def worst_shift(rng: Generator) -> Case:
    x = rng.uniform(0.5, 3, 4) * [1, -1, 1, -1]
    decimals = int(rng.integers(0, 4))
    half_step = 0.5 / 10**decimals
    corners = np.array(list(product([-half_step, half_step], repeat=5)))
    worst = (corners @ np.append(x, 1)).max()
    slips = {
        "The intercept is also rounded, which can add another half step.": worst - half_step,
        "Rounding changes a number by at most half a step, and not by a whole step.": 2 * worst,
        "A rounding error can be negative, so use the absolute values of the features.": (
            half_step * (x.sum() + 1)
        ),
    }
    return Case((x, decimals), worst, slips)


@exercise(
    "For each lam in menu, train Ridge(alpha=lam), and round its coef_ with np.round.",
    "A value is feasible if np.allclose(rounded, published) is true. Count these values.",
)
def menu(rng: Generator) -> Case:
    X, y = regression(rng)
    strengths = np.geomspace(0.1, 100, 13) * rng.uniform(1, 2)
    decimals = int(rng.integers(0, 2))
    # Ridge fits every λ at once when it has a copy of the target for each.
    fits = Ridge(strengths).fit(X, np.tile(y[:, None], len(strengths))).coef_
    published = fits[rng.integers(len(strengths))].round(decimals)
    is_close = np.abs(fits - published) <= 0.5 / 10**decimals
    slips = {
        "A value is feasible only if all of its rounded weights match.": is_close.any(axis=1).sum(),
        "The secret is always feasible. Did you keep Ridge's intercept, and round its coef_?": 0,
    }
    return Case((X, y, published, decimals, strengths), is_close.all(axis=1).sum(), slips)


_RANGE = 0.1, 100
_FITS = 80
# This is the largest relative error of rounding to four significant digits.
_FOUR_DIGITS = 5e-4


def _ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    if not 0 <= lam < np.inf:
        raise ValueError(f"λ must be a number, 0 or more, not {lam}")
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def _one_way_victim(rng: Generator) -> partial[np.ndarray]:
    """Two features are strongly correlated, so the penalty makes the smaller weight grow."""
    while True:
        X = rng.normal(size=(400, 5))
        X[:, 1] = 0.8 * X[:, 0] + 0.6 * X[:, 1]
        w = np.append([rng.uniform(30, 50), rng.uniform(1, 4)], rng.uniform(20, 50, 3))
        y = X @ w + rng.normal(size=400)
        fit = partial(_ridge, (X * rng.choice([-1, 1], 5))[:, rng.permutation(5)], y)
        path = np.array([fit(lam) for lam in np.linspace(*_RANGE, 30)])
        moves = np.diff(path, axis=0)
        if (moves * moves[0] > 0).all() and (moves[-1] * moves[0] > 0.1 * moves[0] ** 2).all():
            return fit


def _stays(fit: partial[np.ndarray], published: np.ndarray, reach: float) -> np.ndarray:
    """Return a row for each weight, with the lowest and highest λ at which it is within reach."""

    def gap(lam: float, j: int, wall: float) -> float:
        return float(fit(lam)[j] - wall)

    ends = np.sort([fit(lam) for lam in _RANGE], axis=0)
    walls = np.clip(published + np.array([[-reach], [reach]]), *ends).T
    return np.sort(
        [[brentq(gap, *_RANGE, (j, wall)) for wall in two] for j, two in enumerate(walls)]
    )


def _overlap(stays: np.ndarray) -> np.ndarray:
    return np.array([stays[:, 0].max(), stays[:, 1].min()])


@build(
    "Two fits, at 0.1 and 100, show whether each weight rises or falls with λ. A weight that has "
    "not yet come within half a step of its published value then shows that λ is too low, and one "
    "that has gone more than half a step beyond it shows that λ is too high.",
    "Use one bisection for each end, with 30 rounds each. The interval begins where all weights "
    "have entered their ranges, and it ends where at least one weight has left its range.",
    "Let direction = np.sign(fit(100) - fit(0.1)) and steps_past = direction * (fit(lam) - "
    "published) / step. The lowest feasible λ is where steps_past.min() reaches −0.5, and the "
    "highest is where steps_past.max() exceeds 0.5.",
)
def interval(attempt: Attempt, rng: Generator) -> str:
    for step in (0.1, 0.01, 0.1, 0.5, 0.01):
        fit = _one_way_victim(rng)
        published = step * np.round(fit(rng.uniform(15, 60)) / step)
        stays = _stays(fit, published, step / 2)
        right = _overlap(stays)
        rationed = Rationed(fit, _FITS, f"fit may run only {_FITS} times")
        ends = numbers(attempt(rationed, published, step), (2,), "the lowest and highest λ")
        is_wrong = ~np.isclose(ends, right, rtol=_FOUR_DIGITS, atol=0)
        is_close = np.allclose(ends, right, rtol=5e-3)
        attempt.credit(1, "For one victim, at least one end is right.", not is_wrong.all())
        attempt.credit(1, "For one victim, both ends are within 0.5%.", is_close)
        if not is_wrong.any():
            continue
        report = "The feasible interval is {:.6g} to {:.6g}, and you returned {:.6g} to {:.6g}."
        report = report.format(*right, *ends)
        too_wide = _overlap(_stays(fit, published, step))
        slips = {
            "Put the lowest first.": right[::-1],
            "A weight must be within half a step of its published value.": too_wide,
            "Every weight must round to its published value.": np.array([stays.min(), stays.max()]),
        }
        for advice, slip in slips.items():
            rounded = [float(f"{end:.4g}") for end in slip]
            fits = np.isclose(ends, slip, rtol=1e-5) | (ends == rounded)
            require(not fits[is_wrong].all(), f"{report} {advice}")
        require(not is_close, f"{report} Continue until each end is correct to four digits.")
        raise Wrong(
            f"{report} Not every weight moves toward zero. Find out whether each one rises or "
            "falls with λ, and use this to decide whether a candidate is too low or too high."
        )
    return (
        f"Your search found both ends for five new victims. For the last one it used "
        f"{rationed.used} fits, and the feasible interval was {right[0]:.5g} to {right[1]:.5g}."
    )
