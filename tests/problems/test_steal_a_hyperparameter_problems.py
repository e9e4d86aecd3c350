import numpy as np
from independent import answers
from scipy.optimize import approx_fprime

from privlab.stealing import train

LESSON = "01"


@answers(LESSON, "The least-squares estimate of λ")
def test_least_squares_on_numerical_gradients(first, second, targets, w):
    X = np.array([first, second])
    loss_gradient = approx_fprime(w, lambda weights: np.sum((X @ weights - targets) ** 2))
    penalty_gradient = approx_fprime(w, lambda weights: weights @ weights)
    return np.linalg.lstsq(penalty_gradient[:, None], -loss_gradient)[0][0]


@answers(LESSON, "An elastic net with a zero weight")
def test_the_strengths_reproduce_the_elastic_net(w, b):
    w, b = np.array(w), np.array(b)
    strengths = np.linalg.lstsq(np.column_stack([np.sign(w), 2 * w]), -b)[0]

    # With these records, the gradient of the loss at w is b.
    X, y = np.eye(3), w - b / 2
    retrained, _ = train(X, y, tuple(strengths), penalty="elastic_net", intercept=False)
    np.testing.assert_allclose(retrained, w, atol=1e-6)
    return strengths[0]
