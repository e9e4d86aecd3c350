from itertools import product

import numpy as np
from independent import answers
from scipy.special import softmax

LESSON = "31"


@answers(LESSON, "Sampling a passage with temperature and top-k")
def test_sampling_from_logits(first_step, second_step, temperature):
    logits = np.log([first_step, second_step])
    third_largest = np.sort(logits, axis=1)[:, [-3]]
    logits[logits < third_largest] = -np.inf
    probabilities = softmax(logits / temperature, axis=1)
    return probabilities[0, 1] * probabilities[1, 0]


@answers(LESSON, "The best blind baseline")
def test_every_blind_rule(members, non_members):
    advantages = []
    for is_flagged in product([0, 1], repeat=4):
        tpr = np.repeat(is_flagged, members).mean()
        fpr = np.repeat(is_flagged, non_members).mean()
        advantages.append(tpr - fpr)
    return max(advantages)
