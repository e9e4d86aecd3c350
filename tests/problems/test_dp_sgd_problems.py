import numpy as np
from independent import answers
from scipy.optimize import approx_fprime, brentq
from scipy.special import log_softmax
from scipy.stats import norm

LESSON = "14"


def clipped(gradient, limit):
    return gradient / max(1, np.linalg.norm(gradient) / limit)


@answers(LESSON, "One step of DP-SGD")
def test_one_step(
    limit, sigma, learning_rate, rate, public_size, w, ana_x, ana_y, maria_x, maria_y, noise_draw
):
    def loss(weights, x, y):
        return (weights @ x - y) ** 2 / 2

    weights = np.array(w, dtype=float)
    noisy_sum = np.array([-noise_draw * sigma * limit, 0])
    for x, y in [(ana_x, ana_y), (maria_x, maria_y)]:
        noisy_sum += clipped(approx_fprime(weights, loss, 1e-7, x, y), limit)
    new_weights = weights - learning_rate * noisy_sum / (rate * public_size)
    return new_weights[0] - weights[0]


@answers(LESSON, "Clipping a gradient in a network")
def test_clipping_factor(first_row, second_row, x, scores, probabilities, limit):
    def loss(parameters):
        first, second = parameters.reshape(2, 3, 2)  # each layer's last row holds its intercepts
        hidden = np.maximum(0, np.append(x, 1) @ first)
        return -log_softmax(np.append(hidden, 1) @ second)[0]

    # The intercepts are chosen to give the stated scores and probabilities.
    first_matrix = np.ones((2, 2))
    first_intercepts = scores - x @ first_matrix
    second_matrix = np.array([first_row, second_row])
    second_intercepts = np.log(probabilities) - np.maximum(0, scores) @ second_matrix
    parameters = np.vstack([first_matrix, first_intercepts, second_matrix, second_intercepts])
    gradient = approx_fprime(parameters.ravel(), loss, 1e-7)
    return clipped(gradient, limit)[0] / gradient[0]


@answers(LESSON, "The noise multiplier of a modified trainer")
def test_noise_multiplier(rate, public_size, limits, noise_std):
    large_gradient = np.concatenate([clipped(np.full(4, 100.0), limit) for limit in limits])
    shift = large_gradient / (rate * public_size)
    # The KL divergence of two equally wide Gaussians is the privacy loss at the first one's mean.
    divergence = np.sum(norm.logpdf(shift, shift, noise_std) - norm.logpdf(shift, 0, noise_std))
    return brentq(lambda sigma: 1 / (2 * sigma**2) - divergence, 0.1, 100)
