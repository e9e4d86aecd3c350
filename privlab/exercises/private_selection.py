"""Checks and hints for lesson 28."""

from functools import partial
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from scipy.stats import mannwhitneyu, mode

from privlab.exercises._frequencies import DOUBT, are_alike
from privlab.exercises._kit import (
    Attempt,
    Callable,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    require,
)
from privlab.exercises._neighbors import IGNORES_DATA, NO_LEAK, NO_PROOF

questions = Questions(__file__)


@exercise(
    "For each record, add up the ε of the steps that read it.",
    "The guarantee must hold for every record, including the one with the largest sum.",
)
def whole_bill(rng: Generator) -> Case:
    """Two steps read everyone, and each of the others reads a part of its own."""
    epsilons = rng.uniform(0.1, 1, 5)
    part = rng.permutation(np.arange(12) % 3)
    uses = np.column_stack([np.ones((12, 2), bool), part[:, None] == np.arange(3)])
    slips = {
        "Add the ε of two steps only if they read the same record.": epsilons.sum(),
        "If several steps read the same record, their values of ε add up.": epsilons.max(),
        "The guarantee must hold for every record, so do not average.": np.mean(uses @ epsilons),
    }
    return Case((uses, epsilons), epsilons[:2].sum() + epsilons[2:].max(), slips)


@exercise(
    "The logarithm of an interval's weight is ln(width) + ε × utility / (2 × sensitivity).",
    "Start from an array of zeros. For the intervals whose width is positive, fill in the softmax "
    "of the logarithms of their weights.",
)
def intervals(rng: Generator) -> Case:
    """The widths are whole numbers, so an interval is that many equally good candidates."""
    widths = rng.permutation(np.append(rng.integers(1, 9, 5), 0))
    edges = rng.integers(1, 20) + np.append(0.0, np.cumsum(widths))
    utilities = -20_000.0 - rng.permutation(12)[:6]
    epsilon = rng.uniform(0.5, 2)
    sensitivity = int(rng.integers(3, 5))
    owners = np.repeat(np.arange(6), widths.tolist())

    def probabilities(divisor: float) -> np.ndarray:
        return np.bincount(owners, softmax(epsilon * utilities[owners] / divisor), minlength=6)

    without_widths = softmax(epsilon * utilities / (2 * sensitivity))
    slips = {
        "Multiply each interval's weight by its width.": without_widths,
        "The exponent needs a 2 in its denominator.": probabilities(sensitivity),
        "Divide the exponent by the sensitivity too.": probabilities(2),
        "The weights were probably all rounded to 0. Use their logarithms.": np.full(6, np.nan),
    }
    return Case((edges, utilities, epsilon, sensitivity), probabilities(2 * sensitivity), slips)


_DOUBLED = (
    "One value changes the probabilities too much. Check the sensitivity, the 2 in the exponent, "
    "and the widths of the intervals."
)
_EXACT = (
    "Returning an edge, a midpoint or a default can reveal the values. Within the selected "
    "interval, draw uniformly, even if there are no values."
)
_NARROW = "A narrow interval holds few candidates, so multiply its weight by its width."


def _is_within(answers: np.ndarray, low: float, high: float) -> np.ndarray:
    return (low <= answers) & (answers <= high)


def _require_alike(one: np.ndarray, other: np.ndarray, event: str, advice: str) -> None:
    require(
        are_alike(one, other, epsilon=1),
        f"{event} in {one.sum()} and {other.sum()} of {len(one):,} runs. These rates should differ "
        f"by a factor of e at most, and so should those of the opposite event. {advice}",
    )


def _compare(medians: Callable, one: list, other: list, runs: int, advice: str) -> None:
    first = medians(one, runs)
    second = medians(other, runs)
    opening = f"At ε = 1, the arrays {one} and {other} give"
    for commonest in mode([first, second], axis=1).mode:
        event = f"{opening} exactly {commonest:g}"
        _require_alike(first == commonest, second == commonest, event, _EXACT)
    low = min(other)
    high = max(other)
    event = f"{opening} {low:g} to {high:g}"
    _require_alike(_is_within(first, low, high), _is_within(second, low, high), event, advice)


def _require_no_jump(medians: Callable, size: int, is_added_first: bool) -> None:
    """Add 80s to a list of 20s, and find by bisection the one that moves the answer up."""

    def is_high(added: int, runs: int) -> np.ndarray:
        values = np.repeat([20, 80], [size, added])
        return medians(values[::-1] if is_added_first else values, runs) > 35

    fewer = 0
    more = 2 * size
    while more - fewer > 1:
        middle = (fewer + more) // 2
        if is_high(middle, 1)[0]:
            more = middle
        else:
            fewer = middle
    _require_alike(
        is_high(fewer, 80),
        is_high(more, 80),
        f"At ε = 1, two neighboring arrays of about {size + fewer:,} values give more than 35",
        "One value can move the exact median a long way, even in a long array.",
    )


def _require_use_of_data(medians: Callable) -> None:
    low = medians(np.linspace(5, 15, 100), 600)
    high = medians(np.linspace(85, 95, 100), 600)
    require(mannwhitneyu(low, high).pvalue < DOUBT, IGNORES_DATA)


@build(
    "Clip and sort the values, and put low and high at the two ends. These are the edges of "
    "len(values) + 1 intervals.",
    "A candidate in interval i, counted from 0, has i values below it and the rest above it. Use "
    "the utility −|below − above|. By how much can one new value change it for a fixed candidate?",
    "The sensitivity is 1, so an interval's weight is its width times exp(ε × utility / 2). Skip "
    "the intervals of width 0, add standard Gumbel noise to the logarithms of the other weights, "
    "and return a uniform number from the interval with the largest result.",
)
def median(attempt: Attempt, rng: Generator) -> str:
    def medians(
        values: ArrayLike, runs: int, epsilon: float = 1, source: Generator = rng
    ) -> np.ndarray:
        """Run the learner's function several times, with the limits 0 and 100."""
        table = np.array(values, float)
        results = [attempt(table, 0, 100, epsilon, source) for _ in range(runs)]
        answers = np.array([numbers(result, (), "one number") for result in results])
        for answer in (answers.min(), answers.max()):
            require(0 <= answer <= 100, f"{answer:g} is outside the limits. Clip the values first.")
        return answers

    with attempt.separately():
        medians([-500, 400, 900, 1000], 20)
        _compare(medians, [], [30], 400, _EXACT)
        _compare(medians, [8, 8], [0, 8, 8], 3000, _DOUBLED)
        _compare(medians, [92, 92], [92, 92, 100], 3000, _DOUBLED)
        _compare(medians, [50], [50, 50.001], 600, _NARROW)
        for size in (15, 300, 5000):
            value = rng.uniform(10, 90)
            require(
                value not in medians(np.full(size, value), 10),
                f"All of {size:,} values were {value}, and you returned exactly that number. An "
                "exact copy reveals a value, however long the array is. Draw uniformly within an "
                "interval.",
            )
        for size, is_added_first in product((15, 2500), (True, False)):
            _require_no_jump(medians, size, is_added_first)
        # By group privacy, 20 values at ε = 0.05 may change as much as one value at ε = 1.
        _require_alike(
            _is_within(medians([], 200, epsilon=0.05), 40, 45),
            _is_within(medians([40, 45] * 10, 200, epsilon=0.05), 40, 45),
            "At ε = 0.05, no values and 20 values give 40 to 45",
            "With a smaller epsilon, the result must depend less on the values.",
        )
        _require_use_of_data(partial(medians, source=rng.spawn(1)[0]))
        attempt.credit(2, NO_LEAK)

    towns = [rng.gamma(3, rng.uniform(3, 12), 5000) for _ in range(9)]
    error = np.median([abs(np.mean(town < medians(town, 1)) - 0.5) for town in towns])
    require(
        error < 0.01,
        f"No test found a leak, but typically {error:.0%} of the values lie between your result "
        "and the median. The utility should be largest where as many values are below as above.",
    )
    attempt.credit(1, "Your result is close to the median.")
    return f"Typically {error:.2%} of the values lie between your result and the median. {NO_PROOF}"
