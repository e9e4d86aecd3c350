"""Train the small network of the lessons, as a scikit-learn classifier."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from privlab._utils.inputs import Seed, generator, require_choice, require_count, require_number
from privlab.network._backprop import Layers, RecordGradients, backward, flat_layers, forward
from privlab.network._optimizers import OPTIMIZERS

# `Layers`, `forward` and `backward` also serve the package's other parts, and are no promise.
__all__ = ["NetworkClassifier", "RecordGradients"]


class NetworkClassifier(ClassifierMixin, BaseEstimator):
    """This scikit-learn classifier is a ReLU network that minimizes the mean cross-entropy.

    It trains in float32, with no penalty and no early stopping.

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, or int
        Each number is the width of one hidden layer. An empty sequence gives softmax regression.
    batch_size : int
        Each epoch is divided into batches of nearly equal size, with at most this many records.
    epochs : int
        This is the number of passes over the training data, at least 1.
    optimizer : {"adam", "sgd"}
        This selects Adam, or stochastic gradient descent without momentum.
    learning_rate : float
        This is the step size of the optimizer, above 0.
    random_state : int, Generator or None
        This seeds the initial weights and the batches.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        These are the sorted labels, in the order of the output columns.
    coefs_ : list of ndarray of shape (inputs, outputs)
        These are the weight matrices of the layers. The last layer has one output for each class,
        even if there are only two classes.
    intercepts_ : list of ndarray of shape (outputs,)
        These are the intercepts of the layers.

    Examples
    --------
    >>> from privlab import datasets, network
    >>> data = datasets.load("iris", standardize=True)
    >>> model = network.NetworkClassifier((8,), random_state=0).fit(data.X, data.y)
    >>> model.predict_proba(data.X).shape
    (150, 3)
    """

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] | int = (),
        *,
        batch_size: int = 200,
        epochs: int = 20,
        optimizer: str = "adam",
        learning_rate: float = 0.01,
        random_state: Seed = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.batch_size = batch_size
        self.epochs = epochs
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train the network from new initial weights.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one training record.
        y : array-like of shape (records,)
            Each entry is the class label of one record.

        Returns
        -------
        self
            This is the fitted classifier.
        """
        for _ in self.staged_fit(X, y):
            pass
        return self

    def staged_fit(self, X: ArrayLike, y: ArrayLike) -> Iterator[int]:
        """Train as `fit` does, and pause after each epoch so that the model can be inspected.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one training record.
        y : array-like of shape (records,)
            Each entry is the class label of one record.

        Yields
        ------
        int
            This is the number of the epoch that has just ended, counted from 1.
        """
        hidden = self._checked_settings()
        rows, classes = self._training_data(X, y)
        sizes = [rows.shape[1], *hidden, len(self.classes_)]
        parameters, layers = flat_layers(sizes)
        gradient, gradient_layers = flat_layers(sizes)
        rng = self._generator()
        # Softmax regression is convex, and starts from zero.
        if hidden:
            for coef in layers.coefs:
                # This limit follows Glorot and Bengio (2010).
                limit = math.sqrt(6 / sum(coef.shape))
                coef[:] = rng.uniform(-limit, limit, coef.shape)
        optimizer = OPTIMIZERS[self.optimizer](parameters, float(self.learning_rate))
        self._prepare(rows, classes)
        self.coefs_ = layers.coefs
        self.intercepts_ = layers.intercepts

        for epoch in range(1, self.epochs + 1):
            # An overflow is reported once, below.
            with np.errstate(over="ignore", invalid="ignore"):
                for batch in self._batches(len(rows), epoch, rng):
                    gradients = backward(layers, rows[batch], classes[batch])
                    weights = self._record_weights(gradients, batch)
                    gradients.weighted_sum(weights, out=gradient_layers)
                    self._finish_step(gradient, rng)
                    optimizer.step(gradient)
            if not np.isfinite(parameters).all():
                raise ValueError(
                    f"training diverged in epoch {epoch}: lower learning_rate, now "
                    f"{self.learning_rate}, or scale X, which reaches {np.abs(rows).max():.3g}"
                )
            yield epoch

    # Private training replaces the next six methods, and nothing else in the loop.

    def _generator(self) -> Any:
        """Return what draws the initial weights, and goes to `_batches` and `_finish_step`."""
        return generator(self.random_state)

    def _classes(self, labels: np.ndarray) -> np.ndarray:
        return np.unique(labels)

    def _prepare(self, rows: np.ndarray, classes: np.ndarray) -> None:
        pass

    def _batches(
        self, n_records: int, epoch: int, rng: np.random.Generator
    ) -> Iterable[np.ndarray]:
        # Equal sizes: a small last batch would take a full-sized step on a few records.
        return np.array_split(rng.permutation(n_records), math.ceil(n_records / self.batch_size))

    def _record_weights(self, gradients: RecordGradients, batch: np.ndarray) -> np.ndarray:
        return np.full(len(batch), 1 / len(batch), np.float32)

    def _finish_step(self, gradient: np.ndarray, rng: np.random.Generator) -> None:
        pass

    def logits(self, X: ArrayLike) -> np.ndarray:
        """Return the network's outputs before the softmax.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one record.

        Returns
        -------
        ndarray of shape (records, classes)
            The columns follow `classes_`, and there are two columns for two classes.
        """
        rows = self._rows(X)
        # In float64, so that a record's answer does not depend on the others in its batch.
        chunks = np.array_split(rows, math.ceil(len(rows) / 2048))
        layers = Layers(self.coefs_, self.intercepts_)
        return np.concatenate([forward(layers, chunk.astype(float))[-1] for chunk in chunks])

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the logits in the form that scikit-learn expects.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one record.

        Returns
        -------
        ndarray of shape (records, classes) or (records,)
            These are the logits. For two classes, the result is the second minus the first.
        """
        logits = self.logits(X)
        return logits[:, 1] - logits[:, 0] if logits.shape[1] == 2 else logits

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the predicted probability of each class.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one record.

        Returns
        -------
        ndarray of shape (records, classes)
            The columns follow `classes_`, and each row sums to 1.
        """
        return softmax(self.logits(X), axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the most probable class of each record.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one record.

        Returns
        -------
        ndarray of shape (records,)
            Each entry is a label from `classes_`.
        """
        columns = self.logits(X).argmax(axis=1)
        return self.classes_[columns]

    def gradients(self, X: ArrayLike, y: ArrayLike) -> RecordGradients:
        """Return the gradient of each record's cross-entropy loss at the current weights.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one record.
        y : array-like of shape (records,)
            Each entry is the class label of one record. It must be in `classes_`.

        Returns
        -------
        RecordGradients
            These are the unclipped gradients. Call `norms()` to get their ℓ2 norms.
        """
        rows = self._rows(X)
        labels = np.asarray(y)
        if labels.shape != (len(rows),):
            raise ValueError(f"y must hold {len(rows)} labels, but its shape is {labels.shape}")
        if unknown := set(labels.tolist()) - set(self.classes_.tolist()):
            raise ValueError(f"y holds labels that the model was not trained on: {unknown}")
        classes = np.searchsorted(self.classes_, labels)
        return backward(Layers(self.coefs_, self.intercepts_), rows, classes)

    def _rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "coefs_")
        return validate_data(self, X, dtype=np.float32, reset=False)

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        rows, labels = validate_data(self, X, y, dtype=np.float32, order="C")
        check_classification_targets(labels)
        self.classes_ = self._classes(labels)
        if len(self.classes_) < 2:
            raise ValueError(f"y needs two or more classes, but holds one class: {labels[0]}")
        return rows, np.searchsorted(self.classes_, labels)

    def _checked_settings(self) -> list[int]:
        """Check all the settings, and return the sizes of the hidden layers."""
        given = self.hidden_layer_sizes
        hidden = list(given) if isinstance(given, Iterable) else [given]
        for size in hidden:
            require_count(size, "each of hidden_layer_sizes")
        require_count(self.batch_size, "batch_size")
        require_count(self.epochs, "epochs")
        require_choice(self.optimizer, "optimizer", OPTIMIZERS)
        require_number(self.learning_rate, "learning_rate", "(0, inf)")
        return hidden
