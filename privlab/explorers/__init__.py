"""The lessons' interactive pictures: one module for each lesson, one function for each picture."""

from privlab.explorers._explorer import Explorer

__all__ = ["Explorer"]
