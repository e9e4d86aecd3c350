"""Was this record in the training data, and what else does the model say about it?"""

from privlab.membership._attacks import lira, rmia, yeom
from privlab.membership._attributes import infer_attribute
from privlab.membership._audit import audit
from privlab.membership._confidence import confidence
from privlab.membership._estimate import Estimate
from privlab.membership._metrics import roc, tpr_at
from privlab.membership._result import Audit

__all__ = [
    "Audit",
    "Estimate",
    "audit",
    "confidence",
    "infer_attribute",
    "lira",
    "rmia",
    "roc",
    "tpr_at",
    "yeom",
]
