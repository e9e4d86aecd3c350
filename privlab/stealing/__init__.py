"""Steal a model's regularization strength from its weights and its training data."""

from privlab.stealing._arrays import steal_lambda
from privlab.stealing._estimators import steal_hyperparameters
from privlab.stealing._service import ModelService
from privlab.stealing._theft import FarFromOptimumWarning, Theft
from privlab.stealing._training import train

__all__ = [
    "FarFromOptimumWarning",
    "ModelService",
    "Theft",
    "steal_hyperparameters",
    "steal_lambda",
    "train",
]
