import numpy as np
import pytest

from privlab.leave_one_out._small_networks import ACTIVATIONS, SmallNetworks


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_match_finite_differences(activation):
    rng, networks = np.random.default_rng(0), SmallNetworks(activation, depth=3)
    y = rng.normal(size=(9, 1))
    weights = [rng.normal(size=(2, *shape)) for shape in [(9, 64), (64, 64), (64, 64), (64, 1)]]
    for layer, gradient in enumerate(networks.gradients(weights[1:], weights[0].copy(), y)):
        step, losses = 1e-7 * rng.normal(size=gradient.shape), []
        for sign in (1, -1):
            moved = [w + sign * step if i == layer else w for i, w in enumerate(weights)]
            outputs = networks.forward(moved[1:], moved[0].copy())[0]
            losses.append(np.sum((outputs - y) ** 2) / (2 * len(y)))
        assert (losses[0] - losses[1]) / 2 == pytest.approx(np.sum(gradient * step), rel=1e-5)


@pytest.mark.parametrize("features", [3, 20])
def test_training_equals_plain_descent_on_the_first_layers_weights(features):
    rng, networks = np.random.default_rng(0), SmallNetworks("erf", steps=5, learning_rate=0.2)
    X, Q = rng.normal(size=(2, 12, features)) / features**0.5
    y = rng.normal(size=12)
    rng = np.random.default_rng(1)
    first = rng.standard_normal((2, features, 64), np.float32)
    last = rng.standard_normal((2, 64, 1), np.float32)
    first_velocity = last_velocity = 0
    for _ in range(5):
        by_z, by_last = networks.gradients([last], X @ first, y[:, None])
        first_velocity = 0.9 * first_velocity + X.T @ by_z
        last_velocity = 0.9 * last_velocity + by_last
        first, last = first - 0.2 * first_velocity, last - 0.2 * last_velocity
    expected = networks.forward([last], Q @ first)[0][..., 0]
    predicted = networks.predictions(X, y, Q, 2, np.random.default_rng(1))
    assert predicted == pytest.approx(expected, abs=1e-4)
