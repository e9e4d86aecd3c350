"""Checks and hints for lesson 25."""

import numpy as np
from scipy.stats import norm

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
    rule_out,
)

questions = Questions(__file__)


@exercise(
    "A puzzle takes 2**bits tries on average.",
    "Solve 2**bits ≥ seconds × speed with np.log2.",
    tolerance=1e-9,
)
def set_puzzle(rng: Generator) -> Case:
    seconds = rng.uniform(0.5, 60)
    speed = 10 ** rng.uniform(4, 8)
    if rng.random() < 0.4:
        # A whole number of bits is then exactly enough.
        seconds = 4
        speed = 2 ** int(rng.integers(14, 26))
    bits = next(bits for bits in range(99) if 2**bits / speed >= seconds)
    unrounded = np.log2(seconds * speed)
    slips = {
        "That puzzle is solved too quickly, so round up.": bits - 1,
        "One bit fewer is already enough.": np.floor(unrounded) + 1,
        "Round up, and not to the nearest whole number.": np.round(unrounded),
        "The number of bits must be whole, so round up.": unrounded,
        "Each bit doubles the work, so use np.log2.": np.ceil(np.log(seconds * speed)),
    }
    return Case((seconds, speed), bits, slips)


@exercise(
    "Each real query costs more than mean_cost, and each filler less. The differences must cancel.",
    "Solve n_queries × (query_cost − mean_cost) = fillers × (mean_cost − filler_cost).",
)
def pad(rng: Generator) -> Case:
    n_queries, fillers = rng.integers(200, 2000, 2)
    query_cost = rng.uniform(0.3, 0.4)
    filler_cost = rng.uniform(0.01, 0.05)
    mean_cost = np.repeat([query_cost, filler_cost], [n_queries, fillers]).mean()
    slips = {
        "That counts all her queries. Return only the number of fillers.": n_queries + fillers,
        "A filler costs filler_cost, and not 0.": n_queries * (query_cost - mean_cost) / mean_cost,
    }
    return Case((n_queries, query_cost, filler_cost, mean_cost), fillers, slips)


@exercise(
    "Compute the bound of one release first. By composition, the bounds of the releases add up.",
    "One release has the bound alpha × sensitivity² / (2 × noise_std²).",
)
def within_budget(rng: Generator) -> Case:
    releases = int(rng.integers(20, 400))
    sensitivity = rng.uniform(1.5, 1.8)
    noise_std = rng.uniform(3, 10)
    alpha = int(rng.integers(2, 20))
    unrounded = releases + rng.uniform(0.1, 0.9)
    budget = unrounded * alpha * sensitivity**2 / (2 * noise_std**2)
    slips = {
        "The last of those releases would exceed the budget, so round down.": releases + 1,
        "The number of releases must be whole, so round down.": unrounded,
        "The bound grows with the square of the sensitivity.": int(unrounded * sensitivity),
        "Divide noise_std by the sensitivity to get σ.": int(unrounded * sensitivity**2),
    }
    return Case((budget, sensitivity, noise_std, alpha), releases, slips)


_ALPHA = 10
_TRIALS = 4000


def _require_noisy_check(answer: Callable) -> None:
    tied = np.tile([25, 25], (_TRIALS, 1))
    passed = answer(tied, threshold=35, sigmas=(10, 4)) >= 0
    rate = passed.mean()
    right = norm.sf(1)
    if abs(rate - right) > 0.03:
        report = (
            f"A largest count that is check_std below the threshold passed {rate:.0%} "
            f"of the checks, but should pass {right:.0%}."
        )
        either_passes = 1 - (1 - right) ** 2
        slips = {
            f"{report} The check needs noise with standard deviation check_std.": 0,
            f"{report} Take the largest count first, and add one noise value to it.": either_passes,
        }
        rule_out(rate, slips, atol=0.035)
        raise Wrong(f"{report} Draw fresh noise with standard deviation check_std for each query.")
    again = answer(tied, threshold=35, sigmas=(10, 4)) >= 0
    require((again != passed).any(), "Two runs got the same noise. Take it from `rng`.")


def _require_noisy_winner(answer: Callable) -> None:
    labels = answer(np.tile([20, 30], (_TRIALS, 1)), threshold=0, sigmas=(2, 7))
    upsets = np.mean(labels != 1)
    right = norm.sf(10, scale=7 * 2**0.5)
    require(
        abs(upsets - right) < 0.03,
        f"With 30 votes to 20 and vote_std = 7, the leader should lose {right:.0%} of the time, "
        f"but it lost {upsets:.0%} of the time. Each count needs its own noise, with standard "
        "deviation vote_std.",
    )


def _require_accounting(answer: Callable, rng: Generator) -> int:
    """Every other vote is unanimous, and the rest are split. This noise changes none of them."""
    winners = rng.integers(10, size=400)
    votes = 50 * np.eye(10, dtype=int)[winners]
    votes[1::2] = 5
    check = _ALPHA / (2 * 2**2)
    vote = _ALPHA / 3**2
    paid = int(rng.integers(60, 80))
    # This budget is half a vote short of another answer.
    budget = paid * (2 * check + vote) + check + vote / 2
    labels = answer(votes, threshold=28, sigmas=(2, 3), budget=budget)
    expected = winners.copy()
    expected[1::2] = -1
    expected[2 * paid :] = -1
    if (labels == expected).all():
        return paid
    answered = np.sum(labels >= 0)
    report = f"This budget allows {paid} labels, but you returned {answered}."
    slips = {
        f"{report} Skips are visible, so count every check.": budget / (check + vote),
        f"{report} Add the bounds of the checks too.": min(200, budget / vote),
        f"{report} A moved vote changes two counts, so Δ² is 2.": budget / (2 * check + vote / 2),
        f"{report} The largest count changes by only 1.": budget / (4 * check + vote),
        f"{report} Two counts change by 1, so Δ is √2, and not 2. Also, a skipped query adds "
        "only the bound of its check.": budget / (2 * check + 2 * vote),
    }
    rule_out(answered, slips, atol=1.5)
    require(answered != paid + 1, f"{report} Start a query only if the budget allows both steps.")
    raise Wrong(f"{report} Label the queries that pass the check in order, with their winners.")


@build(
    "Keep a running total of the RDP bounds. A query can have two releases: whether its check "
    "passed, and its noisy winner.",
    "When one vote moves, the largest count changes by at most 1. The row of counts changes "
    "by 1 in two places, so its Δ² is 2.",
    "At the top of the loop, break if the total plus both bounds exceeds the budget. Then add the "
    "bound of the check whatever its result is, and that of the vote only if the check passes.",
)
def confident(attempt: Attempt, rng: Generator) -> str:
    def answer(votes: np.ndarray, threshold: int, sigmas: tuple, budget: float = 1e9) -> np.ndarray:
        result = attempt(votes, threshold, *sigmas, _ALPHA, budget, rng)
        labels = numbers(result, (len(votes),), "a class or −1 for each query")
        require(set(labels) <= set(range(-1, votes.shape[1])), "Each entry must be a class, or −1.")
        return labels

    with attempt.separately():
        _require_noisy_check(answer)
        attempt.credit(1, "The check of the largest count has the right noise.")
    with attempt.separately():
        _require_noisy_winner(answer)
        attempt.credit(1, "The choice of the winner has the right noise.")
    paid = _require_accounting(answer, rng)
    attempt.credit(1, "You answer as many queries as the budget allows.")
    return f"Both steps add the right noise, and it labeled {paid} queries within its budget."
