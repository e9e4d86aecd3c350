import numpy as np
from independent import answers
from scipy.integrate import trapezoid
from scipy.stats import binom, laplace

LESSON = "29"


@answers(LESSON, "A rare combination in synthetic data")
def test_rare_combination(n_records, high_earners, widowed, same_age, n_synthetic):
    # Maria is the one record in which the high earners and the widowed people overlap.
    maria = high_earners - 1
    income, marital_status, age = np.zeros((3, n_records), dtype=int)
    income[:high_earners] = 1
    marital_status[maria : maria + widowed] = 1
    age[maria : maria + same_age] = 1

    def conditional(parent, child):
        marginal = np.bincount(2 * parent + child, minlength=4).reshape(2, 2)
        return marginal / marginal.sum(axis=1, keepdims=True)

    edges = conditional(income, marital_status), conditional(marital_status, age)
    joint = np.einsum("i,ij,jk->ijk", np.bincount(income) / n_records, *edges)
    return binom.sf(0, n_synthetic, joint[1, 1, 1])


@answers(LESSON, "Noise in the empty cells of a marginal")
def test_empty_cells(epsilon, n_columns, share, parent_values, child_values, occupied):
    # All the marginals together are one query, in which a record changes one cell per edge.
    edges = [(child - 1, child) for child in range(1, n_columns)]
    scale = len(edges) / (share * epsilon)
    noise = np.linspace(-30, 30, 12_001) * scale
    expected_count = trapezoid(np.maximum(noise, 0) * laplace.pdf(noise, scale=scale), noise)
    is_empty = np.arange(parent_values * child_values) >= occupied
    return np.sum(is_empty * expected_count)
