import numpy as np
from independent import answers
from scipy.linalg import null_space
from scipy.optimize import brentq

from privlab.extraction import LinearOracle

LESSON = "07"


@answers(LESSON, "One counterfactual under a smooth norm")
def test_search_for_the_lender_that_gives_the_advice(applicant, counterfactual, q, first_feature):
    advised_move = np.subtract(counterfactual, applicant)

    def lender(slope):
        w = np.array([slope, -1])
        return LinearOracle(w, float(w @ counterfactual), norm=q)

    def difference_in_direction(slope):
        move = lender(slope).counterfactual(applicant) - applicant
        return move[1] / move[0] - advised_move[1] / advised_move[0]

    slope = brentq(difference_in_direction, 0.01, 100)
    assert lender(slope).factual(applicant) == -1
    np.testing.assert_allclose(lender(slope).counterfactual(applicant), counterfactual)
    return counterfactual[1] + slope * (first_feature - counterfactual[0])


@answers(LESSON, "Three counterfactuals under the ℓ1 norm")
def test_ask_the_copied_lender(heights, applicant):
    queries = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    counterfactuals = queries + np.outer(heights, [0, 0, 1])
    copy = null_space(np.column_stack([counterfactuals, np.ones(3)]))[:, 0]
    w, threshold = copy[:-1], float(-copy[-1])

    old_lender = LinearOracle(w, threshold, norm=1)
    advised = [old_lender.counterfactual(query) for query in queries]
    np.testing.assert_allclose(advised, counterfactuals, atol=1e-9)

    new_lender = LinearOracle(w, threshold, norm=np.inf)
    return np.abs(new_lender.counterfactual(applicant) - applicant).max()
