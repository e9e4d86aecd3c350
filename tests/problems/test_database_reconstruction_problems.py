import numpy as np
from independent import answers
from scipy.optimize import brentq, milp
from scipy.special import ndtr

LESSON = "27"


# The statement rounds Φ(z) to four decimals.
@answers(LESSON, "Noise against repeated subset sums", rel=2e-3)
def test_repeated_subset_sums(with_ben, with_chen, without_maria, accuracy):
    groups = [[1, 1, 0], [1, 0, 1], [0, 1, 1]]
    queries = np.repeat(groups, [with_ben, with_chen, without_maria], axis=0)
    error_per_sigma = np.linalg.norm(np.linalg.pinv(queries)[0])
    return brentq(lambda sigma: ndtr(0.5 / (sigma * error_per_sigma)) - accuracy, 0.01, 1000)


@answers(LESSON, "The records that occur in every solution")
def test_certain_records(women, men, high_earners):
    tables = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0]])
    counts = [women, men, high_earners]
    certain = 0
    for cost in np.eye(4):
        certain += round(milp(cost, constraints=(tables, counts, counts), integrality=1).fun)
    return certain
