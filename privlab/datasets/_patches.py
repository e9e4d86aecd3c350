"""Compute features of photos from random patches, in the manner of Coates, Ng and Lee (2011)."""

from __future__ import annotations

from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from privlab._utils.inputs import Seed, generator, require_count
from privlab._utils.products import matmul
from privlab.datasets._components import principal_components

_STRIDE = 2
_CHUNK = 50
_SAMPLED_PHOTOS = 400
_LENGTH = 3


class PatchFeatures(TransformerMixin, BaseEstimator):
    """This transformer describes a photo by where it resembles small patches of other photos.

    It needs no labels. Fitting adds no noise and stores patches of the photos, so fit it on public
    photos. `transform` then treats each photo independently of the others.

    Parameters
    ----------
    size : int
        This is the side of a square patch, in pixels.
    filters : int
        This many random patches are kept as filters.
    cells : int
        The responses to the filters are summed within a grid of `cells` × `cells` regions.
    components : int
        This many principal components of those sums are kept as features.
    random_state : int, Generator or None
        This seeds the choice of patches and the principal component analysis.

    Attributes
    ----------
    patches_ : ndarray of shape (filters, size, size, colors)
        These are the patches that were kept, each centered and scaled.

    Examples
    --------
    >>> from privlab import datasets
    >>> photos = datasets.load("digits").X.reshape(-1, 8, 8) / 16
    >>> features = datasets.PatchFeatures(4, 16, 3, 20).fit(photos[:500])
    >>> features.transform(photos[500:510]).shape
    (10, 20)
    """

    def __init__(
        self,
        size: int = 5,
        filters: int = 64,
        cells: int = 4,
        components: int = 100,
        random_state: Seed = None,
    ) -> None:
        self.size = size
        self.filters = filters
        self.cells = cells
        self.components = components
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Choose the patches and the principal components from public photos.

        Parameters
        ----------
        X : array-like of shape (photos, height, width) or (photos, height, width, colors)
            The pixel values run from 0 to 1. Each side needs at least `size` + 2 × (`cells` − 1)
            pixels.
        y : object
            This is ignored, and exists for compatibility with scikit-learn.

        Returns
        -------
        self
            This is the fitted transformer.
        """
        for name in ("size", "filters", "cells", "components"):
            require_count(getattr(self, name), name)
        photos = self._photos(X)
        rng = generator(self.random_state)
        patches = self._patches(photos[rng.permutation(len(photos))[:_SAMPLED_PHOTOS]])
        patches = patches.reshape(-1, patches.shape[-1])
        busy = patches[np.mean(patches**2, axis=1) > 0.2]
        if len(busy) < self.filters:
            raise ValueError(
                f"X has {len(busy)} patches that are not flat, and needs {self.filters}"
            )
        kept = rng.choice(busy, self.filters, replace=False)
        # Whitening evens out the patches' directions, or smooth slopes would drown the detail.
        variances, axes = np.linalg.eigh(np.cov(patches.T))
        whiten = axes / np.sqrt(variances + 0.1) @ axes.T
        filters = kept @ whiten
        filters /= np.linalg.norm(filters, axis=1, keepdims=True)
        self.patches_ = kept.reshape(self.filters, self.size, self.size, -1)
        self._filters = (whiten @ filters.T).astype(np.float32)
        self._shape = photos.shape[1:]
        # This makes room for the sums.
        del patches, busy
        sums = np.concatenate([self._sums(chunk) for chunk in _chunks(photos)])
        self._pca = principal_components(sums, self.components, seed=int(rng.integers(2**31)))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Compute the features of each photo.

        Parameters
        ----------
        X : array-like of shape (photos, height, width) or (photos, height, width, colors)
            The pixel values run from 0 to 1. Each photo must have the same shape as in `fit`.

        Returns
        -------
        ndarray of shape (photos, components)
            Each row is scaled to ℓ2 norm 3.
        """
        check_is_fitted(self, "patches_")
        if (photos := self._photos(X)).shape[1:] != self._shape:
            raise ValueError(f"X must hold photos of shape {self._shape}, not {photos.shape[1:]}")
        rows = np.concatenate([self._projected(part) for part in _chunks(photos)])
        # This moves the components halfway to equal variances.
        rows /= np.sqrt(self._pca.singular_values_ + 1e-6)
        return _LENGTH * rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)

    def _projected(self, photos: np.ndarray) -> np.ndarray:
        return matmul(self._sums(photos) - self._pca.mean_, self._pca.components_.T)

    def _photos(self, X: ArrayLike) -> np.ndarray:
        photos = np.asarray(X, np.float32)
        least = self.size + _STRIDE * (self.cells - 1)
        if photos.ndim not in (3, 4) or not photos.size or min(photos.shape[1:3]) < least:
            raise ValueError(
                f"X must have the shape (photos, height, width), and perhaps colors, with sides of "
                f"at least {least}, not {photos.shape}"
            )
        if not 0 <= photos.min() <= photos.max() <= 1:
            raise ValueError(f"X must run from 0 to 1, not {photos.min():g} to {photos.max():g}")
        return photos.reshape(*photos.shape[:3], -1)

    def _patches(self, photos: np.ndarray) -> np.ndarray:
        """Return standardized patches, with shape (photos, down, across, pixels)."""
        views = sliding_window_view(photos, (self.size, self.size), (1, 2))[:, ::_STRIDE, ::_STRIDE]
        patches = np.moveaxis(views, 3, -1).reshape(*views.shape[:3], -1)
        patches = patches - patches.mean(axis=-1, keepdims=True)
        patches /= np.sqrt(np.mean(patches**2, axis=-1, keepdims=True) + 0.002)
        return patches

    def _sums(self, photos: np.ndarray) -> np.ndarray:
        """Sum each cell's responses to each filter and to its negative."""
        patches = self._patches(photos)
        n, down, across, pixels = patches.shape
        matches = matmul(patches.reshape(-1, pixels), self._filters).reshape(n, down * across, -1)
        bands = (
            np.arange(self.cells)[:, None] == np.arange(s) * self.cells // s for s in (down, across)
        )
        cells = np.kron(*bands).astype(np.float32)
        sums = [matmul(cells, np.maximum(side, 0)) for side in (matches, -matches)]
        return np.sqrt(np.hstack(sums)).reshape(n, -1)


def _chunks(photos: np.ndarray) -> list[np.ndarray]:
    return np.split(photos, range(_CHUNK, len(photos), _CHUNK))
