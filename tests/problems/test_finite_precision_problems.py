import numpy as np
from independent import answers
from scipy.stats import dlaplace, laplace

LESSON = "23"


@answers(LESSON, "An attack on a rounded sum")
def test_attack_on_real_float32_sums(low_offset, high_offset, epsilon, n_others):
    low = 1 + low_offset * 2.0**-23
    high = 1 + high_offset * 2.0**-23
    partial_low = np.cumsum([low] * n_others + [low], dtype=np.float32).tolist()
    partial_high = np.cumsum([low] * n_others + [high], dtype=np.float32).tolist()
    assert partial_low[-2] == n_others * low
    midpoint = (partial_low[-1] + partial_high[-1]) / 2
    return laplace.sf(midpoint, loc=partial_low[-1], scale=(high - low) / epsilon)


@answers(LESSON, "Integer noise for a fixed-point sum")
def test_discrete_laplace_at_zero(low, high, step, epsilon):
    integers = np.round(np.clip(np.linspace(-20, 20, 401), low, high) / step)
    return dlaplace.pmf(0, epsilon / np.ptp(integers))
