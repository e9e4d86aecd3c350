from itertools import product

import numpy as np
from independent import answers
from scipy.stats import norm

LESSON = "15"


@answers(LESSON, "The best Rényi order")
def test_best_order(first_steps, first_sigma, second_steps, second_sigma, delta):
    orders = np.arange(1.5, 50, 0.01)
    divergences = np.zeros(len(orders))
    for sigma in [first_sigma] * first_steps + [second_sigma] * second_steps:
        divergences += orders / (2 * sigma**2)
    return np.min(divergences + np.log(1 / delta) / (orders - 1))


@answers(LESSON, "The privacy loss of two sampled steps")
def test_sampled_loss(sigma, rate, outputs):
    with_maria = 0
    for in_batch in product([0, 1], repeat=2):
        probability = np.where(in_batch, rate, 1 - rate).prod()
        with_maria += probability * norm.pdf(outputs, in_batch, sigma).prod()
    return np.log(with_maria / norm.pdf(outputs, 0, sigma).prod())


@answers(LESSON, "A PLD accountant by hand")
def test_pld(p, q, epsilon):
    # Rounding a loss up is the same as lowering its output's probability without Maria.
    rounded_losses = 0.5 * np.ceil(np.log(np.divide(p, q)) / 0.5)
    lowered_q = np.exp(-rounded_losses) * p
    excess = np.outer(p, p) - np.exp(epsilon) * np.outer(lowered_q, lowered_q)
    return excess[excess > 0].sum()
