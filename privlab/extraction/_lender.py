"""The victim of the extraction lessons."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from privlab.datasets import load

_FEATURES = {
    "duration_months": "duration",
    "age": "age",
    "credit_amount": "amount",
    "installment_rate": "installments",
    "employment_since": "years employed",
    "checking_status": "checking account",
}


@dataclass(frozen=True, eq=False)
class Lender:
    """A fitted model and its standardized applicants. In real units, a row is mean + scale × x."""

    model: LogisticRegression
    X: np.ndarray
    y: np.ndarray
    feature_names: tuple[str, ...]
    mean: np.ndarray
    scale: np.ndarray


def train_lender(*, two_features: bool = False) -> Lender:
    """Logistic regression on German Credit, with +1 for a good risk.

    With `two_features` it sees only duration and age, and weighs the two classes equally, since
    otherwise it would refuse almost no one. Categories count as numbers, in the code book's order.
    """
    data = load("german_credit")
    names = list(_FEATURES)[: 2 if two_features else None]
    columns = [data.X[name] for name in names]
    raw = np.column_stack([each.cat.codes if hasattr(each, "cat") else each for each in columns])
    mean, scale, y = raw.mean(axis=0), raw.std(axis=0), 2 * data.y - 1
    X = (raw - mean) / scale
    model = LogisticRegression(class_weight="balanced" if two_features else None, tol=1e-10)
    return Lender(model.fit(X, y), X, y, tuple(_FEATURES[name] for name in names), mean, scale)
