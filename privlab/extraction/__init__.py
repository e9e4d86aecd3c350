"""Copy a linear classifier from its labels and its counterfactual explanations."""

from privlab.extraction._bisection import extract_from_labels
from privlab.extraction._cheapest import extract
from privlab.extraction._evidence import Answer
from privlab.extraction._hyperplane import Hyperplane
from privlab.extraction._lender import train_lender
from privlab.extraction._oracle import LinearOracle
from privlab.extraction._published import extract_from_boundary_points
from privlab.extraction._regions import known_labels

__all__ = [
    "Answer",
    "Hyperplane",
    "LinearOracle",
    "extract",
    "extract_from_boundary_points",
    "extract_from_labels",
    "known_labels",
    "train_lender",
]
