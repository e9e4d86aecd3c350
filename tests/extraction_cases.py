"""Awkward linear classifiers, and an oracle that shows nothing but its public interface."""

import math
from types import SimpleNamespace

import numpy as np

from privlab.extraction import Hyperplane, LinearOracle

NORMS = [1, 1.5, 2, 3, math.inf]
KINDS = ["gaussian", "zeros", "tied", "decades", "single"]


def awkward_model(rng, p, kind):
    a = {
        "gaussian": rng.normal(size=p),
        "zeros": rng.normal(size=p) * (rng.uniform(size=p) < 0.5),
        "tied": rng.integers(-2, 3, p).astype(float),
        "decades": 10 ** rng.uniform(-3, 0, p) * rng.choice([-1, 0, 1], p),
        "single": np.zeros(p),
    }[kind]
    if not a.any():
        a[rng.integers(p)] = rng.choice([-2, 2])
    scale = 10.0 ** rng.integers(-3, 4)
    return Hyperplane(scale * a, scale * rng.choice([0, 1, 30]) * rng.normal())


def serve(model, rng, **options):
    ties = rng.choice(["simplest", "random"])
    return LinearOracle(model.a, model.b, ties=ties, random_state=rng, **options)


def public_face(oracle):
    names = "n_features", "norm", "robust_norm", "radius", "factual", "counterfactual"
    return SimpleNamespace(**{name: getattr(oracle, name) for name in names})
