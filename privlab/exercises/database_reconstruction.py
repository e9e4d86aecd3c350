"""Checks and hints for lesson 27."""

import numpy as np
from scipy.stats import norm

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    require,
)

questions = Questions(__file__)


@exercise(
    "Set the formula equal to the accuracy, and apply norm.ppf to both sides.",
    "You now have √(m − n) / (4σ) = norm.ppf(accuracy). Multiply by 4σ, square, and add n.",
)
def bill(rng: Generator) -> Case:
    n = int(rng.integers(50, 500))
    sigma = rng.uniform(4, 12)
    extra = rng.uniform(n, n + 1000)
    slips = {
        "This is m − n, so you still have to add n.": extra,
        "The formula contains the square root of m − n, so square before you add n.": (
            n + np.sqrt(extra)
        ),
    }
    return Case((n, sigma, norm.cdf(np.sqrt(extra) / (4 * sigma))), n + extra, slips)


@exercise(
    "The matrix has three parts side by side: the column a, the identity matrix np.eye(m) for "
    "the u's, and its negative for the w's.",
    "The cost has the coefficient 0 for x, and 1 for each of the 2m slack variables.",
    "The solver returns all 1 + 2m unknowns, and x is the first of them.",
)
def absolute_errors(rng: Generator) -> Case:
    a = rng.uniform(1, 5, 9)
    b = a * rng.uniform(2, 6) + rng.normal(0, 0.3, len(a))
    b[rng.choice(len(a), 2, replace=False)] += rng.uniform(20, 40, 2)
    # The sum is piecewise linear in x, so its minimum is at a point where one error is zero.
    corners = b / a
    sums = np.abs(np.outer(corners, a) - b).sum(axis=1)
    slips = {
        "This minimizes the squared errors. Minimize the absolute errors instead.": a @ b / (a @ a),
        "This is the smallest sum of errors. Return the x that achieves it.": sums.min(),
    }
    return Case((a, b), corners[sums.argmin()], slips)


_PEOPLE = 80


class _Office:
    def __init__(self, secret: np.ndarray, rng: Generator) -> None:
        self._secret = secret
        self._rng = rng
        self._seen: set[bytes] = set()

    def __call__(self, group: np.ndarray) -> float:
        is_mask = np.shape(group) == (_PEOPLE,) and np.isin(group, (0, 1)).all()
        require(is_mask, f"Give `ask` True or False for each of the {_PEOPLE} people.")
        chosen = np.asarray(group, dtype=bool)
        require(chosen.sum() >= _PEOPLE / 4, "The office refuses groups of under n / 4 people.")
        require(chosen.tobytes() not in self._seen, "The office refuses a repeated group.")
        require(len(self._seen) < 4 * _PEOPLE, f"You asked more than {4 * _PEOPLE} queries.")
        self._seen.add(chosen.tobytes())
        if self._rng.random() < 1 / 7:
            return self._rng.uniform(0, _PEOPLE)
        return self._secret[chosen].sum() + self._rng.normal(0, 0.3)


@build(
    "Ask about 4n random groups that each contain half of the people, such as "
    "rng.permutation(n) < n // 2, and keep the groups as the rows of a matrix A.",
    "Outliers have little effect on a fit that minimizes absolute errors. Minimize the sum of "
    "|Ax − answers|, with every entry of x between 0 and 1.",
    "Give each answer two nonnegative slack variables, so that Ax + u − w = answers, and minimize "
    "the sum of all u and w. The first n unknowns are x, which you round to 0 or 1.",
    "Pass bounds=(0, upper_limits) to milp. Only the first n unknowns have the upper limit 1. The "
    "slack variables need np.inf, or else the program has no solution and result.x is None.",
)
def lies(attempt: Attempt, rng: Generator) -> str:
    right = 0
    # Far too few queries can get one office right by luck, so there are two.
    for _ in range(2):
        secret = rng.random(_PEOPLE) < rng.uniform(0.3, 0.7)
        result = attempt(_Office(secret, rng), _PEOPLE)
        guess = numbers(result, secret.shape, "0 or 1 for each person")
        require(np.isin(guess, (0, 1)).all(), "Round each estimate to 0 or 1.")
        wrong = np.sum(guess != secret)
        advantage = guess[secret].mean() - guess[~secret].mean()
        attempt.credit(1, "For one office, you clearly beat random guessing.", advantage > 0.3)
        require(
            wrong <= 2,
            f"{wrong} of the {_PEOPLE} guesses are wrong. Use all your queries, and minimize the "
            "sum of absolute errors, because squared errors give the outliers too much weight.",
        )
        attempt.credit(1, "You reconstruct the secrets of one office.")
        right += _PEOPLE - wrong
    return f"Despite the false answers, it guesses {right} of {2 * _PEOPLE} secrets correctly."
