"""Checks and hints for lesson 12."""

from itertools import product

import numpy as np
from scipy.optimize import brentq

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
from privlab.exercises._neighbors import NO_LEAK, NO_PROOF, PrivacyTest, Release

questions = Questions(__file__)


@exercise(
    "A “yes” comes from a person whose true answer is “yes” and who is truthful, or from a "
    "person whose true answer is “no” and who gives the opposite answer.",
    "Solve said_yes = share × honesty + (1 − share) × (1 − honesty) for the share.",
)
def undo(rng: Generator) -> Case:
    share = rng.uniform(-0.1, 0.3)
    honesty = rng.uniform(0.6, 0.9)
    lying = 1 - honesty
    yeses = share * honesty + (1 - share) * lying
    slips = {
        "Do not clip the estimate at 0, because that makes it too high on average.": max(share, 0),
        "That is the fraction who said “yes”, which includes untruthful answers.": yeses,
        "People whose true answer is “no” sometimes say “yes” too.": yeses / honesty,
        "An untruthful person gives the opposite answer, and not a random one.": (
            (yeses - lying / 2) / honesty
        ),
        "Check the denominator: the share is multiplied by honesty − (1 − honesty).": (
            (yeses - lying) / honesty
        ),
    }
    return Case((yeses, honesty), share, slips)


@exercise(
    "The sensitivity is the most that adding one person can change the sum, up or down.",
    "Each release gets epsilon / releases, and the scale is the sensitivity divided by that.",
)
def plan(rng: Generator) -> Case:
    low = -rng.uniform(10, 90)
    high = rng.uniform(10, 90)
    releases = int(rng.integers(3, 9))
    epsilon = rng.uniform(0.2, 0.9)
    worst = max(-low, high)
    # At this scale, the worst person's privacy losses add up to the budget.
    scale = brentq(lambda scale: releases * worst / scale - epsilon, 1, 1e6)
    slips = {
        "The sensitivity is high − low if a person is replaced, but here one is added.": (
            scale * (high - low) / worst
        ),
        "A very negative value changes the sum too, so `low` matters.": scale * high / worst,
        "By basic composition, the releases must share the budget.": scale / releases,
        "Each release gets a smaller ε, so it needs more noise, not less.": scale / releases**2,
    }
    return Case((low, high, releases, epsilon), scale, slips)


@exercise(
    "For each output, take the ratio of its two probabilities.",
    "ε is the largest absolute value of the logarithm of those ratios.",
)
def find(rng: Generator) -> Case:
    first, second = rng.dirichlet(np.full(4, 3), size=2)

    def excess(epsilon: float) -> float:
        return np.max([first - np.exp(epsilon) * second, second - np.exp(epsilon) * first])

    epsilon = brentq(excess, 0, 50)
    milder_ratio = min(np.max(first / second), np.max(second / first))
    slips = {
        "The inequality must also hold with the two data sets exchanged.": np.log(milder_ratio),
        "That is the ratio e^ε, and ε is its logarithm.": np.exp(epsilon),
    }
    return Case((first, second), epsilon, slips)


@exercise(
    "The worst event contains exactly the outputs for which p exceeds e^ε × q.",
    "Add up the positive entries of p − e^ε × q. Do the same with p and q exchanged, and return "
    "the larger of the two sums.",
)
def find_delta(rng: Generator) -> Case:
    p, q = rng.dirichlet(np.full(6, 1.5), size=2)
    epsilon = rng.uniform(0.2, 0.7) * np.abs(np.log(p / q)).max() / 2
    factor = np.exp(epsilon)
    events = np.array(list(product((0, 1), repeat=len(p))))
    orders = (p, q), (q, p)
    deltas = [np.max(events @ one - factor * (events @ other)) for one, other in orders]
    slips = {
        "The inequality must also hold with p and q exchanged.": deltas[0],
        "An event can contain several outputs, so add up their excesses.": max(
            np.max(one - factor * other) for one, other in orders
        ),
        "That is P(L > ε), from which you must still subtract e^ε × Q(L > ε).": max(
            one[one > factor * other].sum() for one, other in orders
        ),
    }
    return Case((p, q, epsilon), max(deltas), slips)


@exercise(
    "The sensitivity is 1, so the scale of the noise is 1 / epsilon.",
    "`edges[1:]` holds the upper edge of each bin. Select those of the occupied bins.",
)
def read_histogram(rng: Generator) -> Case:
    epsilon = rng.uniform(0.02, 0.1)
    edges = np.cumsum(rng.uniform(1, 10, 21))
    last = int(rng.integers(6, 14))
    # The counts are in units of the noise's scale, and one bin before the last occupied is empty.
    counts = rng.laplace(size=20).clip(-8, 8)
    counts[[last - 4, last - 3, last - 2, last]] += 40, 300, 90, 30
    noisy_counts = counts / epsilon
    slips = {
        "That is the bin's lower edge, and its upper edge is the next one.": edges[last],
        "That bin has the largest count, but a later bin is occupied too.": edges[last - 2],
        "Noise makes some empty bins positive. Compare with 15 times the scale, 1 / epsilon.": (
            edges[1:][noisy_counts > 15 * epsilon].max()
        ),
    }
    return Case((noisy_counts, edges, epsilon), edges[last + 1], slips)


_MOST = 1e9


@build(
    "A mean is a sum divided by a count, and both need noise. The sum also needs a clipping "
    "limit, and finding that limit takes a part of the budget too.",
    "Release a histogram whose bins end at 1, 2, 4, 8 and so on, up to `most`. About 30 bins "
    "then cover every possible value, and the ℓ1 sensitivity is 1.",
    "Take the limit from the last bin whose noisy count exceeds 15 times the noise scale. Use a "
    "fixed default if there is no such bin, as happens for a very small data set.",
    "Give a third of epsilon to each of three releases: the histogram with sensitivity 1, the "
    "clipped sum with sensitivity `limit`, and len(values) with sensitivity 1. The noisy count "
    "can be near 0 or negative, so divide by max(noisy_count, 1), which is post-processing.",
)
def private_mean(attempt: Attempt, rng: Generator) -> str:
    def run(values: np.ndarray, epsilon: float, release: Release) -> np.ndarray:
        return numbers(attempt(values, _MOST, epsilon, release), (), "one number")

    tables = [size * rng.lognormal(0, 0.6, 4000) for size in 10 ** rng.uniform(1.3, 4.7, 9)]
    first, second = tables[:2]
    test = PrivacyTest(run, rng.uniform(0.2, 0.5), 1, rng)
    # One more value moves the median of this table as far as a median can move.
    divided = np.repeat([30.0, 30_000.0], 2000)
    with attempt.separately():
        for values in (first, second, divided, first[:0], first[:5]):
            for hers in (_MOST, np.median(first), 0):
                test.add(values, hers)
        # A method that drops large values is moved most by a value just below its limit.
        for values in tables[:3]:
            for sensitivity, factor in product(test.claimed_sensitivities(values), (0.99, 1.9)):
                test.add(values, min(factor * sensitivity, _MOST))
        for size, typical in product((0, 1, 30, 300, 4000, 50_000), (1, 1e6)):
            other = typical * rng.lognormal(0, 0.6, size)
            test.unrelated(first, other)
            test.unrelated(other, second)
        test.require_use_of_data(first, 100 * first)
        attempt.credit(2, NO_LEAK)

    errors = [run(values, 2.0, Release(1, rng)) / values.mean() - 1 for values in tables]
    error = np.median(np.abs(errors))
    require(
        error < 0.03,
        f"The tests found no leak, but your median error is {error:,.0%}, and it must be below "
        "3%. A limit that is too high adds too much noise, and one that is too low causes bias.",
    )
    attempt.credit(1, "Your median error is below 3%.")
    return f"On new data sets, your median error is {error:.2%}. {NO_PROOF}"
