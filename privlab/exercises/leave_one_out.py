"""Checks and hints for lesson 19."""

from collections.abc import Mapping

import numpy as np
from scipy.linalg import eigvalsh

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
from privlab.exercises._processes import fit, random_records

questions = Questions(__file__)


@exercise(
    "The means with the record are k_star.T @ A @ y. Which labels give the means without it?",
    "Copy y, subtract α_i / A_ii from entry i of the copy, and compute the means again with the "
    "same A. Return the first means minus the second.",
)
def influence(rng: Generator) -> Case:
    X, y, noise = random_records(rng)
    queries = rng.normal(size=(4, 3))
    i = int(rng.integers(6))
    full = fit(X, y, noise)
    means_in, _ = full.predict(queries)
    means_out, _ = fit(X, y, noise, without=i).predict(queries)
    shift = (means_in - means_out).ravel()
    k = full.matrix(X, queries)
    A = full.precision
    slips = {
        "That replaces the label by 0. Replace it by its leave-one-out predictive mean.": (
            k.T @ A[:, i] * y[i]
        ),
        "That only removes the record's own term, but the other entries of α change too.": (
            k[i] * (A[i] @ y)
        ),
        "The label changes by α_i / A_ii, and not by α_i.": shift * A[i, i],
    }
    return Case((A, y, k, i), shift, slips)


@exercise(
    "Compute α = A @ y from all the records, and only then select the person's entries.",
    "With rows = np.flatnonzero(ids == person), invert A[np.ix_(rows, rows)], and multiply the "
    "inverse by α[rows].",
)
def group_residuals(rng: Generator) -> Case:
    X, y, noise = random_records(rng)
    people = rng.choice(900, 3, replace=False)
    ids = rng.permutation(people.repeat([3, 2, 1]))
    rows = np.flatnonzero(ids == people[0])
    means_out, _ = fit(X, y, noise, without=rows).predict(X[rows])
    A = fit(X, y, noise).precision
    alpha = (A @ y)[rows]
    block = np.ix_(rows, rows)
    slips = {
        "That leaves out one record at a time. Use the whole block, and not only its diagonal.": (
            alpha / A.diagonal()[rows]
        ),
        "That is a block of the inverse of A. Select the block first, and then invert it.": (
            np.linalg.inv(A)[block] @ alpha
        ),
        "Multiply by the inverse of the block, and not by the block itself.": A[block] @ alpha,
        "Those are the predictive means. Return the labels minus these means.": means_out.ravel(),
    }
    return Case((A, y, ids, people[0]), y[rows] - means_out.ravel(), slips)


def _kl(mean: np.ndarray, V: np.ndarray, other_mean: np.ndarray, other_V: np.ndarray) -> float:
    ratios = eigvalsh(V, other_V)
    shift = (mean - other_mean).ravel()
    return (np.sum(ratios - 1 - np.log(ratios)) + shift @ np.linalg.solve(other_V, shift)) / 2


@exercise(
    "Compute the matrix np.linalg.inv(V_in) @ V_out first. The number m is len(mean_in).",
    "With d = mean_in - mean_out, the last term is d @ np.linalg.inv(V_in) @ d / 2.",
)
def joint_kl(rng: Generator) -> Case:
    m = int(rng.integers(2, 5))
    mean_out, mean_in = rng.normal(size=(2, m))
    first, second = rng.normal(size=(2, m, m))
    V_in = first @ first.T + 0.5 * np.eye(m)
    V_out = V_in + second @ second.T
    slips = {
        "That is KL(P ‖ Q). Exchange “in” and “out”.": _kl(mean_in, V_in, mean_out, V_out),
        "That uses only the variances. Use the whole covariance matrices.": _kl(
            mean_out, np.diag(V_out.diagonal()), mean_in, np.diag(V_in.diagonal())
        ),
        "The term for the difference of the means is missing.": _kl(mean_in, V_out, mean_in, V_in),
    }
    return Case((mean_out, V_out, mean_in, V_in), _kl(mean_out, V_out, mean_in, V_in), slips)


@build(
    "Loop over the people. For each person, you need only their entries of y and α, and the block "
    "A[np.ix_(rows, rows)], where rows holds the positions of their records.",
    "In the formulas for one record, A_ii becomes that block, and 1/A_ii becomes the inverse of "
    "the block. A τ² that is added or subtracted becomes τ² I, because the noise terms are "
    "independent.",
    "V_in is τ² I − τ⁴ block, and V_out is inv(block) − τ² I. The labels cancel in d, which "
    "leaves inv(block) @ α[rows] − τ² α[rows].",
)
def user_level(attempt: Attempt, rng: Generator) -> str:
    people = rng.choice(900, 6, replace=False)
    owner = rng.permutation(np.arange(6).repeat([1, 1, 2, 3, 3, 4]))
    X = rng.normal(0, 2, (6, 3))[owner] + rng.normal(0, 0.6, (len(owner), 3))
    y = rng.normal(size=len(owner))
    noise = rng.uniform(0.05, 0.3)
    full = fit(X, y, noise)
    result = attempt(full.precision, y, noise, people[owner])
    require(
        isinstance(result, Mapping) and set(result) == set(people),
        "Return a dictionary with one entry for each distinct id.",
    )
    kls = numbers([result[person] for person in people], (6,), "one number for each person")

    def predictions(rows: np.ndarray) -> tuple:
        """Return the mean and covariance at these rows without them, and then with them."""
        return *fit(X, y, noise, without=rows).predict(X[rows]), *full.predict(X[rows])

    groups = [np.flatnonzero(owner == person) for person in range(6)]
    worlds = [predictions(rows) for rows in groups]
    right = [_kl(*world) for world in worlds]
    has_singles = np.allclose(kls[:2], right[:2], rtol=1e-4)
    attempt.credit(1, "The LOOD is right for people with one record.", has_singles)
    if np.allclose(kls, right, rtol=1e-4):
        return "For all six people, the LOOD agrees with the result of refitting the model."
    slips = {
        "That adds up the LOODs of single records. Leave out the person's records together.": [
            sum(_kl(*predictions(row)) for row in rows[:, None]) for rows in groups
        ],
        "That is the KL divergence in the other order. Exchange “in” and “out”.": [
            _kl(mean_in, V_in, mean_out, V_out) for mean_out, V_out, mean_in, V_in in worlds
        ],
        "The predictions are values of one function, so keep their covariances too.": [
            _kl(mean_out, np.diag(V_out.diagonal()), mean_in, np.diag(V_in.diagonal()))
            for mean_out, V_out, mean_in, V_in in worlds
        ],
        "Your V_out describes the labels. Subtract τ² I to obtain the covariance of f.": [
            _kl(mean_out, V_out + noise * np.eye(len(V_out)), mean_in, V_in)
            for mean_out, V_out, mean_in, V_in in worlds
        ],
    }
    rule_out(kls, slips)
    require(
        not has_singles,
        "The results are right for people with one record, but not for all the others. A_ii "
        "becomes the person's block of A, and dividing becomes multiplying by the block's inverse. "
        "A τ² that is added or subtracted becomes τ² I, and m is the number of records.",
    )
    raise Wrong(
        f"Id {people[0]} and id {people[1]} have one record each, with LOODs of {right[0]:.4g} "
        f"and {right[1]:.4g}, but you found {kls[0]:.4g} and {kls[1]:.4g}. Check your formulas "
        "for a single record first."
    )
