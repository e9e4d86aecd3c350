"""DP-SGD (Abadi and others, 2016) makes three changes to the network's training loop."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from privlab._utils.inputs import Seed, require_count, require_number
from privlab.dp import _accounting
from privlab.dp._noise_source import NoiseGenerator, noise_generator, poisson_sample
from privlab.dp._per_example import LEVELS, Ledger, epsilons
from privlab.dp._public_labels import public_classes
from privlab.network import Layers, NetworkClassifier, RecordGradients


class DPSGDClassifier(NetworkClassifier):
    """This `NetworkClassifier` is trained by DP-SGD, so that its weights satisfy (ε, δ)-DP.

    Neighboring data sets differ by adding or removing one record. The guarantee covers one fit, and
    does not cover preprocessing or a search over settings. The noise is ordinary floating point,
    whose rounding can leak, so use this class only for teaching.

    `fit` requires `classes` and `public_size`, both chosen without looking at the data. A pickle or
    copy of a fitted model holds neither `random_state` nor `per_example_epsilon_`.

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, or int
        Each number is the width of one hidden layer. An empty sequence gives softmax regression.
    epsilon : float or None
        This is the privacy budget of the whole fit, above 0. Give exactly one of `epsilon` and
        `noise_multiplier`.
    noise_multiplier : float or None
        This is the standard deviation of the noise, divided by `max_grad_norm`. It may be 0, which
        gives no privacy.
    delta : float
        This is the δ of the guarantee, in (0, 1). Choose it far below 1/records.
    max_grad_norm : float
        Each record's gradient is clipped to this ℓ2 norm, which must be above 0.
    batch_size : int
        Each record is included in each batch independently with probability `batch_size` /
        `public_size`. If that ratio is 1 or more, every step uses all the records.
    epochs : int
        Training takes ⌈`epochs` / `sample_rate_`⌉ steps.
    optimizer : {"adam", "sgd"}
        This selects Adam, or stochastic gradient descent without momentum.
    learning_rate : float
        This is the step size of the optimizer, above 0.
    per_example : {None, "estimate", "exact"}
        A value other than None tracks each record's own ε. "estimate" leaves training unchanged and
        gives estimates. "exact" clips each record's gradient to its last measured norm, and gives
        upper bounds for the run that happened.
    refreshes_per_epoch : int
        With `per_example`, the norms of the gradients are measured this many times in each epoch.
    classes : array-like of shape (classes,)
        This lists all the labels that could occur, at least two.
    public_size : int
        This is a round, public estimate of the number of records, which sets the sampling rate and
        the number of steps. A wrong estimate costs accuracy but not privacy.
    random_state : int, Generator or None
        With None, the randomness comes from a cryptographic generator. Give a seed only in an
        experiment, because whoever knows or guesses it can subtract the noise, and then no ε holds.

    Attributes
    ----------
    epsilon_ : float
        This is the Rényi accountant's bound on ε for the steps taken so far.
    noise_multiplier_ : float
        This is the noise multiplier that was given, or that was calibrated to `epsilon`.
    sample_rate_ : float
        This is the probability that a record is included in a batch.
    steps_ : int
        This is the number of steps taken so far.
    per_example_epsilon_ : ndarray of shape (records,)
        With `per_example`, this holds each record's own ε for the run that happened. The values
        depend on the private data and are not covered by the guarantee, so do not publish them.

    Examples
    --------
    >>> from privlab import datasets, dp
    >>> data = datasets.load("fashion10")
    >>> model = dp.DPSGDClassifier(epsilon=2, epochs=5, classes=range(10), public_size=8000)
    >>> round(model.fit(data.X, data.y).epsilon_, 2), model.steps_
    (2.0, 200)
    """

    # Models that were pickled without these settings read them from here.
    classes: ArrayLike | None = None
    public_size: int | None = None

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] | int = (),
        *,
        epsilon: float | None = None,
        noise_multiplier: float | None = None,
        delta: float = 1e-5,
        max_grad_norm: float = 1.0,
        batch_size: int = 200,
        epochs: int = 20,
        optimizer: str = "adam",
        learning_rate: float = 0.01,
        per_example: str | None = None,
        refreshes_per_epoch: int = 1,
        classes: ArrayLike | None = None,
        public_size: int | None = None,
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            hidden_layer_sizes,
            batch_size=batch_size,
            epochs=epochs,
            optimizer=optimizer,
            learning_rate=learning_rate,
            random_state=random_state,
        )
        self.epsilon = epsilon
        self.noise_multiplier = noise_multiplier
        self.delta = delta
        self.max_grad_norm = max_grad_norm
        self.per_example = per_example
        self.refreshes_per_epoch = refreshes_per_epoch
        self.classes = classes
        self.public_size = public_size

    def __getstate__(self) -> dict[str, Any]:
        """Leave out of a fitted model's pickle whatever ε does not cover."""
        state = dict(super().__getstate__())
        if "coefs_" in state:
            state.update(random_state=None, _ledger=None)
            state.pop("per_example_epsilon_", None)
        return state

    def _generator(self) -> NoiseGenerator:
        return noise_generator(self.random_state)

    def _batches(self, n_records: int, epoch: int, rng: NoiseGenerator) -> Iterator[np.ndarray]:
        """1. Sample: include each record in each batch independently."""
        first = self.steps_
        end = self._steps_in(epoch)
        interval = math.ceil((end - first) / self.refreshes_per_epoch)
        for step in range(first, end):
            if self._ledger and (step - first) % interval == 0:
                self._ledger.refresh(
                    Layers(self.coefs_, self.intercepts_), self.max_grad_norm, step
                )
            self.steps_ += 1
            yield poisson_sample(n_records, self.sample_rate_, rng)

    def _record_weights(self, gradients: RecordGradients, batch: np.ndarray) -> np.ndarray:
        """2. Clip: shrink each gradient that is longer than the limit."""
        limit: float | np.ndarray = float(self.max_grad_norm)
        if self._ledger and self.per_example == "exact":
            limit = (limit / LEVELS * self._ledger.levels[batch]).astype(np.float32)
        lengths = gradients.norms()
        # A crash would give the record away.
        if (overflowed := ~np.isfinite(lengths)).any():
            for part in (*gradients.inputs, *gradients.slopes, lengths):
                part[overflowed] = 0
        # The expected size, because the real one depends on who is in the data.
        return (limit / self._expected_size) / np.maximum(limit, lengths)

    def _finish_step(self, gradient: np.ndarray, rng: NoiseGenerator) -> None:
        """3. Add noise, even if the batch was empty."""
        noise = rng.standard_normal(len(gradient), dtype=np.float32)
        noise *= self._noise_deviation() / self._expected_size
        gradient += noise

    def _noise_deviation(self) -> float:
        return self.noise_multiplier_ * float(self.max_grad_norm)

    def staged_fit(self, X: ArrayLike, y: ArrayLike) -> Iterator[int]:
        """Train as `fit` does, and pause after each epoch so that the model can be inspected.

        `epsilon_` is updated after each epoch, and `per_example_epsilon_` is set when training
        ends.

        Parameters
        ----------
        X : array-like of shape (records, features)
            Each row holds the features of one training record.
        y : array-like of shape (records,)
            Each entry is the class label of one record. It must be in `classes`.

        Yields
        ------
        int
            This is the number of the epoch that has just ended, counted from 1.
        """
        self._ledger: Ledger | None = None
        try:
            for epoch in super().staged_fit(X, y):
                self.epsilon_ = _accounting.epsilon(
                    noise_multiplier=self.noise_multiplier_,
                    sample_rate=self.sample_rate_,
                    steps=self.steps_,
                    delta=self.delta,
                )
                yield epoch
        finally:
            # The ledger is dropped, because it holds the training data.
            ledger = self._ledger
            self._ledger = None
            if ledger and hasattr(self, "epsilon_"):
                ledger.settle(self.steps_)
                per_example = epsilons(
                    ledger.counts, self.noise_multiplier_, self.sample_rate_, self.delta
                )
                # Rounding must not put a record's ε above the model's.
                self.per_example_epsilon_: np.ndarray = np.minimum(per_example, self.epsilon_)

    def _prepare(self, rows: np.ndarray, classes: np.ndarray) -> None:
        for stale in ("epsilon_", "per_example_epsilon_"):
            self.__dict__.pop(stale, None)
        self._ledger = Ledger(rows, classes) if self.per_example else None
        size = self._public_size()
        self._expected_size = min(int(self.batch_size), size)
        self.sample_rate_ = self._expected_size / size
        self.steps_ = 0
        if self.delta >= 1 / size:
            warnings.warn(
                f"delta={self.delta:g} is not below 1/n = {1 / size:.2g}. Publishing one "
                "random record outright would meet that guarantee; choose a much smaller delta.",
                stacklevel=5,
            )
        if self.noise_multiplier is not None:
            self.noise_multiplier_ = float(self.noise_multiplier)
        elif self.epsilon is not None:
            self.noise_multiplier_ = _accounting.calibrate_noise(
                epsilon=self.epsilon,
                sample_rate=self.sample_rate_,
                steps=self._steps_in(self.epochs),
                delta=self.delta,
            )

    def _public_size(self) -> int:
        return cast(int, self.public_size)

    def _steps_in(self, epochs: int) -> int:
        return math.ceil(epochs * self._public_size() / self._expected_size)

    def _classes(self, labels: np.ndarray) -> np.ndarray:
        return public_classes(cast(ArrayLike, self.classes), labels)

    def _checked_settings(self) -> list[int]:
        if (self.epsilon is None) == (self.noise_multiplier is None):
            raise ValueError(
                "give exactly one of epsilon and noise_multiplier, not "
                f"epsilon={self.epsilon} and noise_multiplier={self.noise_multiplier}"
            )
        if self.epsilon is None:
            require_number(self.noise_multiplier, "noise_multiplier", "[0, inf)")
        else:
            require_number(self.epsilon, "epsilon", "(0, inf]")
        require_number(self.delta, "delta", "(0, 1)")
        require_number(self.max_grad_norm, "max_grad_norm", "(0, inf)")
        if self.per_example not in (None, "estimate", "exact"):
            raise ValueError(
                f"per_example must be None, 'estimate' or 'exact', not {self.per_example!r}"
            )
        require_count(self.refreshes_per_epoch, "refreshes_per_epoch")
        hidden = super()._checked_settings()
        if missing := [name for name in ("classes", "public_size") if getattr(self, name) is None]:
            raise ValueError(
                f"DPSGDClassifier needs {' and '.join(missing)}, as in DPSGDClassifier(epsilon=1, "
                'classes=["no", "yes"], public_size=5000). List every label that could occur, and '
                "give a round number of records. Do not compute them from X or y: the model shows "
                "both, so a rare label or the exact count would reveal a record whatever ε is"
            )
        require_count(self._public_size(), "public_size")
        return hidden
