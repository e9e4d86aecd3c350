from bisect import bisect_right

import numpy as np
from independent import answers
from scipy.optimize import brentq

from privlab.stealing import ModelService

LESSON = "04"


@answers(LESSON, "The largest sample within a budget")
def test_add_up_the_bill(candidates, folds, records, features, budget):
    def bill(sample_size):
        held_out = np.array_split(np.arange(sample_size), folds)
        fits = [sample_size - len(fold) for fold in held_out] * candidates + [sample_size, records]
        return sum(fits) + features + 1

    return bisect_right(range(records), budget, key=bill) - 1


@answers(LESSON, "From two queries to λ")
def test_search_for_the_lambda_that_gives_the_scores(x, y, queries, scores):
    def served_scores(lam):
        predict = ModelService().train(np.reshape(x, (-1, 1)), y, lam)
        return predict(np.reshape(queries, (-1, 1)))

    lam = brentq(lambda lam: served_scores(lam)[0] - scores[0], 0.01, 200)
    np.testing.assert_allclose(served_scores(lam), scores)
    return lam
