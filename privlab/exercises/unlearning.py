"""Checks and hints for lesson 33."""

import numpy as np
from scipy.special import expit
from scipy.stats import binom

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    parts,
    require,
)

questions = Questions(__file__)


@exercise(
    "Consider one shard. What is the probability that one request concerns a different shard?",
    "The requests are independent, so multiply to get the probability that all of them miss this "
    "shard. The expected fraction equals the probability that this shard is retrained.",
)
def busy_week(rng: Generator) -> Case:
    shards = int(rng.integers(5, 50))
    requests = int(rng.integers(3, 30))
    hit = binom.sf(0, requests, 1 / shards)
    slips = {
        "A shard that receives two requests is retrained only once.": min(1, requests / shards),
        "That is the fraction of the shards that are not retrained.": 1 - hit,
        "Return a fraction, and not a number of shards.": shards * hit,
    }
    return Case((shards, requests), hit, slips)


def _gradient(X: np.ndarray, y: np.ndarray, lam: float, w: np.ndarray) -> np.ndarray:
    return X.T @ (expit(X @ w) - y) + lam * w


def _hessian(X: np.ndarray, lam: float, w: np.ndarray) -> np.ndarray:
    y_hat = expit(X @ w)
    return (X.T * (y_hat * (1 - y_hat))) @ X + lam * np.eye(len(w))


def _minimize(X: np.ndarray, y: np.ndarray, lam: float, w: np.ndarray, steps: int) -> np.ndarray:
    for _ in range(steps):
        w = w - np.linalg.solve(_hessian(X, lam, w), _gradient(X, y, lam, w))
    return w


@exercise(
    "The gradient g is (ŷ − y) times x, where ŷ is the probability of label 1 for the deleted "
    "record at the weights w.",
    "Compute ŷ for every retained record too. The Hessian is the sum of ŷ(1 − ŷ) x xᵀ over these "
    "records, plus lam times the identity matrix. np.linalg.solve(H, g) computes H⁻¹g.",
)
def newton(rng: Generator) -> Case:
    n = int(rng.integers(15, 30))
    lam = float(rng.uniform(0.5, 3))
    X = np.column_stack([rng.normal(size=(n, 2)), np.ones(n)])
    y = (rng.random(n) < expit(X @ rng.normal(size=3))).astype(int)
    w = _minimize(X, y, lam, np.zeros(3), 15)
    retained = X[1:], y[1:], lam
    # Stationarity gives the deleted record's gradient, and central differences give the Hessian.
    gradient = -_gradient(*retained, w)
    shifts = 1e-5 * np.eye(3)
    changes = [_gradient(*retained, w + step) - _gradient(*retained, w - step) for step in shifts]
    change = np.linalg.solve(np.array(changes) / 2e-5, gradient)
    wrong_hessians = {
        "Add lam times the identity matrix, for the penalty.": _hessian(X[1:], 0, w),
        "Multiply each record's x xᵀ by its ŷ(1 − ŷ).": X[1:].T @ X[1:] + lam * np.eye(3),
        "Leave the deleted record out of the Hessian.": _hessian(X, lam, w),
    }
    slips = {
        "Add H⁻¹g to the weights, where g is (ŷ − y) times x.": w - change,
        "That is the change H⁻¹g. Return the new weights.": change,
    }
    for advice, hessian in wrong_hessians.items():
        slips[advice] = w + np.linalg.solve(hessian, gradient)
    return Case((w, X[1:], X[0], int(y[0]), lam), w + change, slips)


_FEATURES = 8
_PUBLIC_PATIENTS = 8000


def _attack_clinic(
    attempt: Attempt, rng: Generator, n: int, lam: float, scales: np.ndarray, deletions: int
) -> tuple[float, float]:
    """Return the median error of the features, and the fraction of the labels that are right."""
    rotation = np.linalg.qr(rng.normal(size=(_FEATURES, _FEATURES))).Q
    hidden = rng.normal(size=(n + _PUBLIC_PATIENTS, _FEATURES))
    X, public = np.split(np.column_stack([hidden * scales @ rotation, np.ones(len(hidden))]), [n])
    y = rng.random(n) < expit(4 * hidden[:n, -1] - 3)
    before = _minimize(X, y, lam, np.zeros(_FEATURES + 1), 15)
    errors = []
    is_label_right = []
    # Half are patients whom the model gets wrong, so that its prediction is no guess at the label.
    is_wrong = (X @ before > 0) != y
    half = deletions // 2
    for row in (*np.flatnonzero(is_wrong)[:half], *np.flatnonzero(~is_wrong)[:half]):
        after = _minimize(np.delete(X, row, axis=0), np.delete(y, row), lam, before, 3)
        result = attempt(before, after, public, n, lam)
        features, label = parts(result, 2, "her features and her label")
        guess = numbers(features, before.shape, f"all {_FEATURES + 1} features, including the last")
        errors.append(np.linalg.norm(guess - X[row]) / np.linalg.norm(X[row]))
        is_label_right.append(numbers(label, (), "one label") == y[row])
    return float(np.median(errors)), float(np.mean(is_label_right))


@build(
    "The Newton update says that H times (after − before) is approximately the gradient of the "
    "deleted patient's loss, which is her residual ŷ − y times her features.",
    "H is the sum of ŷ(1 − ŷ) x xᵀ over the n − 1 retained patients, plus λI. Compute that sum "
    "over the public patients, and multiply it by (n − 1) / len(public) before you add λI.",
    "The last entry of her gradient is her residual, so divide by it to get the features. Since "
    "ŷ lies between 0 and 1, the residual is negative exactly when her label is 1.",
)
def patient(attempt: Attempt, rng: Generator) -> str:
    small, medium, large = map(int, rng.integers([800, 4000, 10_000], [1200, 5000, 12_000]))
    narrow = np.geomspace(0.5, 3, _FEATURES)
    wide = np.geomspace(5, 15, _FEATURES)
    use_the_hessian = (
        "Multiply the change in the weights by the Hessian, which is the sum of ŷ(1 − ŷ) x xᵀ over "
        "the retained patients, plus λI. The last entry of the product gives the scale."
    )
    use_n_and_lam = (
        "Your attack works when the penalty is weak, but here the Hessian needs both `n` and "
        "`lam`. Scale the sum over the public patients to n − 1 patients, and then add λI."
    )
    # In the last two clinics, λ dominates the Hessian for the intercept but not for the wide
    # features. A wrong ratio λ/n then spoils the last entry, by which the attack must divide.
    clinics = [
        (medium, rng.uniform(0.5, 2), narrow, 40, use_the_hessian),
        (small, small * rng.uniform(1, 2), wide, 16, use_n_and_lam),
        (large, large * rng.uniform(3, 5), wide, 10, use_n_and_lam),
    ]
    errors = []
    accuracies = []
    for n, lam, scales, deletions, advice in clinics:
        error, accuracy = _attack_clinic(attempt, rng, n, lam, scales, deletions)
        where = f"At a clinic with n = {n:,} and λ = {lam:,.1f}"
        require(
            error < 0.4,
            f"{where}, the median error of your features is {error:.0%}, and it must be below "
            f"40%. {advice}",
        )
        attempt.credit(1, "At one clinic, you reconstruct the features.")
        require(
            accuracy >= 0.8,
            f"{where}, your features are good, but only {accuracy:.0%} of your labels are correct. "
            "The last entry of her gradient is ŷ − y, whose sign reveals her label.",
        )
        attempt.credit(1, "At one clinic, you recover the labels.")
        errors.append(error)
        accuracies.append(accuracy)
    return (
        f"At all three clinics, the median error of your features is at most {max(errors):.0%}, "
        f"and at least {min(accuracies):.0%} of your labels are correct."
    )
