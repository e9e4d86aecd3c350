from itertools import product
from math import comb

import numpy as np
from independent import answers

LESSON = "26"


@answers(LESSON, "Is the only match the right person?")
def test_correct_match_by_enumeration(n_unique, n_small, small_size, n_large, large_size, rate):
    correct = 0
    matched = 0
    for n_classes, size in [(n_unique, 1), (n_small, small_size), (n_large, large_size)]:
        samples = np.array(list(product([False, True], repeat=size)))
        probabilities = np.where(samples, rate, 1 - rate).prod(axis=1)
        has_one_match = samples.sum(axis=1) == 1
        for target in range(size):
            matched += n_classes * probabilities[has_one_match].sum()
            correct += n_classes * probabilities[has_one_match & samples[:, target]].sum()
    return correct / matched


@answers(LESSON, "A composition attack on two releases")
def test_intersection_of_random_sets(n_diagnoses, n_candidates, second_size):
    # This is the distribution of the number of different wrong diagnoses in the second class.
    counts = np.arange(second_size)
    probabilities = np.where(counts == 0, 1.0, 0.0)
    for _ in range(second_size - 1):
        finds_new = probabilities * (n_diagnoses - 1 - counts) / n_diagnoses
        probabilities -= finds_new
        probabilities[1:] += finds_new[:-1]
    harmless_sets = [comb(n_diagnoses - n_candidates, count) for count in range(second_size)]
    all_sets = [comb(n_diagnoses - 1, count) for count in range(second_size)]
    return probabilities @ np.divide(harmless_sets, all_sets)
