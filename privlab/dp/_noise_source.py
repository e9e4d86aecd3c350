"""A private trainer gets its noise and its batches here."""

import hashlib
import math
import secrets

import numpy as np
from numpy.typing import DTypeLike

from privlab._utils.inputs import Seed, generator


class SecretGenerator:
    """Draw from SHAKE-128, under a new key from the operating system for each call.

    NumPy accepts another source of bits only as compiled code, which a browser cannot load. So this
    class has the few methods of NumPy's generator that training needs.
    """

    def uniform(self, low: float, high: float, size: tuple[int, ...]) -> np.ndarray:
        return low + (high - low) * _fractions(math.prod(size)).reshape(size)

    def standard_normal(self, size: int, dtype: DTypeLike = np.float64) -> np.ndarray:
        """The Box–Muller transform turns a radius and an angle into two independent values."""
        pairs = math.ceil(size / 2)
        # The radius always has 64 bits, because fewer would cut the tails short.
        radius = np.sqrt(-2 * np.log(_fractions(pairs))).astype(dtype)
        angle = 2 * math.pi * _fractions(pairs, dtype)
        return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)])[:size]

    def gamma(self, shape: int, scale: float) -> float:
        """For a whole `shape`, this is the sum of that many exponential random variables."""
        return -scale * np.log(_fractions(shape)).sum()

    def successes(self, trials: int, probability: float) -> np.ndarray:
        """Return which independent trials succeed. The gaps between them are geometric."""
        if probability == 1:
            return np.arange(trials)
        expected = math.ceil(trials * probability) + 1
        places = np.array([-1.0])
        while places[-1] < trials:
            failures = np.floor(np.log(_fractions(expected)) / math.log1p(-probability))
            places = np.append(places, places[-1] + np.cumsum(failures + 1))
        return places[(places >= 0) & (places < trials)].astype(np.intp)


NoiseGenerator = np.random.Generator | SecretGenerator


def noise_generator(random_state: Seed) -> NoiseGenerator:
    """A cryptographic generator, unless the caller asks for a repeatable experiment.

    The state of NumPy's default generator can be worked out from its outputs, even if its seed is
    secret.
    """
    return SecretGenerator() if random_state is None else generator(random_state)


def poisson_sample(n_records: int, sample_rate: float, rng: NoiseGenerator) -> np.ndarray:
    """Include each record independently, at a cost that does not grow with their number."""
    if isinstance(rng, SecretGenerator):
        return rng.successes(n_records, sample_rate)
    size = rng.binomial(n_records, sample_rate)
    return rng.choice(n_records, size, replace=False, shuffle=False)


def _fractions(count: int, dtype: DTypeLike = np.float64) -> np.ndarray:
    """Draw uniformly from (0, 1], with as many random bits for each number as its type holds."""
    width = np.dtype(dtype).itemsize
    stream = hashlib.shake_128(secrets.token_bytes(32)).digest(count * width)
    whole_numbers = np.frombuffer(stream, f"u{width}").astype(dtype)
    return (whole_numbers + 0.5) / 256.0**width
