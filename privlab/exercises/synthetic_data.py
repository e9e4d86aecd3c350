"""Checks and hints for lesson 29."""

import numpy as np
from scipy.stats import binom
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import CategoricalNB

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
    "What is the probability that one synthetic record lacks the pair?",
    "The records are independent, so multiply to find the probability that all of them lack it.",
)
def appears(rng: Generator) -> Case:
    n = int(rng.integers(500, 2000))
    size = int(rng.integers(500, 4000))
    chance = binom.sf(0, size, 1 / n)
    slips = {
        "That is the expected number of records with the pair, and not a probability.": size / n,
        "That is the probability that the pair never appears.": 1 - chance,
    }
    return Case((n, size), chance, slips)


@exercise(
    "Start from an array of zeros whose shape comes from `sizes`, and not from the records.",
    "Each record adds 1 to the cell `[record[0], record[j]]`.",
)
def count_pairs(rng: Generator) -> Case:
    sizes = [int(rng.integers(2, 4)), *rng.integers(5, 8, 3).tolist()]
    j = int(rng.integers(1, len(sizes)))
    # The last value of column j never occurs.
    limits = np.array(sizes) - (np.arange(len(sizes)) == j)
    records = rng.integers(limits, size=(60, len(sizes)))
    edges = [np.arange(sizes[column] + 1) for column in (0, j)]
    counts = np.histogram2d(records[:, 0], records[:, j], edges)[0]
    slips = {
        "A value that never occurs needs its cells too. Take the shape from `sizes`.": (
            counts[:, :-1]
        ),
        "A repeated pair was counted only once. Use a loop or `np.add.at`.": np.minimum(counts, 1),
        "The values of column 0 belong in the rows of the result.": counts.T,
    }
    return Case((records, sizes, j), counts, slips)


@exercise(
    "`np.maximum(noisy_counts, 0)` replaces the negative counts by 0.",
    "Fill each row whose sum is 0 with ones. Then divide by `sum(axis=1, keepdims=True)`.",
)
def normalize(rng: Generator) -> Case:
    noisy = rng.uniform(1, 20, (3, int(rng.integers(4, 7))))
    empty, mixed = rng.choice(3, 2, replace=False)
    noisy[empty] *= -1
    noisy[mixed, rng.integers(noisy.shape[1])] *= -1
    weights = np.where(noisy > 0, noisy, 0)
    weights[empty] = 1
    probabilities = np.array([row / sum(row) for row in weights])
    undefined = probabilities.copy()
    undefined[empty] = np.nan
    slips = {
        "A row without a positive count needs equal probabilities.": undefined,
        "Replace a negative count by 0, and not by its absolute value.": (
            abs(noisy) / abs(noisy).sum(axis=1, keepdims=True)
        ),
        "Divide each row by its own sum, and not by the total.": weights / weights.sum(),
    }
    return Case((noisy,), probabilities, slips)


_SIZES = [2, 3, 4, 5, 3, 6, 4]
_ROWS = 3000


def _people(rng: Generator, count: int) -> np.ndarray:
    """Each column says a little about the label, so a good model needs them all."""
    labels = rng.random(count) < 0.3
    chances = np.where(labels, 0.62, 0.38)
    columns = [rng.permutation(size)[rng.binomial(size - 1, chances)] for size in _SIZES[1:]]
    return np.column_stack([labels, *columns])


@build(
    "Make column 0 the parent of every other column. You then need one marginal for each of those "
    "columns, which you can count as in Exercise 2.",
    "A record is in one cell of each marginal, so each has sensitivity 1, and they must divide ε "
    "among them. Release every cell, and turn the noisy counts into probabilities as in "
    "Exercise 3.",
    "Draw column 0 from the row totals of the noisy marginals, and never from the real records. "
    "Then draw each other column from the row of its marginal that belongs to the drawn value.",
)
def star(attempt: Attempt, rng: Generator) -> str:
    seed = rng.integers(2**31)

    def run(rows: np.ndarray, epsilon: float, release: Release) -> np.ndarray:
        result = attempt(rows, _SIZES, _ROWS, epsilon, release, np.random.default_rng(seed))
        table = numbers(result, (_ROWS, len(_SIZES)), "`n_synthetic` records with all columns")
        is_in_schema = (table % 1 == 0) & (table >= 0) & (table < _SIZES)
        require(is_in_schema.all(), "Column j must hold whole numbers from 0 to sizes[j] - 1.")
        return table.astype(int)

    people, others = np.split(_people(rng, 12_000), [4000])
    newcomer = np.array(_SIZES) - 1
    test = PrivacyTest(run, rng.uniform(0.2, 0.5), 1, rng)
    with attempt.separately():
        for rows in (np.zeros_like(people[:3]), people[:40], people, people[:0]):
            test.add(rows, newcomer)
        for count in (0, 3, 300, 4000, 30_000):
            test.unrelated(people, _people(rng, count))
        test.require_use_of_data(people, np.zeros_like(people))
        attempt.credit(2, NO_LEAK)

    def auc(table: np.ndarray) -> float:
        if len(set(table[:, 0])) < 2:
            return 0.5
        model = CategoricalNB(min_categories=_SIZES[1:]).fit(table[:, 1:], table[:, 0])
        return roc_auc_score(others[:, 0], model.predict_proba(others[:, 1:])[:, 1])

    synthetic = auc(run(people, 1.0, Release(1, rng)))
    real = auc(people)
    report = (
        f"A model that is trained on your records has an AUC of {synthetic:.2f}, and the real "
        f"records give {real:.2f}."
    )
    require(synthetic > real - 0.02, f"{report} Preserve how each column depends on column 0.")
    attempt.credit(1, "Your records train a model almost as well as the real ones.")
    return f"{report} {NO_PROOF}"
