"""Checks and hints for lesson 13."""

from itertools import product

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import expit

from privlab.dp import minimum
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
    "Stationarity says that b + 2λw + z = 0, where b is the sum of all the per-example gradients.",
    "Solve that equation for b, and subtract loss_gradient(X_rest, y_rest, w).",
)
def leaked_tilt(rng: Generator) -> Case:
    X = rng.normal(size=(30, 3))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    y = rng.choice([-1, 1], 30)
    lam = rng.uniform(0.6, 3)
    z = rng.normal(size=3)
    signed = X * y[:, None]
    w = minimum(signed, lam, z)
    gradient = -signed[0] * expit(-signed[0] @ w)
    slips = {
        "The gradient of λ‖w‖² is 2λw.": gradient + lam * w,
        "The term z · w adds z to the gradient of the objective.": gradient + z,
        "Subtract the gradients of the records that the attacker knows.": -(2 * lam * w + z),
    }
    return Case((X[1:], y[1:], w, lam, z), gradient, slips)


@exercise(
    "The noise has mean 0, so its expected squared norm is the sum of the p weights' variances.",
    "Set that sum equal to p(p + 1)s², solve for the scale s, and then use s = 1/(λε).",
)
def many_releases(rng: Generator) -> Case:
    count = rng.integers(4, 8)
    p = rng.integers(3, 7)
    epsilon = rng.uniform(2, 5)
    releases = rng.normal(size=p) + rng.normal(0, 0.1, (count, p))
    # Two releases differ by two independent noises.
    square = pdist(releases, "sqeuclidean").mean() / 2
    lam = np.sqrt(p * (p + 1) / square) / epsilon
    slips = {
        "Compute the variances with ddof=1.": lam * np.sqrt(count / (count - 1)),
        "Take the sum of the weights' variances, and not their mean.": lam * np.sqrt(p),
        "That is the scale s. Solve s = 1/(λε) for λ.": 1 / (lam * epsilon),
        "Take p from the shape of `releases`. It is not 29 here.": np.sqrt(870 / square) / epsilon,
    }
    return Case((releases, epsilon), lam, slips)


@exercise(
    "Dividing a row by its own norm gives it norm 1, and dividing it by 1 leaves it unchanged.",
    "np.maximum(1, norms) holds the right divisor for each row.",
)
def clip_records(rng: Generator) -> Case:
    directions = rng.normal(size=(5, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    sizes = np.append(rng.uniform(0.2, 0.9, 2), rng.uniform(1.5, 4, 3))
    norms = rng.permutation(sizes)[:, None]
    X = directions * norms
    slips = {
        "A row whose norm is below 1 must stay unchanged.": directions,
        "Clipping each entry does not bound the norm by 1. Scale the whole row.": X.clip(-1, 1),
        "Dividing by the largest norm lets one record change all the others.": X / norms.max(),
    }
    return Case((X,), directions * np.minimum(norms, 1), slips)


@exercise(
    "Divide the equation by 2, and collect the two terms that contain w.",
    "The equation becomes (XᵀX + λI) w = Xᵀy, where I is the identity matrix.",
)
def solve_sums(rng: Generator) -> Case:
    p = int(rng.integers(3, 6))
    X = rng.normal(size=(40, p))
    symmetric = X.T @ X
    noise = rng.normal(size=(p, p))
    noisy_xx = symmetric + noise - noise.T
    lam = rng.uniform(2, 8)
    w = rng.normal(size=p)
    noisy_xy = symmetric @ w + lam * w
    penalty = lam * np.eye(p)
    matrices = {
        "First average the noisy matrix and its transpose.": noisy_xx + penalty,
        "All three terms have a factor of 2, so add λ and not 2λ.": symmetric + 2 * penalty,
        "Add λ only to the diagonal of the matrix.": symmetric + lam,
        "The equation also contains the term with λ.": symmetric,
    }
    slips = {advice: np.linalg.solve(matrix, noisy_xy) for advice, matrix in matrices.items()}
    return Case((noisy_xx, noisy_xy, lam), w, slips)


@build(
    "First clip each record by itself, both its features and its y. Then release the two sums. "
    "Solving for w is post-processing, so it needs no budget.",
    "One record adds x xᵀ to the first sum and y x to the second. How large can the norm of each "
    "term be after clipping? A replacement removes one such term and adds another.",
    "Clip each x to norm 1, and each y to the range from −1 to 1. Release each sum with a "
    "sensitivity of 2 and half of epsilon. Then solve (XᵀX + λI) w = Xᵀy with the noisy sums and a "
    "small λ, such as 10.",
)
def least_squares(attempt: Attempt, rng: Generator) -> str:
    def run(table: np.ndarray, epsilon: float, release: Release) -> np.ndarray:
        result = attempt(table[:, :-1], table[:, -1], epsilon, release)
        return numbers(result, (4,), "a weight for each column")

    truth = rng.normal(size=4)
    truth /= np.linalg.norm(truth)
    X = rng.normal(0, 0.3, (20_000, 4))
    table = np.column_stack([X, X @ truth + rng.normal(0, 0.1, len(X))])
    first, second, *_, target = np.eye(5)
    across, along = np.array([[1, 1, 1, 1, 0], [1, -1, 1, -1, 0]]) / 2
    pairs = [(across + target, hers) for hers in (across - target, along + target, np.zeros(5))]
    # A triangle of XᵀX moves most along the axes, and both sums together at 60°.
    tilted = (first + 3**0.5 * second) / 2
    pairs += [(first + target, hers) for hers in (second + target, tilted - target)]
    test = PrivacyTest(run, rng.uniform(0.2, 0.5), 2, rng)
    with attempt.separately():
        for rows in (500, 5, len(table) - 1):
            for length, size, (record, replacement) in product((1, 1000), (1, 1000), pairs):
                # The row and the target grow separately, since a method may limit only one of them.
                scales = np.repeat([length, size], [4, 1])
                test.replace(table[:rows], scales * record, scales * replacement)
            # The number of rows is public here, so it stays the same.
            test.unrelated(table[: rows + 1], rng.normal(size=(rows + 1, 5)))
        test.require_use_of_data(table, table * [1, 1, 1, 1, -1])
        attempt.credit(2, NO_LEAK)

    error = np.median([np.linalg.norm(run(table, 1.0, Release(2, rng)) - truth) for _ in range(7)])
    require(
        error < 0.15,
        f"The tests found no leak, but the median error of your weights is {error:,.0%}, and it "
        "must be below 15%. Is a sensitivity or your λ needlessly large?",
    )
    attempt.credit(1, "The median error of your weights is below 15%.")
    return f"On a new data set, the median error of your weights is {error:.1%}. {NO_PROOF}"
