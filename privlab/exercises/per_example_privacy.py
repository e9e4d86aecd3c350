"""Checks and hints for lesson 18."""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import kurtosis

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
    parts,
    require,
    rule_out,
)
from privlab.exercises._neighbors import NO_PROOF

questions = Questions(__file__)


@exercise(
    "The total cost is a constant times the sum of the squared relative norms.",
    "The square of the constant relative norm must therefore equal the mean of those squares.",
)
def steady(rng: Generator) -> Case:
    norms = rng.uniform(0.05, 1, 12)

    def cost(values: np.ndarray) -> float:
        return np.sum(4 / (2 * (1.3 / values) ** 2))

    constant = brentq(lambda norm: cost(np.full(12, norm)) - cost(norms), 0.01, 1)
    slips = {
        "That is the mean, but the cost is proportional to the square of the norm.": norms.mean(),
        "That is the mean of the squares. Take its square root.": constant**2,
        "Average the squares instead of adding them, because the constant norm is used at every "
        "step.": constant * np.sqrt(12),
    }
    return Case((norms,), constant, slips)


@exercise(
    "A record's remaining budget is rho − spent, or 0 if that difference is negative.",
    "Set norm² / (2σ²C²) equal to the remaining budget, and solve for the norm. Then use "
    "np.minimum to limit the result to C.",
)
def affordable(rng: Generator) -> Case:
    sigma = rng.uniform(2, 5)
    C = rng.uniform(1.5, 3)

    def cost(norm: float) -> float:
        return (norm / C / sigma) ** 2 / 2

    def norm_costing(amount: float) -> float:
        return brentq(lambda norm: cost(norm) - amount, 0, 10 * C) if amount > 0 else 0.0

    rho = rng.uniform(3, 4) * cost(C)
    in_full_steps = [rng.uniform(1.5, 2.5), *rng.uniform(0.05, 0.9, 3), -1e-12]
    remaining = rng.permutation(in_full_steps) * cost(C)
    uncapped = np.array([norm_costing(amount) for amount in remaining])
    answer = uncapped.clip(max=C)
    slips = {
        "No clipping norm may exceed C, however much budget remains.": uncapped,
        "Those are relative norms. Multiply them by C.": answer / C,
        "The cost has a factor of 2 in its denominator.": (uncapped / 2**0.5).clip(max=C),
    }
    return Case((rho - remaining, rho, sigma, C), answer, slips)


# A limit gives each record's clipping norm from its gradient's norm and its remaining budget.
# Norms are in units of C, and budgets in units of the cost of a step with norm C.
_WRONG_LIMITS: dict[str, Callable] = {
    "Records still contribute after their budget is spent.": lambda norms, left: 1,
    "Records overspend on their last step. Clip to the norm that the remaining budget allows.": (
        lambda norms, left: np.sign(left)
    ),
    "This is private but wasteful. If a gradient costs too much, clip it instead of dropping it.": (
        lambda norms, left: np.where(norms.clip(max=1) ** 2 <= left, 1, 0)
    ),
    "No clipped gradient may have a norm above C, however much budget remains.": (
        lambda norms, left: left**0.5
    ),
}


def _distance_gradients(w: np.ndarray, data: np.ndarray) -> np.ndarray:
    return w - data


def _constant_gradients(w: np.ndarray, data: np.ndarray) -> np.ndarray:
    return data * np.ones(len(w))


def _require_limits(attempt: Attempt, rng: Generator, records: int) -> float:
    """With almost no noise, the weights show what each record was allowed to add."""
    C = rng.uniform(2, 3)
    budget = rng.uniform(2.3, 2.7)
    sigma = 1e-6
    eta = 0.2 / records
    steps = 8
    data = rng.normal(1, 0.3, (records, 3)) * np.geomspace(0.05, 6, records)[:, None]
    full_cost = 1 / (2 * sigma**2)
    result = attempt(
        _distance_gradients, data, np.zeros(3), C, sigma, eta, budget * full_cost, steps, rng
    )
    w, spent = parts(result, 2, "the weights, and what each record has spent")
    w = numbers(w, (3,), "the weights, in the shape of w")
    spent = numbers(spent, (records,), "one total for each record") / full_cost

    def train(limit: Callable) -> tuple[np.ndarray, np.ndarray]:
        w = np.zeros(3)
        left = np.full(records, budget)
        for _ in range(steps):
            norms = np.linalg.norm(w - data, axis=1) / C
            used = np.minimum(norms, limit(norms, left.clip(0)))
            w -= eta * (used / norms) @ (w - data)
            left -= used**2
        return w, budget - left

    right, owed = train(lambda norms, left: np.minimum(1, left**0.5))
    if not np.allclose(w, right, atol=1e-4):
        slips = {advice: train(limit)[0] for advice, limit in _WRONG_LIMITS.items()}
        rule_out(w, slips, rtol=0, atol=1e-4)
        require(
            np.ptp(spent) > 1e-6,
            "All the records spent the same. Compute each cost from that record's clipped norm.",
        )
        raise Wrong(
            f"With almost no noise, the weights should end at {right.round(4)}, and yours end at "
            f"{w.round(4)}. A record's clipping norm is the smaller of C and the norm whose cost "
            "equals its remaining budget."
        )
    require(
        np.allclose(spent, owed, atol=1e-3),
        "The weights are right, but the totals are not. Compute the cost from the norm after "
        "clipping, and return what each record has spent, and not what remains.",
    )
    return float(np.mean(owed > budget - 1e-9))


@build(
    "Keep an array of what each record has spent. At each step, compute each record's own "
    "clipping norm from this array.",
    "The remaining budget allows a norm of σC√(2 × remaining). Rounding can make the remaining "
    "budget slightly negative, so replace negative values by 0 before you take the root.",
    "A record's clipped norm is the smallest of its gradient's norm, C, and the norm that its "
    "budget allows. Scale each gradient to its clipped norm, and add that norm's cost to the "
    "record's total. The noise always has standard deviation σC, and the loop never ends early.",
)
def privacy_filter(attempt: Attempt, rng: Generator) -> str:
    def noise(records: int = 2, weights: int = 40_000, steps: int = 1) -> np.ndarray:
        """Return each weight's standardized noise. The gradients cancel, and budgets end early."""
        data = np.resize([1.0, -1.0], (records, 1))
        C = 2
        sigma = 3
        eta = 0.5
        result = attempt(
            _constant_gradients, data, np.zeros(weights), C, sigma, eta, 0.15, steps, rng
        )
        w, _ = parts(result, 2, "the weights and the totals")
        return numbers(w, (weights,), "the weights") / (eta * sigma * C * steps**0.5)

    exhausted = 0.0
    with attempt.separately():
        exhausted = _require_limits(attempt, rng, records=40)
        _require_limits(attempt, rng, records=2000)
        attempt.credit(2, "Each record is clipped to its remaining budget, and its total is right.")
    ratio = noise(steps=16).std()
    require(
        abs(ratio - 1) < 0.02,
        f"Where every budget runs out early, the weights' standard deviation is {ratio:.2f} times "
        "the correct one. Add fresh noise of standard deviation sigma × C to each entry of the "
        "sum, up to the last step, because the remaining budgets must stay secret.",
    )
    first = noise()
    require(not np.allclose(first, noise()), "Two runs got the same noise. Take it from `rng`.")
    require(abs(kurtosis(first)) < 0.3, "The costs assume Gaussian noise, but yours is not.")
    require(
        abs(noise(records=2000, weights=1000).std() - 1) < 0.13,
        "A large data set needs the same noise as a small one.",
    )
    attempt.credit(1, "You add fresh Gaussian noise of the right size.")
    return (
        f"In 8 steps, {exhausted:.0%} of the records used their whole budget, and none spent more. "
        f"{NO_PROOF}"
    )
