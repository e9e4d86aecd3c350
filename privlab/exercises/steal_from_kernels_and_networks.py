"""Checks and hints for lesson 03."""

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from privlab._logistic import tight_logistic
from privlab.exercises._checker import Case, Exercise
from privlab.exercises._problems import classification, regression, strength


def _svm_lambda(rng: np.random.Generator) -> Case:
    lam, (X, labels) = strength(rng), classification(rng)
    kind = rng.choice(["overlapping", "rare class", "no ceiling"])
    if kind == "no ceiling":
        alpha = SVC(C=1e6).fit(X, labels).dual_coef_[0]
        bound = 1 / (2 * np.abs(alpha).max())
        return Case((alpha,), np.nan, {"No two coefficients tie here, so that is a bound.": bound})
    alpha = SVC(C=1 / (2 * lam)).fit(X, labels).dual_coef_[0]
    if kind == "rare class":  # then only its coefficients reach the ceiling
        alpha = np.append(-alpha[alpha > 0], rng.uniform(0.1, 0.8, 40) / (2 * lam))
    slips = {
        "That is the ceiling itself, scikit-learn's C. Convert it to λ.": 1 / (2 * lam),
        "Negative coefficients can reach the ceiling too.": 1 / (2 * alpha.max()),
        "Two coefficients do tie here. Compare absolute values, with np.isclose.": np.nan,
    }
    return Case((alpha,), lam, slips)


def _two_hidden_layers(rng: np.random.Generator) -> Case:
    (X, labels), lam = classification(rng), strength(rng)
    weights = [rng.normal(0, 0.6, (4, 5)), rng.normal(0, 0.6, (5, 3))]
    biases = [rng.normal(0, 0.3, 5), rng.normal(0, 0.3, 3)]
    hidden = np.tanh(np.tanh(X @ weights[0] + biases[0]) @ weights[1] + biases[1])
    top = tight_logistic(1 / (2 * lam)).fit(hidden, labels)
    arguments = X, 2.0 * labels - 1, weights, biases, top.coef_[0], top.intercept_[0]
    return Case(arguments, lam, {"The loss is summed, not averaged.": lam / len(X)})


def _kernel_width(rng: np.random.Generator) -> Case:
    X, y = regression(rng)
    candidates = np.sort(rng.uniform(0.05, 2, 7))
    gamma, lam = rng.choice(candidates), strength(rng)
    alpha = KernelRidge(lam, kernel="rbf", gamma=gamma).fit(X, y).dual_coef_
    return Case((X, y, alpha, candidates), (gamma, lam), {"Return gamma first.": (lam, gamma)})


svm_lambda = Exercise(
    _svm_lambda,
    [
        "Records inside the margin have |α| = 1/(2λ).",
        "Sort |α|, and compare the last two with np.isclose.",
    ],
)
two_hidden_layers = Exercise(
    _two_hidden_layers,
    [
        "Pass X through both hidden layers. What comes out is H.",
        "Then attack logistic regression on H: r = −y·expit(−y·f), b = Hᵀr, a = 2w.",
    ],
)
kernel_width = Exercise(
    _kernel_width,
    [
        "For each candidate, build K and estimate λ. Only the right K makes the equations agree. "
        "It need not be the one that fits y best.",
        "With miss = y − Kα, keep the candidate with the smallest ‖miss − λ·α‖.",
    ],
)
