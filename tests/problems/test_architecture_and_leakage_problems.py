import numpy as np
from independent import answers

LESSON = "21"


@answers(LESSON, "The LOOD under equal correlations")
def test_lood_with_many_records(noise, prior_variance, correlation, residual):
    # By symmetry, the other labels matter only through their mean, which we take to be 0.
    n_others = 10**9
    shared = correlation * prior_variance
    variance_of_mean = (prior_variance + noise + (n_others - 1) * shared) / n_others
    covariance = np.array([[variance_of_mean, shared], [shared, prior_variance + noise]])
    with_query = np.array([shared, prior_variance])
    coefficients = np.linalg.solve(covariance, with_query)
    mean_in = coefficients @ [0, residual]
    v_in = prior_variance - coefficients @ with_query
    v_out = prior_variance - shared**2 / variance_of_mean
    return (np.log(v_in / v_out) + (v_out + mean_in**2) / v_in - 1) / 2


@answers(LESSON, "One gradient step and the neural tangent kernel")
def test_step_by_finite_differences(
    first_unit, second_unit, last_layer, learning_rate, ben, label, maria
):
    def output(weights, x):
        return weights[4:] @ np.maximum(0, weights[:4].reshape(2, 2) @ x)

    def loss(weights):
        return (output(weights, ben) - label) ** 2 / 2

    initial = np.concatenate([first_unit, second_unit, last_layer])
    tiny = 1e-5
    differences = [loss(initial + nudge) - loss(initial - nudge) for nudge in tiny * np.eye(6)]
    step = -learning_rate * np.array(differences) / (2 * tiny)
    change = output(initial + tiny * step, maria) - output(initial - tiny * step, maria)
    return change / (2 * tiny)
