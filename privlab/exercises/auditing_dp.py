"""Checks and hints for lesson 17."""

from typing import Any

import numpy as np
from scipy.special import expit, logit
from scipy.stats import beta

from privlab.dp import epsilon_lower_bound, gaussian_noise
from privlab.exercises._kit import (
    Attempt,
    Callable,
    Case,
    Generator,
    Questions,
    Wrong,
    build,
    exercise,
    numbers,
    require,
)

questions = Questions(__file__)


@exercise(
    "If all r guesses are correct, the p-value is beta ** r, where beta = expit(epsilon).",
    "Take logarithms in beta ** r < 0.05, and solve for r. Dividing by the negative number "
    "ln(beta) reverses the inequality, so you must round up.",
    tolerance=1e-9,
)
def plan(rng: Generator) -> Case:
    epsilon = rng.uniform(2, 6)
    guesses = 1
    while expit(epsilon) ** guesses >= 0.05:
        guesses += 1
    unrounded = np.log(0.05) / np.log(expit(epsilon))
    slips = {
        "With this many guesses, the p-value is still above 0.05. Round up.": guesses - 1,
        "Round up, and not to the nearest whole number.": np.round(unrounded),
        "The number of guesses must be a whole number, so round up.": unrounded,
    }
    return Case((epsilon,), guesses, slips)


@exercise(
    "With five tries, each may raise a false alarm with a probability of only 1%.",
    "Pass confidence=1 − 0.05 / len(n_guesses) for each try, and return the largest bound.",
)
def several_tries(rng: Generator) -> Case:
    """With δ = 0, the bound is the log-odds of Clopper and Pearson's limit."""
    tries = rng.integers(3, 6)
    guesses = 50 * 2 ** np.arange(tries)
    right = rng.binomial(guesses, np.linspace(0.95, 0.8, tries))

    def best(level: float) -> float:
        return logit(beta.ppf(level, right, guesses - right + 1)).max()

    slips = {
        "Each of your tries has 95% confidence. Divide the 5% among the tries.": best(0.05),
        "Divide the 5% by the number of tries, and not the 95%.": best(1 - 0.95 / tries),
    }
    return Case((1000, guesses.tolist(), right.tolist()), best(0.05 / tries), slips)


_FEATURES = 1000
_CLAIMED = 3
_STEPS = 10


class _Vendor:
    """It runs full-batch DP-SGD with a clipping norm of 1, and a fraction of the necessary noise.

    It draws the membership itself, so that no guess can use it.
    """

    def __init__(self, fraction: float, rng: Generator) -> None:
        self._sigma = fraction * gaussian_noise(epsilon=_CLAIMED, delta=1e-5) * _STEPS**0.5
        self._rng = np.random.default_rng(rng.integers(2**62))
        self._included: np.ndarray | None = None
        self.bounds: list[float] | None = None

    def train(self, X: Any, y: Any) -> Callable[[np.ndarray], np.ndarray]:
        require(self._included is None, "You may train only once.")
        X = np.asarray(X, dtype=float)
        y = np.asarray(y, dtype=float)
        require(
            y.ndim == 1 and X.shape == (len(y), _FEATURES),
            "Give `train` a row with `features` columns and one target for each canary.",
        )
        self._included = self._rng.random(len(X)) < 0.5
        X = X[self._included]
        y = y[self._included]
        largest_error = 1 / np.maximum(np.linalg.norm(X, axis=1), 1e-12)
        w = np.zeros(_FEATURES)
        for _ in range(_STEPS):
            clipped_sum = np.clip(X @ w - y, -largest_error, largest_error) @ X
            w -= 3 * (clipped_sum + self._rng.normal(0, self._sigma, len(w)))
        return lambda rows: np.asarray(rows) @ w

    def proven(self, tries: Any, confidence: float) -> list[float]:
        """All tries come at once, because a bound would reveal memberships to a later try."""
        if self._included is None:
            raise Wrong("Call `train` before `proven`.")
        require(self.bounds is None, "Call `proven` only once, with all of your tries in a list.")
        tries = np.asarray(tries, dtype=float)
        require(
            tries.shape[1:] == self._included.shape and np.isin(tries, (-1, 0, 1)).all(),
            "Give `proven` a list of tries. Each try is an array with an entry for every canary: "
            "1 for a member, −1 for a non-member, or 0 for no guess.",
        )
        false_alarm = len(tries) * (1 - confidence)
        require(
            false_alarm < 0.05 + 1e-9,
            "Together, your tries raise a false alarm with a probability of up to "
            f"{min(false_alarm, 1):.1%}. Divide the 5% among the tries.",
        )
        truth = np.where(self._included, 1, -1)
        self.bounds = [
            epsilon_lower_bound(
                canaries=len(truth),
                guesses=int(np.count_nonzero(guesses)),
                right=int(np.sum(guesses == truth)),
                delta=1e-5,
                confidence=confidence,
            )
            for guesses in tries
        ]
        return list(self.bounds)


def _one_audit(attempt: Attempt, rng: Generator, fraction: float) -> float:
    vendor = _Vendor(fraction, rng)
    result = attempt(vendor.train, _FEATURES, vendor.proven, rng)
    bound = float(numbers(result, (), "one number, the bound"))
    require(
        bound in (vendor.bounds or []),
        "Call `train` and then `proven`, and return a bound from `proven` without changing it.",
    )
    return bound


@build(
    "Give each canary a feature of its own, as the rows of np.eye(features) do. The model's "
    "prediction for a canary is then that feature's weight, which you can use as its score.",
    "A canary's gradient is (prediction − target) times its features, so it shrinks as the "
    "prediction approaches the target. Which target keeps it large until the last step?",
    "Give every canary a target that the model cannot reach, such as a million. Guess 1 for the "
    "highest predictions and −1 for the lowest, with a few hundred guesses in all. If you try "
    "several numbers of guesses, divide the 5% among the tries.",
)
def whole_audit(attempt: Attempt, rng: Generator) -> str:
    correct = np.median([_one_audit(attempt, rng, fraction=1) for _ in range(3)])
    faulty = min(_one_audit(attempt, rng, fraction=0.22) for _ in range(2))
    attempt.credit(1, "Your bound for the faulty trainer exceeds 0.5.", faulty > 0.5)
    attempt.credit(1, "Your audit refutes the faulty trainer's claim.", faulty > _CLAIMED)
    attempt.credit(1, "Your bound for the correct trainer exceeds 0.2.", correct > 0.2)
    require(
        faulty > _CLAIMED and correct > 0.2,
        f"Your bounds are {faulty:.2f} for the trainer with too little noise and {correct:.2f} for "
        "the correct one, but they must exceed 3 and 0.2. Each canary needs a feature of its own, "
        "and a gradient that stays large until the last step. The gradient vanishes once the model "
        "fits the target, so make the target far larger than any prediction, such as a million. "
        "Then guess 1 for the highest predictions and −1 for the lowest. Too few guesses give a "
        "low ceiling, and too many include unreliable ones.",
    )
    return (
        "Both audits of the trainer with too little noise refute its claim, with "
        f"ε ≥ {faulty:.1f}. For the correct trainer, the median bound is {correct:.1f}."
    )
