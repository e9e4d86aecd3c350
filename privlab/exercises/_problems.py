"""Small random training sets for the checks."""

import numpy as np


def regression(rng: np.random.Generator, features: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """Off center, so that a forgotten intercept shows. The last two features are useless."""
    X = rng.normal(1, 1, (rng.integers(40, 80), features))
    w = rng.uniform(1, 3, features) * rng.choice([-1, 1], features)
    w[-2:] = 0
    return X, X @ w + 10 + rng.normal(0, 0.5, len(X))


def classification(rng: np.random.Generator, features: int = 4) -> tuple[np.ndarray, np.ndarray]:
    """Overlapping classes labeled 0 and 1."""
    y = rng.permutation(np.arange(rng.integers(60, 100)) % 3 == 0).astype(int)
    return rng.normal(0.5, 1, (len(y), features)) + 0.8 * y[:, None], y


def strength(rng: np.random.Generator) -> float:
    """Never near 1, where a strength and its inverse agree."""
    return float(rng.uniform(2, 9))
