"""Checks and hints for lesson 32."""

import numpy as np
from numpy.linalg import norm, pinv, qr
from scipy.special import log_softmax, softmax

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
    "Subtracting the two outputs removes the intercepts. Which step removes the normalizers?",
    "Center the difference, and call it d. Its projection onto the rows of V is d @ V.T @ V.",
)
def fingerprint(rng: Generator) -> Case:
    # The constant, four stolen directions and one foreign direction are all perpendicular.
    basis = qr(np.column_stack([np.ones(12), rng.normal(size=(12, 5))])).Q.T
    V = basis[1:5]
    foreign = rng.uniform(0.5, 3)
    intercepts = rng.normal(size=12)
    first = log_softmax(rng.normal(0, 3, 4) @ V + foreign * basis[5] + intercepts)
    second = log_softmax(rng.normal(0, 3, 4) @ V + intercepts)
    difference = first - second
    projection = difference @ V.T @ V
    slips = {
        "Center the difference, to remove the two normalizers.": norm(difference - projection),
        "That is the length of the projection. Return the distance to it.": norm(projection),
        "Subtract the projection onto the rows of V.": norm(difference - difference.mean()),
    }
    return Case((V, first, second), foreign, slips)


@exercise(
    "List the group first. It holds token 0, and the tokens from start up to but not including "
    "min(start + 4, len(gaps)).",
    "Tokens are equally probable if their biased logits are equal. A token whose logit is 2 above "
    "that of token 0 therefore needs a bias that is 2 lower.",
    "Start from an array of zeros. With a list as the index, bias[group] = ... sets all the "
    "group's entries, and gaps[group] reads their gaps.",
)
def group_bias(rng: Generator) -> Case:
    # With these numbers of tokens, the last group is short.
    n_tokens = int(rng.choice([10, 11, 12, 14, 15, 16]))
    start = int(rng.choice(np.arange(1, n_tokens, 4)))
    gaps = np.append(0, rng.uniform(-20, 20, n_tokens - 1).round(1))
    tokens = np.arange(n_tokens)

    def in_group(first: int, count: int) -> np.ndarray:
        return (tokens == 0) | ((first <= tokens) & (tokens < first + count))

    bias = in_group(start, 4) * (100 - gaps)
    five_others = in_group(start, 5) * (100 - gaps)
    filled = in_group(min(start, n_tokens - 4), 4) * (100 - gaps)
    slips = {
        "A token with a larger gap needs a smaller bias.": in_group(start, 4) * (100 + gaps),
        "Equal biases leave the gaps as they are. Cancel them.": in_group(start, 4) * 100,
        "Token 0 belongs to every group, and gets the bias 100.": bias * (tokens > 0),
        "The tokens outside the group get the bias 0.": 100 - gaps,
        "The group ends with token start + 3.": five_others,
        "Leave the last group short, without filling it with earlier tokens.": filled,
    }
    return Case((gaps, start), bias, slips)


def _rounded_top_five(biased_logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    probabilities = softmax(biased_logits)
    top = np.argsort(-probabilities)[:5]
    return top, probabilities[top].round(2)


@exercise(
    "The response is sorted by probability, so its first entry need not belong to token 0.",
    "Make an array with one entry for each token. Then shown[tokens] = ... puts each logarithm at "
    "its token's position, and shown[group] reads them in the order of the group.",
    "np.maximum(probabilities, 0.005) replaces the zeros. Subtract bias[group] from the group's "
    "logarithms, and then subtract the first entry of the result from all its entries.",
)
def response(rng: Generator) -> Case:
    start = int(rng.choice([1, 5, 9]))
    group = [0, *range(start, min(start + 4, 11))]
    bias = np.zeros(11)
    bias[group] = 100 + rng.uniform(-3, 3, len(group)).round(1)
    tokens, probabilities = _rounded_top_five(rng.normal(0, 2, 11) + bias)
    positive = np.where(probabilities == 0, 0.005, probabilities)
    by_token = dict(zip(tokens, positive, strict=True))
    ratios = np.array([by_token[token] / by_token[0] for token in group])
    unsorted_ratios = positive[: len(group)] / positive[0]
    extra_bias = bias[group] - bias[0]
    gaps = np.log(ratios) - extra_bias
    slips = {
        "Look up each token of the group in `tokens`.": np.log(unsorted_ratios) - extra_bias,
        "The biases differ, so subtract their differences too.": np.log(ratios),
        "Subtract the differences of the biases, and do not add them.": np.log(ratios) + extra_bias,
        "Subtract the value of token 0, so that its gap is 0.": gaps + np.log(by_token[0]),
    }
    return Case((tokens, probabilities, bias, group), gaps, slips)


_PROMPTS = 50
_QUERIES = 40


class _Api:
    def __init__(self, logits: np.ndarray) -> None:
        self._logits = logits
        self.spent = 0

    def __call__(self, prompt: int, bias: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        is_known = isinstance(prompt, int | np.integer) and 0 <= prompt < _PROMPTS
        require(is_known, "Pass one element of `prompts` in each query.")
        row = self._logits[prompt]
        require(np.shape(bias) == row.shape, f"Give one bias for each of the {len(row)} tokens.")
        require(
            np.all(np.abs(bias) <= 200),
            "A bias must lie between −200 and 200. If yours is nan or infinite, you may have taken "
            "the logarithm of a probability of 0.00, which stands for anything below 0.005.",
        )
        self.spent += 1
        require(
            self.spent <= _PROMPTS * _QUERIES,
            f"You exceeded the budget, which is an average of {_QUERIES} queries for each prompt.",
        )
        return _rounded_top_five(row + bias)


@build(
    "Give token 0 and four others a bias of 100, and estimate their gaps from the logarithms of "
    "their probabilities. The tokens are returned in the order of their probabilities.",
    "Read 0.00 as 0.005. The estimated gaps may then be far from the true ones, but a bias that "
    "cancels them brings the group's probabilities closer together.",
    "For each prompt and group, start with gaps of 0. Send a bias of 100 minus the gaps, read new "
    "gaps from the response, and repeat. One round can correct a gap by up to about 5, and the "
    "budget allows about seven rounds. Finally, call `steal` on the matrix of all the gaps.",
)
def thief(attempt: Attempt, rng: Generator) -> str:
    worst = 0.0
    for n_tokens in (21, 19):
        width = rng.integers(4, 10)
        W = qr(rng.normal(size=(n_tokens, width))).Q.T * rng.uniform(1, 2, (width, 1))
        hidden = np.maximum(rng.normal(size=(_PROMPTS, width)), 0)
        logits = hidden @ W + rng.normal(0, 0.3, n_tokens)
        api = _Api(logits * 20 / np.ptp(logits, axis=1).max())
        result = attempt(api, list(range(_PROMPTS)), n_tokens)
        V = numbers(result, (None, n_tokens), f"a matrix with {n_tokens} columns")
        # The softmax hides the mean of each row.
        V = V - V.mean(axis=1, keepdims=True)
        W = W - W.mean(axis=1, keepdims=True)
        missed = float(norm(W - W @ pinv(V, 1e-9) @ V) / norm(W))
        # A matrix with enough rows spans any layer, so the error alone earns nothing.
        is_close = missed <= 0.6 and len(V) <= width
        attempt.credit(1, "For one model, the error is at most 60%, with no extra rows.", is_close)
        require(
            missed <= 0.05,
            f"The relative error is {missed:.1%}, and it must be at most 5%. Rounding matters "
            "least when all five probabilities are near 0.2, so let the bias cancel your "
            "estimated gaps, and ask again.",
        )
        require(
            len(V) == width,
            f"The width is {width}, and you return {len(V)} rows. Center the rows and the columns, "
            "and keep the directions up to the largest drop. If there is no clear drop, the gaps "
            "are too imprecise, so let the bias cancel your estimated gaps, and ask again.",
        )
        attempt.credit(1, "For one model, the width is right and the error is at most 5%.")
        worst = max(worst, missed)
    return f"Both widths are right, and the relative error is at most {worst:.1%}."
