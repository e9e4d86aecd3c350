"""Checks and hints for lesson 06."""

from dataclasses import dataclass, field

import numpy as np

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    Wrong,
    build,
    exercise,
    require,
)
from privlab.exercises._lenders import Rationed, applicant, random_lender, stolen_plane
from privlab.extraction import Hyperplane, LinearOracle

questions = Questions(__file__)


@exercise(
    "After k halvings, a segment has the length distance / 2**k.",
    "Solve for k with np.log2, and round up with np.ceil. Each of the p segments needs k labels.",
    tolerance=1e-9,
)
def halvings(rng: Generator) -> Case:
    distance = rng.uniform(2, 50)
    precision = 10 ** rng.uniform(-7, -2)
    p = int(rng.integers(3, 9))
    count = 0
    while distance / 2**count > precision:
        count += 1
    unrounded = p * np.log2(distance / precision)
    slips = {
        "That is the cost of one segment, but there are p segments.": count,
        "Round up, because with one halving fewer a segment is still too long.": p * (count - 1),
        "Round the number of halvings of each segment up to a whole number.": unrounded,
        "Round up for each segment, before you multiply by p.": np.ceil(unrounded),
    }
    return Case((p, distance, precision), p * count, slips)


@exercise(
    "A point is known yes only if it equals no + t * (yes - no) for some t ≥ 1. For a point off "
    "that line, you can tilt the boundary until the point is refused.",
    "With direction = yes - no, compute t = (point - no) @ direction / (direction @ direction). "
    "Then test whether no + t * direction equals the point, and whether t ≥ 1.",
)
def proves_yes(rng: Generator) -> Case:
    """Plant points of known kind: beyond the yes, short of it, and off the line."""
    yes = rng.normal(size=2)
    direction = rng.uniform(0.5, 2, 2) * rng.choice([-1, 1], 2)
    along = rng.permutation([rng.uniform(0.2, 3), -rng.uniform(0.1, 0.9), -2, 1.5, 0.7])
    is_on_line = along != 1.5
    across = np.where(is_on_line, 0, rng.uniform(0.2, 1))
    points = yes + np.outer(along, direction) + np.outer(across, [-direction[1], direction[0]])
    slips = {
        "A point that is not on the line through yes and no is unknown.": along > 0,
        "The boundary could cross anywhere between yes and no.": (along > -1) & is_on_line,
    }
    return Case((yes, yes - direction, points), (along > 0) & is_on_line, slips)


@exercise(
    "The score of x + t * w is w @ (x + t * w) + c, which is the score of x plus t * (w @ w).",
    "That score is 0 for t = -(x @ w + c) / (w @ w).",
)
def projection(rng: Generator) -> Case:
    """Choose the boundary point first, and move away from it along w."""
    w = rng.uniform(1, 2, 4) * rng.choice([-1, 1], 4)
    on_boundary = rng.normal(size=4)
    c = float(-w @ on_boundary)
    move = rng.uniform(0.3, 1) * rng.choice([-1, 1]) * w
    x = on_boundary + move
    slips = {
        "You moved away from the boundary, so check the sign of t.": x + move,
        "Divide the score by w @ w.": x - (w @ w) * move,
        "Divide by the squared length of w, and not by its length.": x - np.linalg.norm(w) * move,
        "The score includes the intercept c.": x - (x @ w) / (w @ w) * w,
    }
    return Case((x, w, c), on_boundary, slips)


@dataclass
class _WaryForm:
    oracle: LinearOracle
    seen: list[np.ndarray] = field(default_factory=list)

    def __call__(self, x: np.ndarray) -> int:
        label = self.oracle.factual(x)
        x = np.array(x, dtype=float)
        if np.abs(x).max() > 3:
            raise RuntimeError("the form rejects a feature outside the range from −3 to 3")
        if self.seen and np.linalg.norm(self.seen - x, axis=1).min() < 0.3 - 1e-9:
            raise RuntimeError("the form rejects a query within 0.3 of an earlier one")
        self.seen.append(x)
        return label


@build(
    "Keep a copy that is consistent with all the labels so far. It is least certain about the "
    "points on its own decision boundary.",
    "Start with the lists [yes, no] and [+1, -1]. Call fit_largest_margin, ask about a point on "
    "the boundary of that copy, add the point and its label to the lists, and repeat.",
    "To find such a point, draw x at random, and subtract (x @ w + c) / (w @ w) * w.",
    "Test the range and the distances after the projection. If the form would reject the point, "
    "draw another without calling ask. Continue until you have used all 100 queries.",
)
def unnoticed(attempt: Attempt, rng: Generator) -> str:
    errors = []
    for _ in range(2):
        w, c = random_lender(rng, 5)
        truth = Hyperplane.from_weights(w, c)
        form = _WaryForm(LinearOracle(w, -c))
        yes, no = (applicant(rng, w, 0, side) / 3 - c * w for side in (1, -1))
        error = stolen_plane(attempt(Rationed(form, 100), yes, no), truth).error(truth)
        is_rough_copy = error < 0.15 and len(form.seen) >= 20
        attempt.credit(1, "From at least 20 labels, a copy has an error below 0.15.", is_rough_copy)
        attempt.credit(1, "One copy has an error below 0.01.", error < 0.01)
        if error < 1e-3:
            errors.append(error)
            continue
        report = f"Your copy has an error of {error:.2g}, after {len(form.seen)} labels."
        require(len(form.seen) > 80, f"{report} You may use 100.")
        distance = np.median(np.abs(form.seen[-30:] @ w + c))
        require(
            distance < 0.3,
            f"{report} Your last queries had a median distance of {distance:.1f} from the lender's "
            "boundary, so their labels revealed little. Ask about points on your copy's own "
            "boundary, and fit the copy again after each label.",
        )
        raise Wrong(
            f"{report} Fit the copy again after every label, and choose the consistent classifier "
            "with the largest margin, as fit_largest_margin does."
        )
    return f"It copied two lenders within the form's rules. The larger error was {max(errors):.0e}."
