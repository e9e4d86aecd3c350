import numpy as np
from independent import answers
from scipy.optimize import brentq
from scipy.spatial.distance import pdist

LESSON = "25"


@answers(LESSON, "The noise that PATE needs")
def test_pate_noise_by_root_finding(n_labels, order, delta, epsilon):
    possible_votes = np.eye(10)  # of the one teacher that the replaced record affects
    sensitivity = pdist(possible_votes).max()

    def epsilon_with(noise_std):
        bounds = np.full(n_labels, order * sensitivity**2 / (2 * noise_std**2))
        return bounds.sum() - np.log(delta) / (order - 1)

    return brentq(lambda noise_std: epsilon_with(noise_std) - epsilon, 1, 1000)


@answers(LESSON, "The time that an account spends on puzzles")
def test_puzzle_time_query_by_query(mean_cost, base_bits, patience, query_cost, speed):
    total_cost = 0
    seconds = 0
    for n_queries in range(1, 801):
        total_cost += query_cost
        if n_queries % 200 == 0:
            difference = abs(total_cost - n_queries * mean_cost)
            bits = base_bits + int(difference / (patience * mean_cost))
            success_probability = 2 ** (256 - bits) / 2**256
            seconds += 1 / (success_probability * speed)
    return seconds
