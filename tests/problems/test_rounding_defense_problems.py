from itertools import product

import numpy as np
from independent import answers

LESSON = "05"


@answers(LESSON, "The typical error after rounding", rel=1e-3)
def test_attack_perturbed_weights(strength, diagonal, w, decimals):
    X = np.diag(np.sqrt(diagonal))
    y = np.linalg.solve(X.T, (X.T @ X + strength * np.eye(2)) @ w)

    def plain_attack(weights):
        a = 2 * weights
        b = 2 * X.T @ (X @ weights - y)
        return -(a @ b) / (a @ a)

    # These two values have the mean and the variance of a uniform rounding error.
    nodes = np.polynomial.legendre.leggauss(2)[0] * 10.0**-decimals / 2
    return np.std([plain_attack(np.add(w, errors)) for errors in product(nodes, repeat=2)])


@answers(LESSON, "The end of the feasible interval", rel=2e-4)
def test_round_the_model_of_every_candidate(diagonal, right_side, published):
    candidates = np.arange(0, 100, 0.001)
    weights = np.array(right_side) / (candidates[:, None] + diagonal)
    is_feasible = np.isclose(weights.round(1), published).all(axis=1)
    return candidates[is_feasible].max()
