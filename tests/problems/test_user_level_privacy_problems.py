import numpy as np
from independent import answers
from scipy.optimize import minimize
from scipy.stats import laplace

LESSON = "35"


@answers(LESSON, "Publishing a word from a thresholded histogram")
def test_thresholded_histogram(epsilon, delta, cap, typists, discarded):
    scale = cap / epsilon
    threshold = laplace.isf(delta / cap, loc=1, scale=scale)
    return laplace.sf(threshold, loc=typists - discarded, scale=scale)


@answers(LESSON, "The clipped sum of user-level DP-SGD", rel=1e-3)
def test_clipping_as_a_constrained_fit(clipping_norm, maria, omar):
    # Of all vectors of norm at most C, the clipped mean is closest to the user's gradients.
    is_short = {"type": "ineq", "fun": lambda vector: clipping_norm**2 - vector @ vector}

    def contribution(gradients):
        def squared_error(vector):
            return np.mean((np.array(gradients) - vector) ** 2)

        return minimize(squared_error, [0.5, 0.5], constraints=is_short, tol=1e-10).x

    return contribution(maria)[0] + contribution(omar)[0]
