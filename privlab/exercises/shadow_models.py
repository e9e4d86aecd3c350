"""Checks and hints for lesson 10."""

import numpy as np
from sklearn.metrics import roc_auc_score

from privlab.exercises._kit import (
    Attempt,
    Case,
    Generator,
    Questions,
    build,
    exercise,
    numbers,
    parts,
    require,
)
from privlab.exercises._victims import QuickClassifier, easy_and_hard
from privlab.membership import confidence, roc, tpr_at

questions = Questions(__file__)


@exercise(
    "Sort the non-members' scores from highest to lowest. The first `false_positives` of them may "
    "lie above the threshold.",
    "Use the next non-member's score as the threshold, and return the fraction of the members "
    "whose scores exceed it.",
)
def yardstick(rng: Generator) -> Case:
    members = rng.normal(2, 1, 300)
    others = rng.normal(size=40)
    false_positives = int(rng.integers(5))
    fpr, tpr = roc(np.arange(340) < 300, np.append(members, others))
    fewer, best, more = (
        tpr[np.round(40 * fpr) <= false_positives + extra].max(initial=0) for extra in (-1, 0, 1)
    )
    from_lowest = np.mean(members > np.sort(others)[false_positives])
    slips = {
        "Your threshold is too high. Lower it as far as the allowed false positives permit.": fewer,
        "Your threshold gives one false positive too many.": more,
        "Sort from highest to lowest, because the highest scores are flagged first.": from_lowest,
        "That is the number of true positives. Divide it by the number of members.": 300 * best,
    }
    return Case((false_positives, members, others), best, slips)


_MEMBERS = 200
_OTHERS = 300
_OWN = 900
_MOST_SHADOWS = 16
_FPR = 0.1
_GAMES = 12


class _Recipe:
    """It trains shadow models, and knows each one's records by their first feature."""

    def __init__(self) -> None:
        self.models: list[QuickClassifier] = []
        self.rows: list[frozenset[float]] = []

    def __call__(self, X: np.ndarray, y: np.ndarray) -> QuickClassifier:
        advice = f"You may train at most {_MOST_SHADOWS} shadow models."
        require(len(self.models) < _MOST_SHADOWS, advice)
        self.rows.append(frozenset(np.asarray(X)[:, 0]))
        self.models.append(QuickClassifier(X, y))
        return self.models[-1]


def _require_fair_shadows(shadows: list[frozenset[float]], candidates: np.ndarray) -> None:
    require(len(shadows) >= 4, "Train at least four shadow models, to estimate each record's mean.")
    require(
        all(rows.isdisjoint(candidates[:, 0]) for rows in shadows),
        "A shadow model was trained on candidates. An offline attack uses only your own records.",
    )
    require(
        all(0.9 * _MEMBERS <= len(rows) <= 1.1 * _MEMBERS for rows in shadows),
        "Train each shadow model on n different records, like the victim, because a model's "
        "confidence depends on the size of its training set.",
    )
    require(
        len(set(shadows)) == len(shadows),
        "Some shadow models have the same training set. Draw new records for each model.",
    )


def _one_game(attempt: Attempt, rng: Generator) -> list[float]:
    """Return her AUC, the AUC that her shadows allow, her TPR and FPR, and the loss's TPR."""
    X, y = easy_and_hard(rng, _MEMBERS + _OTHERS + _OWN)
    X_own, X = np.split(X, [_OWN])
    y_own, y = np.split(y, [_OWN])
    is_member = rng.permutation(len(X)) < _MEMBERS
    victim = QuickClassifier(X[is_member], y[is_member])
    recipe = _Recipe()
    result = attempt(victim, recipe, _MEMBERS, X_own, y_own, X, y, _FPR, rng)
    scores, threshold = parts(result, 2, "the scores and the threshold")
    scores = numbers(scores, y.shape, "a score for each candidate")
    is_flagged = scores > numbers(threshold, (), "one threshold")
    _require_fair_shadows(recipe.rows, X)

    phi = confidence(victim, X, y)
    require(
        not np.array_equal(np.argsort(scores), np.argsort(phi)),
        "Your scores rank the candidates exactly as the loss-threshold attack does. Each record "
        "needs its own mean over the shadow models.",
    )
    shadow_phi = np.array([confidence(shadow, X, y) for shadow in recipe.models])
    lead = phi - shadow_phi.mean(axis=0)
    return [
        roc_auc_score(is_member, scores),
        min(roc_auc_score(is_member, signal) for signal in (lead, lead / shadow_phi.std(axis=0))),
        is_flagged[is_member].mean(),
        is_flagged[~is_member].mean(),
        tpr_at(is_member, phi, _FPR).value,
    ]


@build(
    "There are three steps: train the shadow models, turn confidences into scores, and choose the "
    "threshold. Write the second step as a function of any (X, y), because you will need it twice.",
    "For each shadow model, draw n rows with rng.choice(..., replace=False). Stack the models' "
    "confidences into an array of shape (models, records), and take the means along axis 0.",
    "Your own records are known non-members, so their scores show where the threshold belongs. "
    "However, a record that a shadow model was trained on gets too low a score, so hold some "
    "records out of all training sets.",
    "Split your rows into two halves, and draw the training sets of 8 shadow models from the "
    "first half. The threshold is np.quantile(scores of the second half, 1 - fpr).",
)
def offline_attack(attempt: Attempt, rng: Generator) -> str:
    games = [_one_game(attempt, rng) for _ in range(_GAMES)]
    auc, possible, tpr, fpr, baseline = np.mean(games, axis=0)
    report = f"Your scores have an AUC of {auc:.2f}, but your shadow models allow {possible:.2f}."
    attempt.credit(
        1, "Your shadow models are trained correctly, and your AUC exceeds 0.6.", auc > 0.6
    )
    require(
        auc > 0.45,
        f"{report} Is the sign flipped? A member's confidence tends to exceed its OUT mean.",
    )
    require(
        auc > possible - 0.025,
        f"{report} Compare the victim's confidence in each record with that record's OUT mean.",
    )
    attempt.credit(1, "Your scores are as good as your shadow models allow.", auc > 0.6)
    report = f"The scores are good, but your threshold has an FPR of {fpr:.1%} instead of 10%."
    require(
        fpr < 0.8, f"{report} Only a fraction fpr of the non-members' scores should lie above it."
    )
    require(
        fpr < 0.13,
        f"{report} Choose it on records that neither the victim nor a shadow model was trained on.",
    )
    require(fpr > 0.07, f"{report} Many candidates are members, so choose it on your own records.")
    return (
        f"Against {_GAMES} new victims, your attack has an FPR of {fpr:.1%} and a TPR of "
        f"{tpr:.0%}. At an FPR of 10%, the loss-threshold attack has a TPR of {baseline:.0%}."
    )
