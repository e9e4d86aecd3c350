import numpy as np
from independent import answers
from scipy.optimize import brentq
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel

LESSON = "03"


@answers(LESSON, "A target from a kernel model's file")
def test_the_target_reproduces_the_file(x, length_scale, dual_coefficients, known_target):
    K = rbf_kernel(np.reshape(x, (-1, 1)), gamma=1 / (2 * length_scale**2))
    equations = np.column_stack([dual_coefficients, [0, -1]])
    lam, target = np.linalg.solve(equations, np.array([known_target, 0]) - K @ dual_coefficients)

    model = KernelRidge(alpha=lam, kernel="precomputed").fit(K, [known_target, target])
    np.testing.assert_allclose(model.dual_coef_, dual_coefficients)
    return target


@answers(LESSON, "Stealing λ from one output weight", variants=8)
def test_refit_the_output_weight(targets, predictions, hidden, weight):
    unit_values = np.array(hidden)
    other_units = np.array(predictions) - weight * unit_values

    def refitted_weight(lam):
        return Ridge(lam).fit(unit_values[:, None], targets - other_units).coef_[0]

    return brentq(lambda lam: refitted_weight(lam) - weight, 0.01, 20, xtol=1e-7)
