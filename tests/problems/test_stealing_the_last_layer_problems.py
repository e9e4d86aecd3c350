import numpy as np
from independent import answers
from scipy.optimize import brentq
from scipy.special import softmax

LESSON = "32"


@answers(LESSON, "Predicting an output from the rank")
def test_centered_outputs_have_rank_one(first_row, second_row, third_row):
    def minor(missing):
        outputs = np.array([first_row, second_row, [*third_row, missing]])
        outputs -= outputs.mean(axis=1, keepdims=True)
        outputs -= outputs.mean(axis=0)
        return outputs[0, 0] * outputs[1, 1] - outputs[0, 1] * outputs[1, 0]

    return brentq(minor, -50, 0)


@answers(LESSON, "Comparing two tokens through a logit bias")
def test_logits_and_normalizers(first_bias, first_shown, second_bias, second_shown):
    # The unknowns are the logits of R, A and B, and the logarithms of the two normalizers.
    equations = [[1, 0, 0, -1, 0], [0, 1, 0, -1, 0], [1, 0, 0, 0, -1], [0, 0, 1, 0, -1]]
    without_bias = np.subtract(first_shown + second_shown, first_bias + second_bias)
    logits = (np.linalg.pinv(equations) @ without_bias)[:3]
    _, probability_a, probability_b = softmax(logits)
    return probability_a / probability_b
