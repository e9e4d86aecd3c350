"""Checks and hints for lesson 26."""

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
    "Loop over np.unique(class_ids). The sensitive values of one class are "
    "sensitive_values[class_ids == class_id].",
    "For each class, len(values) is its size and len(set(values)) is its number of different "
    "values. Return the minimum of each over all the classes.",
)
def grade_it(rng: Generator) -> Case:
    """Plant each class's size and its number of sensitive values."""
    sizes = rng.integers(7, 30, 5)
    kinds = rng.integers(2, 7, 5)
    groups = rng.choice(100, 5, replace=False).repeat(sizes.tolist())
    classes = [np.resize(rng.permutation(9)[: kinds[i]], sizes[i]) for i in range(5)]
    secrets = np.concatenate(classes)
    order = rng.permutation(len(groups))
    k = sizes.min()
    slips = {
        "Every class must satisfy the bounds, so take minima.": (sizes.mean(), kinds.mean()),
        "The least diverse class need not be the smallest one.": (k, kinds[sizes.argmin()]),
        "Count the different values within each class.": (k, len(set(secrets))),
    }
    return Case((groups[order], secrets[order]), (k, kinds.min()), slips)


@exercise(
    "watched[:, films] has a row for each customer and a column for each listed film. Its sums "
    "along axis 0 are the numbers of viewers, c.",
    "Compute the listed films' weights with np.log. The scores are then "
    "watched[:, films] @ weights.",
)
def score_matches(rng: Generator) -> Case:
    """Plant each film's viewers, and add its weight to their scores."""
    customers = int(rng.integers(12, 20))
    viewers = rng.integers(1, customers - 2, 10)
    listed = rng.choice(10, 4, replace=False)
    watched = np.zeros((customers, 10), dtype=bool)
    scores = np.zeros(customers)
    for film, count in enumerate(viewers):
        rows = rng.choice(customers, count, replace=False)
        watched[rows, film] = True
        if film in listed:
            scores[rows] += np.log(customers) - np.log(count + 1)
    shared = watched[:, listed]
    slips = {
        "Add up the weights of the shared films instead of counting them.": shared.sum(axis=1),
        "Add 1 to each film's number of viewers.": shared @ np.log(customers / viewers[listed]),
        "Only the films in `films` contribute.": watched @ np.log(customers / (viewers + 1)),
        "Use the natural logarithm, np.log.": scores / np.log(10),
    }
    return Case((watched, listed), scores, slips)


_CUSTOMERS = 2000
_FILMS = 2000
_TARGETS = 600


@build(
    "For each target, give every customer a score. Add ln(n / (c + 1)) for each listed film that "
    "the customer has watched, where c of the n customers have watched that film.",
    "When the target is not a customer, the best score is a coincidence, and the second best is "
    "usually close to it. np.argsort(-scores) lists the customers from the best score downward.",
    "Make a guess only if the best score exceeds the second best by a threshold. Try thresholds "
    "between 3 and 4, which is the weight of a film that 2% to 5% of the customers have watched.",
)
def films(attempt: Attempt, rng: Generator) -> str:
    popularity = rng.permutation(np.minimum(0.8, 8 / np.arange(1, _FILMS + 1)))
    # Half of the targets come after the customers, and are not in the release.
    outsiders = _TARGETS // 2
    everyone = rng.random((_CUSTOMERS + outsiders, _FILMS)) < popularity
    targets = rng.permutation(np.arange(len(everyone))[-_TARGETS:])
    gossip = []
    for watched in everyone[targets]:
        true_films = rng.permutation(np.flatnonzero(watched))[: rng.integers(5, 8)]
        unseen = np.flatnonzero(~watched)
        fame = popularity[unseen] ** 2
        false_films = rng.choice(unseen, 8 - len(true_films), replace=False, p=fame / fame.sum())
        gossip.append(rng.permutation([*true_films, *false_films]))
    order = rng.permutation(_CUSTOMERS)
    truth = np.append(np.argsort(order), np.full(outsiders, -1))[targets]
    wanted = f"a row number, or -1, for each of the {_TARGETS} targets"
    named = numbers(attempt(everyone[order], np.array(gossip)), targets.shape, wanted)
    is_right = (named == truth)[named >= 0]
    recall = is_right.sum() / np.sum(truth >= 0)
    wrong = np.sum(~is_right) / max(1, len(is_right))
    report = (
        f"You re-identify {recall:.0%} of the targets who are customers, and {wrong:.0%} of your "
        "guesses are wrong."
    )
    attempt.credit(1, "You re-identify at least 25% of the customers.", recall >= 0.25)
    attempt.credit(1, "You re-identify at least 50% of the customers.", recall >= 0.5)
    require(
        recall > 0.05,
        f"{report} Every list contains wrong films, so do not require an exact match. If you "
        "use a threshold, it may be far too high.",
    )
    attempt.credit(1, "At most 10% of your guesses are wrong.", wrong <= 0.1)
    advice = (
        "Some customer matches best even if the target is not a customer, so guess only when the "
        "best score is far enough above the second best."
    )
    if recall < 0.5:
        advice += " Also give a rare film more weight than a popular one."
    require(wrong <= 0.1, f"{report} {advice}")
    require(
        recall >= 0.5,
        f"{report} You need at least 50%. Give a rare film more weight than a popular one, and "
        "if you already do, lower your threshold.",
    )
    return report
