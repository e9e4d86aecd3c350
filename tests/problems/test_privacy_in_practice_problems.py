from independent import answers
from scipy.optimize import brentq

from privlab import dp

LESSON = "16"


@answers(LESSON, "The ε that limits every attack's advantage")
def test_largest_epsilon(delta, advantage):
    def excess_advantage(epsilon):
        return dp.max_advantage(epsilon=epsilon, delta=delta) - advantage

    return brentq(excess_advantage, 0.01, 10)


# The problem replaces the Gaussian distribution function by its tangent, which errs by up to 0.14%.
@answers(LESSON, "The best attack behind a loose ε", rel=2e-3)
def test_best_advantage(releases, epsilon, delta):
    sigma = dp.disjoint_batch_noise(epsilon=epsilon, epochs=releases, delta=delta, formula="naive")
    # All the releases form one vector, whose ℓ2 sensitivity is the square root of their number.
    return dp.gaussian_delta(noise_multiplier=sigma / releases**0.5, epsilon=0)
