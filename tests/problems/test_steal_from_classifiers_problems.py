import numpy as np
from independent import answers
from scipy.optimize import brentq, minimize_scalar

from privlab.stealing import train

LESSON = "02"


@answers(LESSON, "Stealing λ from logistic regression", variants=10)
def test_search_for_the_lambda_that_gives_the_weight(x, w):
    signed_features = np.array(x) * [1, -1, -1]

    def trained_weight(lam):
        def objective(weight):
            return np.logaddexp(0, -weight * signed_features).sum() + lam * weight**2

        return minimize_scalar(objective).x

    return brentq(lambda lam: trained_weight(lam) - w, 0.05, 20, xtol=1e-6)


@answers(LESSON, "An SVM with a record on the margin")
def test_the_lambda_reproduces_the_svm(first, second, third, w):
    X, y = np.array([first, second, third]), np.array([1, -1, 1])
    lam, dual_variable = np.linalg.solve(np.column_stack([2 * np.array(w), second]), first)
    assert 0 < dual_variable < 1

    retrained, _ = train(X, y, lam, loss="hinge", intercept=False)
    np.testing.assert_allclose(retrained, w, atol=1e-5)
    return lam
