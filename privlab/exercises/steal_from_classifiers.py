"""Checks and hints for lesson 02."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from privlab.exercises._checker import Case, Exercise
from privlab.exercises._problems import classification, strength


def _logistic_c(rng: np.random.Generator) -> Case:
    (X, labels), C = classification(rng), strength(rng)
    model = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, labels)
    w, c = model.coef_[0], model.intercept_[0]
    unconverted = X.T @ (-labels * expit(-labels * (X @ w + c)))
    slips = {
        "That is λ. Now convert it to C.": 1 / (2 * C),
        "The slopes need y = −1 and +1, but these labels are 0 and 1.": -(w @ w)
        / (w @ unconverted),
    }
    return Case((X, labels, w, c), C, slips)


def _exponential_loss(rng: np.random.Generator) -> Case:
    (X, labels), lam = classification(rng), strength(rng)
    y = 2.0 * labels - 1

    def objective(theta: np.ndarray) -> float:
        return np.exp(-y * (X @ theta[1:] + theta[0])).sum() + lam * theta[1:] @ theta[1:]

    best = minimize(objective, np.zeros(X.shape[1] + 1), jac="3-point", tol=1e-10).x
    slips = {"The loss is summed over the records, not averaged.": lam / len(X)}
    return Case((X, y, best[1:], best[0]), lam, slips)


def _margin_shares(rng: np.random.Generator) -> Case:
    while True:
        (X, labels), lam = classification(rng, features=6), strength(rng)
        y = 2.0 * labels - 1
        model = SVC(C=1 / (2 * lam), kernel="linear", tol=1e-8).fit(X, y)
        shares = np.zeros(len(X))
        shares[model.support_] = np.abs(model.dual_coef_[0]) / model.C
        on_margin, inside = (shares > 0) & (shares < 1 - 1e-9), shares >= 1 - 1e-9
        if 2 <= on_margin.sum() <= 5:
            Z = y[:, None] * X
            arguments = 2 * model.coef_[0], Z[inside].sum(axis=0), Z[on_margin], lam
            return Case(arguments, shares[on_margin])


logistic_c = Exercise(
    _logistic_c,
    [
        "Turn the labels into −1 and +1, and then steal λ with the logistic slopes.",
        "y = 2 * labels - 1, and for an L2 penalty C = 1/(2λ).",
    ],
)
exponential_loss = Exercise(
    _exponential_loss,
    [
        "Only r changes: differentiate exp(−y·f) with respect to f.",
        "r = −y·exp(−y·f). Then b = Xᵀr and a = 2w as before.",
    ],
)
margin_shares = Exercise(
    _margin_shares,
    [
        "The balance is λa = known + Z_margin.T @ s, and only s is unknown now.",
        "np.linalg.lstsq(A, v)[0] solves A @ s = v. Here v = λa − known.",
    ],
)
