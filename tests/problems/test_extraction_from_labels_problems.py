import numpy as np
from independent import answers
from scipy.linalg import null_space
from scipy.stats import binom

LESSON = "06"


@answers(LESSON, "Bisection with flipped labels")
def test_follow_every_halving(segments, length, precision, flip_probability):
    majority_is_correct = binom.cdf(1, 3, flip_probability)
    probability = 1.0
    for _ in range(segments):
        remaining = length
        while remaining > precision:
            remaining /= 2
            probability *= majority_is_correct
    return probability


@answers(LESSON, "A copy from two boundary points")
def test_copy_from_a_null_vector(first, second, decision, point):
    copy = null_space(np.array([[*first, 1], [*second, 1]]))[:, 0]
    approves_origin = copy[-1] >= 0
    if approves_origin != (decision == "approves"):
        copy = -copy
    return copy @ [*point, 1] / np.linalg.norm(copy[:-1])
