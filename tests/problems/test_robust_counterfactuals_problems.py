import numpy as np
from independent import answers
from scipy.optimize import least_squares

from privlab.extraction import LinearOracle

LESSON = "08"
ORDERS = {"ℓ1": 1, "ℓ2": 2, "ℓ∞": np.inf}


@answers(LESSON, "The length of a robust move")
def test_measure_the_oracles_move(w, c, applicant, move_norm, ball_norm, radius):
    order = ORDERS[move_norm]
    oracle = LinearOracle(w, -c, norm=order, robust_norm=ORDERS[ball_norm], radius=radius)
    assert oracle.factual(applicant) == -1
    return np.linalg.norm(oracle.counterfactual(applicant) - applicant, order)


@answers(LESSON, "The intercept from two robust moves", variants=10)
def test_fit_a_lender_to_the_advice(radius, first, counterfactual, second, second_length):
    def mismatches(unknowns):
        weight, intercept = unknowns
        oracle = LinearOracle([weight, 1], -intercept, norm=1, robust_norm=np.inf, radius=radius)
        first_mismatch = oracle.counterfactual(first) - counterfactual
        second_move = oracle.counterfactual(second) - second
        return [*first_mismatch, np.abs(second_move).sum() - second_length]

    fit = least_squares(mismatches, [0.5, -50], bounds=([-0.99, -100], [0.99, 0]))
    assert fit.cost < 1e-10
    return fit.x[1]
