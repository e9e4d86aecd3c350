"""Train with differential privacy, compute its guarantees, and audit them.

The noise is ordinary floating point, whose rounding can leak. It is for teaching only.
"""

from typing import TYPE_CHECKING

from privlab._utils.late import late_names

if TYPE_CHECKING:
    from privlab.dp._accounting import advantage_bound, calibrate_noise, epsilon, renyi_divergences
    from privlab.dp._any_trainer import audit_trainer
    from privlab.dp._auditing import Canaries, canary_scores, epsilon_lower_bound, noise_test
    from privlab.dp._dpsgd import DPSGDClassifier
    from privlab.dp._gaussian import gaussian_delta, gaussian_epsilon, gaussian_noise
    from privlab.dp._lambda_search import LambdaSearch
    from privlab.dp._per_epoch import disjoint_batch_noise
    from privlab.dp._private_logistic import private_logistic
    from privlab.dp._promises import max_advantage, max_tpr
    from privlab.dp._suspects import suspect_trainers

    # For the package's other parts, and no promise to anyone else.
    # isort: split
    from privlab.dp._private_logistic import minimum as minimum
else:
    __getattr__, __dir__ = late_names(
        __name__,
        _accounting=["advantage_bound", "calibrate_noise", "epsilon", "renyi_divergences"],
        _any_trainer=["audit_trainer"],
        _auditing=["Canaries", "canary_scores", "epsilon_lower_bound", "noise_test"],
        _dpsgd=["DPSGDClassifier"],
        _gaussian=["gaussian_delta", "gaussian_epsilon", "gaussian_noise"],
        _lambda_search=["LambdaSearch"],
        _per_epoch=["disjoint_batch_noise"],
        _private_logistic=["private_logistic", "minimum"],
        _promises=["max_advantage", "max_tpr"],
        _suspects=["suspect_trainers"],
    )

__all__ = [
    "Canaries",
    "DPSGDClassifier",
    "LambdaSearch",
    "advantage_bound",
    "audit_trainer",
    "calibrate_noise",
    "canary_scores",
    "disjoint_batch_noise",
    "epsilon",
    "epsilon_lower_bound",
    "gaussian_delta",
    "gaussian_epsilon",
    "gaussian_noise",
    "max_advantage",
    "max_tpr",
    "noise_test",
    "private_logistic",
    "renyi_divergences",
    "suspect_trainers",
]
