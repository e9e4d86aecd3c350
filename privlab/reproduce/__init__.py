"""The stored results of `privlab reproduce`, which runs the papers' experiments at their scale."""

from privlab.reproduce._stored import stored
from privlab.reproduce._verdicts import at_paper_scale

__all__ = ["at_paper_scale", "stored"]
