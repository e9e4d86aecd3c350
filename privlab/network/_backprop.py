"""Run a ReLU network forward and backward, keeping each record's gradient separate."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from privlab._utils.products import matmul


@dataclass(frozen=True, eq=False)
class Layers:
    """Each layer has one (inputs, outputs) matrix and one vector of intercepts."""

    coefs: list[np.ndarray]
    intercepts: list[np.ndarray]


def flat_layers(sizes: Sequence[int]) -> tuple[np.ndarray, Layers]:
    """Return a flat array of zeros and layers that view it, so one step updates them all."""
    flat = np.zeros(sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes)), np.float32)
    layers = Layers([], [])
    start = 0
    for inputs, outputs in pairwise(sizes):
        block = flat[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
        layers.coefs.append(block[:-1])
        layers.intercepts.append(block[-1])
        start += block.size
    return flat, layers


@dataclass(frozen=True, eq=False)
class RecordGradients:
    """This class stores the gradient of each record's loss in factored form, to save memory.

    In layer l, record i's gradient is `np.outer(inputs[l][i], slopes[l][i])` for the weight matrix,
    and `slopes[l][i]` for the intercepts.

    Attributes
    ----------
    inputs : list of ndarray of shape (records, inputs)
        These are the values that enter each layer.
    slopes : list of ndarray of shape (records, outputs)
        These are the gradients of each record's loss with respect to each layer's outputs, before
        the activation.
    """

    inputs: list[np.ndarray]
    slopes: list[np.ndarray]

    def norms(self) -> np.ndarray:
        """Return the ℓ2 norm of each record's whole gradient, in an array of shape (records,)."""
        # An outer product's length is the product of two lengths. The 1 is the intercept's input.
        squares = (
            (np.vecdot(inputs, inputs) + 1) * np.vecdot(slopes, slopes)
            for inputs, slopes in zip(self.inputs, self.slopes, strict=True)
        )
        return np.sqrt(sum(squares))

    def weighted_sum(self, weights: np.ndarray, out: Layers) -> None:
        """Write a weighted sum of the records' gradients into `out`.

        Parameters
        ----------
        weights : ndarray of shape (records,)
            Each record's gradient is multiplied by its entry.
        out : Layers
            Its `coefs` and `intercepts` have the shapes of the network's, and are overwritten.
        """
        for layer, (inputs, slopes) in enumerate(zip(self.inputs, self.slopes, strict=True)):
            matmul(inputs.T, slopes * weights[:, None], out=out.coefs[layer])
            np.matmul(weights, slopes, out=out.intercepts[layer])


def forward(layers: Layers, X: np.ndarray) -> list[np.ndarray]:
    """Return the input of each layer, followed by the logits."""
    values = [X]
    for coef, intercept in zip(layers.coefs, layers.intercepts, strict=True):
        if len(values) > 1:
            # A row of zeros is twice as fast as the number 0.
            np.maximum(values[-1], np.zeros(len(coef), X.dtype), out=values[-1])
        values.append(matmul(values[-1], coef))
        values[-1] += intercept
    return values


def backward(layers: Layers, X: np.ndarray, classes: np.ndarray) -> RecordGradients:
    """Return the cross-entropy's gradients. `classes` holds each label's column in the logits."""
    *inputs, slope = forward(layers, X)
    slope -= slope.max(axis=1, keepdims=True)
    # Probabilities below exp(-30) change no step, and their squares would be subnormal.
    np.exp(slope.clip(-30, 0, out=slope), out=slope)
    slope /= slope.sum(axis=1, keepdims=True)
    slope[np.arange(len(X)), classes] -= 1
    slopes = [slope]
    for coef, hidden in zip(layers.coefs[:0:-1], inputs[:0:-1], strict=True):
        slope = matmul(slope, coef.T)
        slope *= hidden > 0
        slopes.insert(0, slope)
    return RecordGradients(inputs, slopes)
