import numpy as np
from independent import answers
from scipy.optimize import brentq
from scipy.special import ndtr
from scipy.stats import binom

LESSON = "24"


@answers(LESSON, "How many photos a malicious server recovers")
def test_recovered_photos_unit_by_unit(batch_size, n_units):
    rates = np.linspace(0.02, 0.2, 2001)
    isolates_some_photo = binom.pmf(1, batch_size, rates)
    recovered = np.zeros(len(rates))
    for _ in range(n_units):
        fraction_new = 1 - recovered / batch_size
        recovered += isolates_some_photo * fraction_new
    return recovered.max()


# The statement rounds the Gaussian quantile to four digits, and this test does not use it.
@answers(LESSON, "Dividing the noise among honest clients", rel=1e-3)
def test_noise_of_each_client(clipping_norm, n_honest, large_norm, small_norm, target):
    gradients = np.diag([large_norm, small_norm])
    first, second = (row / max(1, np.linalg.norm(row) / clipping_norm) for row in gradients)
    distance_to_midpoint = np.linalg.norm(first - (first + second) / 2)

    def accuracy(client_std):
        return ndtr(distance_to_midpoint / np.linalg.norm(np.full(n_honest, client_std)))

    return brentq(lambda client_std: accuracy(client_std) - target, 0.01, 100)
