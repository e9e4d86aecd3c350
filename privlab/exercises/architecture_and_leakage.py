"""Checks and hints for lesson 21."""

from itertools import pairwise

import numpy as np
from scipy.special import expit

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
    require,
)
from privlab.leave_one_out import NNGP

questions = Questions(__file__)


@exercise(
    "The angle is np.arccos(correlation). The formula then gives the next correlation.",
    "Repeat these two steps while the correlation is below the target, and count the layers.",
    tolerance=1e-9,
)
def how_deep(rng: Generator) -> Case:
    start = rng.choice([rng.uniform(-0.8, 0.4), 0.97], p=[0.7, 0.3])
    target = rng.uniform(0.75, 0.96)
    record = [start, np.sqrt(1 - start**2)]
    depth = 0
    while NNGP("relu", depth, bias_variance=0)([[1, 0]], [record])[0, 0] < target:
        depth += 1
    slips = {
        "The correlation may already reach the target, and then the answer is 0.": max(depth, 1),
        "That is one layer too few.": depth - 1,
        "That is one layer too many.": depth + 1,
    }
    return Case((start, target), depth, slips)


@exercise(
    "First find the gradients with respect to np.tanh(S), which are R_next @ W_next.T.",
    "Multiply those gradients, entry by entry, by the derivative of tanh at the scores S.",
)
def backward_step(rng: Generator) -> Case:
    R, S = rng.normal(size=(2, 3, 4))
    W = rng.normal(size=(4, 4))
    numerical = np.zeros_like(S)
    for unit, nudge in enumerate(1e-5 * np.eye(4)):
        change = (np.tanh(S + nudge) - np.tanh(S - nudge)) @ W
        numerical[:, unit] = np.sum(R * change, axis=1) / 2e-5
    derivatives = 1 - np.tanh(S) ** 2
    slips = {
        "Multiply by the derivative of tanh at the scores as well.": R @ W.T,
        "The backward pass multiplies by the transpose of W_next.": R @ W * derivatives,
        "That is the derivative of the ReLU. Use the derivative of tanh.": R @ W.T * (S > 0),
        "Multiply by the transposed weights first, and then by the derivatives.": (
            (R * derivatives) @ W.T
        ),
    }
    return Case((R, W, S), numerical, slips)


# Each architecture has a depth, an activation function and that function's derivative.
_ARCHITECTURES: list[tuple[int, Callable, Callable]] = [
    (1, np.tanh, lambda t: 1 - np.tanh(t) ** 2),
    (2, lambda t: np.logaddexp(0, t), lambda t: expit(t)),
    (3, np.sin, np.cos),
]


class _FineTuner:
    """This small network gets its gradients from nudging each weight, and not from backprop."""

    def __init__(self, depth: int, activation: Callable, rng: Generator) -> None:
        shapes = pairwise([4, *[5] * depth, 1])
        self.network = [rng.normal(0, np.sqrt(2 / shape[0]), shape) for shape in shapes]
        self.start = np.concatenate([W.ravel() for W in self.network])
        self._activation = activation

    def outputs_and_gradients(self, w: np.ndarray, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nudged = np.vstack([w, w + 1e-7 * np.eye(len(w))])
        h = X
        for W in self.network:
            layer, nudged = np.hsplit(nudged, [W.size])
            sums = h @ layer.reshape(-1, *W.shape)
            h = self._activation(sums)
        outputs = sums[:, :, 0]
        return outputs[0], (outputs[1:] - outputs[0]).T / 1e-7

    def tuned(self, X: np.ndarray, y: np.ndarray, penalty: float, kept: np.ndarray) -> np.ndarray:
        """Return the outputs at all of X, after Gauss–Newton steps on the rows that are kept."""
        moved = np.zeros_like(self.start)
        for _ in range(3):
            f, G = self.outputs_and_gradients(self.start + moved, X[kept])
            system = G @ G.T + penalty * np.eye(len(G))
            moved = G.T @ np.linalg.solve(system, y[kept] - f + G @ moved)
        return self.outputs_and_gradients(self.start + moved, X)[0]


def _forecast(G: np.ndarray, errors: np.ndarray, penalty: float) -> np.ndarray:
    A = np.linalg.inv(G @ G.T + penalty * np.eye(len(G)))
    return A @ errors * (1 / A.diagonal() - penalty)


def _miss(guess: np.ndarray, truth: np.ndarray) -> float:
    return float(np.linalg.norm(guess - truth) / np.linalg.norm(truth))


@build(
    "In a forward pass, keep each layer's inputs H and scores H @ W. In a backward pass, compute "
    "the score gradients R. Then form the NTK, and apply the formulas for A and α.",
    "In the last layer, R is a column of ones. One layer earlier, it is (R @ W.T) * derivative(S), "
    "with the weights W of the following layer and the scores S of the current one.",
    "Each layer, including the last one, adds (H @ H.T) * (R @ R.T) to the NTK.",
    "The prediction is y_i − λα_i with the record, and y_i − α_i / A_ii without it. Subtract the "
    "second from the first.",
)
def tangent_audit(attempt: Attempt, rng: Generator) -> str:
    worst = 0.001
    rows = np.arange(8)
    for depth, activation, derivative in _ARCHITECTURES:
        victim = _FineTuner(depth, activation, rng)
        X = rng.normal(size=(8, 4))
        penalty = rng.uniform(1, 2)
        before, G = victim.outputs_and_gradients(victim.start, X)
        errors = rng.normal(0, 0.001, 8)
        y = before + errors
        result = attempt(victim.network, activation, derivative, X, y, penalty)
        guess = numbers(result, (8,), "one number for each record")
        outside = np.array([victim.tuned(X, y, penalty, rows != i)[i] for i in rows])
        truth = victim.tuned(X, y, penalty, rows) - outside
        miss = _miss(guess, truth)
        has_sizes = _miss(np.abs(guess), np.abs(truth)) <= 0.5
        attempt.credit(1, "For one network, the absolute values are within 50%.", has_sizes)
        attempt.credit(1, "For one network, your error is at most 5%.", miss <= 0.05)
        if miss <= 0.05:
            worst = max(worst, miss)
            continue
        slips = {
            "That uses only the last layer's term, which corresponds to the NNGP kernel. Add the "
            "terms of the other layers.": _forecast(G[:, -5:], errors, penalty),
            "The last layer is trained too, so add its term to the NTK.": _forecast(
                G[:, :-5], errors, penalty
            ),
            "Compute α from the initial errors y − f(X), and not from y.": _forecast(G, y, penalty),
            "That is the leave-one-out residual α_i / A_ii. Subtract λα_i from it.": y - outside,
            "The sign is reversed. Subtract the prediction without the record.": -truth,
            "That is the mean distance. Return the signed difference.": truth**2 / 2,
        }
        nearest = min(slips, key=lambda advice: _miss(guess, slips[advice]))
        require(_miss(guess, slips[nearest]) > 0.02, nearest)
        raise Wrong(
            f"At depth {depth}, your result differs from real fine-tuning by {miss:.0%}. Use the "
            "given activation function in the forward pass. Each backward step multiplies by the "
            "following layer's W.T, and then by the derivative at the current layer's scores, "
            "which are its values before the activation function."
        )
    return f"It predicted real fine-tuning within {worst:.1%}, for three new networks."
