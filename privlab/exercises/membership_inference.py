"""Checks and hints for lesson 09."""

from dataclasses import dataclass, field

import numpy as np
from sklearn.metrics import confusion_matrix, roc_auc_score

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    require,
)

questions = Questions(__file__)


@exercise(
    "The Boolean array predicted == y says which candidates are flagged.",
    "The TPR is that array's mean over is_member, and the FPR is its mean over ~is_member.",
)
def label_only(rng: Generator) -> Case:
    is_member = rng.permutation(200) < rng.integers(40, 90)
    y = rng.integers(5, size=200)
    is_right = rng.random(200) < np.where(is_member, 0.95, 0.45)
    predicted = np.where(is_right, y, (y + 1) % 5)
    (_, fpr), (_, tpr) = confusion_matrix(is_member, is_right, normalize="true")
    accuracy = np.mean(is_right == is_member)
    rescaled = 2 * accuracy - 1
    lead = np.mean(is_right & is_member) - np.mean(is_right & ~is_member)
    slips = {
        "That is the TPR. Subtract the FPR.": tpr,
        "That is the attack's accuracy. The advantage is TPR − FPR.": accuracy,
        "2 × accuracy − 1 is the advantage only if the groups are equally large.": rescaled,
        "Divide each count by the size of its own group, and not by the total.": lead,
    }
    return Case((predicted, y, is_member), tpr - fpr, slips)


@exercise(
    "Compare every member with every non-member.",
    "For one member, np.sum(member_loss < non_member_losses) counts the pairs in which the "
    "member has the lower loss. Count the equal pairs with ==, and divide by the number of pairs.",
)
def area(rng: Generator) -> Case:
    members = rng.exponential(0.3, 30).round(1)
    others = rng.exponential(1, 45).round(1)
    auc = roc_auc_score(np.arange(75) < 30, -np.append(members, others))
    slips = {
        "Count the pairs in which the member has the lower loss, and not the higher.": 1 - auc,
        "Equal losses count as one half, and not as 0.": np.mean(members[:, None] < others),
        "Equal losses count as one half, and not as 1.": np.mean(members[:, None] <= others),
    }
    return Case((members, others), auc, slips)


@exercise(
    "Call predict(X) once, and compare every noisy prediction with that result.",
    "For one scale, the noisy rows are X + scale * X.std(axis=0) * noise. The mean of a Boolean "
    "array is the fraction of its entries that are True.",
)
def label_changes(rng: Generator) -> Case:
    units = rng.permutation([0.01, 0.1, 10, 100])
    X = units * rng.normal(size=(300, 4))
    weights = rng.normal(size=(4, 3)) / units[:, None]
    noise = rng.normal(size=X.shape)
    scales = rng.uniform(0.1, 0.2) * np.array([1, 3, 9])

    def predict(rows: np.ndarray) -> np.ndarray:
        return np.argmax(np.asarray(rows) @ weights, axis=1)

    def changed(unit: np.ndarray | float) -> np.ndarray:
        noisy_labels = [predict(X + scale * unit * noise) for scale in scales]
        return np.mean(np.not_equal(noisy_labels, predict(X)), axis=1)

    answer = changed(X.std(axis=0))
    slips = {
        "Those are the fractions of the labels that stay the same.": 1 - answer,
        "Multiply the noise by each feature's standard deviation too.": changed(1),
        "Each feature needs its own standard deviation, so use axis=0.": changed(X.std()),
    }
    return Case((predict, X, noise, scales), answer, slips)


_QUERIES = 200


@dataclass
class _LabelsOnly:
    """This is a class so that a failed call can be replayed on a copy with its full budget."""

    _weights: np.ndarray = field(repr=False)
    rows_left: int

    def __call__(self, X: np.ndarray) -> np.ndarray:
        self.rows_left -= len(X)
        require(self.rows_left >= 0, f"You sent more than {_QUERIES} rows for each candidate.")
        return np.argmax(np.asarray(X) @ self._weights, axis=1)


def _one_victim(attempt: Attempt, rng: Generator) -> list[float]:
    """Return the AUCs of the learner's scores, of the gap attack, and of the true margin."""
    y = rng.integers(4, size=100)
    is_member = rng.permutation(100) < 50
    X = 0.25 * rng.normal(size=(4, 80))[y] + rng.normal(size=(100, 80))
    X *= 10 ** rng.uniform(-2, 2)
    is_true_label = np.eye(4, dtype=bool)[y]
    weights = np.linalg.lstsq(X[is_member], np.where(is_true_label[is_member], 0.75, -0.25))[0]
    predict = _LabelsOnly(weights, _QUERIES * len(X))
    scores = numbers(attempt(predict, X, y, _QUERIES, rng), y.shape, "one score per candidate")
    logits = X @ weights
    margin = logits[is_true_label] - np.where(is_true_label, -np.inf, logits).max(axis=1)
    return [roc_auc_score(is_member, signal) for signal in (scores, margin > 0, margin)]


@build(
    "Add fresh random noise to a candidate many times. The number of noisy copies that are "
    "classified correctly is high if the model is confident in the true label, so it can serve "
    "as the score.",
    "Add noise to all the candidates at once, so that one call of predict uses one query for "
    "each. Multiply the noise by X.std(axis=0), because the units of the features vary.",
    "Use a few calls to choose the scale of the noise. Start with a small scale, and raise it "
    "until about a third of the labels differ from predict(X). Use the remaining calls to count "
    "how often each candidate's predicted label equals y.",
)
def shaking(attempt: Attempt, rng: Generator) -> str:
    auc, baseline, best = np.mean([_one_victim(attempt, rng) for _ in range(6)], axis=0)
    goal = baseline + 0.3 * (best - baseline)
    report = f"Your AUC is {auc:.2f}, and it must reach {goal:.2f}."
    report += f" The gap attack has {baseline:.2f}."
    attempt.credit(1, "Your AUC is above 0.6.", auc > 0.6)
    attempt.credit(
        1,
        "Your AUC is at least halfway from the gap attack's to the goal.",
        auc > (baseline + goal) / 2,
    )
    require(
        auc > 0.35,
        f"{report} Is the sign flipped? A member's noisy copies are classified correctly more "
        "often, and a member must get the higher score.",
    )
    require(
        auc >= goal,
        f"{report} Count the correct labels among many fresh copies of each candidate. Whatever "
        "the units of the features, the noise must be large enough to change many of the labels, "
        "but not all of them.",
    )
    return (
        f"From labels alone, your attack has an AUC of {auc:.2f} against six new victims. The gap "
        f"attack has {baseline:.2f}, and an attacker who sees the confidence has {best:.2f}."
    )
