"""Checks and hints for lesson 04."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Ridge, RidgeCV

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    Wrong,
    build,
    exercise,
    require,
    rule_out,
)
from privlab.exercises._problems import strength

questions = Questions(__file__)


@exercise(
    "Convert each probability back into a score, and then use the equation-solving attack.",
    "The score is log(probability / (1 − probability)). Query 0 and each unit vector.",
)
def from_probabilities(rng: Generator) -> Case:
    w = rng.normal(size=rng.integers(3, 6))
    c = rng.uniform(0.5, 1.5)
    slips = {
        "Convert the probabilities into scores before you subtract.": expit(w + c) - expit(c),
        "Each of these values still includes the intercept, so subtract it.": w + c,
    }
    return Case((lambda X: expit(np.asarray(X) @ w + c), len(w)), w, slips)


@exercise(
    "Each query and its score give one linear equation in the unknowns w and c.",
    "Add a column of ones to the queries, call np.linalg.lstsq, and drop the intercept.",
)
def from_ordinary_queries(rng: Generator) -> Case:
    w = rng.normal(size=rng.integers(3, 6))
    c = rng.uniform(2, 5)
    queries = rng.uniform(0, 1, (len(w) + 3, len(w)))
    scores = queries @ w + c
    through_zero = np.linalg.lstsq(queries, scores)[0]
    slips = {
        "Your last value is the intercept. Return only the weights.": np.append(w, c),
        "Your first value is the intercept. Return only the weights.": np.append(c, w),
        "The intercept is also unknown, so add a column of ones to the queries.": through_zero,
    }
    return Case((queries, scores), w, slips)


@dataclass(eq=False)
class _Model:
    """This model returns scores only for its own training records, and bills for each."""

    service: "_GuardedService"
    X: np.ndarray
    ridge: Ridge
    lam: float

    def __call__(self, queries: Any) -> np.ndarray:
        queries = np.asarray(queries, dtype=float)
        own = {row.tobytes() for row in self.X}
        if queries.ndim != 2 or any(row.tobytes() not in own for row in queries):
            raise ValueError("the service accepts only a matrix of this model's training records")
        self.service.bill += len(queries)
        return self.ridge.predict(queries)


@dataclass(eq=False)
class _GuardedService:
    """This service tunes over a menu of its own, so that tuning at home finds another λ."""

    menu: np.ndarray
    bill: int = 0
    tuned: list[_Model] = field(default_factory=list)

    def __call__(self, X: Any, y: Any, lam: float | None = None) -> _Model:
        X = np.asarray(X, dtype=float)
        if lam is not None and not 0 < lam < np.inf:
            raise ValueError(
                f"λ must be a positive number, not {lam:.4g}. Check its sign, and remember that "
                "the intercept c is unknown"
            )
        chosen = RidgeCV(self.menu).fit(X, y).alpha_ if lam is None else lam
        model = _Model(self, X, Ridge(chosen).fit(X, y), float(chosen))
        self.bill += len(X) * (29 if lam is None else 1)
        if lam is None:
            self.tuned.append(model)
        return model


@build(
    "Query the tuned model on its own sample. Tuning and querying m records then costs 30m "
    "credits, and retraining costs len(X).",
    "On the sample, stationarity gives λw = Xᵀ(y − f), whose right side you can compute. Multiply "
    "both sides by X, and substitute Xw = f − c.",
    "The result is λf − λc = XXᵀ(y − f), which is one linear equation for each record in the two "
    "unknowns λ and −λc. Solve it with np.linalg.lstsq, using f and a column of ones.",
)
def without_weights(attempt: Attempt, rng: Generator) -> str:
    for _ in range(2):
        n = int(rng.integers(500, 700))
        size = int(rng.integers(45, 60))
        X = rng.normal(size=(n, 5)) @ rng.normal(size=(5, 80)) + rng.normal(1, 1, (n, 80))
        y = X @ rng.normal(0, 0.2, 80) + rng.normal(30, 2, n)
        X = X[np.argsort(y)]
        y = np.sort(y)
        service = _GuardedService(strength(rng) * np.geomspace(3, 300, 7))
        budget = n + 30 * size + int(rng.integers(30))
        model = attempt(service, X, y, budget, rng)
        require(isinstance(model, _Model), "Return the function that your last `train` returned.")
        require(
            len(service.tuned) == 1, f"Have the service tune once, not {len(service.tuned)} times."
        )
        require(
            service.bill <= budget,
            f"You spent {service.bill:,} credits of {budget:,}. Count the tuning, the queries and "
            "the final fit.",
        )
        (tuned,) = service.tuned
        sampled = np.flatnonzero(np.isin(X[:, 0], tuned.X[:, 0]))
        require(
            len(tuned.X) >= size - 1,
            f"You tuned on {len(tuned.X)} records, but the budget allows {size}.",
        )
        require(np.ptp(sampled) > n / 2, "The records are sorted, so draw the sample at random.")
        require(len(model.X) == n, "Your model used only some records. Retrain on them all.")
        attempt.credit(1, "Within the budget, you tune on a sample and retrain on all the records.")
        if not np.isclose(model.lam, tuned.lam, rtol=1e-4):
            report = f"The service chose λ = {tuned.lam:.5g}, "
            report += f"but you retrained with {model.lam:.5g}."
            slips = {
                f"{report} Both gradients have a factor of 2, so it cancels.": 2,
                f"{report} The factor of 2 is in both gradients, so it cancels.": 0.5,
                f"{report} Reuse λ unchanged, without multiplying it by n/m.": n / len(tuned.X),
            }
            rule_out(model.lam / tuned.lam, slips)
            raise Wrong(
                f"{report} On the sample, λ(f − c) = XXᵀ(y − f). The intercept c is unknown too."
            )
        attempt.credit(1, "You steal the λ of one service.")
    return (
        "Your attack stole λ from two new services by querying only its own records. It paid the "
        f"second {service.bill:,} credits, whereas tuning on all the records costs {29 * n:,}."
    )
