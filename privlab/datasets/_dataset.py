"""What every loader returns."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Dataset:
    """Records `X` and targets `y`. `X` is a table where it holds categories, else an array."""

    X: np.ndarray | pd.DataFrame = field(repr=False)
    y: np.ndarray = field(repr=False)
    feature_names: tuple[str, ...] = field(repr=False)
    description: str
    class_names: tuple[str, ...] = ()


def numbered(stem: str, count: int) -> tuple[str, ...]:
    return tuple(f"{stem}_{j}" for j in range(count))
