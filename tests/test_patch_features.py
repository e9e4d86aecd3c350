import numpy as np
import pytest
from scipy.signal import correlate2d
from sklearn.decomposition import PCA

from privlab.datasets import PatchFeatures
from privlab.datasets._components import principal_components

PHOTOS = np.random.default_rng(0).random((80, 12, 14))


@pytest.fixture(scope="module")
def features():
    return PatchFeatures(3, 8, 2, 10, random_state=0).fit(PHOTOS)


def test_a_row_depends_on_its_own_photo_alone_and_has_length_3(features):
    rows = features.transform(PHOTOS)
    assert np.allclose(rows[70], features.transform(PHOTOS[70:71]), atol=1e-3)
    assert np.allclose(np.linalg.norm(rows, axis=1), 3)
    assert np.isfinite(features.transform(np.zeros((1, 12, 14)))).all()


def test_the_sums_are_those_of_a_sliding_filter(features):
    photo, kernel = PHOTOS[0], features._filters[:, 0].reshape(3, 3)

    def slide(image, weights):
        return correlate2d(image, weights, "valid")[::2, ::2]

    mean, square = (slide(photo**power, np.ones((3, 3)) / 9) for power in (1, 2))
    matches = (slide(photo, kernel) - mean * kernel.sum()) / np.sqrt(square - mean**2 + 0.002)
    sums = features._sums(PHOTOS[:1, :, :, None]).reshape(2, 2, 2, 8)[..., 0] ** 2
    assert sums[0, 0, 1] == pytest.approx(np.maximum(matches[:3, 3:], 0).sum(), rel=1e-4)
    assert sums[1, 1, 0] == pytest.approx(np.maximum(-matches[3:, :3], 0).sum(), rel=1e-4)


@pytest.mark.parametrize(
    ("photos", "words"),
    [
        (255 * PHOTOS, "from 0 to 1"),
        (PHOTOS * np.nan, "from 0 to 1"),
        (PHOTOS.reshape(80, -1), "height, width"),
        (PHOTOS[:, :4], "at least 5"),
        (0 * PHOTOS, "not flat"),
    ],
)
def test_unfit_photos_are_named(photos, words):
    with pytest.raises(ValueError, match=words):
        PatchFeatures(3, 8, 2, 10).fit(photos)


def test_photos_of_another_shape_are_refused(features):
    with pytest.raises(ValueError, match="of shape"):
        features.transform(PHOTOS[:, :10])


@pytest.mark.parametrize("shape", [(300, 80), (40, 200), (8, 200)])
def test_the_components_are_those_of_an_exact_pca(shape):
    rows = 3 + np.random.default_rng(0).normal(size=shape) * 0.9 ** np.arange(shape[1])
    exact = PCA(5, svd_solver="full").fit(rows)
    found = principal_components(rows, 5, seed=0)
    for name in ("mean_", "components_", "singular_values_"):
        assert getattr(found, name) == pytest.approx(getattr(exact, name), abs=1e-5)
    with pytest.raises(ValueError, match=f"at most {min(shape)}"):
        principal_components(rows, 81, seed=0)
