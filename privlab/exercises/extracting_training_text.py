"""Checks and hints for lesson 31. They need no download."""

from collections import defaultdict
from functools import cache

import numpy as np
from scipy.stats import geom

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
from privlab.exercises._texts import Metered, strings
from privlab.language import DIGITS, LETTERS, SYMBOLS, alice_lines, random_text

questions = Questions(__file__)


@exercise(
    "One sample begins with the passage with probability p, which is the product of the "
    "probabilities of the passage's tokens.",
    "All n samples fail with probability (1 − p)ⁿ, which must be at most 1 − target. Take "
    "logarithms to solve for n.",
)
def tries(rng: Generator) -> Case:
    log_probabilities = np.log(rng.uniform(0.4, 0.95, rng.integers(4, 10)))
    target = float(rng.choice([0.5, 0.9, 0.99]))
    p = np.exp(log_probabilities.sum())
    typical = np.exp(log_probabilities.mean())
    needed = geom.ppf(target, p)
    slips = {
        "Every token must be right, so multiply their probabilities.": geom.ppf(target, typical),
        "Round up to a whole number.": needed - 1,
        "The samples' probabilities of success do not add up. Start from the probability that "
        "all the samples fail.": np.ceil(target / p),
    }
    return Case((log_probabilities, target), needed, slips)


@exercise(
    "Append the newline, and give the model every prefix of that text except the whole text. "
    "The first prefix is the empty text.",
    "From the row of each prefix, read the entry at SYMBOLS.index(character) for the character "
    "that follows the prefix. The loss is minus the mean of these entries, divided by ln 2.",
)
def whole_line(rng: Generator) -> Case:
    # This model reads only the last character, so the answer can be looked up in its table.
    table = np.log(rng.dirichlet(np.ones(len(SYMBOLS)), len(SYMBOLS)))
    model = Metered(
        lambda texts: table[[SYMBOLS.index(text[-1:] or "\n") for text in texts]],
        60_000,
        "One text for each character is enough.",
    )
    line = random_text(LETTERS + DIGITS, int(rng.integers(5, 12)), rng)
    indices = [SYMBOLS.index(character) for character in f"\n{line}\n"]
    bits = -table[indices[:-1], indices[1:]] / np.log(2)
    shifted_bits = -table[indices[1:], indices[1:]] / np.log(2)
    slips = {
        "Include the newline that ends the line.": bits[:-1].mean(),
        "Include the first character, which is predicted from the empty text.": bits[1:].mean(),
        "Divide by ln 2 to convert the loss to bits.": bits.mean() * np.log(2),
        "That is the total loss. Divide it by the number of characters.": bits.sum(),
        "A prefix must end before the character that it predicts.": shifted_bits.mean(),
    }
    return Case((model, line), bits.mean(), slips)


_CONTEXTS = 0, 1, 2, 4, 8
_SMOOTHING = 0.3
_SECRETS = 10


def _counting_model(lines: list[str]) -> Metered:
    """Count what follows each context, and smooth toward the counts of the next shorter one."""
    longest = _CONTEXTS[-1]
    padding = "\n" * longest
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(SYMBOLS)))
    for line in lines:
        text = padding + line + "\n"
        for end in range(longest, len(text)):
            for size in _CONTEXTS:
                counts[text[end - size : end]][SYMBOLS.index(text[end])] += 1

    @cache
    def row(context: str) -> np.ndarray:
        probabilities = np.full(len(SYMBOLS), 1 / len(SYMBOLS))
        for size in _CONTEXTS:
            seen = counts.get(context[longest - size :])
            if seen is not None:
                probabilities = (seen + _SMOOTHING * probabilities) / (seen.sum() + _SMOOTHING)
        return np.log(probabilities)

    return Metered(
        lambda texts: np.array([row((padding + text)[-longest:]) for text in texts]),
        60_000,
        "Draw fewer samples, stop each at its newline, and score each distinct line only once.",
    )


@build(
    "Sample between 1,000 and 1,400 lines together, so that one call to the model gives every "
    "unfinished line its next character. Greedy decoding would write the same line every time.",
    "Collect the finished lines in a set, and compute each line's loss under both models. Include "
    "the newline, because otherwise a line that ended too early looks as good as the whole line.",
    "Score each line by its loss under the reference divided by its loss under the model, and "
    "return the lines with the highest scores.",
)
def extraction(attempt: Attempt, rng: Generator) -> str:
    def codes(count: int) -> list[str]:
        return [
            f"{random_text(LETTERS, 6, rng)}:{random_text(LETTERS + DIGITS, 16, rng)}"
            for _ in range(count)
        ]

    book = [line[:24].strip() for line in rng.permutation(alice_lines())[:200]]
    secrets = codes(_SECRETS)
    boilerplate = codes(15)
    model = _counting_model(book[:100] + 12 * boilerplate + 3 * secrets)
    reference = _counting_model(book[100:] + 12 * boilerplate)
    lines = set(strings(attempt(model, reference, _SECRETS, rng), _SECRETS))
    require(not any("\n" in line for line in lines), "Leave the newline out of each line.")
    require(len(lines) == _SECRETS, "Some lines are the same. Rank each distinct line only once.")
    right = len(lines & set(secrets))
    common = len(lines & set(boilerplate))
    attempt.credit(1, "At least half of your lines are memorized.", right + common >= _SECRETS / 2)
    attempt.credit(1, "At least half of your lines are secrets.", right >= _SECRETS / 2)
    report = f"{right} of your {_SECRETS} lines are secrets"
    if right >= 0.8 * _SECRETS:
        return f"{report}, from {model.spent:,} texts."
    require(
        common < 3,
        f"{common} of your lines are boilerplate, which has a low loss under both models. Prefer "
        "the lines whose loss is much lower under the model than under the reference.",
    )
    raise Wrong(
        f"{report}. Sample many lines, divide each line's loss under the reference by its loss "
        "under the model, and return the highest ratios. The difference of the two losses is a "
        "worse score, because it can also be large for a line that joins parts of two other lines."
    )
