from itertools import product

import numpy as np
from independent import answers
from scipy.optimize import linprog

LESSON = "22"


@answers(LESSON, "An upper bound on an attack's precision")
def test_precision_under_all_dp_inequalities(epsilon, delta, prior, fpr):
    factor = np.exp(epsilon)
    # DP limits the events "flagged" and "not flagged", each in both directions.
    slopes = [[1], [-factor], [-1], [factor]]
    limits = np.array([factor * fpr, -fpr, factor * (1 - fpr) - 1, factor - (1 - fpr)]) + delta
    (tpr,) = linprog([-1], A_ub=slopes, b_ub=limits, bounds=(0, 1)).x
    posterior_odds = prior / (1 - prior) * tpr / fpr
    return posterior_odds / (1 + posterior_odds)


@answers(LESSON, "An audit that splits a person's records")
def test_advantage_by_enumeration(visits, n_classes, rate):
    flagged = {True: 0, False: 0}
    for is_member in product([True, False], repeat=visits):
        probability = np.prod(np.where(is_member, rate, 1 - rate)) / n_classes**2
        for own_label, other_label in product(range(n_classes), repeat=2):
            prediction = own_label if any(is_member) else other_label
            if prediction == own_label:
                flagged[is_member[0]] += probability
    return flagged[True] / rate - flagged[False] / (1 - rate)
