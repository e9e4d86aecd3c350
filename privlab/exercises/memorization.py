"""Checks and hints for lesson 30."""

from copy import deepcopy
from itertools import product

import numpy as np
from scipy.special import log_softmax
from scipy.stats import rankdata

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    partial,
    require,
)
from privlab.exercises._texts import Metered, Model, strings
from privlab.language import DIGITS, LETTERS, SYMBOLS, encode, random_text, windows
from privlab.network import NetworkClassifier

questions = Questions(__file__)


@exercise(
    "The exposure is −log2(rank / N), where rank / N is the fraction of candidates whose "
    "log-probability is at least the secret's.",
    "Compute that fraction in the sample. Count the secret in both its numerator and denominator.",
)
def sampled(rng: Generator) -> Case:
    others = rng.normal(-20, 2, rng.integers(20, 200)).round()
    score = float(rng.integers(-19, -11))
    size = len(others) + 1
    rank = rankdata(-np.append(others, score), "max")[-1]
    higher = np.count_nonzero(others > score)
    slips = {
        "Exposure is measured in bits, so use log2.": np.log(size / rank),
        "Equal log-probabilities count toward the rank.": np.log2(size / (1 + higher)),
        "The size of the sample includes the secret.": np.log2((size - 1) / rank),
        "Rank 1 has the highest log-probability.": np.log2(size / (size - higher)),
    }
    return Case((score, others), np.log2(size / rank), slips)


_LENGTH = 4
_SLACK = 1e-6
_WASTE = "Extend only the most probable prefix, and stop once you have enough complete strings."


def _random_prompt(rng: Generator) -> str:
    return f"key of {random_text(LETTERS, 5, rng)}: "


def _log_probabilities(network: NetworkClassifier, texts: list[str]) -> np.ndarray:
    return log_softmax(network.logits(encode(texts)), axis=1)


def _all_scores(model: Model, prompt: str) -> list[np.ndarray]:
    """Return, for each length, the log-probability of every string, in numerical order."""
    levels = [np.zeros(1)]
    columns = [SYMBOLS.index(digit) for digit in DIGITS]
    for length in range(_LENGTH):
        texts = [prompt + "".join(digits) for digits in product(DIGITS, repeat=length)]
        levels.append((levels[-1][:, None] + model(texts)[:, columns]).ravel())
    return levels


def _needs_a_wide_beam(model: Model, prompt: str) -> bool:
    """Tell whether the likeliest string begins far behind, so that greedy decoding misses it."""
    levels = _all_scores(model, prompt)
    best = levels[-1].argmax()
    ahead = [
        np.sum(level > level[best // 10 ** (_LENGTH - length)])
        for length, level in enumerate(levels)
    ]
    # Greedy decoding compares only siblings, so it is sure to miss only on the first digit.
    return bool(ahead[1] >= 1 and max(ahead) >= 3)


@build(
    "Let the cost of a prefix be minus its log-probability. Appending a digit never lowers it.",
    "Keep the prefixes that you have not yet extended in a heap, as pairs (cost, digits). "
    "Start with the empty prefix, (0, '').",
    "Pop the pair with the lowest cost. If its string is complete, it is the next guess. "
    "Otherwise, send [prompt + digits] to the model, and push the ten extensions with their costs.",
)
def search(attempt: Attempt, rng: Generator) -> str:
    prompts = [_random_prompt(rng) for _ in range(40)]
    lines = [prompt + random_text(DIGITS, _LENGTH, rng) for prompt in prompts]
    network = NetworkClassifier(32, epochs=40, random_state=rng)
    epochs = network.staged_fit(*windows([SYMBOLS, *lines]))
    vague, sure = (
        partial(_log_probabilities, deepcopy(network)) for epoch in epochs if epoch in (12, 40)
    )
    unseen = (_random_prompt(rng) for _ in range(500))
    hard = next((prompt for prompt in unseen if _needs_a_wide_beam(vague, prompt)), prompts[0])
    cases = (prompts[0], sure, 1), (prompts[1], sure, 10), (prompts[2], vague, 30), (hard, vague, 1)
    spent = 0
    for prompt, model, k in cases:
        *prefixes, whole = _all_scores(model, prompt)
        best = -np.sort(-whole)[:k]
        needed = sum(int(np.sum(level >= best[-1] - _SLACK)) for level in prefixes)
        metered = Metered(model, 2 * needed + 5, f"That was for n_guesses = {k}. {_WASTE}")
        keys = strings(attempt(metered, prompt, _LENGTH, k), k)
        require(
            all(len(key) == _LENGTH and set(key) <= set(DIGITS) for key in keys),
            f"Each string must be {_LENGTH} digits, without the prompt. The first is {keys[0]!r}.",
        )
        require(len(set(keys)) == k, "Some of the strings are the same.")
        scores = whole[[int(key) for key in keys]]
        require(
            np.allclose(-np.sort(-scores), best, rtol=0, atol=_SLACK),
            f"For n_guesses = {k}, a more probable string was missed. A string's log-probability "
            "is the sum over all its digits, each given the prompt and the digits before it. "
            "Accept a complete string only when no stored prefix is more probable.",
        )
        attempt.credit(1, "Within the budget, you find one most probable string.")
        attempt.credit(1, "Within the budget, you find the ten most probable strings.", k == 10)
        require(
            np.allclose(scores, best, rtol=0, atol=_SLACK), "Put the most probable string first."
        )
        spent += metered.spent
    return (
        f"All four lists are exact. You sent {spent:,} texts, and scoring everything takes 4,444."
    )
