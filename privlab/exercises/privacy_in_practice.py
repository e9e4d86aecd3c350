"""Checks and hints for lesson 16."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import binom

from privlab import dp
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
    "First find the noise multiplier that the paper used.",
    "The sampling rate is B / n, and the number of steps is epochs * n // B.",
)
def relabel(rng: Generator) -> Case:
    epsilon = rng.uniform(50, 200)
    epochs = int(rng.integers(20, 50))
    batches = int(rng.integers(20, 90))
    delta = float(rng.choice([1e-6, 1e-7]))

    def label(
        rate: float = 1 / batches,
        steps: int = epochs * batches,
        noise_epochs: int = epochs,
        noise_delta: float = delta,
    ) -> float:
        sigma = dp.disjoint_batch_noise(
            epsilon=epsilon, epochs=noise_epochs, delta=noise_delta, formula="naive"
        )
        return dp.epsilon(noise_multiplier=sigma, sample_rate=rate, steps=steps, delta=delta)

    slips = {
        "The accountant counts steps, and an epoch has n/B of them.": label(steps=epochs),
        "That ignores the sampling. The sampling rate is B/n.": label(rate=1, steps=epochs),
        "Pass epochs and delta on to naive_noise.": label(noise_epochs=60, noise_delta=1e-5),
        "Pass delta on to naive_noise.": label(noise_delta=1e-5),
    }
    return Case((epsilon, epochs, 100 * batches, 100, delta), label(), slips)


@exercise(
    "The event “flagged” gives tpr ≤ e^ε × fpr. Write the inequality for “not flagged”.",
    "It is 1 − fpr ≤ e^ε × (1 − tpr). Solve each inequality for ε, and remember that both must "
    "hold.",
)
def shown(rng: Generator) -> Case:
    fpr, tpr = rng.uniform([0.02, 0.55], [0.45, 0.98])
    epsilon = brentq(lambda value: float(dp.max_tpr(fpr, epsilon=value)) - tpr, 0, 20)
    flagged = np.log(tpr / fpr)
    unflagged = np.log((1 - fpr) / (1 - tpr))
    slips = {
        "Also use the event “not flagged”, whose probabilities are 1 − fpr and 1 − tpr.": flagged,
        "Also use the event “flagged”, and return the larger of the two results.": unflagged,
        "That is e^ε. Return its natural logarithm.": np.exp(epsilon),
        "That inverts Yeom's bound, which is loose. Use the two inequalities.": np.log1p(tpr - fpr),
    }
    return Case((tpr, fpr), epsilon, slips)


@exercise(
    "There are two bounds, so each gets gamma = failure_probability / 2.",
    "There were m − k failures. The upper bound is 1 minus the lower bound for that count.",
    "Treat a count of 0 separately, both for the successes and for the failures.",
)
def rate_bounds(rng: Generator) -> Case:
    m = int(rng.integers(20, 200))
    k = int(rng.choice([0, m, int(rng.integers(1, m))], p=[0.2, 0.2, 0.6]))
    failure_probability = rng.uniform(0.01, 0.2)

    def bounds(gamma: float) -> np.ndarray:
        lower = brentq(lambda rate: binom.sf(k - 1, m, rate) - gamma, 0, 1) if k > 0 else 0
        upper = brentq(lambda rate: binom.cdf(k, m, rate) - gamma, 0, 1) if k < m else 1
        return np.array([lower, upper])

    answer = bounds(failure_probability / 2)
    slips = {
        "Each of the two bounds gets half of failure_probability.": bounds(failure_probability),
        "Return the lower bound first.": answer[::-1],
        "beta.ppf returns nan for a count of 0, whose lower bound is 0.": np.where(
            [k == 0, k == m], np.nan, answer
        ),
    }
    return Case((k, m, failure_probability), answer, slips)


_RUNS = 1000
_GAMES = 400
_FAILURE_PROBABILITY = 0.3


@exercise(
    "The thresholds come from scores[:200], and the counts come from scores[200:].",
    "Loop over the thresholds, and apply np.sum to a comparison with >.",
)
def separate_runs(rng: Generator) -> Case:
    scores = rng.normal(size=_RUNS).round(1)
    levels = np.sort(rng.uniform(0.05, 0.95, 4))
    first, others = scores[:200], scores[200:]

    def above(counted: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        return len(counted) - np.searchsorted(np.sort(counted), thresholds, side="right")

    thresholds = np.quantile(first, levels)
    slips = {
        "A score that equals the threshold is not above it.": np.sum(
            others[:, None] >= thresholds, axis=0
        ),
        "Do not count the 200 scores that chose the thresholds.": above(scores, thresholds),
        "Choose the thresholds on the first 200 scores only.": above(
            others, np.quantile(scores, levels)
        ),
    }
    return Case((scores, levels), above(others, thresholds), slips)


@build(
    "Start with one fixed threshold. Compute a lower bound on its TPR and an upper bound on its "
    "FPR, each with half of failure_probability. Put these two bounds into each inequality, and "
    "solve for ε.",
    "The best of many thresholds looks better than it is, because it was partly lucky. Choose a "
    "few thresholds on some of the runs, count on the other runs, and divide failure_probability "
    "among all the bounds that you compute.",
    "Use quantiles of the first 200 scores of both arrays as thresholds, including low and high "
    "ones. With the bounds from the other runs, return the logarithm of the largest "
    "(TPR − δ)/FPR or (1 − FPR − δ)/(1 − TPR), or 0 if none of these ratios exceeds 1.",
)
def measured(attempt: Attempt, rng: Generator) -> str:
    def bound(scores: np.ndarray, delta: float, failure_probability: float) -> float:
        result = attempt(*scores, delta, failure_probability)
        return float(numbers(result, (), "one finite number, the lower bound on ε"))

    def noise() -> np.ndarray:
        return rng.normal(size=(2, _RUNS))

    def one_sided() -> np.ndarray:
        """A third of the runs with Maria have very high scores. That is ε = 0 at δ = 1/3."""
        return noise() + np.where(rng.random((2, _RUNS)) < [[1 / 3], [0]], 10, 0)

    false_alarms = sum(bound(noise(), 0, _FAILURE_PROBABILITY) > 1e-9 for _ in range(_GAMES))
    # The allowance is three and a half standard deviations of the measured fraction.
    require(
        false_alarms < (_FAILURE_PROBABILITY + 0.08) * _GAMES,
        f"For an algorithm that ignores Maria, your bound was above 0 in {false_alarms} of "
        f"{_GAMES} tests, although the failure probability was {_FAILURE_PROBABILITY}. Use bounds "
        "on both rates, choose the thresholds on separate runs, and divide the failure "
        "probability among all your bounds.",
    )
    with attempt.separately():
        # Randomized response at ε = 1 has only two scores, so nearly all of them are tied.
        responses = rng.random((2, _RUNS)) < expit([[1], [-1]])
        epsilon = bound(responses.astype(float), 0, 1e-7)
        require(
            epsilon <= 1,
            f"Your bound was {epsilon:.2f} for an algorithm whose true ε is 1, and whose scores "
            "are 0 or 1. A score that equals the threshold must be flagged in both arrays or in "
            "neither, and ε is a natural logarithm.",
        )
        # Randomized response at this ε separates all of the runs with probability 1e-10.
        ceiling = logit(1e-10 ** (1 / (2 * _RUNS)))
        epsilon = bound(noise() + np.array([[20], [0]]), 0, 1e-10)
        require(
            epsilon <= ceiling,
            f"With a failure probability of 1e-10, your bound was {epsilon:.2f}, but even "
            f"perfectly separated scores from so few runs can show only {ceiling:.2f}. A smaller "
            "failure probability must give a smaller bound, and ε is a natural logarithm.",
        )
        epsilon = bound(one_sided(), 0.4, 0.001)
        require(
            epsilon < 0.5,
            f"Your bound was {epsilon:.2f} for an algorithm that has ε = 0 at the given δ of 0.4. "
            "Use delta in both inequalities.",
        )
    at_top = bound(one_sided(), 1e-5, 0.05)
    at_bottom = bound(-one_sided()[::-1], 1e-5, 0.05)
    weaker, stronger = sorted([at_top, at_bottom])
    # A bound that is always 0 is valid too, so every point needs a leak to be found.
    finds_leak = stronger > 0.5
    attempt.credit(1, "Your bound finds a leak, and raises few false alarms.", finds_leak)
    attempt.credit(1, "Your bound is valid in every test.", finds_leak and not attempt.faults)
    require(
        stronger > 2,
        f"A third of the scores in one array lay far from all the others, but your bound was only "
        f"{stronger:.2f}, and it must exceed 2. Try thresholds near both ends of the scores.",
    )
    attempt.credit(1, "Your valid bound exceeds 2 for one leak.", not attempt.faults)
    require(
        weaker > 2,
        "Your bound exceeds 2 when the revealing scores lie at one end, but not when they lie at "
        "the other. Use both inequalities, with low thresholds as well as high ones.",
    )
    return (
        f"For an algorithm that ignores Maria, your bound was above 0 in {false_alarms} of "
        f"{_GAMES} tests, which a failure probability of {_FAILURE_PROBABILITY} allows. For one "
        f"that often reveals her, your bound was {weaker:.1f}."
    )
