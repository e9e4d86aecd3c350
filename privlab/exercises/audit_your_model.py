"""Checks and hints for lesson 22."""

import numpy as np

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    require,
)

questions = Questions(__file__)


@exercise(
    "She flags a fraction tpr of the members, and a fraction fpr of the non-members.",
    "Return the sum of these two counts, and then the flagged members divided by that sum.",
)
def in_people(rng: Generator) -> Case:
    """Plant whole counts, and work the rates out from them."""
    members, others, right, wrong = rng.integers([500, 5000, 50, 30], [2000, 9000, 400, 200])
    candidates = members + others
    flagged = right + wrong
    fpr = wrong / others
    overcount = right + candidates * fpr
    slips = {
        "The FPR applies only to the non-members.": (overcount, right / overcount),
        "The flagged people also include the false positives.": (right, right / flagged),
    }
    return Case((candidates, members, right / members, fpr), (flagged, right / flagged), slips)


@exercise(
    "np.unique(ids, return_inverse=True) gives the sorted IDs, and each record's position in them.",
    "Given those positions, np.bincount counts each person's records. With weights=scores, it "
    "sums each person's scores instead.",
)
def person_means(rng: Generator) -> Case:
    """Plant each person's mean, and scatter the scores of that person's records around it."""
    counts = rng.integers(2, 6, 5).tolist()
    means = rng.normal(0, 3, 5)
    noise = [rng.normal(size=count) for count in counts]
    scores = means.repeat(counts) + np.concatenate([part - part.mean() for part in noise])
    order = rng.permutation(len(scores))
    person = np.arange(5).repeat(counts)[order]
    ids = np.sort(rng.choice(1000, 5, replace=False))[person]
    first_seen = list(dict.fromkeys(person))
    slips = {
        "These are sums. Divide each by that person's number of records.": means * counts,
        "Order the people by their IDs, and not by their first records.": means[first_seen],
    }
    return Case((ids, scores[order]), means, slips)


_PEOPLE = 3000


class _Recipe:
    """A record's φ is its person's ease, plus `leak` if that person is a member, plus noise."""

    def __init__(self, leak: float, rng: Generator) -> None:
        self._person = rng.permutation(
            np.arange(_PEOPLE).repeat(rng.integers(3, 7, _PEOPLE).tolist())
        )
        self.ids = rng.choice(10**6, _PEOPLE, replace=False)[self._person]
        self._ease = rng.normal(0, 3, _PEOPLE)
        self._leak = leak
        self._rng = rng
        self._trained = 0

    def __call__(self, chosen: np.ndarray) -> np.ndarray:
        chosen = np.asarray(chosen)
        person = self._person
        is_mask = chosen.dtype == bool and chosen.shape == person.shape
        require(is_mask, "Give `train` True or False for each record, and not for each person.")
        self._trained += 1
        require(self._trained <= 17, "You trained more than 17 models.")
        included = np.bincount(person, chosen) / np.bincount(person)
        require(
            np.isin(included, (0, 1)).all(),
            "A model received only some of a person's records, so that person is neither a member "
            "nor a non-member. Choose people first, and then look up their records.",
        )
        require(0.4 < included.mean() < 0.6, "Give each model between 40% and 60% of the people.")
        return (self._ease + self._leak * included)[person] + self._rng.normal(size=len(person))


@build(
    "This is the experiment of lesson 10, with people in place of records. Keep one membership "
    "and one score for each person, and convert to records only when you call `train`.",
    "After people, person = np.unique(ids, return_inverse=True), the expression half[person] "
    "turns a choice of people into a choice of records. Average each model's confidences over "
    "each person's records, as in Exercise 2.",
    "Score a person by the victim's mean confidence, minus the mean confidence of that person's "
    "OUT models. If you train shadow models in pairs, on `half` and `~half`, each pair has exactly "
    "one OUT model for each person.",
    "The threshold is np.quantile of the non-members' scores, at 1 - fpr.",
)
def by_person(attempt: Attempt, rng: Generator) -> str:
    def audit(leak: float, fpr: float) -> np.ndarray:
        recipe = _Recipe(leak, rng)
        return numbers(attempt(recipe, recipe.ids, fpr, rng), (), "one TPR, from 0 to 1")

    for fpr in (0.05, 0.25):
        tpr = audit(0, fpr)
        require(
            abs(tpr - fpr) < 0.03 + fpr / 4,
            f"This training procedure leaks nothing, so at an FPR of {fpr:.0%} your TPR should be "
            f"about the same, but it is {tpr:.0%}. Set the threshold from the non-members' scores, "
            "and do not let any score use the true membership.",
        )
    tpr = audit(1, 0.05)
    report = f"On a procedure that leaks, your TPR at 5% FPR is {tpr:.0%}, instead of about 60%."
    attempt.credit(2, "Your audit finds a leak only where there is one.", 0.15 < tpr < 0.8)
    require(tpr > 0.15, f"{report} Compare each person's confidence with that of the OUT models.")
    require(tpr > 0.42, f"{report} Average all of a person's records, and use more shadow models.")
    require(tpr < 0.8, f"{report} Check that your scores do not use the true membership.")
    return f"Your audit finds no leak where there is none, and a TPR of {tpr:.0%} where there is."
