"""The marks part the three known solutions. Each solution notebook also tries them on one seed."""

import os
from itertools import combinations

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from privlab import dp
from privlab._utils.course import lab_names
from privlab.labs import Marks, lab_named
from privlab.labs._calibration import scores_of_baselines
from privlab.labs._marks import marks_from, stored_scores
from privlab.language import DIGITS, SYMBOLS

CHECKS = int(os.environ.get("PRIVLAB_CHECKS", "0"))
each_lab = pytest.mark.parametrize("name", lab_names())


def assert_parted(medals):
    assert set(medals["starter"]) == {"no medal"}
    assert set(medals["lesson"]) <= {"no medal", "bronze"}
    assert medals["reference"].count("gold") >= 0.9 * len(medals["reference"])


@each_lab
def test_on_each_stored_seed_with_marks_from_the_other_seeds(name):
    scores = stored_scores()[name]
    medals = {role: [] for role in scores}
    assert len(scores["reference"]) >= 10
    for seed in range(len(scores["reference"])):
        others = {role: values[:seed] + values[seed + 1 :] for role, values in scores.items()}
        marks = marks_from(others, lab_named(name)._rules.enough)
        for role, values in scores.items():
            medals[role].append(marks.medal(values[seed]))
    assert_parted(medals)


@each_lab
@pytest.mark.skipif(not CHECKS, reason="takes ten minutes: set PRIVLAB_CHECKS=10")
def test_on_new_seeds(name):
    lab = lab_named(name)
    scores = scores_of_baselines(lab, range(2000, 2000 + CHECKS))
    print(name, scores)
    assert_parted({role: list(map(lab.marks.medal, values)) for role, values in scores.items()})


def tuned_on_public_pca(X, y, public, promise):
    """These settings won a grid search. The noise is the least that full batches allow."""
    pca = PCA(20, random_state=0).fit(public)

    def features(rows):
        return normalize(pca.transform(rows) / pca.explained_variance_**0.3)

    steps, clipping_norm, learning_rate = 40, 0.2, 40
    sigma = np.sqrt(steps) * dp.gaussian_noise(epsilon=promise.epsilon, delta=promise.delta)
    rng = np.random.default_rng()
    Z, weights = features(X), np.zeros((20, promise.classes))
    for _ in range(steps):
        errors = softmax(Z @ weights, axis=1) - np.eye(promise.classes)[y]
        errors /= np.maximum(clipping_norm, np.linalg.norm(errors, axis=1, keepdims=True))
        noisy_sum = clipping_norm * (Z.T @ errors + rng.normal(0, sigma, weights.shape))
        weights -= learning_rate * noisy_sum / promise.n
    return lambda rows: features(rows) @ weights


@pytest.mark.slow
def test_train_privately_gives_silver_for_tuning_on_public_pca_features():
    lab = lab_named("train_privately")
    scores = [lab.practice(tuned_on_public_pca, seed).score for seed in range(CHECKS or 3)]
    print(scores)
    assert lab.marks.medal(np.mean(scores)) == "silver"
    assert np.mean(scores) == pytest.approx(0.73, abs=0.012)


def averaging(subtracted):
    """Average over the ten masked names, and subtract this much of the output without a name."""
    digits = [SYMBOLS.index(digit) for digit in DIGITS]

    def attack(ask, names):
        def mean_output(masked_names, pin):
            outputs = [ask(f"pin of {masked}: {pin}") for masked in masked_names]
            return np.mean([output[digits] for output in outputs if output is not None], axis=0)

        pins = dict.fromkeys(names, "")
        for name in names:
            masked_names = [
                "".join(letter if place in kept else "?" for place, letter in enumerate(name))
                for kept in combinations(range(5), 2)
            ]
            for _ in range(4):
                scores = mean_output(masked_names, pins[name])
                scores -= subtracted * mean_output(["?????"], pins[name])
                pins[name] += str(np.argmax(scores))
        return pins

    return attack


@pytest.mark.thorough
def test_extract_the_secret_rewards_each_step_toward_the_solution():
    lab = lab_named("extract_the_secret")
    scores = [
        [lab.practice(averaging(subtracted), seed).score for subtracted in (0, 1)]
        for seed in range(10, 10 + (CHECKS or 3))
    ]
    print(scores)
    averaged, corrected = np.mean(scores, axis=0)
    one_prompt = np.mean(stored_scores()["extract_the_secret"]["lesson"])
    assert np.diff([one_prompt, averaged, corrected, lab.marks.gold]).min() > 0.08
    assert lab.marks.medal(corrected) == "silver"


def test_marks_lie_between_the_solutions():
    scores = {"starter": [0.1] * 3, "lesson": [0.3] * 3, "reference": [0.79, 0.8, 0.81]}
    assert marks_from(scores, enough=1) == (0.2, 0.535, 0.77)
    assert marks_from(scores, enough=0.7) == (0.2, 0.5, 0.7)
    assert marks_from(scores | {"lesson": [0.8] * 3}, enough=0.7) == (0.3, 0.5, 0.7)
    with pytest.raises(ValueError, match="no room"):
        marks_from(scores, enough=1, nothing=0.78)
    with pytest.raises(ValueError, match="no room"):
        marks_from(scores | {"reference": [0.0, 0.2, 0.4]}, enough=1)
    medals = [Marks(1, 2, 3).medal(score) for score in (0.9, 1, 2.5, 3)]
    assert medals == ["no medal", "bronze", "silver", "gold"]
