"""Public data sets that need no download."""

from privlab.datasets._bundled import Dataset, load

__all__ = ["Dataset", "load"]
