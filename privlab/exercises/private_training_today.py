"""Checks and hints for lesson 34."""

import numpy as np
from scipy.stats import kurtosis

from privlab import dp
from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    parts,
    require,
)
from privlab.exercises._neighbors import NO_PROOF

questions = Questions(__file__)


@exercise(
    "The number of steps in an epoch is n / batch_size, rounded up.",
    "In s steps with sampling rate q, a record is included s × q times on average. For one epoch, "
    "this product must equal 1.",
)
def really_ran(rng: Generator) -> Case:
    batch = 100 * int(rng.integers(2, 9))
    epochs = int(rng.integers(2, 9))
    sigma = 3.0
    full = int(rng.integers(2, 6))
    n = full * batch + int(rng.choice([0, 10, 40, 90]))
    steps = len(range(0, n, batch))

    def spent(rate: float, steps_per_epoch: int) -> float:
        total = epochs * steps_per_epoch
        return dp.epsilon(noise_multiplier=sigma, sample_rate=rate, steps=total, delta=1e-5)

    slips = {
        "The sampling rate is 1 / (steps per epoch), not batch_size / n.": spent(batch / n, steps),
        "The shorter last batch also counts as a step.": spent(1 / full, full),
        "If batch_size divides n, there is no shorter batch.": spent(1 / (full + 1), full + 1),
        "The accountant needs the total number of steps, not of epochs.": spent(1 / steps, 1),
    }
    return Case((n, batch, epochs, sigma), spent(1 / steps, steps), slips)


def _all_directions(X: np.ndarray) -> np.ndarray:
    """The right singular vectors of X are the eigenvectors of XᵀX, with the largest first."""
    rows = np.linalg.svd(X, full_matrices=False).Vh
    return rows * np.sign(rows[:, :1])


@exercise(
    "The sum of the outer products is one matrix product, X.T @ X.",
    "Transpose the array of eigenvectors to get them as rows, and reverse the order of those rows.",
    "Keep the first k rows, and multiply each by the sign of its first entry.",
)
def directions(rng: Generator) -> Case:
    X = rng.normal(1, 2, size=(12, 5))
    k = int(rng.integers(2, 5))
    rows = _all_directions(X)
    slips = {
        "These have the smallest eigenvalues, which np.linalg.eigh returns first.": rows[::-1][:k],
        "Reverse the rows, so that the largest eigenvalue comes first.": rows[:k][::-1],
        "Do not center the records in this exercise.": _all_directions(X - X.mean(axis=0))[:k],
    }
    return Case((X, k), rows[:k], slips)


@exercise(
    "Transposing a matrix moves the entries above its diagonal to their mirror positions.",
    "Add two triangular matrices, only one of which contains the diagonal.",
)
def mirror(rng: Generator) -> Case:
    size = int(rng.integers(3, 6))
    Z = rng.normal(size=(size, size))
    row, column = np.indices(Z.shape)
    symmetric = np.where(row <= column, Z, Z.T)
    slips = {
        "You have added the diagonal twice.": np.triu(Z) + np.triu(Z).T,
        "Averaging Z with its transpose changes the entries above the diagonal.": (Z + Z.T) / 2,
        "You have kept the lower triangle instead of the upper one.": Z + Z.T - symmetric,
        "The entries below the diagonal are still zero.": np.triu(Z),
    }
    return Case((Z,), symmetric, slips)


_WIDTH = 30
_KEPT = 3


def _pooled_deviation(runs: np.ndarray) -> float:
    """Measure how much the entries vary from one run to the next."""
    return np.sqrt(runs.var(axis=0, ddof=1).mean())


@build(
    "Clip each record as DP-SGD clips a gradient, by dividing it by max(1, norm / C).",
    "One record adds the outer product x xᵀ to the matrix. As in lesson 14, the squares of its "
    "entries add up to ‖x‖² × ‖x‖². After clipping, the sensitivity is therefore C².",
    "Draw noise for the upper triangle, including the diagonal, and mirror it. Then apply "
    "np.linalg.eigh to the noisy matrix, and return the last k columns as rows.",
)
def components(attempt: Attempt, rng: Generator) -> str:
    C = rng.uniform(3, 5)
    sigma = rng.uniform(2, 4)

    def release(X: np.ndarray) -> np.ndarray:
        matrix, rows = parts(attempt(X, _KEPT, C, sigma, rng), 2, "the matrix and the directions")
        noisy = numbers(matrix, (_WIDTH, _WIDTH), "a matrix of shape (p, p)")
        V = numbers(rows, (_KEPT, _WIDTH), "the k directions as rows")
        require(np.allclose(noisy, noisy.T), "The noisy matrix must be symmetric.")
        leading = np.linalg.eigh(noisy).eigenvectors[:, -_KEPT:]
        require(
            np.allclose(V.T @ V, leading @ leading.T, atol=1e-4),
            "Return the unit eigenvectors of the noisy matrix with the largest eigenvalues, "
            "without taking absolute values. The eigenvectors of the exact matrix would leak.",
        )
        return noisy

    noise = np.array([release(np.zeros((5, _WIDTH))) for _ in range(20)]) / (sigma * C**2)
    triangle = noise[:, *np.triu_indices(_WIDTH, 1)]
    on_diagonal = _pooled_deviation(noise.diagonal(0, 1, 2))
    elsewhere = _pooled_deviation(triangle)
    with attempt.separately():
        # Averaging a whole matrix of noise with its transpose is private too.
        require(
            on_diagonal > 0.85 and elsewhere > 0.95 / np.sqrt(2),
            "There is too little noise. If x has norm C, what is the norm of the vector of all the "
            "entries of x xᵀ? Each call also needs fresh noise, including on the diagonal.",
        )
        require(
            on_diagonal < 2.3 and elsewhere < 1.6,
            "There is far more noise than the sensitivity needs.",
        )
        # Independent entries put noise in every direction, and so leave few eigenvalues near 0.
        is_spread = np.median(np.abs(np.linalg.eigvalsh(noise))) > 0.6 * elsewhere * np.sqrt(_WIDTH)
        require(
            is_spread and abs(kurtosis(triangle, axis=None)) < 0.5,
            "Each entry of the upper triangle needs its own independent Gaussian noise.",
        )
        attempt.credit(1, "You add independent Gaussian noise of the right size.")

    direction = np.linalg.qr(rng.normal(size=(_WIDTH, 1))).Q.ravel()
    short = np.full(20_000, C / 2)
    long = np.full(20_000, 100 * C)
    mixed = np.hstack([100 * C, short, 100 * C])
    for lengths, advice in (
        (short, "Do not center the records, scale those of norm below C, or divide by n."),
        (long, "A record of norm above C must be scaled to norm C, as a whole vector."),
        (mixed, "Clip each record separately, whatever the norms of the other records are."),
    ):
        expected = np.sum(np.minimum(lengths, C) ** 2) * np.outer(direction, direction)
        residual = (release(np.outer(lengths, direction)) - expected) / (sigma * C**2)
        require(np.abs(residual).max() < 15, advice)
        require(
            residual.std() > 0.8 * elsewhere,
            "The noise is too small on a large data set. Its standard deviation must depend only "
            "on C and sigma, and not on the records or their number.",
        )
    attempt.credit(1, "You clip each record, and return the noisy matrix's directions.")
    return f"The records are clipped, and the noise matches the sensitivity. {NO_PROOF}"
