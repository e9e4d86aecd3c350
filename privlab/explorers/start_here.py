"""Explorers for lesson 00."""

import numpy as np
from sklearn.linear_model import Ridge

from privlab.datasets import load
from privlab.explorers._controls import slider
from privlab.explorers._explorer import Explorer
from privlab.explorers._style import (
    ATTACKER,
    BASELINE,
    VICTIM,
    dots,
    frame,
    legend,
    line,
    number,
    panels,
    percent,
    styled,
)
from privlab.stealing import steal_hyperparameters
from privlab.stealing._release import relative_error
from privlab.stealing._theft import expected_misfit


@styled()
def first_attack() -> Explorer:
    data = load("diabetes", standardize=True)
    X, y = data.X, data.y
    figure, (left, right) = panels(2)
    frame(left, "What does the victim publish?", ("feature", -0.6, 9.6), ("weight", -40, 40))
    left.set_xticks(range(10), data.feature_names, fontsize=11)
    span = ("true alpha", 0.05, 2000), ("attacker's estimate", 0.05, 2000)
    frame(right, "Does the attacker find alpha?", *span, log="xy")
    looks = {
        "published weight": dots(VICTIM, "s"),
        "stolen alpha": dots(ATTACKER, markersize=12),
        "perfect theft": line(VICTIM, "--"),
        "always guess 1": line(BASELINE, ":"),
    }
    right.plot([0.05, 2000], [0.05, 2000], **looks["perfect theft"])
    right.axhline(1, **looks["always guess 1"])
    legend(figure, looks)

    def draw(alpha: float, known: int) -> str:
        victim = Ridge(alpha).fit(X, y)
        with expected_misfit():
            stolen = steal_hyperparameters(victim, X[:known], y[:known]).params["alpha"]
        left.vlines(range(10), 0, victim.coef_, color=VICTIM, linewidth=16)
        right.plot(alpha, np.clip(stolen, 0.05, 2000), clip_on=False, **looks["stolen alpha"])
        return (
            f"The secret is {number(alpha)}. With {known} of the {len(X)} records the attacker "
            f"gets {number(stolen)} (error {percent(relative_error(stolen, alpha))}). "
            f"Guessing 1 has an error of {percent(relative_error(1, alpha))}."
        )

    return Explorer(
        figure,
        draw,
        "The ten weights of a ridge model, beside the stolen alpha plotted against the true one.",
        alpha=slider("Victim's secret alpha", np.geomspace(0.1, 1000, 25), 46),
        known=slider("Records the attacker holds", [200, 300, 400, 430, 440, 441, 442], 442),
    )
