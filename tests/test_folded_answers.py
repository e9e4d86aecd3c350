"""The answers folded under the explorers, checked against what the explorers say."""

import re

import pytest

from privlab.explorers import (
    rounding_defense,
    start_here,
    steal_from_classifiers,
    steal_from_kernels_and_networks,
)


def read(explorer, **settings):
    for name, value in settings.items():
        control = explorer.controls[name]
        if isinstance(value, str):
            control.value = value
        else:
            control.index = min(
                range(len(control.options)), key=lambda i: abs(control.options[i][1] - value)
            )
    return explorer.sentence


def percents(sentence):
    return [float(text.replace(",", "")) for text in re.findall(r"([\d.,]+)%", sentence)]


def points_lost(sentence):
    verb, size = re.search(r"(gains|loses) ([\d.]+) points", sentence).groups()
    return float(size) * (1 if verb == "loses" else -1)


def test_one_missing_record_hides_only_a_small_alpha():
    explorer = start_here.first_attack()
    assert percents(read(explorer, alpha=0.1, known=442))[0] <= 0.001
    assert 80 < percents(read(explorer, known=441))[0] < 100
    assert percents(read(explorer, alpha=1000))[0] < 2


def test_the_margin_share_and_the_pinned_boundary():
    explorer = steal_from_classifiers.unknown_share()
    assert read(explorer, share=0).endswith("0.35.")
    assert re.match(r"The forces balance.*0\.50\.", read(explorer, share=0.67))
    assert re.search("margin: 3.*between", read(steal_from_classifiers.identifiable(), lam=0))


def test_ceilings_and_early_stopping():
    explorer = steal_from_kernels_and_networks.ceiling()
    assert "only λ ≤" in read(explorer, pair="well-separated species", lam=0.01)
    explorer = steal_from_kernels_and_networks.training_time()
    assert percents(read(explorer, solver="Adam", count=200))[0] > 5
    assert percents(read(explorer, solver="L-BFGS", count=500))[0] < 1


def test_rounding_can_be_free_for_regression_but_not_for_classifiers():
    explorer = rounding_defense.decimals()
    for learner in ("ridge", "LASSO", "elastic net", "logistic", "squared hinge", "hinge"):
        sentences = [read(explorer, learner=learner, kept=kept) for kept in (2, 1, 0, -1)]
        free = any("no better" in each and points_lost(each) < 1 for each in sentences)
        assert free == (learner in ("ridge", "LASSO", "elastic net")), sentences


def test_how_many_candidates_survive():
    explorer = rounding_defense.rounding_cell()
    for step, about in ((1, 20), (10, 200)):
        low, high = re.search(r"from (\d+) to (\d+)", read(explorer, step=step)).groups()
        assert int(high) - int(low) == pytest.approx(about, rel=0.3)


def test_units_decide_the_verdict():
    explorer = rounding_defense.feature_scale()
    assert max(percents(read(explorer, scale=0.03))) < 1
    assert points_lost(read(explorer, scale=1000)) > 20


def test_adapted_attacks_need_coarser_rounding():
    explorer = rounding_defense.arms_race()
    for learner, kept in (("LASSO", 0), ("ridge", -1)):
        assert percents(read(explorer, learner=learner, kept=kept))[2] < 50
    assert percents(read(explorer, learner="LASSO", kept=-1))[-2] > 50
