"""Checks and hints for lesson 08."""

from dataclasses import dataclass

import numpy as np

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    require,
)
from privlab.exercises._lenders import Rationed, applicant, random_lender, stolen_plane
from privlab.extraction import Hyperplane, LinearOracle

questions = Questions(__file__)


@exercise(
    "The safety ball is an ℓ∞ ball. The extra length is its clearance divided by the dual norm "
    "that belongs to the move.",
    "The dual of ℓ∞ is the sum of the absolute weights, and the dual of ℓ1 is the largest one.",
)
def extra_distance(rng: Generator) -> Case:
    w, c = random_lender(rng)
    radius = rng.uniform(0.1, 0.9)
    x = applicant(rng, w, c)
    plain, robust = (
        LinearOracle(w, -c, norm=1, robust_norm=np.inf, radius=rho).counterfactual(x)
        for rho in (0, radius)
    )
    sizes = np.abs(w)
    slips = {
        "That would be right if the move and the safety ball had the same norm.": radius,
        "That is the clearance, which is a score. Convert it to a length.": radius * sizes.sum(),
        "The two dual norms are swapped.": radius * sizes.max() / sizes.sum(),
    }
    return Case((w, radius), np.abs(robust - plain).sum(), slips)


@exercise(
    "The first counterfactual gives the length D and the direction u of the distance attack. "
    "Next, submit x + 2u with 1 added to its last feature.",
    "The move of x + 2u would have the length D + 2. How much shorter is your second move?",
)
def last_weight(rng: Generator) -> Case:
    w, c = random_lender(rng)
    x = applicant(rng, w, c)
    x -= 0.95 * (x @ w + c) * w
    oracle = LinearOracle(w, -c, norm=1, radius=rng.uniform(0.1, 0.9))
    score = x @ w + c
    largest = np.abs(w).max()
    crossed = (abs(score) - abs(score + w[-1])) / largest
    slips = {"Your second query crossed the boundary. First step away from the boundary.": crossed}
    return Case((Rationed(oracle.counterfactual, 2), x), w[-1] / largest, slips)


@exercise(
    "The first counterfactual lies at the distance ρ from the boundary. Submit it as a query.",
    "The second counterfactual lies at the same distance from the boundary, on the other side.",
)
def secret_radius(rng: Generator) -> Case:
    w, c = random_lender(rng)
    radius = rng.uniform(0.1, 0.9)
    ask = Rationed(LinearOracle(w, -c, radius=radius).counterfactual, 2)
    slips = {"That is the distance between the counterfactuals, which is two radii.": 2 * radius}
    return Case((ask, applicant(rng, w, c)), radius, slips)


@exercise(
    "Rounding changes the direction of a long move much less than that of a short move.",
    "Go from x in the direction opposite to its move, for ten million units, and ask again.",
)
def rounded(rng: Generator) -> Case:
    w, c = random_lender(rng)
    oracle = LinearOracle(w, -c)
    ask = Rationed(lambda x: oracle.counterfactual(x).round(1), 2)
    return Case((ask, applicant(rng, w, c)), w)


@exercise(
    "You have a refused point and an approved point, so the boundary passes between them.",
    "Use bisection: ask for the label of the midpoint, and replace the end that has this label.",
)
def heuristic(rng: Generator) -> Case:
    w, c = random_lender(rng)
    x = applicant(rng, w, c)
    answer = applicant(rng, w, c, label=1)
    crossing = x - (answer - x) * (x @ w + c) / ((answer - x) @ w)
    slips = {"That is the lender's advice, which lies past the boundary.": answer}
    return Case((Rationed(LinearOracle(w, -c).factual, 50), x, answer), crossing, slips)


@exercise(
    "The first move, scaled to length 1, gives all the weights except the last.",
    "Add 1 to the last feature of the first counterfactual. The score of this query equals the "
    "last weight, and its move must cancel that score.",
)
def immutable(rng: Generator) -> Case:
    w, c = random_lender(rng)
    free = np.append(w[:-1], 0)
    ask = Rationed(lambda x: x - (np.dot(x, w) + c) * free / (free @ free), 2)
    length = np.linalg.norm(free)
    slips = {
        "The last weight has the wrong sign.": np.append(w[:-1], -w[-1]) / length,
        "The lender never changes the last feature, but its weight is not 0.": free / length,
        "Scale w so that the weights other than the last have length 1.": w,
    }
    return Case((ask, applicant(rng, w, c)), w / length, slips)


@dataclass
class _RandomRadius:
    plane: Hyperplane
    rng: Generator

    def __call__(self, x: np.ndarray) -> np.ndarray:
        radius = self.rng.uniform(0.1, 1)
        oracle = LinearOracle(self.plane.a, self.plane.b, norm=1, robust_norm=1, radius=radius)
        return oracle.counterfactual(x)


@build(
    "The random radius changes a length by less than 1, and the steps of the distance attack "
    "need not be small.",
    "With step = 1e8, submit x + step * (2u + e_j) for each feature j. Apart from an error below "
    "1, the length of its move is D + step * (2 - w_j).",
    "Refused queries move in the same direction as x does, and approved queries move in the "
    "opposite direction. A dot product of two moves therefore gives you a label.",
    "Use those labels for a bisection between x and its counterfactual. The point that you find "
    "has a score of 0, which gives c.",
)
def random_radius(attempt: Attempt, rng: Generator) -> str:
    errors = []
    for p in rng.integers(5, 10, size=5).tolist():
        w, c = random_lender(rng, p)
        truth = Hyperplane.from_weights(w, c)
        ask = Rationed(_RandomRadius(truth, rng.spawn(1)[0]), p + 30)
        stolen = stolen_plane(attempt(ask, applicant(rng, w, c)), truth)
        stolen_w = stolen.normalized().a
        tilt = np.linalg.norm(stolen_w - w)
        has_sizes = np.allclose(np.abs(stolen_w), np.abs(w), atol=1e-4)
        attempt.credit(1, "You find the absolute values of one lender's weights.", has_sizes)
        require(
            tilt < 1e-5 or not has_sizes,
            "The weights have the right absolute values, but some have the wrong signs. If your "
            "queries stay on the refused side, then a positive weight shortens the move and a "
            "negative weight lengthens it.",
        )
        require(
            tilt < 1e-5,
            f"Your weights have an error of {tilt:.2g}. The random radius changes the length of "
            "each move by less than 1. For which moves would that not matter?",
        )
        attempt.credit(1, "You find the signs of those weights too.")
        error = stolen.error(truth)
        require(
            error < 1e-5,
            f"The weights are right, but c leaves an error of {error:.2g}. You need an accurate "
            "boundary point, and no robust counterfactual is one. What does a move reveal that "
            "does not depend on the radius?",
        )
        errors.append(error)
    return f"It copied five lenders with random radii, with errors of at most {max(errors):.0e}."
