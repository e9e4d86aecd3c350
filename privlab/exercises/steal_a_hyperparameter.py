"""Checks and hints for lesson 01."""

import numpy as np
from sklearn.linear_model import Lasso, lars_path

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
from privlab.exercises._problems import regression, strength

questions = Questions(__file__)


@exercise(
    "First estimate λ for the summed loss, as steal_lasso does. Then multiply scikit-learn's "
    "objective by 2n, which does not move its minimum, and compare the two objectives.",
    "The result is loss + 2n × alpha × penalty, so λ = 2n × alpha, where n = len(X).",
)
def lasso_alpha(rng: Generator) -> Case:
    X, y = regression(rng)
    alpha = rng.uniform(0.2, 0.5)
    model = Lasso(alpha, tol=1e-12, max_iter=100_000).fit(X, y)
    slips = {
        "That is λ, which you must still convert to scikit-learn's alpha.": 2 * len(X) * alpha,
        "You used n = 442 from the diabetes data. Use len(X).": alpha * len(X) / 442,
        "You multiplied by 2n where you should divide.": (2 * len(X)) ** 2 * alpha,
    }
    return Case((X, y, model.coef_, model.intercept_), alpha, slips)


@exercise(
    "By the KKT conditions, all the weights are zero if λ ≥ |b[j]| for every j, where b is the "
    "gradient of the loss at w = 0.",
    "With w = 0, every prediction equals c, so the best intercept is y.mean(). Compute b there, "
    "and find the smallest λ that satisfies all the inequalities.",
)
def lambda_max(rng: Generator) -> Case:
    X, y = regression(rng)
    first_knot = lars_path(X - X.mean(axis=0), y - y.mean(), max_iter=1)[0][0]
    b = 2 * X.T @ (y.mean() - y)
    slips = {
        "With w = 0 the best intercept is the mean of y, not 0.": 2 * np.abs(X.T @ y).max(),
        "That is scikit-learn's alpha. Return λ, for the summed loss.": first_knot,
        "A negative entry of b also bounds λ, so compare absolute values.": b.max(),
        "Take the absolute value first, and the maximum second.": abs(b.max()),
    }
    return Case((X, y), 2 * len(X) * first_knot, slips)


def _grouped_victim(rng: Generator) -> tuple[tuple[np.ndarray, ...], float, np.ndarray]:
    """One group keeps several weights, one keeps a single weight, and two keep none."""
    order = rng.permutation(4)
    groups = order.repeat([5, 3, 3, 3])
    shuffle = rng.permutation(14)
    X = rng.normal(1, 1, (rng.integers(300, 400), 14))
    truth = [3, -2, 1.5, 0, 0, -2.5, 0, 0, -0.9, 0.2, 0, 0.9, -0.2, 0]
    y = X @ truth + 10 + rng.normal(0, 0.5, len(X))
    mu = 10 * strength(rng)
    lams = np.empty(4)
    lams[order] = len(X) * rng.uniform([0.5, 0.8, 4, 4], [0.7, 1.2, 6, 6])
    # Extra rows stand for the L2 penalty, and scaled columns give each weight its own λ.
    rows = np.vstack([X - X.mean(axis=0), np.sqrt(mu) * np.eye(14)]) / lams[groups]
    lasso = Lasso(1 / (2 * len(rows)), fit_intercept=False, tol=1e-13, max_iter=100_000)
    w = lasso.fit(rows, np.append(y - y.mean(), np.zeros(14))).coef_ / lams[groups]
    return (X[:, shuffle], y, w[shuffle], np.mean(y - X @ w), groups[shuffle]), mu, lams


@build(
    "Write down the KKT conditions for one weight in group g. They give an equation if the weight "
    "is nonzero, and an inequality if it is zero.",
    "The equation is b[j] + μ × 2w[j] + λ × sign(w[j]) = 0, with the λ of group g. Build a matrix "
    "as for the elastic net. The column for μ is 2w, and the column for a group is "
    "np.where(groups == g, np.sign(w), 0). Then use np.linalg.lstsq on the nonzero weights' rows.",
    "A group without a nonzero weight appears in no equation, so ignore its entry in the "
    "least-squares solution. Its λ is at least the largest |b[j]| among its own features, and has "
    "no upper bound.",
)
def many_secrets(attempt: Attempt, rng: Generator) -> str:
    for _ in range(3):
        published, mu, lams = _grouped_victim(rng)
        X, y, w, c, groups = published
        stolen_mu, *ends = parts(attempt(*published), 3, "(mu, low, high)")
        stolen_mu = numbers(stolen_mu, (), "one number for mu")
        lows, highs = (numbers(end, (4,), "a bound for each group", allow_inf=True) for end in ends)
        if not np.isclose(stolen_mu, mu, rtol=1e-4):
            report = f"The victim's μ is {mu:.4g}, and you found {stolen_mu:.4g}."
            slips = {
                f"{report} The derivative of w² is 2w.": 2 * mu,
                f"{report} The gradient of the loss has a factor of 2.": mu / 2,
                f"{report} The right-hand side of the equations must be minus b.": -mu,
            }
            rule_out(stolen_mu, slips)
            raise Wrong(
                f"{report} Solve for all the secrets together, with a column for each, and an "
                "equation for each nonzero weight. The predictions in b must include the intercept."
            )
        attempt.credit(1, "You find μ for one victim.")
        b = 2 * X.T @ (X @ w + c - y)
        for group, (lam, low, high) in enumerate(zip(lams, lows, highs, strict=True)):
            report = f"For group {group} you gave {low:.5g} to {high:.5g}."
            if w[groups == group].any():
                require(
                    np.allclose([low, high], lam, rtol=1e-4),
                    f"{report} It has a nonzero weight, so its λ is identifiable: {lam:.5g}.",
                )
                attempt.credit(1, "You find the λ of a group that has a nonzero weight.")
                continue
            report += " All its weights are zero."
            require(high == np.inf, f"{report} Any larger λ gives the same model.")
            own_b = b[groups == group]
            bound = np.abs(own_b).max()
            if not np.isclose(low, bound, rtol=1e-4):
                slips = {
                    f"{report} Compare the absolute values of the entries of b.": own_b.max(),
                    f"{report} Only this group's own features bound its λ.": np.abs(b).max(),
                }
                rule_out(low, slips)
                raise Wrong(f"{report} The KKT conditions require λ ≥ {bound:.5g}.")
    return "On three new victims, it recovered every identifiable secret and bounded the others."
