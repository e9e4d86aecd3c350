"""Turn what users pass into checked arrays, or say what is wrong with it."""

from collections.abc import Collection
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse


def finite_array(values: ArrayLike, name: str, dimensions: Collection[int]) -> np.ndarray:
    dense = values.toarray() if sparse.issparse(values) else values  # type: ignore[union-attr]
    try:
        array = np.asarray(dense, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.ndim not in dimensions:
        allowed = " or ".join(map(str, dimensions))
        raise ValueError(f"{name} must have {allowed} dimensions, but its shape is {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}")
    if bad := np.count_nonzero(~np.isfinite(array)):
        raise ValueError(f"{name} holds {bad} NaN or infinite value(s); all must be finite")
    return array


def label_array(values: ArrayLike, name: str) -> np.ndarray:
    labels = np.asarray(values)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(f"{name} must hold one label per record, but its shape is {labels.shape}")
    if missing := np.count_nonzero(pd.isna(labels)):
        raise ValueError(f"{name} holds {missing} NaN or missing label(s)")
    return labels


def require_same_rows(X: np.ndarray, y: np.ndarray) -> None:
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)}; they must match")


def require_choice(value: object, name: str, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def require_whole_number(value: object, name: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
