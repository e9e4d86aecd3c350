"""Public data sets, bundled or downloaded, and a reader for your own tables."""

from privlab.datasets._dataset import Dataset
from privlab.datasets._load import load
from privlab.datasets._tables import read_table

__all__ = ["Dataset", "load", "read_table"]
