"""Train many small networks side by side in one array.

They are not the course's classifier, because the theory that they test is about squared loss.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import erf, ndtr

from privlab._utils.products import matmul

_WIDTH = 64
_MOMENTUM = 0.9
_GAIN = math.sqrt(2 / _WIDTH)


def _relu(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    is_on = z > 0
    return np.multiply(z, is_on, out=z), is_on


def _gelu(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    below = ndtr(z)
    return z * below, below + z * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def _erf(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # The cap keeps the slope from going subnormal, which is slow.
    return erf(z), np.exp(-np.minimum(z * z, 30)) * (2 / math.sqrt(math.pi))


# Each function gives its value and its slope.
ACTIVATIONS = {"relu": _relu, "gelu": _gelu, "erf": _erf}


@dataclass(frozen=True)
class SmallNetworks:
    """`depth` hidden layers of 64 units without intercepts, from standard normal weights.

    Later layers are scaled by √(2/64). The caller scales the inputs by √(2/features).
    """

    activation: str = "relu"
    depth: int = 1
    steps: int = 40
    learning_rate: float = 0.5

    def predictions(
        self, X: np.ndarray, y: np.ndarray, Q: np.ndarray, models: int, rng: np.random.Generator
    ) -> np.ndarray:
        """(models, queries), after gradient descent on half the mean squared error."""
        X, y, Q = (array.astype(np.float32) for array in (X, y[:, None], Q))
        shapes = [(X.shape[1], _WIDTH), *[(_WIDTH, _WIDTH)] * (self.depth - 1), (_WIDTH, 1)]
        first, *later = [rng.standard_normal((models, *shape), np.float32) for shape in shapes]
        # Each step adds a mixture of the rows to the first layer, which is `first + X.T @ mixture`.
        first_z = matmul(X, first)
        mixture = np.zeros_like(first_z)
        times_gram = _gram_product(X)
        weights = [mixture, *later]
        velocities = [np.zeros_like(layer) for layer in weights]
        # An overflow is reported once, below.
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(self.steps):
                gradients = self.gradients(later, first_z + times_gram(mixture), y)
                for layer, velocity, gradient in zip(weights, velocities, gradients, strict=True):
                    velocity *= _MOMENTUM
                    velocity += gradient
                    layer -= self.learning_rate * velocity
            first += matmul(X.T, mixture)
            answers = self.forward(later, matmul(Q, first))[0][..., 0]
        if not np.isfinite(answers).all():
            raise ValueError(
                "training diverged: scale the rows of X to length √features, and y to ±1"
            )
        return answers.astype(float)

    def forward(
        self, later: list[np.ndarray], z: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray], list[np.ndarray]]:
        """From the first layer's `z`: the outputs, and each later layer's input and its slope."""
        inputs = []
        slopes = []
        for layer in later:
            hidden, slope = ACTIVATIONS[self.activation](z)
            inputs.append(hidden)
            slopes.append(slope)
            z = hidden @ (_GAIN * layer)
        return z, inputs, slopes

    def gradients(self, later: list[np.ndarray], z: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """The gradients with respect to `z`, which is overwritten, and to each later layer."""
        outputs, inputs, slopes = self.forward(later, z)
        error = (outputs - y) / len(y)
        gradients = []
        for layer, entering, slope in zip(later[::-1], inputs[::-1], slopes[::-1], strict=True):
            gradients.append(_GAIN * (entering.mT @ error))
            back = _GAIN * layer.mT
            error = error * back if error.shape[-1] == 1 else error @ back
            error *= slope
        return [error, *gradients[::-1]]


def _gram_product(X: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Return the quicker way to multiply by `X @ X.T`. With few rows, it takes one product."""
    if len(X) < 2 * X.shape[1]:
        return partial(matmul, matmul(X, X.T))
    return lambda mixture: matmul(X, matmul(X.T, mixture))
