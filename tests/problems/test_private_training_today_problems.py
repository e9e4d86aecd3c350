import numpy as np
from independent import answers
from scipy.optimize import brentq
from scipy.stats import hypergeom

LESSON = "34"


@answers(LESSON, "An extractor that is fitted on private photos")
def test_smallest_epsilon(delta, n_patches, n_photos, coincidence):
    missed = hypergeom.pmf(0, n_photos, 1, n_patches) * (1 - coincidence)
    with_maria = np.array([missed, 1 - missed])
    without_maria = np.array([1 - coincidence, coincidence])

    def needed_delta(epsilon):
        adding = np.maximum(with_maria - np.exp(epsilon) * without_maria, 0).sum()
        removing = np.maximum(without_maria - np.exp(epsilon) * with_maria, 0).sum()
        return max(adding, removing)

    return brentq(lambda epsilon: needed_delta(epsilon) - delta, 0, 10, maxiter=500)


@answers(LESSON, "Replaying a step with a published seed")
def test_replay(clipping_norm, sigma, learning_rate, batch_size, weight, draw, others):
    def replay(gradient):
        clipped = np.clip([*others, gradient], -clipping_norm, clipping_norm)
        return -learning_rate * (clipped.sum() + sigma * clipping_norm * draw) / batch_size

    return brentq(lambda gradient: replay(gradient) - weight, -clipping_norm, clipping_norm)
