"""Turn what users pass into checked arrays, or say what is wrong with it."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np
import scipy
from numpy.typing import ArrayLike

Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None


def finite_array(values: ArrayLike, name: str, dimensions: Collection[int]) -> np.ndarray:
    # SciPy imports a submodule at its first use, which the first test puts off.
    is_sparse = hasattr(values, "toarray") and scipy.sparse.issparse(values)
    dense = values.toarray() if is_sparse else values  # type: ignore[union-attr]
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
    # This is imported late, because it delays the lessons that have no table.
    import pandas as pd

    labels = np.asarray(values)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(f"{name} must hold one label per record, but its shape is {labels.shape}")
    # Among strings, NumPy would have turned a NaN into the label "nan".
    as_given = np.asarray(values, dtype=object) if labels.dtype.kind == "U" else labels
    if missing := np.count_nonzero(pd.isna(as_given)):
        raise ValueError(f"{name} holds {missing} NaN or missing label(s)")
    return labels


def require_same_rows(X: np.ndarray, y: np.ndarray) -> None:
    if X.shape[0] != len(y):
        raise ValueError(f"X has {X.shape[0]} rows but y has {len(y)}; they must match")


def require_choice(value: object, name: str, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def require_whole_number(value: object, name: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")


def require_count(value: int, name: str, least: int = 1) -> None:
    require_whole_number(value, name)
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")


def require_number(value: object, name: str, interval: str) -> float:
    """`interval` is written as in mathematics: "(0, 1]" leaves out 0 and takes in 1."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number in {interval}, not {value!r}")
    number = float(value)
    low, high = map(float, interval[1:-1].split(","))
    on_a_closed_end = (number, interval[0]) == (low, "[") or (number, interval[-1]) == (high, "]")
    if not (low < number < high or on_a_closed_end):
        raise ValueError(f"{name} must be in {interval}, not {value}")
    return number


def generator(random_state: Seed) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31, size=4))
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        require_count(random_state, "random_state", least=0)
    return np.random.default_rng(random_state)


def flag_array(values: ArrayLike, name: str, shape: tuple[int, ...]) -> np.ndarray:
    flags = finite_array(values, name, [len(shape)])
    if flags.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {flags.shape}")
    if (odd := flags[~np.isin(flags, (0, 1))]).size:
        raise ValueError(f"{name} must hold only True and False, or 1 and 0, not {odd[0]:g}")
    return flags.astype(bool)
