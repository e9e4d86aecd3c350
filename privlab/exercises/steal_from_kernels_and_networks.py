"""Checks and hints for lesson 03."""

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    Wrong,
    build,
    exercise,
    numbers,
    parts,
    require,
    rule_out,
)
from privlab.exercises._problems import classification, regression, strength

questions = Questions(__file__)


@exercise(
    "A support vector's label is the sign of its α, and its score is its entry of Kα + c.",
    "The margin is label × score. If any margin is below 0.99, the largest |α| equals C = 1/(2λ).",
)
def svm_ceiling(rng: Generator) -> Case:
    lam = strength(rng)
    X, labels = classification(rng)
    gamma = 0.25
    kind = rng.choice(["overlapping", "one outsider", "separate", "two records", "narrow bumps"])
    if kind == "one outsider":
        # Only the outsider has |α| = C.
        outsider = np.linalg.norm(X - 0.5, axis=1).argmin()
        labels[:] = labels[0]
        labels[outsider] = 1 - labels[0]
    elif kind == "separate":
        X += 5 * labels[:, None]
    elif kind == "two records":
        X = X[:2]
        labels = np.arange(2)
    elif kind == "narrow bumps":
        gamma = 1e4
    is_reached = kind in ("overlapping", "one outsider")
    answer = lam if is_reached else np.nan
    model = SVC(C=1 / (2 * lam) if is_reached else 1e6, gamma=gamma, tol=1e-7).fit(X, labels)
    alpha = model.dual_coef_[0]
    second, largest = np.sort(np.abs(alpha))[-2:]
    bound = 1 / (2 * largest)
    tied = np.isclose(second, largest)
    slips = {
        "Equal values of |α| can lie below C, so look at the margins.": bound if tied else answer,
        "A single record can have |α| = C, so look at the margins.": answer if tied else np.nan,
        "No record is inside the margin here, so that is only an upper bound on λ.": bound,
        "That is C, which you still need to convert to λ = 1/(2C).": 1 / (2 * answer),
        "Use absolute values, since α can also equal −C.": answer * largest / alpha.max(),
    }
    K = rbf_kernel(model.support_vectors_, gamma=gamma)
    return Case((K, alpha, model.intercept_[0]), answer, slips)


@exercise(
    "For each possible gamma, compute K and estimate λ. The correct K makes all the equations "
    "agree, but it need not be the one whose predictions are closest to y.",
    "With a = 2Kα and b = Kr, keep the gamma with the smallest residual ‖b + λ̂a‖/‖λ̂a‖.",
)
def kernel_width(rng: Generator) -> Case:
    X, y = regression(rng)
    gammas = np.sort(rng.uniform(0.05, 2, 7))
    gamma = rng.choice(gammas)
    lam = strength(rng)
    alpha = KernelRidge(lam, kernel="rbf", gamma=gamma).fit(X, y).dual_coef_
    return Case((X, y, alpha, gammas), (gamma, lam), {"Return gamma first.": (lam, gamma)})


@exercise(
    "After sorting, look for three consecutive estimates whose first and last are almost equal.",
    "For the sorted array `ordered`, ordered[2:] / ordered[:-2] holds the ratio of the last to the "
    "first of every three consecutive estimates. Find the smallest ratio with argmin.",
)
def agreeing_estimates(rng: Generator) -> Case:
    secret = strength(rng) * 10 ** rng.uniform(-2, 0.5)
    correct = secret * (1 + 1e-12 * np.arange(3))
    scattered = 10 ** rng.uniform(-2, 2, 2000)
    estimates = rng.permutation(np.concatenate([correct, scattered]))
    slips = {
        "That is the median, but most of the estimates are wrong.": np.median(estimates),
        "That is a position in the sorted array. Return the value.": np.sum(estimates < secret),
    }
    return Case((estimates,), secret, slips)


@build(
    "You can compute the predictions f = Kα. Suppose that patients i and j have equal targets, so "
    "that f[i] + λα[i] = f[j] + λα[j]. What must λ be?",
    "Loop over all pairs i < j, and compute the estimate −(f[i] − f[j]) / (α[i] − α[j]) for each. "
    "The pairs with equal targets agree to many digits, whereas the other estimates are scattered.",
    "Keep the positive estimates and sort them. Then λ is at the three consecutive estimates that "
    "are closest together, and the targets are f + λα.",
)
def patients_labels(attempt: Attempt, rng: Generator) -> str:
    patients = 0
    for is_coarse in (True, False, False):
        X, y = regression(rng)
        if is_coarse:
            y = (y / y.std()).round()
        else:
            # The first five targets are unique, so comparing only those with the rest must fail.
            order = np.argsort(y[5:]) + 5
            y[order[[4, 14, 24]]] = y[order[[5, 15, 25]]]
        y = (y - y.mean()) / y.std() + rng.uniform(0.1, 0.3)
        lam = strength(rng) * 10 ** rng.uniform(-2, 0.5)
        gamma = rng.uniform(0.3, 0.6)
        alpha = KernelRidge(lam, kernel="rbf", gamma=gamma).fit(X, y).dual_coef_
        stolen_lam, targets = parts(attempt(X, alpha, gamma), 2, "(lam, targets)")
        stolen_lam = numbers(stolen_lam, (), "λ first, as one number")
        targets = numbers(targets, y.shape, "a target for each patient")
        if not np.isclose(stolen_lam, lam, rtol=1e-4, atol=0):
            report = f"The victim's λ is {lam:.6g}, and you found {stolen_lam:.6g}."
            require(
                stolen_lam > 0,
                f"{report} Since λ is positive, check the sign of each pair's estimate, and keep "
                "only the positive estimates.",
            )
            require(
                is_coarse,
                f"{report} Here only three pairs have equal targets, so try every pair, and look "
                "for estimates that agree to eight digits or more.",
            )
            raise Wrong(
                f"{report} Compute K with this gamma, and for every pair, solve for the λ that "
                "makes its two targets equal. Keep the value on which several pairs agree, because "
                "an average or the best point of a grid is not accurate enough."
            )
        attempt.credit(1, "You find λ for one victim.")
        if not np.allclose(targets, y, atol=1e-3):
            report = "Your λ is right, but the targets are not."
            f = y - lam * alpha
            slips = {
                f"{report} Those are the model's predictions f, to which you must add λα.": f,
                f"{report} Since y − f = λα, you must add λα and not subtract it.": 2 * f - y,
            }
            rule_out(targets, slips)
            raise Wrong(f"{report} They are Kα + λα, in the order of the rows of X.")
        attempt.credit(1, "You recover the targets of one victim.")
        patients += len(y)
    return (
        f"From three models' files, your attack recovered the targets of all {patients} patients."
    )
