"""An exercise in which the learner writes a whole method, judged by what it achieves."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from privlab._utils.attempts import require
from privlab.exercises._task import Attempt, Task

AMBIGUOUS = "More than one mistake gives this result, so look for each of them."


class Build(Task):
    """`judge(attempt, rng)` sets fresh problems, and calls `attempt` as it would the function.

    It tests each result with `require`, and returns a sentence about what was achieved.
    `attempt.credit` names what a wrong answer still earns as homework.
    """

    points = 4

    def __init__(
        self, judge: Callable[[Attempt, np.random.Generator], str], hints: Sequence[str]
    ) -> None:
        super().__init__(judge, hints)
        self._trial = judge

    def _judge(self, attempt: Attempt, rng: np.random.Generator) -> str:
        return self._trial(attempt, rng)


def rule_out(result: Any, slips: dict[str, Any], rtol: float = 1e-3, atol: float = 0) -> None:
    """Give the advice of the slip that explains a result which is known to be wrong.

    If several slips explain it, any one of them may be innocent, so it names them all.
    """
    fitting = [advice for advice, wrong in slips.items() if np.allclose(result, wrong, rtol, atol)]
    require(len(fitting) < 2, f"{AMBIGUOUS} {' '.join(fitting)}")
    require(not fitting, "".join(fitting))
