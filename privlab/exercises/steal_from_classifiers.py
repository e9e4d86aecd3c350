"""Checks and hints for lesson 02."""

import numpy as np
from scipy.optimize import minimize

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
    rule_out,
)
from privlab.exercises._problems import classification, strength
from privlab.stealing import expected_misfit, steal_lambda, train

questions = Questions(__file__)


@exercise(
    "Only r is new. To find it, differentiate exp(−y·f) with respect to the score f.",
    "The derivative is r = −y·exp(−y·f). Then b = Xᵀr, a = 2w and λ = −(a·b)/(a·a).",
)
def exponential_loss(rng: Generator) -> Case:
    X, labels = classification(rng)
    lam = strength(rng)
    y = 2.0 * labels - 1

    def losses(theta: np.ndarray) -> np.ndarray:
        return np.exp(-y * (X @ theta[1:] + theta[0]))

    def objective(theta: np.ndarray) -> float:
        return losses(theta).sum() + lam * theta[1:] @ theta[1:]

    best = minimize(objective, np.zeros(X.shape[1] + 1), jac="3-point", tol=1e-10).x
    w = best[1:]
    slips = {
        "The loss is summed over the records, not averaged.": lam / len(X),
        "By the chain rule, the derivative r also contains a factor y.": w
        @ X.T
        @ losses(best)
        / (2 * w @ w),
    }
    return Case((X, y, w, best[0]), lam, slips)


@exercise(
    "Solve the equation for λ. What are the smallest and largest values that s can take?",
    "Put s = 0 and s = 1 into λ = (u + s·z) / a.",
)
def lambda_range(rng: Generator) -> Case:
    """Choose both ends first. The dual variable is 0 at one end and 1 at the other."""
    low = strength(rng)
    a = rng.uniform(0.5, 3) * rng.choice([-1, 1])
    high = low * rng.uniform(1.2, 3)
    slips = {"Return the lower end first.": (high, low)}
    return Case((a, low * a, (high - low) * a), (low, high), slips)


def _svm_victim(rng: Generator, kind: str) -> tuple[tuple, float, float]:
    """Train a model whose λ is "exact", "pinned" within a range, or has only a "ceiling"."""
    while True:
        X, labels = classification(rng, 5 if kind == "exact" else 2)
        y = 2.0 * labels[:40] - 1
        X = X[:40] + (1.5 if kind == "ceiling" else 0.3) * y[:, None]
        lam = strength(rng) / (1 if kind == "exact" else 20)
        w, c = train(X, y, lam, loss="hinge")
        gaps = np.abs(y * (X @ w + c) - 1)
        # Every sensible band must find the same records on the margin.
        if np.abs(w).max() < 0.1 or gaps.min() > 1e-5 or np.any((gaps > 1e-5) & (gaps < 0.01)):
            continue
        with expected_misfit():
            low, high = steal_lambda(X, y, w, c, loss="hinge").intervals.get("lambda", (lam, lam))
        fits = {"exact": low == high, "pinned": 0.01 < low < 0.9 * high, "ceiling": low < 1e-9}
        if fits[kind]:
            return (X, y, w, c), low, high


@build(
    "The unknowns are λ and one dual variable for each record on the margin. There is an equation "
    "for each weight, and one for the intercept, which is not penalized.",
    "With z = (y·x, y) and a = (2w, 0), the KKT conditions are λ·a − Σ s·z = u, where u is the sum "
    "of z over the records inside the margin. The first column of A_eq is therefore a, and the "
    "others are −z for the records on the margin. The lesson's kkt_terms computes these vectors.",
    "The bounds are (0, None) for λ and (0, 1) for each dual variable. The cost (1, 0, 0, …) gives "
    "the smallest λ, and its negative gives the largest. Read λ from .x[0].",
)
def best_attack(attempt: Attempt, rng: Generator) -> str:
    for kind in ("exact", "pinned", "ceiling", "pinned"):
        published, low, high = _svm_victim(rng, kind)
        ends = numbers(attempt(*published), (2,), "two numbers, (low, high)", allow_inf=True)
        if np.allclose(ends, (low, high), rtol=1e-3, atol=1e-5):
            attempt.credit(1, "You find a λ that is identifiable.", kind == "exact")
            attempt.credit(1, "You find the whole interval for one victim.", kind != "exact")
            continue
        report = (
            f"Every λ from {low:.4g} to {high:.4g} gives this model, and you returned "
            f"{ends[0]:.4g} to {ends[1]:.4g}."
        )
        slips = {
            f"{report} Return the lower end first.": (high, low),
            f"{report} The gradient of the penalty is 2w.": (2 * low, 2 * high),
            f"{report} For the upper end, minimize minus λ.": (low, low),
        }
        rule_out(ends, slips)
        require(
            ends[0] > low + 1e-5 or ends[1] < high * 0.999,
            f"{report} That is too wide, so a condition may be missing. The intercept has an "
            "equation too, and each dual variable lies between 0 and 1.",
        )
        raise Wrong(
            f"{report} That leaves out values that give the same model. The dual variable is 1 for "
            "a record inside the margin, and can be anything from 0 to 1 for a record on it."
        )
    return "It found one new victim's λ exactly, and the whole interval for three other victims."
