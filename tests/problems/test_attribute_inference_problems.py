import numpy as np
from independent import answers

LESSON = "11"


@answers(LESSON, "The posterior of the MAP guess")
def test_map_posterior(priors, p_high):
    low_earners = []
    for occupation, prior in enumerate(priors):
        people = round(10_000 * prior)
        high_earners = round(people * p_high[occupation])
        low_earners += [occupation] * (people - high_earners)
    most_common = np.bincount(low_earners).argmax()
    return np.mean(np.array(low_earners) == most_common)


@answers(LESSON, "The attribute advantage against a forest")
def test_forest_advantage(members, with_one, with_two, with_several, several, non_member_accuracy):
    n_remaining = np.repeat([1, 2, several], [with_one, with_two, with_several])
    assert len(n_remaining) == members
    # Occupation 0 is the true one, and 60 draws choose each remaining occupation equally often.
    guesses = np.arange(60)[:, None] % n_remaining
    return np.mean(guesses == 0) - non_member_accuracy
