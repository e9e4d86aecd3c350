"""Checks and hints for lesson 15."""

from itertools import product

import numpy as np
from scipy.optimize import brentq
from scipy.stats import binom, norm

from privlab.dp import gaussian_epsilon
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
    "The Rényi divergences of the steps add up at each order α.",
    "Set α/(2σ²) equal to the sum of the steps' divergences, and solve for σ. The order cancels.",
)
def unequal(rng: Generator) -> Case:
    """The attacker's best weighted average of the releases is one release with this much noise."""
    sigmas = rng.uniform(1, 9, rng.integers(3, 6))
    weights = 1 / sigmas**2
    sigma = np.linalg.norm(weights / weights.sum() * sigmas)
    slips = {
        "Several steps leak more than one, so the result is below every σ.": np.linalg.norm(sigmas),
        "You added the values of 1/σ, but the divergence is proportional to 1/σ².": 1
        / np.sum(1 / sigmas),
        "You returned σ², so take its square root.": sigma**2,
    }
    return Case((sigmas,), sigma, slips)


@exercise(
    "For each order α, solve T R(α) + ln(1/δ)/(α − 1) = ε for T.",
    "Take the largest T over the orders, and round it down.",
    tolerance=1e-9,
)
def stop(rng: Generator) -> Case:
    orders = np.array([2.0, 4, 8, 16, 32])
    divergences = orders * rng.uniform(2e-4, 1e-3)
    epsilon = rng.uniform(2, 6)
    overhead = np.log(1e5) / (orders - 1)
    spent = np.outer(np.arange(1, 5000), divergences) + overhead
    steps = np.count_nonzero(spent.min(axis=1) <= epsilon)
    allowed = (epsilon - overhead) / divergences
    slips = {
        "That is one step too many, so round down.": steps + 1,
        "Round down, and not to the nearest whole number.": np.round(allowed.max()),
        "Take the order that allows the most steps.": np.trunc(allowed.min()),
        "Round down to a whole number.": allowed.max(),
        "Every order gives a valid guarantee, so use the best one.": np.floor(allowed.min()),
    }
    return Case((orders, divergences, epsilon, 1e-5), steps, slips)


@exercise(
    "Start with low = 0 and high = totals.max(), and compute δ(ε) at their midpoint.",
    "If that δ(ε) is above `delta`, the midpoint is too small, so it becomes the new low. "
    "Otherwise it becomes the new high. Repeat this 40 times, and return high.",
    tolerance=1e-6,
)
def search(rng: Generator) -> Case:
    """The answer is chosen first, and δ is computed from it."""
    steps = int(rng.integers(8, 13))
    loss = rng.uniform(0.5, 1)
    counts = np.arange(steps + 1)
    totals = loss * (2 * counts - steps)
    probabilities = binom.pmf(counts, steps, 1 / (1 + np.exp(-loss)))
    epsilon = totals[-3] + loss * rng.uniform(0.4, 1.6)
    without = probabilities[::-1]
    delta = float(np.maximum(0, probabilities - np.exp(epsilon) * without).sum())
    slips = {"That is the largest total. Did you keep the wrong half of the interval?": totals[-1]}
    return Case((totals, probabilities, delta), epsilon, slips)


def _two_outputs(first: np.ndarray, second: np.ndarray, steps: int, delta: float) -> float:
    """Return the exact ε in one direction. Only the number of first outputs matters."""
    one, other = (binom.pmf(np.arange(steps + 1), steps, each[0]) for each in (first, second))
    return brentq(lambda epsilon: np.maximum(0, one - np.exp(epsilon) * other).sum() - delta, 0, 99)


@build(
    "Write a function for one direction, and call it twice, with P and Q exchanged. It has three "
    "stages: put one step's loss on a grid, convolve the steps, and search for ε.",
    "Round each loss up to a multiple of the spacing h. This adds at most steps × h to ε, so "
    "h = 0.002 is fine enough. Add each P(o) to its grid point, and remember the lowest index.",
    "Start from the array [1.0], and convolve it with one step's array `steps` times. The first "
    "entry of the result belongs to the grid index steps × the lowest index.",
    "δ(ε) decreases as ε grows, so use bisection between 0 and the largest total, and return the "
    "upper end. Of the two directions, report the larger ε.",
)
def pld(attempt: Attempt, rng: Generator) -> str:
    def require_tight(exact: float, *problem: object, other_way: float = np.inf) -> float:
        epsilon = float(numbers(attempt(*problem), (), "one number, the ε"))
        report = f"Your ε is {epsilon:.4f}, and the exact one is {exact:.4f}."
        attempt.credit(
            1, "For one mechanism, your ε is within 2%.", abs(epsilon / exact - 1) < 0.02
        )
        if abs(epsilon - other_way) < 0.02 * exact:
            first, second, *run = problem
            swapped = numbers(attempt.function(second, first, *run), (), "one number")
            require(
                abs(swapped / exact - 1) > 0.02,
                f"{report} Yours covers only one direction, so also exchange P and Q.",
            )
        require(
            epsilon > exact * (1 - 1e-7),
            f"{report} Yours is too small, so it is not a valid guarantee. Round every loss up, "
            "take the probabilities from P, and keep even the least likely totals.",
        )
        require(
            epsilon < 1.02 * exact,
            f"{report} Yours is more than 2% too large. Is the grid too coarse? Or did you use "
            "Pr[L > ε] in place of δ(ε)?",
        )
        return epsilon / exact

    # Rounding to the nearest errs downward for only half of the mechanisms, so try many.
    for is_swapped, delta in product((False, True), np.geomspace(1e-4, 1e-9, 10).tolist()):
        # A swapped pair is reached only after all the others have passed.
        attempt.credit(1, "Your ε is valid and tight in one direction.", is_swapped)
        one, other = (np.array([rare, 1 - rare]) for rare in rng.uniform([0.1, 0.03], [0.15, 0.04]))
        steps = int(rng.integers(20, 31))
        worse = _two_outputs(one, other, steps, delta)
        better = _two_outputs(other, one, steps, delta)
        pair = (other, one) if is_swapped else (one, other)
        require_tight(worse, *pair, steps, delta, other_way=better)
    attempt.credit(1, "Your ε is valid and tight in both directions.")
    sigma = rng.uniform(3, 5)
    steps = int(rng.integers(20, 31))
    edges = [-np.inf, *np.linspace(-5.5, 5.5, 199) * sigma, np.inf]
    binned = [np.diff(norm.cdf(edges, shift, sigma)) for shift in (0.5, -0.5)]
    exact = gaussian_epsilon(noise_multiplier=sigma / steps**0.5, delta=1e-5)
    # The bins hide a very little of the loss.
    ratio = require_tight(exact * (1 - 3e-4), *binned, steps, 1e-5)
    return (
        f"Your ε is valid and tight on 21 new mechanisms. For {steps} Gaussian steps it is "
        f"{ratio - 1:.1%} above the exact ε."
    )
