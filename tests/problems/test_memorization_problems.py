import math
from itertools import product

from independent import answers

LESSON = "30"


@answers(LESSON, "The exposure of a partly memorized secret")
def test_exposure(length, n_letters, top_probability):
    other_probability = (1 - top_probability) / (n_letters - 1)
    secret_probability = top_probability ** (length - 2) * other_probability**2
    kinds_of_letter = [(top_probability, 1), (other_probability, n_letters - 1)]
    rank = 0
    for pattern in product(kinds_of_letter, repeat=length):
        probabilities, choices = zip(*pattern, strict=True)
        if math.prod(probabilities) >= secret_probability * (1 - 1e-9):
            rank += math.prod(choices)
    return -math.log2(rank / n_letters**length)


@answers(LESSON, "Beam search against greedy decoding")
def test_beam_search(at_start, after_a, after_b, after_aa, after_ab, after_ba, after_bb):
    next_is_a = {"": at_start, "A": after_a, "B": after_b}
    next_is_a |= {"AA": after_aa, "AB": after_ab, "BA": after_ba, "BB": after_bb}

    def best_probability(width):
        beam = [(1, "")]
        for _ in range(3):
            extensions = []
            for probability, prefix in beam:
                extensions.append((probability * next_is_a[prefix], prefix + "A"))
                extensions.append((probability * (1 - next_is_a[prefix]), prefix + "B"))
            beam = sorted(extensions, reverse=True)[:width]
        return beam[0][0]

    return best_probability(width=2) / best_probability(width=1)
