"""The checks and hints behind the lessons' exercises: one module for each lesson."""

from privlab.exercises._checker import Case, Exercise

__all__ = ["Case", "Exercise"]
