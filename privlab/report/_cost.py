"""Forecast an audit's time and memory roughly, to warn of a long run and choose the workers."""

import re
import warnings
from typing import Any

import joblib

from privlab._utils.browser import in_browser
from privlab.membership import Prepared, name_of
from privlab.report._columns import MOST_CATEGORIES, is_quantity

_LONG_SECONDS = 120
# Below this, starting the workers takes longer than they save.
_SHORT_SECONDS = 8
_WORKER_GIGABYTES = 0.3
_BOOSTER = re.compile("boost|xgb|lgbm", re.IGNORECASE)


def planned_jobs(data: Prepared, model: Any, models: int, n_jobs: int | str | None) -> int | None:
    """Warn of a long run. For "auto", take every core that the run can use and memory allows."""
    rows = len(data.y)
    classes = 1 if data.y.dtype.kind == "f" else len(set(data.y))
    features = sum(
        1 if is_quantity(column) else min(column.nunique(), MOST_CATEGORIES)
        for _, column in data.X.items()
    )
    name = model if isinstance(model, str) else name_of(model)
    seconds = models * _seconds_to_train(name, rows, features, classes)
    # Each of a hundred trees has up to a node for each row, and a node has a share for each class.
    gigabytes = 100 * rows * (classes + 8) * 8 / 1e9 if "forest" in name.lower() else 0
    if gigabytes > 1 or seconds > _LONG_SECONDS:
        in_classes = f" in {classes} classes" if classes > 1 else ""
        memory = f", and up to {gigabytes:.1f} GB for each job" if gigabytes > 1 else ""
        warnings.warn(
            f"{rows:,} rows of {features:,} features{in_classes} may take several minutes"
            f"{memory}. Fewer rows, features or classes are quicker.",
            stacklevel=3,
        )
    if not isinstance(n_jobs, str):
        return n_jobs
    if in_browser() or seconds <= _SHORT_SECONDS:
        return 1
    # This is imported late, because a browser has neither psutil nor workers.
    import psutil

    affordable = psutil.virtual_memory().available / 1e9 / (gigabytes + _WORKER_GIGABYTES)
    return max(1, min(joblib.cpu_count(), models, int(affordable)))


def _seconds_to_train(name: str, rows: int, features: int, classes: int) -> float:
    """Estimate one core's time for one model on half the rows, to within a factor of a few."""
    if _BOOSTER.search(name):
        # Each of a hundred rounds grows a tree for each class, or one tree for two classes.
        trees = 100 * (classes if classes > 2 else 1)
        return trees * (1e-3 + 5e-5 * features + 2e-9 * rows * features)
    if "forest" in name.lower():
        # A regression tree tries every feature at each split, and a classifier only a few.
        tried = features if classes == 1 else features**0.5
        return 0.1 + 1.5e-5 * rows * (tried + classes / 2)
    return 3e-7 * rows * (features + 10 * classes)
