"""The cryptographic generator draws from the distributions that the guarantees assume."""

import numpy as np
import pytest
from scipy import stats

from privlab.dp._noise_source import SecretGenerator, poisson_sample

# No seed can fix these draws, so a test must fail by chance less often than this.
RARELY = 1e-9
RNG = SecretGenerator()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_normal_values_are_normal_and_independent(dtype):
    values = RNG.standard_normal(400_001, dtype=dtype)
    assert values.shape == (400_001,) and values.dtype == dtype
    assert stats.kstest(values, "norm").pvalue > RARELY
    assert stats.binomtest((abs(values) > 3).sum(), 400_001, 2 * stats.norm.sf(3)).pvalue > RARELY
    cosines, sines = values[:200_000], values[200_001:]
    assert stats.kstest((cosines + sines) / 2**0.5, "norm").pvalue > RARELY


def test_gamma_and_uniform_values():
    lengths = [RNG.gamma(3, 2.5) for _ in range(10_000)]
    assert stats.kstest(lengths, stats.gamma(3, scale=2.5).cdf).pvalue > RARELY
    weights = RNG.uniform(-2, 2, (100, 300))
    assert stats.kstest(weights.ravel(), stats.uniform(-2, 4).cdf).pvalue > RARELY


@pytest.mark.parametrize("rate", [0.05, 0.5, 0.9])
def test_every_subset_of_records_is_a_batch_as_often_as_independent_coins_make_it(rate):
    batches = [poisson_sample(3, rate, RNG) for _ in range(10_000)]
    counts = np.bincount([sum(2**batch) for batch in batches], minlength=8)
    for subset, count in enumerate(counts):
        size = subset.bit_count()
        probability = rate**size * (1 - rate) ** (3 - size)
        assert stats.binomtest(count, len(batches), probability).pvalue > RARELY


def test_a_full_batch_holds_every_record():
    assert poisson_sample(4, 1, RNG).tolist() == [0, 1, 2, 3]
    assert poisson_sample(0, 0.5, RNG).tolist() == []
