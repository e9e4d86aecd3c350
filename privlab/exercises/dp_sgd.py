"""Checks and hints for lesson 14."""

from typing import Any

import numpy as np
from scipy.special import expit
from scipy.stats import kurtosis

from privlab import dp
from privlab.exercises._kit import (
    Attempt,
    Callable,
    Case,
    Generator,
    Questions,
    Wrong,
    build,
    exercise,
    numbers,
    parts,
    require,
    rule_out,
)
from privlab.exercises._neighbors import NO_PROOF

questions = Questions(__file__)


@exercise(
    "Each entry of Z has mean 0 and variance (σC)², so its expected square is (σC)². The "
    "expected squared norm is the sum of these over all the entries.",
    "Take the square root, and set it equal to the norm of the clipped sum, which is B × C.",
)
def break_even(rng: Generator) -> Case:
    weights = int(rng.integers(1000, 50_000))
    sigma = rng.uniform(0.6, 0.9)
    C = rng.uniform(3, 5)
    batch = np.linalg.norm(np.full(weights, sigma * C)) / C
    slips = {
        "The norm of the clipped sum is proportional to C too, so C cancels.": batch * C,
        "The noise is proportional to C too, so C cancels.": batch / C,
        "That is the result for one weight, but Z has an entry for every weight.": sigma,
        "Add the variances of the entries, and then take the square root.": sigma * weights,
    }
    return Case((weights, sigma, C), batch, slips)


@exercise(
    "Let one record have the rows h and r, and another h′ and r′. In this layer, their dot "
    "product is the sum over j and k of h[j] r[k] h′[j] r′[k]. Write it as a product of two sums.",
    "H @ H.T holds h · h′ for every pair of records, and R @ R.T holds r · r′.",
)
def dot_products(rng: Generator) -> Case:
    layers = [(rng.normal(size=(4, a)), rng.normal(size=(4, b))) for a, b in ((3, 5), (6, 2))]
    first, last = (np.einsum("ij,ik->ijk", h, r).reshape(4, -1) for h, r in layers)
    gradients = np.hstack([first, last])
    matrix_product = sum(h @ h.T @ r @ r.T for h, r in layers)
    slips = {
        "Add up the contributions of all the layers.": last @ last.T,
        "Multiply the two matrices entry by entry, with * and not with @.": matrix_product,
    }
    return Case((layers,), gradients @ gradients.T, slips)


# Under this σ, single gradients can be read off the weights.
_QUIET = 0.01
_ETA = 0.5
# With these three, each usual mistake changes the size of the noise by a factor of its own.
_CLIP = 3.0
_SIGMA = 5.0
_RATE = 0.5


def _train(
    attempt: Attempt, rng: Generator, *problem: Any, q: float, n: int, sigma: float, steps: int
) -> np.ndarray:
    """Return the learner's final weights, on a budget that allows this many steps.

    `problem` holds the function for the gradients, the data and the starting weights.
    """
    budget = (_spent(sigma, q, steps) + _spent(sigma, q, steps + 1)) / 2
    result = attempt(*problem, q, n, _CLIP, sigma, _ETA, budget, rng)
    w, taken = parts(result, 2, "the weights and the number of steps")
    taken = numbers(taken, (), "the number of steps")
    report = f"This call's epsilon allows {steps} steps, and you took {taken:g}."
    require(taken <= steps, f"{report} Ask the accountant about the next step before you take it.")
    require(taken == steps, f"{report} Give the accountant q and sigma, and use the whole budget.")
    return numbers(w, problem[-1].shape, "the weights, in the shape of w")


def _spent(sigma: float, q: float, steps: int) -> float:
    return dp.epsilon(noise_multiplier=sigma, sample_rate=q, steps=steps, delta=1e-5)


def _squared_distance_gradients(w: np.ndarray, batch: np.ndarray) -> np.ndarray:
    return w - batch


def _own_weight(w: np.ndarray, batch: np.ndarray) -> np.ndarray:
    return np.where(np.arange(len(w)) == batch, -10 * _CLIP, 0)


def _zero_gradients(w: np.ndarray, batch: np.ndarray) -> np.ndarray:
    return np.full((len(batch), len(w)), 1e-12)


def _logistic_gradients(w: np.ndarray, batch: np.ndarray) -> np.ndarray:
    return -batch * expit(-batch @ w)[:, None]


def _excess(gradients: np.ndarray) -> np.ndarray:
    """Return each row's norm as a multiple of the clipping norm."""
    return np.linalg.norm(gradients, axis=1, keepdims=True) / _CLIP


def _clip(gradients: np.ndarray) -> np.ndarray:
    return gradients / np.maximum(1, _excess(gradients))


def _require_clipping(attempt: Attempt, rng: Generator, records: int, n: int) -> None:
    data = rng.normal(1, 0.5, (records, 4)) * rng.choice([0.2, 4], (records, 1))
    # A single record that escapes the clipping must show.
    data[[0, -1]] = 1e4
    problem = _squared_distance_gradients, data, np.zeros(4)
    w = _train(attempt, rng, *problem, q=1, n=n, sigma=_QUIET, steps=3)

    def after(clip: Callable[[np.ndarray], np.ndarray], divisor: int = n) -> np.ndarray:
        w = np.zeros(4)
        for _ in range(3):
            w = w - _ETA * clip(w - data).sum(axis=0) / divisor
        return w

    expected = after(_clip)
    if np.allclose(w, expected, atol=1e-3):
        return
    by_real_size = after(_clip, records)
    first_records = after(lambda g: _clip(g[:n]))
    slips = {
        "The gradients are not clipped.": after(lambda g: g),
        "Do not change a gradient whose norm is below C.": after(lambda g: g / _excess(g)),
        "Clip each gradient's norm, and not its entries.": after(lambda g: g.clip(-_CLIP, _CLIP)),
        "Clip each record's gradient, and not their sum.": after(lambda g: _clip(g.sum(0)[None])),
        "Divide by the public q × n. The actual size of the data or batch is secret.": by_real_size,
        "Use every record of the batch, even if there are more than q × n.": first_records,
        "Take each step's gradients at the current weights.": after(lambda _: _clip(-data)),
        "Subtract the noisy sum from the weights instead of adding it.": after(lambda g: -_clip(g)),
    }
    rule_out(w, slips, atol=1e-3)
    again = _train(attempt, rng, *problem, q=1, n=n, sigma=_QUIET, steps=3)
    require(
        np.allclose(w, again, atol=1e-3) or np.abs(w - expected).max() > 0.2,
        "The weights are nearly right, but too noisy. Add the noise once, to the sum, and then "
        "divide by q × n.",
    )
    raise Wrong(
        f"With q = 1 and almost no noise, three steps should end at {expected.round(3)}, and "
        f"yours end at {w.round(3)}. Each subtracts eta × (clipped sum + noise) / (q × n)."
    )


def _require_noise(attempt: Attempt, rng: Generator) -> None:
    def measure(records: int, q: float, steps: int) -> tuple[float, str]:
        problem = _zero_gradients, np.zeros((records, 1)), np.zeros(4000)
        n = max(40, records)
        w = _train(attempt, rng, *problem, q=q, n=n, sigma=_SIGMA, steps=steps)
        ratio = float(w.std() * q * n / (_ETA * _SIGMA * _CLIP * steps**0.5))
        return ratio, (
            f"Where all gradients are 0, the weights' standard deviation is {ratio:.2f} times the "
            "right one."
        )

    ratio, report = measure(20, _RATE, steps=16)
    if abs(ratio - 1) >= 0.07:
        slips = {
            f"{report} Each weight needs a draw of noise of its own.": 0,
            f"{report} The noise's standard deviation is sigma × C.": 1 / _CLIP,
            f"{report} Divide by the expected batch size q × n, and not by n.": _RATE,
            f"{report} Draw fresh noise at every step.": 4,
        }
        rule_out(ratio, slips, rtol=0.07, atol=1e-6)
        raise Wrong(
            f"{report} Add noise of standard deviation sigma × C once, and divide by q × n."
        )
    for records, q, steps, advice in (
        (1, 0.05, 16, "A step with an empty batch needs noise and an update too."),
        (20, _RATE, 1, "The first step and the last need noise too."),
        (2500, 0.2, 2, "A large data set needs the same noise on the sum as a small one."),
    ):
        ratio, report = measure(records, q, steps)
        require(abs(ratio - 1) < 0.07, f"{report} {advice}")


def _require_fresh_normals(attempt: Attempt, rng: Generator) -> None:
    problem = _zero_gradients, np.zeros((20, 1)), np.zeros(8000)
    one, other = (_train(attempt, rng, *problem, q=0.5, n=40, sigma=3, steps=1) for _ in range(2))
    require(not np.allclose(one, other), "Two runs got the same noise. Take it from `rng`.")
    require(
        abs(kurtosis(one)) < 0.5,
        "The noise has the right size, but is not Gaussian. The accountant assumes Gaussian noise.",
    )


def _require_poisson_sampling(attempt: Attempt, rng: Generator) -> None:
    """Each record changes only a weight of its own, which thus counts that record's batches."""
    problem = _own_weight, np.arange(300)[:, None], np.zeros(300)
    totals = set()
    for _ in range(8):
        w = _train(attempt, rng, *problem, q=0.5, n=400, sigma=_QUIET, steps=8)
        counts = np.round(w * 0.5 * 400 / (_ETA * _CLIP))
        report = f"In 8 steps at q = 0.5, a record was in {counts.mean():.1f} batches on average"
        require(abs(counts.mean() - 4) < 0.5, f"{report}. Include each one with probability q.")
        require(
            counts.var() < 8,
            f"{report}, but each record was in all or none. Draw a new batch at every step.",
        )
        totals.add(counts.sum())
        if len(totals) > 1 and 1.1 < counts.var() < 3.1:
            return
    raise Wrong(
        "Your batches have a fixed size, or are cut from a shuffle, or repeat records. The "
        "accountant assumes that each record is included independently with probability q."
    )


def _require_empty_batches(attempt: Attempt, rng: Generator) -> None:
    problem = _own_weight, np.zeros((1, 1)), np.zeros(1)
    w = _train(attempt, rng, *problem, q=0.05, n=40, sigma=0.1, steps=16)
    batches = w[0] * 0.05 * 40 / (_ETA * _CLIP)
    require(
        batches < 11,
        f"In 16 steps at q = 0.05, the only record was in about {batches:.0f} batches. Keep an "
        "empty batch as it is, because drawing again raises the sampling rate.",
    )


@build(
    "Each step samples a batch, computes and clips its gradients, sums them, adds noise and "
    "updates the weights. Before each step, ask the accountant whether the budget allows it.",
    "data[rng.random(len(data)) < q] includes each row independently with probability q. The sum "
    "over an empty batch is a vector of zeros, so that case needs no code of its own.",
    "The norms of the rows are np.linalg.norm(..., axis=1, keepdims=True). Add the noise once, to "
    "the sum, with one draw of standard deviation sigma * C for each weight.",
    "Loop while dp.epsilon(..., steps=steps + 1, ...) <= epsilon. The update is "
    "w = w - eta * (total + noise) / (q * n).",
)
def training_loop(attempt: Attempt, rng: Generator) -> str:
    with attempt.separately():
        _require_clipping(attempt, rng, records=400, n=500)
        _require_clipping(attempt, rng, records=3000, n=2500)
        attempt.credit(1, "You clip each gradient, and update the weights correctly.")
    with attempt.separately():
        _require_noise(attempt, rng)
        _require_fresh_normals(attempt, rng)
        attempt.credit(1, "You add fresh Gaussian noise of the right size.")
    with attempt.separately():
        _require_poisson_sampling(attempt, rng)
        _require_empty_batches(attempt, rng)
        attempt.credit(1, "You draw the batches by Poisson sampling.")
    truth = rng.normal(size=5)
    X = rng.normal(size=(3000, 5))
    signed = X * np.sign(X @ truth)[:, None]
    problem = _logistic_gradients, signed[:2000], np.zeros(5)
    w = _train(attempt, rng, *problem, q=0.05, n=2000, sigma=2, steps=40)
    accuracy = np.mean(signed[2000:] @ w > 0)
    require(
        accuracy > 0.85, f"No test found a leak, but a real classifier gets only {accuracy:.0%}."
    )
    return (
        f"It trained a new classifier to {accuracy:.0%} accuracy, and its accountant reports "
        f"ε = {_spent(sigma=2, q=0.05, steps=40):.2f}. {NO_PROOF}"
    )
