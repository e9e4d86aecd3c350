import numpy as np
from independent import answers
from scipy.special import expit
from scipy.stats import binom, chi2

LESSON = "17"


@answers(LESSON, "The p-value of a one-run audit")
def test_p_value(epsilon, guesses, correct):
    return binom.sf(correct - 1, guesses, expit(epsilon))


@answers(LESSON, "Testing a trainer's noise")
def test_noise(steps, sigma, limit, learning_rate, batch_size, non_members, measured_std):
    # Each column shows how one standard Gaussian draw moves the two weights.
    one_step = -learning_rate * sigma * limit * np.eye(2) / batch_size
    effects = np.tile(one_step, steps)
    reported_std = np.linalg.norm(effects[1] - effects[0])
    differences = np.full(non_members, measured_std)
    sum_of_squares = np.sum((differences / reported_std) ** 2)
    return (chi2.mean(non_members) - sum_of_squares) / chi2.std(non_members)
