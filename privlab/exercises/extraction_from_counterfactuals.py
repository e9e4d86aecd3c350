"""Checks and hints for lesson 07."""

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
    "The standardized move is (counterfactual − x) / scale. Under ℓ2, it is a positive multiple of "
    "the weights of the standardized features.",
    "In the score, a standardized weight multiplies feature / scale. Which number therefore "
    "multiplies the feature itself?",
)
def any_units(rng: Generator) -> Case:
    w, c = random_lender(rng)
    x = applicant(rng, w, c)
    scale = rng.uniform(0.3, 4, len(w))
    counterfactual = scale * LinearOracle(w * scale, -c).counterfactual(x / scale)
    move = counterfactual - x
    standardized = move / scale
    standardized /= np.linalg.norm(standardized)
    slips = {
        "The move is parallel to w only if all scales are equal.": move / np.linalg.norm(move),
        "These are the standardized weights. Convert them to the original units.": standardized,
        "Scale the weights to Euclidean length 1.": move / scale**2,
    }
    return Case((x, counterfactual, scale), w, slips)


@exercise(
    "Keep the counterfactual of x as your first boundary point. Then query x + b for each of the "
    "p − 1 vectors b that null_space finds perpendicular to its move.",
    "Pass the p boundary points to plane_through, with x and the label −1. Then divide both w and "
    "c by the Euclidean length of w.",
)
def save_a_query(rng: Generator) -> Case:
    w, c = random_lender(rng)
    oracle = LinearOracle(w, -c, norm=float(rng.choice([1.0, np.inf])))
    model = np.append(w, c)
    slips = {
        "A refused applicant must have a negative score, so change the sign of w and c.": -model,
        "Scale the result so that w alone, without c, has Euclidean length 1.": model
        / np.hypot(1, c),
    }
    return Case((Rationed(oracle.counterfactual, len(w)), applicant(rng, w, c)), model, slips)


@build(
    "Every counterfactual z satisfies w · z + c = 0. Subtracting the equation of the first "
    "counterfactual from the others removes c. Draw the other 39 queries at random.",
    "Under ℓ1, the move of the refused x shows which weight has the largest absolute value, and "
    "its sign. Add an equation that sets this weight to +1 or −1 accordingly.",
    "You now have 40 rows: 39 differences of counterfactuals with the target 0, and one row of "
    "the identity matrix with the target +1 or −1.",
    "Pass the rows and targets to smallest_l1_solution to obtain w. Then compute c from the fact "
    "that the first counterfactual has a score of 0.",
)
def sparse(attempt: Attempt, rng: Generator) -> str:
    costs = []
    for sign in (1, -1, 1, -1):
        nonzero, c = random_lender(rng, int(rng.integers(4, 6)))
        # The largest weight has this sign, and the signs alternate from there down.
        nonzero = sign * np.sort(np.abs(nonzero))
        nonzero[-2::-2] *= -1
        w = np.zeros(100)
        w[rng.choice(100, len(nonzero), replace=False)] = nonzero
        truth = Hyperplane.from_weights(w, c)
        ask = Rationed(LinearOracle(w, -c, norm=1).counterfactual, 40)
        stolen = stolen_plane(attempt(ask, applicant(rng, w, c)), truth)
        stolen_w = stolen.normalized().a
        count = np.sum(np.abs(stolen_w) > 1e-6)
        report = f"Your copy has {count} weights that are not zero."
        has_support = np.array_equal(np.abs(stolen_w) > 1e-6, w != 0)
        attempt.credit(1, "You find which weights of one lender are not zero.", has_support)
        require(count <= 45, f"{report} Minimize the ℓ1 norm, which least squares does not.")
        require(
            count <= 10,
            f"{report} If you minimized the ℓ1 norm, check your equations. Fix the weight of the "
            "feature that the first move changes, and remember that the score of a counterfactual "
            "is 0 only with c included.",
        )
        require(
            np.allclose(stolen_w, w, atol=1e-5),
            "Your copy is sparse, but its weights are wrong. Let every query vary every feature, "
            "and allow negative weights.",
        )
        attempt.credit(1, "You find the weights of one lender.")
        require(
            stolen.error(truth) < 1e-5,
            "The weights are right, but c is not. Every counterfactual must have a score of 0.",
        )
        attempt.credit(1, "You find the intercept of one lender.")
        costs.append(ask.used)
    return f"It copied four sparse lenders, with at most {max(costs)} counterfactuals each."
