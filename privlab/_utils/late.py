"""Import a package's slow names at their first use. In a browser, scikit-learn takes seconds."""

import importlib
import sys
from collections.abc import Callable
from typing import Any


def late_names(
    package: str, **names_by_module: list[str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return the package's `__getattr__` and `__dir__`. Each keyword names one of its modules."""
    homes = {name: module for module, names in names_by_module.items() for name in names}

    def get(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{homes[name]}"), name)

    def list_all() -> list[str]:
        return sorted({*vars(sys.modules[package]), *homes})

    return get, list_all
