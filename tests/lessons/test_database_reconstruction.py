"""Lesson 27: its folded answers, and the mistakes that its checks must catch."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import milp

from privlab.explorers import database_reconstruction as explore

MISTAKES = {
    "lies": [
        ("result.x[:n]", "np.linalg.lstsq(A, answers)[0]", "absolute errors"),
        ("(estimate > 0.5).astype(int)", "estimate", "Round"),
        ("< n // 2", "< 1", "under n / 4"),
        ("4 * n", "n // 2", "all your queries"),
        ("result.x[:n]", "np.append(1 - result.x[:8], result.x[8:n])", "guesses are wrong"),
    ]
}
ALSO_RIGHT = {
    "lies": [
        ("< n // 2", "< rng.integers(n // 3, 2 * n // 3)"),
        ("(estimate > 0.5).astype(int)", "estimate > 0.5"),
    ]
}


def test_more_queries_undo_the_noise(lesson):
    explorer = lesson.explorer("subset_sums")
    assert 0.61 < explorer.at(sigma=10, m=400).numbers["accuracy"] < 0.72
    assert 0.87 < explorer.at(sigma=10, m=3200).numbers["accuracy"] < 0.95


def test_the_picture_shows_the_noise_that_the_lesson_adds(lesson):
    quieter = lesson.edited("subset_sums", "rng.normal(0, sigma, m)", "rng.normal(0, 1, m)")
    assert quieter.numbers["accuracy"] > 0.97


def test_the_call_of_the_last_release_points_to_the_new_edition(lesson):
    with pytest.raises(TypeError, match=r"missing a required argument.*open the new edition"):
        explore.subset_sums(lesson["reconstruct"], lesson["secret"])


def test_the_worked_examples(lesson):
    accuracy = lesson["predicted_accuracy"]
    assert accuracy(100, 400, 10) == approx(0.67, abs=0.005)
    assert accuracy(100, 3200, 10) == approx(0.92, abs=0.005)
    assert accuracy(100, 400, 17) == approx(0.6, abs=0.005)
    assert accuracy(100, 3200, 56) == approx(0.6, abs=0.005)
    assert list(lesson["guess_without_tables"](2, [0.6, 0.3, 0.1])) == [1, 1, 0]
    A = lesson["small_A"]
    assert lesson["is_unique"](A, [3, 0, 1, 2], np.array([1, 2, 0, 0]))
    assert not lesson["is_unique"](A, [2, 1, 1, 2], np.array([1, 1, 0, 1]))


def test_the_attack_gains_most_in_small_blocks(lesson):
    explorer = lesson.explorer("blocks")
    small = explorer.at(n=10).numbers
    assert small["attack"] > 0.95
    assert 0.3 < small["baseline"] < 0.52
    large = explorer.at(n=100).numbers
    assert 0.8 < large["attack"] < 0.9
    assert 0.67 < large["baseline"] < 0.77
    for block, _, _ in lesson["results"][10]:
        assert np.mean(lesson["census_A"] @ block == 0) > 0.5


def test_most_records_of_a_large_block_are_certain(lesson):
    A = lesson["census_A"]
    costs = np.eye(A.shape[1])
    certain = []
    for block, found, _ in lesson["results"][100]:
        tables = A, A @ block, A @ block
        minima = [milp(cost, constraints=tables, integrality=1).fun for cost in costs[found > 0]]
        certain.append(round(sum(minima)))
    assert np.mean(certain) > 50


def test_dinur_and_nissims_bound_holds_against_an_office_that_imitates_a_decoy():
    vectors = np.array(list(product([0, 1], repeat=10)))  # all groups, and all candidates
    secret = np.arange(10) % 2
    decoy = np.where(np.arange(10) < 2, 1 - secret, secret)
    largest_error = 1
    errors = np.clip(vectors @ (decoy - secret), -largest_error, largest_error)
    answers = vectors @ secret + errors
    fits = np.abs(vectors @ vectors.T - answers).max(axis=1) <= largest_error
    assert 2 <= np.sum(vectors[fits] != secret, axis=1).max() <= 4 * largest_error
