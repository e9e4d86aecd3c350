"""Test a method's privacy by lending it the noise.

A second run, on another table, is shown the first run's noisy answers. A private method then has
nothing else to go by, so it must ask for the same releases and return the same result.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from privlab.exercises._kit import Callable, Generator, Wrong, require

NO_PROOF = "These tests found no leak, but only a proof can show that a method is private."
NO_LEAK = "No test found a leak, and your result depends on the data."
IGNORES_DATA = (
    "Your result does not depend on the data. Such a method is private, but it estimates nothing."
)

_DIFFERS = (
    "On two tables, and with the same noisy answers, you asked for different releases. A "
    "sensitivity or a choice depends on the data itself. It may depend only on what was released."
)


class _Call(NamedTuple):
    answer: np.ndarray
    sensitivity: float
    epsilon: float
    noisy: np.ndarray


class Release:
    """This is the Laplace mechanism if `order` is 1, and the ℓ2 mechanism if it is 2.

    With a `script`, it repeats the noisy answers of those earlier calls.
    """

    def __init__(self, order: int, rng: Generator, script: list[_Call] | None = None) -> None:
        self.order = order
        self.calls: list[_Call] = []
        self._rng = rng
        self._script = script

    def __call__(self, answer: Any, sensitivity: float, epsilon: float) -> Any:
        require(sensitivity > 0 and epsilon > 0, "A sensitivity and an epsilon must be above 0.")
        answer = np.array(answer, dtype=float)
        if self._script is None:
            noisy = answer + sensitivity / epsilon * self._noise(answer.shape)
        else:
            require(len(self.calls) < len(self._script), _DIFFERS)
            first = self._script[len(self.calls)]
            asked = answer.shape, sensitivity, epsilon
            require(asked == (first.answer.shape, first.sensitivity, first.epsilon), _DIFFERS)
            noisy = first.noisy
        self.calls.append(_Call(answer, sensitivity, epsilon, noisy))
        return np.array(noisy)[()]

    def _noise(self, shape: tuple[int, ...]) -> np.ndarray:
        if self.order == 1:
            return self._rng.laplace(size=shape)
        direction = self._rng.normal(size=shape)
        return self._rng.gamma(direction.size) * direction / np.linalg.norm(direction)


def _with_record(table: np.ndarray, record: Any) -> list[np.ndarray]:
    """The record comes first, in the middle and last, since a method may read only some rows."""
    return [np.insert(table, place, record, axis=0) for place in (0, len(table) // 2, len(table))]


@dataclass(frozen=True)
class PrivacyTest:
    """`run(table, epsilon, release)` calls the learner's method, and returns its result."""

    run: Callable[[np.ndarray, float, Release], np.ndarray]
    epsilon: float
    order: int
    rng: Generator

    def claimed_sensitivities(self, table: np.ndarray) -> set[float]:
        release = Release(self.order, self.rng)
        self.run(table, self.epsilon, release)
        return {float(call.sensitivity) for call in release.calls}

    def require_use_of_data(self, table: np.ndarray, other: np.ndarray) -> None:
        """A constant passes every test of privacy, so two unlike tables must give other results."""

        def result(rows: np.ndarray, seed: int) -> np.ndarray:
            return self.run(rows, self.epsilon, Release(self.order, np.random.default_rng(seed)))

        # Large noise can push both results to the same limit, so several draws are tried.
        agreements = (_agree(result(table, seed), result(other, seed)) for seed in range(20))
        require(not all(agreements), IGNORES_DATA)

    def add(self, table: np.ndarray, record: Any) -> None:
        for larger in _with_record(table, record):
            self.neighbors(table, larger)

    def replace(self, table: np.ndarray, record: Any, replacement: Any) -> None:
        for pair in zip(_with_record(table, record), _with_record(table, replacement), strict=True):
            self.neighbors(*pair)

    def neighbors(self, table: np.ndarray, neighbor: np.ndarray) -> None:
        """Each release must keep to its sensitivity, and all of them to the budget."""
        spent = 0.0
        for number, (call, twin) in enumerate(self.unrelated(table, neighbor), start=1):
            moved = float(np.linalg.norm((call.answer - twin.answer).ravel(), self.order))
            require(
                moved <= call.sensitivity * (1 + 1e-6),
                f"Release {number} claims a sensitivity of {call.sensitivity:.4g}, but one record "
                f"moved its answer by {moved:.4g}. Think of the worst neighbor, and clip if need "
                "be.",
            )
            spent += call.epsilon * moved / call.sensitivity
        require(
            spent <= self.epsilon * (1 + 1e-6),
            f"One record can lose ε = {spent:.3g}, and the budget is {self.epsilon:.3g}. The "
            "releases must share the budget.",
        )

    def unrelated(self, table: np.ndarray, other: np.ndarray) -> list[tuple[_Call, _Call]]:
        """Require the same releases and result on both tables, and pair up those releases.

        A chain of neighbors joins any two tables. So one difference here shows a leak somewhere on
        that chain, even if it opens only at one size or for one row.
        """
        first = Release(self.order, self.rng)
        second = Release(self.order, self.rng, first.calls)
        result = self.run(table, self.epsilon, first)
        other_result = self.run(other, self.epsilon, second)
        require(len(first.calls) == len(second.calls), _DIFFERS)
        if not _agree(result, other_result):
            again = self.run(table, self.epsilon, Release(self.order, self.rng, first.calls))
            require(
                _agree(result, again),
                "On the same data, and with the same noisy answers, your results differ, so the "
                "check cannot tell whether anything leaks. Take all randomness from the arguments, "
                "and none from the notebook's own generator or a helper that uses it.",
            )
            raise Wrong(
                "On two tables, and with the same noisy answers, your results differ. Something "
                "exact gets through, such as a count or some of the rows. Compute the result from "
                "the releases alone."
            )
        return list(zip(first.calls, second.calls, strict=True))


def _agree(one: np.ndarray, other: np.ndarray) -> bool:
    return np.allclose(one, other, rtol=1e-9, atol=0)
