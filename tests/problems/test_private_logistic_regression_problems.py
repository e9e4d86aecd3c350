import numpy as np
from independent import answers
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import gamma

LESSON = "13"


@answers(LESSON, "The regularization that output perturbation needs")
def test_output_perturbation(n_weights, radius, epsilon, noise_norm):
    # These weights badly misclassify two records with label +1 and almost opposite features.
    w = np.array([0, 1e8])
    records = radius * np.array([[1, -1e-4], [-1, -1e-4]])
    gradients = -expit(-records @ w)[:, None] * records
    largest_change = np.linalg.norm(gradients[0] - gradients[1])
    norm_at_scale_one = gamma.mean(n_weights)

    def excess_noise(strength):
        sensitivity = largest_change / (2 * strength)
        return norm_at_scale_one * sensitivity / epsilon - noise_norm

    return brentq(excess_noise, 0.1, 10_000)


@answers(LESSON, "The noise of objective perturbation")
def test_objective_perturbation(strength, epsilon):
    others = np.linspace(-3, 3, 61)  # the penalty's gradient plus those of the shared records
    noise, neighbors_noise = -(others + 1), -(others - 1)
    curvature_ratio = (1 + 1 / (8 * strength)) ** 2

    def excess_ratio(scale):
        density_ratios = np.exp(-np.abs(noise) / scale) / np.exp(-np.abs(neighbors_noise) / scale)
        return density_ratios.max() * curvature_ratio - np.exp(epsilon)

    return brentq(excess_ratio, 0.5, 100)
