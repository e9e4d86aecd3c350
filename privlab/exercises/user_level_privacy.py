"""Checks and hints for lesson 35."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from scipy.stats import binom, laplace

from privlab.exercises._frequencies import DOUBT, are_alike
from privlab.exercises._kit import (
    Attempt,
    Callable,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    require,
)
from privlab.exercises._neighbors import NO_PROOF

questions = Questions(__file__)


@exercise(
    "A user is in the batch unless none of her records is sampled. How probable is that?",
    "The guarantee must hold for the user who is sampled most often, and she has `cap` records.",
)
def wrong_coin(rng: Generator) -> Case:
    q = rng.uniform(0.01, 0.1)
    cap = int(rng.integers(10, 30))
    typical = int(rng.integers(2, 6))
    slips = {
        "That is the rate of one record. A user is in the batch if any of her records is.": q,
        "The guarantee must also hold for a user with `cap` records.": binom.sf(0, typical, q),
        "Adding the records' probabilities gives only an upper bound. Start from the probability "
        "that none of her records is sampled.": min(1, q * cap),
    }
    return Case((q, cap, typical), binom.sf(0, cap, q), slips)


@exercise(
    "One user changes `cap` counts by 1 each, so the noise has the scale b = cap / epsilon.",
    "A count of 1 is published if the noise exceeds threshold − 1. Set the probability of this "
    "equal to delta / cap, and take logarithms.",
    "A count above the threshold is published unless the noise is below −(count − threshold).",
)
def publication(rng: Generator) -> Case:
    cap = int(rng.integers(2, 9))
    epsilon = rng.uniform(0.5, 2)
    delta = 10 ** rng.uniform(-7, -4)
    scale = cap / epsilon
    threshold = laplace.isf(delta / cap, loc=1, scale=scale)
    count = int(threshold + scale * rng.uniform(-3, 3))

    def result(start: float = 1, b: float = scale, allowed: float = delta / cap) -> list[float]:
        limit = laplace.isf(allowed, loc=start, scale=b)
        return [limit, laplace.sf(limit, loc=count, scale=b)]

    slips = {
        "The noise must hide a change in `cap` counts, and not in one.": result(b=1 / epsilon),
        "Each word may appear with probability delta / cap only.": result(allowed=delta),
        "A word that one user typed has a count of 1, and not of 0.": result(start=0),
        "The formula for the tail needs t ≥ 0. Treat a count above the threshold separately.": [
            threshold,
            np.exp((count - threshold) / scale) / 2,
        ],
    }
    return Case((count, cap, epsilon, delta), result(), slips)


_CAP = 4
_EPSILON = 2.0
_DELTA = 0.05
_SCALE = _CAP / _EPSILON
_LEAST_THRESHOLD = 1 + _SCALE * np.log(_CAP / (2 * _DELTA))


def _one_word_each(users: dict[str, int]) -> list[list[str]]:
    return [[word] for word, count in users.items() for _ in range(count)]


def _require_bounded_users(publish: Callable) -> None:
    def require_rare(words: list[str], runs: int, advice: str, epsilon: float = _EPSILON) -> None:
        shown = sum(1 for _ in range(runs) if publish([words, []], epsilon=epsilon))
        require(
            binom.sf(shown - 1, runs, _DELTA) > DOUBT,
            f"Words that only Maria types appear in {shown / runs:.0%} of the runs, and δ is "
            f"{_DELTA:.0%}. {advice}",
        )

    once = "Count each user once for a word"
    require_rare(["secret"] * 200, 50, f"{once}, and set a threshold.")
    repeated = publish([["word"] * _CAP] * 100).get("word", 100)
    require(repeated < 150, f"{once}, however often she types it.")
    many = [f"word{n}" for n in range(100)]
    require_rare(many, 1500, "Keep at most `cap` of her words, and divide δ among them.")
    require_rare(["secret"], 70, "Her word has a count of 1, and not of 0.", epsilon=30)
    require_rare(
        many[: _CAP + 1], 70, f"{once}, so choose her `cap` words without replacement.", epsilon=30
    )
    total = sum(publish([many[:10]] * 1000).values())
    require(total < 1000 * (_CAP + 0.5), "A user counts for more than `cap` words.")


def _require_noise(publish: Callable, rng: Generator) -> None:
    common = [f"word{n}" for n in rng.permutation(40)]
    runs = [publish(_one_word_each(dict.fromkeys(common, 60))) for _ in range(25)]
    require(
        all(set(run) == set(common) for run in runs),
        "Publish every word that 60 users type, and none that nobody types.",
    )
    require(
        list(runs[0]) not in (common, common[::-1]),
        "The words are published in the order in which they arrived, which one user can change. "
        "Sort them alphabetically.",
    )
    noise = np.array([[run[word] - 60 for word in common] for run in runs])
    require(
        noise.var(axis=1, ddof=1).mean() > noise.var() / 2 or not noise.var(),
        "The words of one run share their noise, so the differences between counts are exact. "
        "Each word needs a draw of its own.",
    )
    require(
        np.sqrt(noise.var(axis=0, ddof=1).mean()) > 0.8 * np.sqrt(2) * _SCALE,
        "The published counts have too little noise, or the same noise in every run. How many "
        "counts can one user change?",
    )
    require(abs(noise.mean()) < 2, "Count users, and add noise with mean 0 to each count.")
    # This ratio is 0.71 for Laplace noise, 0.80 for Gaussian noise and 0.87 for uniform noise.
    require(np.abs(noise).mean() / noise.std() < 0.765, "The noise must be Laplace noise.")

    popular = common[:_CAP]
    runs = [publish([popular] * 1500) for _ in range(5)]
    errors = [abs(run.get(word, 0) - 1500) for run in runs for word in popular]
    require(np.mean(errors) > _SCALE / 5, "A word that very many users type needs noise too.")


def _require_own_choice(publish: Callable) -> None:
    """If a user's choice looks at other users, Maria can break a tie for all of them."""

    def has_apple(typed: list[list[str]]) -> list[bool]:
        return ["apple" in publish(typed, cap=1, epsilon=1, delta=0.001) for _ in range(80)]

    others = [["apple", "berry"]] * 30
    without = has_apple(others)
    for word in ("apple", "berry"):
        for typed in ([[word], *others], [*others, [word]]):
            with_her = has_apple(typed)
            require(
                are_alike(with_her, without, epsilon=1, delta=0.001),
                'Thirty users typed "apple" and "berry", with a cap of 1 and ε = 1. "apple" was '
                f"published in {np.mean(without):.0%} of the runs, but in {np.mean(with_her):.0%} "
                f'once Maria typed "{word}". '
                "Choose each user's words without looking at other users.",
            )


def _require_only_a_noisy_threshold(publish: Callable) -> None:
    """With such a large δ, even a word of one user is often published, unless a rule bars it."""
    cap = 3
    epsilon = 1.5
    words = {count: [f"word{count}_{n}" for n in range(1000 // count)] for count in range(1, 18)}
    users = {word: count for count, group in words.items() for word in group}
    published = publish(_one_word_each(users), cap, epsilon, delta=0.6)
    shown = {count: [word in published for word in group] for count, group in words.items()}
    for fewer, more in pairwise(shown):
        require(
            are_alike(shown[fewer], shown[more], epsilon / cap),
            f"As a word's true count goes from {fewer} to {more}, its rate of publication jumps "
            f"from {np.mean(shown[fewer]):.0%} to {np.mean(shown[more]):.0%}, which the noise "
            "cannot explain. Put no condition on the true count, but only on the noisy one.",
        )


@build(
    "Take each user's different words, and keep at most `cap` of them, chosen at random.",
    "One user then changes at most `cap` counts by 1 each, so every count needs Laplace noise of "
    "scale cap / epsilon.",
    "A word that only she types has a count of 1. Choose the threshold that such a word exceeds "
    "with probability delta / cap, and publish the noisy counts above it, in alphabetical order.",
)
def vocabulary(attempt: Attempt, rng: Generator) -> str:
    def publish(
        typed: list[list[str]], cap: int = _CAP, epsilon: float = _EPSILON, delta: float = _DELTA
    ) -> dict[str, float]:
        counts = attempt(typed, cap, epsilon, delta, rng)
        require(isinstance(counts, Mapping), "Return a dictionary from a word to its noisy count.")
        return {word: float(numbers(counts[word], (), "one number for a word")) for word in counts}

    with attempt.separately():
        _require_bounded_users(publish)
    _require_noise(publish, rng)
    attempt.credit(1, "You publish the common words, with the right noise.")
    # Publishing nothing limits every user too, so this point waits for the test of the noise.
    attempt.credit(1, "You limit what each user contributes.", not attempt.faults)
    _require_own_choice(publish)

    users = {f"word{n}": 1 + place % 20 for place, n in enumerate(rng.permutation(800))}
    published = publish(_one_word_each(users))
    require(
        all(count > 0.9 * _LEAST_THRESHOLD for count in published.values()),
        "A published count is below the threshold that δ requires. Compare the noisy count with "
        "the threshold, and publish that same noisy count.",
    )
    true_counts = [users.get(word, 0) for word in published]
    changes = np.diff(true_counts)
    require(
        len(published) < 40 or changes.min() < 0 < changes.max(),
        "The order of the words reveals their true counts. Sort them alphabetically.",
    )
    _require_only_a_noisy_threshold(publish)
    attempt.credit(1, "No test found a leak.", not attempt.faults)
    rare = true_counts.count(16)
    require(
        rare > 28, "No test found a leak, but the threshold or the noise is larger than necessary."
    )
    return f"It publishes {rare} of 40 words that 16 users type. {NO_PROOF}"
