import numpy as np
import pytest

from privlab.leave_one_out._small_networks import ACTIVATIONS, SmallNetworks


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_gradients_match_finite_differences(activation):
    rng, networks = np.random.default_rng(0), SmallNetworks(activation, depth=3)
    X, y = rng.normal(size=(9, 5)), rng.normal(size=(9, 1))
    weights = [rng.normal(size=(2, *shape)) for shape in [(5, 64), (64, 64), (64, 64), (64, 1)]]
    for layer, gradient in enumerate(networks.gradients(weights, X, y)):
        step, losses = 1e-7 * rng.normal(size=gradient.shape), []
        for sign in (1, -1):
            moved = [w + sign * step if i == layer else w for i, w in enumerate(weights)]
            losses.append(np.sum((networks.forward(moved, X)[0] - y) ** 2) / (2 * len(X)))
        assert (losses[0] - losses[1]) / 2 == pytest.approx(np.sum(gradient * step), rel=1e-5)
