import numpy as np
from independent import answers
from scipy.integrate import trapezoid
from scipy.special import log_softmax
from scipy.stats import gumbel_r

LESSON = "28"


@answers(LESSON, "Selecting a price")
def test_price_by_gumbel_noise(prices, buyers, epsilon):
    utilities = np.multiply(prices, buyers)
    with_one_more_buyer = np.multiply(prices, np.add(buyers, 1))
    scale = 2 * np.max(with_one_more_buyer - utilities) / epsilon
    noise = np.linspace(-6, 40, 2001)
    winning_density = gumbel_r.pdf(noise)
    for rival in utilities[:-1]:
        winning_density *= gumbel_r.cdf(noise + (utilities[-1] - rival) / scale)
    return trapezoid(winning_density, noise)


@answers(LESSON, "The ε of a tuned model")
def test_worst_record(validation_size, means_epsilon, n_models, model_epsilon, factor):
    # In the worst case, a replacement helps one poor model and harms all the others.
    is_poor = np.arange(n_models) == 0
    before = np.where(is_poor, 0.1, 0.9)
    after = before + np.where(is_poor, 1, -1) / validation_size
    selection_loss = np.max(log_softmax(factor * after) - log_softmax(factor * before))
    losses = [means_epsilon] + [model_epsilon] * n_models + [selection_loss]
    reads_training_record = [1] + [1] * n_models + [0]
    reads_validation_record = [1] + [0] * n_models + [1]
    return np.max(np.array([reads_training_record, reads_validation_record]) @ losses)
