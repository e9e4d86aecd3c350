from itertools import product

import numpy as np
from independent import answers
from scipy.stats import laplace

LESSON = "12"


@answers(LESSON, "The tail of Laplace noise")
def test_laplace_tail(sensitivity, epsilon, error):
    return 2 * laplace(scale=sensitivity / epsilon).sf(error)


@answers(LESSON, "What several releases reveal about several records")
def test_highest_posterior(limit, releases, scale, visits, prior):
    costs = np.linspace(-limit, 2 * limit, 13)[:, None]
    omars_sum = visits * np.clip(costs, 0, limit)
    outputs = np.linspace(-5 * scale, 5 * scale, 101)
    present = prior * laplace.pdf(outputs, omars_sum, scale) ** releases
    absent = (1 - prior) * laplace.pdf(outputs, 0, scale) ** releases
    return np.max(present / (present + absent))


@answers(LESSON, "The smallest δ of a mechanism with four outputs")
def test_smallest_delta(p, q, epsilon):
    events = np.array(list(product([0, 1], repeat=4)))
    with_maria, without_maria = events @ p, events @ q
    first_order = with_maria - np.exp(epsilon) * without_maria
    second_order = without_maria - np.exp(epsilon) * with_maria
    return np.max([first_order, second_order])
