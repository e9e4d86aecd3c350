"""Checks and hints for lesson 11."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    parts,
    require,
)

questions = Questions(__file__)


@exercise(
    "A value's posterior is proportional to its prior times the probability of the true income.",
    "That probability is `p_high` or `1 - p_high`. Multiply, and then divide by the sum.",
)
def bayes(rng: Generator) -> Case:
    """Start from a population, and read the answer off its table."""
    population = rng.dirichlet(np.ones(8)).reshape(2, 4)
    income = int(rng.integers(2))
    prior = population.sum(axis=0)
    answers = population / population.sum(axis=1, keepdims=True)
    slips = {
        "Divide the products by their sum, so that they add up to 1.": population[income],
        "This income is low, so its probability is `1 - p_high`.": answers[1],
        "This income is high, so its probability is `p_high`.": answers[0],
    }
    return Case((prior, population[1] / prior, income), answers[income], slips)


@exercise(
    "Start from `np.zeros((5, 5))`, and loop over the rows of `public`.",
    "Add 1 to the entry `[first, second]` for each row, and then divide by the number of rows.",
)
def pair_prior(rng: Generator) -> Case:
    """Start from the counts, and make the people from them."""
    counts = rng.multinomial(rng.integers(30, 60), rng.dirichlet(np.ones(25)))
    cells = rng.permutation(np.repeat(np.arange(25), counts.tolist()))
    public = np.column_stack([cells // 5, cells % 5])
    prior = counts.reshape(5, 5) / len(public)
    independent = np.outer(prior.sum(axis=1), prior.sum(axis=0))
    slips = {
        "Those are counts. Divide them by the number of people.": counts.reshape(5, 5),
        "The first attribute selects the row, and the second selects the column.": prior.T,
        "That treats the attributes as independent. Count each pair instead.": independent,
    }
    return Case((public,), prior, slips)


@exercise(
    "`np.full((len(known), 2), pair)` repeats the pair for everyone. Place it after `known`.",
    "Take column 1 of the probabilities where `y` is 1, and column 0 elsewhere, with `np.where`.",
)
def pair_confidences(rng: Generator) -> Case:
    """Compute the confidences from the victim's weights, without querying it."""
    X = np.column_stack([rng.normal(size=(20, 3)), rng.integers(5, size=(20, 2))])
    y = rng.permutation(20) % 2
    victim = LogisticRegression().fit(X, y)
    known = X[:, :3]
    pair = rng.choice(5, 2, replace=False)

    def probability(labels: np.ndarray | int, values: np.ndarray) -> np.ndarray:
        weights = victim.coef_[0]
        logits = known @ weights[:3] + values @ weights[3:] + victim.intercept_[0]
        return 1 / (1 + np.exp((1 - 2 * labels) * logits))

    of_one = probability(1, pair)
    of_predicted = np.maximum(of_one, 1 - of_one)
    slips = {
        "That is the probability of label 1. Use each person's true label.": of_one,
        "That is the probability of the predicted label. Use the true label.": of_predicted,
        "The two values of the pair are in the wrong order.": probability(y, pair[::-1]),
    }
    return Case((victim, known, y, pair), probability(y, pair), slips)


_PEOPLE = 1000


def _most_certain_half(success: np.ndarray, certainties: np.ndarray) -> float:
    return success[np.argsort(certainties)[_PEOPLE // 2 :]].mean()


@build(
    "There are 25 possible pairs. Fill in each pair for everyone, and keep the confidence, which "
    "is the probability of each member's true label. This gives an array of shape (members, 25).",
    "Every tree is fully grown on all the members, so which confidence must the true pair have? "
    "Rule out the other pairs, and rank the remaining ones by their counts in `public`.",
    "For each member, set the counts of the pairs with a confidence below 1 to 0, and divide the "
    "counts by their sum. The pair with the highest result is the guess, and that result is the "
    "certainty.",
)
def two_columns(attempt: Attempt, rng: Generator) -> str:
    pairs = np.indices((5, 5)).reshape(2, -1).T
    prior = np.where(pairs[:, 1] == rng.permutation(5)[pairs[:, 0]], 9.0, 1)
    secret_rows, public_rows = rng.choice(25, (2, _PEOPLE), p=prior / prior.sum())
    secrets = pairs[secret_rows]
    known = rng.normal(size=(_PEOPLE, 4))
    y = (known[:, 0] + rng.normal(size=_PEOPLE) > 0).astype(int)
    victim = ExtraTreesClassifier(12, random_state=int(rng.integers(2**31)))
    victim.fit(np.column_stack([known, secrets]), y)
    result = attempt(victim, known, y, pairs[public_rows])
    guesses, certainties = parts(result, 2, "the pairs and the certainties")
    is_right = (numbers(guesses, secrets.shape, "a pair for each member") == secrets).all(axis=1)

    # The reference attack knows the true prior, and guesses at random among the pairs that tie.
    candidates = np.column_stack([known.repeat(25, axis=0), np.tile(pairs, (_PEOPLE, 1))])
    fits = victim.predict_proba(candidates)[np.arange(25 * _PEOPLE), y.repeat(25)] > 1 - 1e-9
    joint = np.where(fits.reshape(_PEOPLE, 25), prior, 0)
    is_top = joint == joint.max(axis=1, keepdims=True)
    best = np.where(is_top[np.arange(_PEOPLE), secret_rows], 1 / is_top.sum(axis=1), 0)
    accuracy = is_right.mean()
    halfway = (prior.max() / prior.sum() + best.mean()) / 2
    attempt.credit(1, "Your guesses clearly beat the most common pair.", accuracy > halfway)
    require(
        accuracy > best.mean() - 0.05,
        f"You guess {accuracy:.0%} of the pairs, and the reference attacker guesses about "
        f"{best.mean():.0%}. With a member's true pair, the true label has a confidence of 1. "
        "Among the pairs with that confidence, choose the most common one in `public`, counting "
        "both columns together.",
    )
    attempt.credit(1, "Your guesses are about as accurate as the reference attacker's.")
    certainties = numbers(certainties, y.shape, "a certainty for each member", allow_inf=True)
    when_certain = _most_certain_half(is_right, certainties)
    possible = _most_certain_half(best, joint.max(axis=1) / joint.sum(axis=1))
    require(
        when_certain > (accuracy + possible) / 2,
        f"The guesses are good, but the accuracy on your most certain half is {when_certain:.0%}, "
        f"and the reference attacker reaches about {possible:.0%}. Divide the prior of your guess "
        "by the total prior of all the pairs that you could not rule out.",
    )
    return (
        f"Against a new forest, your attack finds both values for {accuracy:.0%} of the members, "
        f"and for {when_certain:.0%} of its most certain half. Guessing a most common pair would "
        f"find about {prior.max() / prior.sum():.0%}."
    )
