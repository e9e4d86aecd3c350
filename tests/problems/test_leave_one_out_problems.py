import numpy as np
from independent import answers
from scipy.stats import norm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

LESSON = "19"


@answers(LESSON, "The LOOD of one of two records")
def test_lood_by_refitting(noise, kernel, ben_label, maria_label):
    X = np.array([[0], [np.sqrt(-2 * np.log(kernel))]])
    y = np.array([ben_label, maria_label])
    model = GaussianProcessRegressor(RBF(1.0), alpha=noise, optimizer=None)
    mean_out, std_out = model.fit(X[:1], y[:1]).predict(X[1:], return_std=True)
    mean_in, std_in = model.fit(X, y).predict(X[1:], return_std=True)
    nodes, weights = np.polynomial.hermite_e.hermegauss(10)
    outputs = mean_out + std_out * nodes
    log_ratios = norm.logpdf(outputs, mean_out, std_out) - norm.logpdf(outputs, mean_in, std_in)
    return np.average(log_ratios, weights=weights)


@answers(LESSON, "A leave-one-out residual without refitting")
def test_residual_by_conditioning(labels, row):
    # The entries that the student is not told do not affect the answer.
    A = np.array([[3, -0.5, row[0]], [-0.5, 4, row[1]], row])
    covariance = np.linalg.inv(A)
    coefficients = np.linalg.solve(covariance[:2, :2], covariance[:2, 2])
    mean = coefficients @ labels[:2]
    variance = covariance[2, 2] - coefficients @ covariance[:2, 2]
    return (labels[2] - mean) / np.sqrt(variance)
