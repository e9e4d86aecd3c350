"""Find the record that two models differ by. Neither attack is given the record."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from privlab._utils.inputs import Seed, finite_array, generator, require_choice, require_count
from privlab._utils.products import matmul
from privlab.leave_one_out._kernels import require_smooth
from privlab.leave_one_out._process import GaussianProcess, Prediction

Ask = Callable[[np.ndarray], Prediction]
Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """A reconstruction is an attacker's estimate of the record by which two models differ.

    Attributes
    ----------
    record : ndarray of shape (features,)
        This is the estimate, scaled to ℓ2 norm √features.
    path : ndarray of shape (steps, features)
        These are the iterates of the best search, from its random start to `record`.
    queries : int
        This counts the queries of all the searches together, or the probes in
        `reconstruct_from_means`.
    """

    record: np.ndarray = field(repr=False)
    path: np.ndarray = field(repr=False)
    queries: int


def reconstruct(
    ask_with: Ask,
    ask_without: Ask,
    n_features: int,
    *,
    objective: str = "kl",
    starts: int = 2,
    random_state: Seed = None,
) -> Reconstruction:
    """Reconstruct a record by searching for the query that best distinguishes two models.

    The search assumes that the record has ℓ2 norm √n_features.

    Parameters
    ----------
    ask_with : callable
        This queries the model that was trained with the record. Like `GaussianProcess.answer`, it
        maps one query to a `Prediction`.
    ask_without : callable
        This queries the model that was trained without the record, in the same way.
    n_features : int
        This is the number of features, at least 2.
    objective : {"kl", "mean_distance"}
        "kl" divides the difference between the means by the standard deviation of the model with
        the record. "mean_distance" ignores the variances.
    starts : int
        The best result from this many random starts is kept, because a search can end at a local
        maximum.
    random_state : int, Generator or None
        This seeds the starting points of the search.

    Returns
    -------
    Reconstruction
        Its `record` has shape (n_features,).

    Examples
    --------
    >>> from privlab import leave_one_out as loo
    >>> task, settings = loo.photo_task("digits"), {"kernel": loo.RBF(8), "noise_variance": 0.05}
    >>> whole, less = (loo.GaussianProcess(task.X[i:], task.y[i:], **settings) for i in (0, 1))
    >>> guess = loo.reconstruct(whole.answer, less.answer, 64, random_state=0).record
    >>> round(float(guess @ task.X[0] / 64), 2)  # the cosine with the left-out row
    1.0
    """
    require_choice(objective, "objective", ("kl", "mean_distance"))
    require_count(n_features, "n_features", least=2)
    if not (callable(ask_with) and callable(ask_without)):
        raise TypeError("ask_with and ask_without must be functions, such as a process's .answer")
    require_count(starts, "starts")
    beginnings = generator(random_state).normal(size=(starts, n_features))
    first = _on_sphere(beginnings[0])
    shifts = np.abs(ask_with(first).mean - ask_without(first).mean)
    if not shifts.any():
        raise ValueError(
            "the two models give the same mean at a random query, so there is no slope to climb: "
            "they are the same model, or the kernel's length scale is too short"
        )
    output = shifts.argmax()

    def signed_root(q: np.ndarray) -> tuple[float, np.ndarray]:
        """Its square ranks queries as the objective does, and it can also pass through 0."""
        inside = ask_with(q)
        outside = ask_without(q)
        shift = inside.mean[output] - outside.mean[output]
        slope = inside.mean_gradient[output] - outside.mean_gradient[output]
        if objective == "mean_distance":
            return shift, slope
        deviation = np.sqrt(inside.variance)
        slope -= shift * inside.variance_gradient / (2 * inside.variance)
        return shift / deviation, slope / deviation

    return _best_climb(signed_root, beginnings)


def reconstruct_from_means(
    without: GaussianProcess, probes: ArrayLike, means: ArrayLike, *, random_state: Seed = None
) -> Reconstruction:
    """Reconstruct a record from the other records and the victim's means at fixed probes.

    A record x shifts those means by a multiple of the posterior covariance between the probes and
    x. The attack therefore searches for the x, of ℓ2 norm √features, whose covariances are parallel
    to the shift. It can end at a local maximum, and does not report whether it succeeded.

    Parameters
    ----------
    without : GaussianProcess
        This is fitted on all the other records, with the victim's kernel and noise variance. It
        needs one output, and an `RBF`, `Matern`, `NNGP` or `Correlation` kernel.
    probes : array-like of shape (probes, features)
        These are the points at which the victim was queried.
    means : array-like of shape (probes,) or (probes, 1)
        These are the victim's posterior means at the probes.
    random_state : int, Generator or None
        This seeds the starting points of the search.

    Returns
    -------
    Reconstruction
        Its `record` has shape (features,).
    """
    kernel = require_smooth(without.kernel)
    Q = without.checked_queries(probes)
    cross = without.matrix(Q, without.X)
    seen = finite_array(means, "means", [1, 2])
    if seen.size != len(Q) or without.alpha.shape[1] != 1:
        raise ValueError(
            f"means must hold one output for each of {len(Q)} probes, not {seen.shape}"
        )
    shift = seen.ravel() - cross @ without.alpha[:, 0]
    smoother = matmul(cross, without.precision)
    if np.allclose(shift, 0, atol=1e-12):
        raise ValueError("means are those of the known records, so no record has been added")
    shift /= np.linalg.norm(shift)
    points = np.vstack([Q, without.X])
    squares = np.vecdot(points, points)

    def cosine(x: np.ndarray) -> tuple[float, np.ndarray]:
        k, by_product, by_square = kernel.of_products(
            points @ x, np.array([x @ x]), squares, len(x)
        )
        covariance = k[: len(Q)] - smoother @ k[len(Q) :]
        length = np.linalg.norm(covariance)
        value = shift @ covariance / length
        pull = (shift - value * covariance / length) / length
        pull = np.append(pull, -pull @ smoother)
        return value, (pull * by_product) @ points + 2 * (pull @ by_square) * x

    best = _best_climb(cosine, generator(random_state).normal(size=(2, Q.shape[1])))
    return Reconstruction(best.record, best.path, queries=len(Q))


def _best_climb(objective: Objective, starts: np.ndarray) -> Reconstruction:
    # The record may have pulled the mean up or down.
    runs = [_climb(objective, sign, start) for start in starts for sign in (1, -1)]
    _, path, _ = max(runs, key=lambda run: run[0])
    return Reconstruction(path[-1], path, queries=sum(run[2] for run in runs))


def _climb(objective: Objective, sign: int, start: np.ndarray) -> tuple[float, np.ndarray, int]:
    # So that the optimizer's tolerances do not depend on how faint the record is.
    scale = sign / np.linalg.norm(objective(_on_sphere(start))[1])

    def downhill(free: np.ndarray) -> tuple[float, np.ndarray]:
        q = _on_sphere(free)
        value, slope = objective(q)
        along_sphere = (slope - (slope @ q) * q / len(q)) * np.sqrt(len(q) / (free @ free))
        return -scale * value, -scale * along_sphere

    path = [_on_sphere(start)]
    result = minimize(
        downhill,
        start,
        jac=True,
        method="L-BFGS-B",
        callback=lambda free: path.append(_on_sphere(free)),
        options={"maxiter": 200, "ftol": 1e-7},
    )
    return sign * objective(path[-1])[0], np.array(path), result.nfev + 2


def _on_sphere(free: np.ndarray) -> np.ndarray:
    return free * np.sqrt(len(free) / (free @ free))
