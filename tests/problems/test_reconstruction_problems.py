import numpy as np
from independent import answers
from scipy.optimize import brentq

LESSON = "20"


@answers(LESSON, "Reconstructing a deleted label")
def test_label_by_bayes_rule(mean_in, v_in, mean_out, v_out):
    values = np.linspace(-10, 12, 1001)
    prior = np.exp(-((values - mean_out) ** 2) / (2 * v_out))

    def posterior_moments(label, noise):
        weights = prior * np.exp(-((label - values) ** 2) / (2 * noise))
        mean = np.average(values, weights=weights)
        return mean, np.average((values - mean) ** 2, weights=weights)

    fitted_noise = brentq(lambda noise: posterior_moments(0, noise)[1] - v_in, 0.01, 5)
    return brentq(lambda label: posterior_moments(label, fitted_noise)[0] - mean_in, 0, 8)


@answers(LESSON, "Choosing ε to limit reconstruction")
def test_epsilon_by_trying_every_guess(delta, n_values, margin, target):
    values_covered = np.convolve(np.ones(n_values), np.ones(2 * margin + 1), mode="same")
    baseline = values_covered.max() / n_values
    return brentq(lambda epsilon: np.exp(epsilon) * baseline + delta - target, 0, 20)
