"""Checks and hints for lesson 20."""

import numpy as np
from scipy.spatial.distance import cdist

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
)
from privlab.exercises._processes import fit, random_records

questions = Questions(__file__)

_NEEDS_A_MATRIX = "Pass a matrix with p columns and a query in each row, such as query[None]."


@exercise(
    "Compute the fraction v_out / (v_out + noise), and solve the equation for the label.",
    "Divide mean_in − mean_out by that fraction, and add mean_out.",
)
def label(rng: Generator) -> Case:
    X, y, noise = random_records(rng)
    mean_in = fit(X, y, noise).answer(X[0]).mean[0]
    outside = fit(X, y, noise, without=0).answer(X[0])
    mean_out = outside.mean[0]
    v = outside.variance
    multiplied = mean_out + (mean_in - mean_out) * v / (v + noise)
    slips = {
        "That is the residual. Add mean_out to obtain the label.": y[0] - mean_out,
        "Divide the shift by v_out / (v_out + noise), instead of multiplying.": multiplied,
        "The label can be any real number, so do not round it to ±1.": np.sign(y[0]),
    }
    return Case((mean_in, mean_out, v, noise), y[0], slips)


@exercise(
    "Evaluate the objective at the query, and at each row of query + h * np.eye(len(query)).",
    "Subtract the value at the query from each of the other values, and divide by h.",
)
def finite_differences(rng: Generator) -> Case:
    p = rng.integers(3, 7)
    weights = rng.uniform(0.5, 2, p) * rng.choice([-1, 1], p)
    query = rng.uniform(-1, 1, p)

    def objective(queries: np.ndarray) -> np.ndarray:
        require(np.shape(queries)[1:] == (p,), _NEEDS_A_MATRIX)
        return np.exp(queries) @ weights

    gradient = weights * np.exp(query)
    slips = {"Those are the increases in the value. Divide them by h.": 1e-6 * gradient}
    return Case((objective, query), gradient, slips)


@exercise(
    "A maximum of a function is a minimum of its negative. Write a function that returns both the "
    "value and the gradient with their signs reversed.",
    "Call minimize on that function once for each start. The best result has the smallest "
    "result.fun, and you return its result.x.",
    tolerance=1e-3,
)
def several_starts(rng: Generator) -> Case:
    peaks = rng.uniform(2, 4, (3, 3)) + 10 * np.arange(3)[:, None]
    heights = rng.permutation(3) + 1.0
    starts = peaks + rng.uniform(0.3, 1, (3, 3))

    def value_and_gradient(query: np.ndarray) -> tuple[float, np.ndarray]:
        require(np.shape(query) == (3,), "Pass value_and_gradient one query, as a vector.")
        values = heights - np.sum((query - peaks) ** 2, axis=1)
        return values.max(), 2 * (peaks[values.argmax()] - query)

    slips = {
        "That is the lowest maximum. Keep the smallest result.fun.": peaks[heights.argmin()],
        "That is a start. Return the query at which its search ends.": starts[heights.argmax()],
    }
    return Case((value_and_gradient, starts), peaks[heights.argmax()], slips)


class _VarianceService:
    """This Gaussian process gives only its variances, for a limited number of rows."""

    def __init__(self, X: np.ndarray) -> None:
        self._X = X
        self._A = np.linalg.inv(self._kernel(X) + 0.05 * np.eye(len(X)))
        self._rows_left = 20_000

    def _kernel(self, queries: np.ndarray) -> np.ndarray:
        return np.exp(-cdist(self._X, queries, "sqeuclidean") / 8)

    def _variances(self, queries: np.ndarray) -> np.ndarray:
        k = self._kernel(queries)
        return 1 - np.sum(k * (self._A @ k), axis=0)

    def __call__(self, queries: np.ndarray) -> np.ndarray:
        require(np.shape(queries)[1:] == self._X.shape[1:], _NEEDS_A_MATRIX)
        self._rows_left -= len(queries)
        require(self._rows_left >= 0, "Each model answers only 20,000 rows.")
        return self._variances(queries)


@build(
    "The LOOD increases with u_*, and u_* can be computed from the two variances alone.",
    "Maximize v_out / v_in − 1. Estimate its gradient by finite differences with h = 1e-6, and "
    "send all the changed queries in one matrix.",
    "Evaluate 500 random queries, and start from the best three. Run scipy.optimize.minimize on "
    "the negative of your objective from each, and keep the best result.",
)
def variances_only(attempt: Attempt, rng: Generator) -> str:
    errors = []
    relative_heights = []
    false_peaks = 0
    nudges = 0.05 * np.vstack([np.eye(6), -np.eye(6)])
    for _ in range(20):
        X = rng.normal(size=(60, 6))
        inside = _VarianceService(X)
        outside = _VarianceService(X[1:])
        guess = numbers(attempt(inside, outside, 6, rng), (6,), "the record, as p numbers")
        errors.append(np.linalg.norm(guess - X[0]))
        points = np.vstack([guess, guess + nudges, X[0]])
        v_in = inside._variances(points)
        v_out = outside._variances(points)
        is_peak = (v_out - v_in)[:-1].argmax() == 0
        if is_peak and errors[-1] > 0.05:
            false_peaks += 1
        heights = 1 - v_in / v_out
        relative_heights.append(heights[0] / heights[-1])
    hits = np.sum(np.array(errors) <= 0.05)
    attempt.credit(1, "You reconstruct at least 2 of the 20 records.", hits >= 2)
    attempt.credit(1, "You reconstruct at least 10 of the 20 records.", hits >= 10)
    if hits >= 17:
        return f"From the variances alone, your attack reconstructed {hits} of 20 records."
    report = f"You came within 0.05 for {hits} of 20 victims, and the target is 17."
    require(
        false_peaks < 12,
        f"{report} Your guesses are peaks of v_out − v_in, which favors queries where the variance "
        "is large anyway. Compare the two variances by their ratio.",
    )
    require(
        not hits,
        f"{report} The other searches end at lower local maxima, or stop early. Start from several "
        "good queries, and keep the best result.",
    )
    require(
        np.median(relative_heights) > 0.05,
        f"{report} Maria's record hardly changes the variance at your guesses. Are you minimizing "
        "what you should maximize?",
    )
    raise Wrong(
        f"{report} Your median distance from her features is {np.median(errors):.2g}. Continue "
        "each search until it reaches a maximum, with gradients from finite differences."
    )
