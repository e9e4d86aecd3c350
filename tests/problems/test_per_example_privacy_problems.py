import numpy as np
from independent import answers
from scipy.optimize import minimize_scalar

LESSON = "18"


@answers(LESSON, "The per-example ε of one run")
def test_per_example_epsilon(
    clipping_norm, sigma, delta, early_norm, early_steps, late_norm, late_steps
):
    norms = np.repeat([early_norm, late_norm], [early_steps, late_steps])
    noise_multipliers = sigma * clipping_norm / np.minimum(norms, clipping_norm)

    def epsilon_at(order):
        return np.sum(order / (2 * noise_multipliers**2)) - np.log(delta) / (order - 1)

    return minimize_scalar(epsilon_at, bounds=(1.01, 200), method="bounded").fun


@answers(LESSON, "The last gradient that a privacy filter allows")
def test_last_filtered_gradient(clipping_norm, sigma, budget, early_norm, early_steps):
    noise_std = sigma * clipping_norm
    remaining = budget
    clipped_norms = []
    for step in range(100):
        norm = early_norm if step < early_steps else 2 * clipping_norm
        affordable = noise_std * np.sqrt(2 * max(remaining, 0))
        clipped_norms.append(min(norm, clipping_norm, affordable))
        remaining -= clipped_norms[-1] ** 2 / (2 * noise_std**2)
    return [norm for norm in clipped_norms if norm > 1e-3][-1]
