"""Checks and hints for lesson 23."""

import random
from fractions import Fraction

import numpy as np

from privlab.exercises._kit import Attempt, Case, Generator, Questions, build, exercise, require

questions = Questions(__file__)


@exercise(
    "In the two worst cases, all the records hold `high`, or all of them hold `low`.",
    "With //, divide the largest integer by `high` and the smallest by `low`. Take the minimum.",
    tolerance=1e-9,
)
def refuse(rng: Generator) -> Case:
    low, high = (rng.choice([4, 7, 8, 16, 25], 2) * [-1, 1]).tolist()
    bits = int(rng.integers(9, 14))
    if rng.random() < 0.5:
        # The extra integer below zero then makes room for one more record.
        low = -32
    fits = range(-(2 ** (bits - 1)), 2 ** (bits - 1))
    count = 0
    while (count + 1) * low in fits and (count + 1) * high in fits:
        count += 1
    widest = max(high, -low)
    slips = {
        "The sum can also overflow at the lower end of the range.": fits[-1] // high,
        "That is too many: the largest integer is one less than a power of 2.": -fits[0] // widest,
        "One more fits, because there is one more negative integer than positive.": fits[-1]
        // widest,
    }
    return Case((low, high, bits), count, slips)


@exercise(
    "The sum of the positive values is values[values > 0].sum().",
    "Saturate the positive sum with min(..., limit), and the negative one with max(..., -limit).",
    tolerance=1e-9,
)
def saturate(rng: Generator) -> Case:
    values = rng.integers(-9, 10, 14)
    limit = int(rng.integers(25, 40))

    def running(part: np.ndarray) -> int:
        total = 0
        for value in part:
            total = np.clip(total + value, -limit, limit)
        return total

    slips = {
        "Sum the positive and the negative values separately, and saturate each.": running(values),
        "Saturate each of the two sums, and not their total.": np.clip(values.sum(), -limit, limit),
    }
    return Case((values, limit), running(values.clip(min=0)) + running(values.clip(max=0)), slips)


def _released(attempt: Attempt, source: random.Random, *problem: object) -> int:
    # A bound method would be copied with its whole generator on every call, and a lambda is not.
    result = attempt(*problem, lambda k: source.randrange(k))
    is_whole = isinstance(result, int | np.integer)
    require(is_whole, f"Return an int, the noisy total in steps, and not {type(result).__name__}.")
    return int(result)


def _require_exact_total(attempt: Attempt, rng: Generator) -> None:
    whole = rng.integers(1, 30, 40)
    probes = [
        ((whole + 0.7) / 4, 0.25, int(whole.sum()) + 40, "Round each value, and then add."),
        (np.array([np.inf, -1e300, np.nan, 2]), 0.25, 32, "Clip each value, and skip a NaN."),
        (np.array([8.0] * 40 + [2.0**-56]), 2.0**-56, 40 * 2**59 + 1, "Add Python's own ints."),
    ]
    for values, step, total, advice in probes:
        released = _released(attempt, random.Random(0), values, -2.0, 8.0, step, Fraction(10**40))
        require(
            released == total,
            f"At a huge ε the noise is practically always 0, so the result should be {total:,} "
            f"steps, and not {released:,}. {advice}",
        )


@build(
    "There are three parts: a total in steps, its sensitivity in steps, and the noise. "
    "Python's round() turns a float into an int, which cannot overflow.",
    "For a Fraction r, below(r.denominator) < r.numerator is true with probability exactly r.",
    "Let each trial fail with probability r = 1 / (1 + epsilon / Δ), and count the failures before "
    "the first success. That count is geometric, and the noise is the difference of two counts.",
)
def exact(attempt: Attempt, rng: Generator) -> str:
    with attempt.separately():
        _require_exact_total(attempt, rng)
        attempt.credit(1, "Before the noise is added, your totals are exact.")
    seed = int(rng.integers(2**31))

    def draws(
        low: float, high: float, count: int, records: int = 0, epsilon: int = 2
    ) -> np.ndarray:
        """Every value is 0, so the result is the noise alone."""
        source = random.Random(seed)
        problem = np.zeros(records), low, high, 0.5, Fraction(epsilon)
        return np.array([_released(attempt, source, *problem) for _ in range(count)], dtype=float)

    # Adding one value moves the total by at most 4 steps, so ε/Δ is 1/2.
    noise = draws(1.5, 2.0, 4000)
    require(np.array_equal(noise[:40], draws(1.5, 2.0, 40)), "Take all randomness from `below`.")
    require(abs(np.sign(noise).mean()) < 0.1, "The noise must be negative as often as positive.")
    sizes = np.abs(noise)
    size = sizes.mean()
    report = f"At ε = 2 and Δ = 4 steps, the noise's mean absolute value is {size:.2f}"
    require(
        size > 0.9,
        f"{report}, which is far too small. Δ is the largest absolute number of steps that "
        "one added value can have.",
    )
    require(
        np.mean(sizes == 0) < 2.3 * np.mean(sizes == 1) / 2 or size < 1.76,
        "The noise is 0 too often, as happens with a random sign, which counts it twice. "
        "Use the difference of two geometric variables.",
    )
    require(
        size > 1.76,
        f"{report}, and discrete Laplace noise below 1.92 is not private. Use r = 1/(1 + ε/Δ).",
    )
    require(size < 2.7, f"{report}, but r = 1/(1 + ε/Δ) needs only 2.4.")
    counts = np.bincount(sizes.astype(int), minlength=5)
    slopes = np.diff(np.log(counts[1:5] + 1))
    is_geometric = np.all(np.abs(slopes + 0.45) < 0.4) and sizes.max() > 9
    require(
        is_geometric,
        "Each step away from 0 must multiply the probability by the same r, with no upper limit.",
    )
    attempt.credit(1, "For one pair of limits, your noise has the right shape and size.")
    mirrored = np.abs(draws(-2.0, 0.5, 500)).mean()
    require(
        1.4 < mirrored < 3.3,
        "Δ is the larger absolute value of the two limits in steps, whatever their signs.",
    )
    require(
        np.abs(draws(0, 0.8, 1500, epsilon=1)).mean() > 1.65,
        "A limit of 1.6 steps lets a value round to 2 steps, so Δ must not be rounded down.",
    )
    for records in (3, 1200):
        require(
            np.abs(draws(-2.0, 2.0, 120, records)).mean() > 1,
            f"With {records:,} values there is too little noise. Δ must depend on the limits "
            "and the step alone, and not on the values or their number.",
        )
    return (
        "In these tests your totals were exact, and your noise had the right shape and size. This "
        "does not prove privacy, because no sample can show that your probabilities are exact, so "
        "also check that your code for the noise uses no floats."
    )
