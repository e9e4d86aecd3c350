"""Explorers for lesson 12."""

from collections.abc import Callable

import numpy as np
import scipy  # It imports scipy.stats at its first use, so the first explorer need not wait.
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from privlab import dp, lesson_seed
from privlab._drawing.kit import (
    Drawing,
    Reading,
    drag,
    explorer,
    frame,
    given,
    number,
    palette,
    percent,
    slider,
)
from privlab._drawing.roc import roc_frame, rule_out
from privlab._utils.inputs import require_number
from privlab._utils.progress import progress

# Published counts are drawn as offsets from the true count without Maria.
_OFFSETS = np.linspace(-7, 8, 301)
_THRESHOLDS = np.arange(-12, 17) / 4
_RELEASES = 200_000
_PILOT = 2000
# One measurement reports a violation by a correct mechanism with at most this probability.
_FALSE_ALARMS = 1e-6


@explorer(
    "The probability that each kind of person says yes, and a histogram of 500 surveys' estimates.",
    width_ratios=[2, 3],
)
def coin_survey(left: Axes, right: Axes, /, share: float) -> Drawing:
    """`share` of the people would truly answer yes."""
    require_number(share, "share", "[0, 1]")
    y = "probability of saying “yes”", 0, 1.1
    frame(left, "One person's answer", ("", -0.6, 1.6), y, shares="y")
    left.set_xticks([0, 1], ["a high earner", "anyone else"])
    left.grid(False, axis="x")
    x = "estimated fraction of high earners", share - 0.54, share + 0.56
    y = "density, relative to its peak", 0, 1.1
    frame(right, "The estimates from 500 surveys", x, y, shares="x")
    edges = share + 0.025 * np.arange(-21.5, 22)
    honesties = [0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9, 0.95, 0.99]

    def draw(
        honesty: float = slider("Probability of truth, p", honesties, 0.75, percent),
        people: int = slider("People asked", [100, 300, 1000, 3000, 10_000, 30_000], 300),
    ) -> Reading:
        lying = 1 - honesty
        left.bar_label(left.bar([0, 1], [honesty, lying], 0.6, color=palette.VICTIM), fmt=percent)
        rng = np.random.default_rng(lesson_seed())
        yeses = rng.binomial(people, share * honesty + (1 - share) * lying, 500)
        estimates = (yeses / people - lying) / (honesty - lying)
        counts = np.histogram(estimates, edges)[0]
        bars = counts / max(counts.max(), 1)
        right.stairs(bars, edges, fill=True, color=palette.DEFENSE, zorder=0.9, label="estimates")
        right.axvline(share, color="black", linestyle=":", label="true fraction")
        typical_error = np.abs(estimates - share).mean()
        caveat = " Some estimates lie outside the chart." if counts.sum() < 500 else ""
        factor = honesty / lying
        return Reading(
            f"With p = {percent(honesty)}, a “yes” is {number(factor, 2)} times as likely from a "
            f"high earner as from anyone else. With {people:,} people, the estimate is wrong by "
            f"{100 * typical_error:.1f} percentage points on average.{caveat}",
            factor=factor,
            epsilon=np.log(factor),
            typical_error=typical_error,
        )

    return draw


class _Worlds:
    """This sums up many releases. Each array has a row without Maria, and then a row with her."""

    def __init__(self, offsets: np.ndarray, epsilon: float, delta: float) -> None:
        # The pilot releases choose where to test, and only the others are judged there.
        cuts = np.quantile(offsets[:, :_PILOT], np.linspace(0, 1, 101))
        judged = np.sort(offsets[:, _PILOT:])

        def at_least(places: np.ndarray) -> np.ndarray:
            return _RELEASES - np.array([world.searchsorted(places) for world in judged])

        self.typical_noise = np.abs(offsets[0]).mean()
        # Wider noise needs wider bins to look smooth.
        reach = max(0.025, self.typical_noise / 12)
        heights = at_least(_OFFSETS - reach) - at_least(_OFFSETS + reach)
        self.heights = heights / max(heights.max(), 1)
        self.rates = dict(zip(_THRESHOLDS, at_least(_THRESHOLDS).T / _RELEASES, strict=True))
        counts = at_least(np.unique([-np.inf, *cuts, *_THRESHOLDS, np.inf]))
        self.curve = counts / _RELEASES

        # These are Clopper–Pearson bounds, on both sides of both rates at every cut.
        doubt = _FALSE_ALARMS / (2 * counts.size)
        misses = _RELEASES - counts
        most = np.where(misses > 0, scipy.stats.beta.isf(doubt, counts + 1, misses), 1)
        least = np.where(counts > 0, scipy.stats.beta.ppf(doubt, counts, misses + 1), 0)
        self.is_above = np.any(least[1] > dp.max_tpr(most[0], epsilon=epsilon, delta=delta))
        self.is_below = np.any(least[0] > dp.max_tpr(most[1], epsilon=epsilon, delta=delta))


@explorer(
    "The noisy count's distribution with and without Maria, and the attacker's ROC curve.",
    4.5,
    width_ratios=[4, 3],
)
def two_worlds(
    left: Axes,
    right: Axes,
    /,
    mechanism: Callable[..., ArrayLike],
    *,
    count: int = 0,
    delta: float = 0,
) -> Drawing:
    """Hold `mechanism(answer, sensitivity, epsilon, times)` to its guarantee of ε and `delta`.

    `count` is the true answer without Maria. A violation is reported only if some threshold's
    rates pass the limit by more than Clopper–Pearson bounds allow. A correct mechanism is
    therefore accused with a probability of at most 10⁻⁶ for each ε, but a violation can be missed,
    above all at a large ε.
    """
    require_number(count, "count", "(-inf, inf)")
    require_number(delta, "delta", "[0, 1)")
    epsilons = [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10]
    wanted = "`times` noisy answers, in an array"
    times = _PILOT + _RELEASES
    measured = {}
    for epsilon in progress(epsilons, "Releasing counts"):
        releases = [
            given.result(mechanism, (times,), wanted, answer, 1, epsilon, times)
            for answer in (count, count + 1)
        ]
        measured[epsilon] = _Worlds(np.subtract(releases, count), epsilon, delta)
    x = f"output o (published count − {count:,})", -7, 8
    y = "density, relative to its peak", 0, 1.15
    frame(left, "The output with and without Maria", x, y)
    left.set_yticks([0, 0.5, 1])
    roc_frame(right, "The attack's ROC curve")
    right.text(0.56, 0.46, "random guessing", color=palette.BASELINE)
    low_rates = np.geomspace(1e-5, 0.5, 120)
    rates = np.unique([0, *low_rates, *(1 - low_rates), 1])

    def draw(
        epsilon: float = slider("ε", epsilons, 1),
        threshold: float = slider("Attacker's threshold", _THRESHOLDS, 0.5),
    ) -> Reading:
        worlds = measured[epsilon]
        is_accused = threshold - 1e-9 <= _OFFSETS
        for heights, color, dashes, label in (
            (worlds.heights[0], palette.NON_MEMBER, "--", "Q, without Maria"),
            (worlds.heights[1], palette.MEMBER, "-", "P, with Maria"),
        ):
            left.plot(_OFFSETS, heights, dashes, color=color, label=label)
            left.fill_between(_OFFSETS, heights, where=is_accused, color=color, alpha=0.25)
        left.axvline(threshold, color=palette.ATTACKER)
        left.text(threshold + 0.15, 1.07, "“member” →", color=palette.ATTACKER)
        limit = dp.max_tpr(rates, epsilon=epsilon, delta=delta)
        rule_out(right, rates, limit, label="ruled out by DP")
        # An attacker may as well say the opposite.
        if worlds.is_below:
            rule_out(right, 1 - rates, 1 - limit, edge=0)
        right.plot(*worlds.curve, color=palette.ATTACKER, label="threshold attacks")
        fpr, tpr = worlds.rates[threshold]
        right.plot(fpr, tpr, "o", color=palette.ATTACKER, markersize=10)
        is_measurable = min(tpr, fpr) * _RELEASES >= 100
        ratio = f", a ratio of about {number(tpr / fpr, 2)}" if is_measurable else ""
        plus_delta = f" + δ, with δ = {number(delta)}" if delta else ""
        is_broken = worlds.is_above or worlds.is_below
        verdict = " The curve enters the gray region, so the guarantee is violated."
        return Reading(
            f"The mean absolute error is {number(worlds.typical_noise, 2)}. An attack with a "
            f"threshold of {number(threshold)} says “member” for {percent(tpr)} of the outputs "
            f"with Maria (TPR) and {percent(fpr)} without her (FPR){ratio}. The guarantee at "
            f"ε = {epsilon:g} allows TPR ≤ {number(np.exp(epsilon))} × FPR{plus_delta}."
            f"{verdict if is_broken else ''}",
            typical_noise=worlds.typical_noise,
            tpr=tpr,
            fpr=fpr,
            allowed_tpr=dp.max_tpr(fpr, epsilon=epsilon, delta=delta),
            is_broken=is_broken,
        )

    return draw, drag(left, x="threshold")


@explorer("The distribution of the Gaussian mechanism's privacy loss, and δ for each noise level.")
def gaussian_tail(left: Axes, right: Axes, /) -> Drawing:
    y = "density, relative to its peak", 0, 1.15
    frame(left, "The privacy loss with Gaussian noise", ("privacy loss L", -3, 6), y)
    left.axvline(1, color=palette.FORBIDDEN, linewidth=1)
    left.text(1.12, 1.06, "ε = 1", color=palette.FORBIDDEN)
    x = "noise multiplier σ", 0.3, 6.2
    frame(right, "The smallest δ at ε = 1", x, ("probability", 1e-11, 1), log="y")
    right.axhline(1e-5, color=palette.BASELINE, linestyle=":")
    right.text(0.45, 2e-5, "target: 10⁻⁵", color=palette.BASELINE)
    sigmas = np.arange(2, 25) / 4
    deltas = np.array([dp.gaussian_delta(noise_multiplier=sigma, epsilon=1) for sigma in sigmas])
    tails = scipy.stats.norm.sf(sigmas - 0.5 / sigmas)
    losses = np.arange(-150, 301) / 50
    in_tail = losses >= 1
    weights = np.maximum(0, 1 - np.exp(1 - losses))

    def draw(sigma: float = slider("Noise multiplier σ", sigmas, 1)) -> Reading:
        # Under P, the loss is Gaussian with mean 1/(2σ²) and standard deviation 1/σ.
        density = np.exp(-0.5 * (sigma * losses - 0.5 / sigma) ** 2)
        left.plot(losses, density, color=palette.MEMBER, label="density of L, with Maria")
        allowed = (1 - weights) * density
        left.fill_between(losses, allowed, density, in_tail, color=palette.ATTACKER, label="δ")
        rest = "the rest of P(L > ε)"
        left.fill_between(losses, 0, allowed, in_tail, color="lightgray", label=rest)
        is_shown = sigmas <= sigma
        delta = deltas[is_shown][-1]
        shown = sigmas[is_shown]
        right.plot(shown, deltas[is_shown], "o-", color=palette.ATTACKER, markevery=[-1])
        right.plot(shown, tails[is_shown], "--", color=palette.BASELINE, label="P(L > ε)")
        exit_at = sigma - 0.5 / sigma
        chance = scipy.stats.norm.sf(exit_at)
        return Reading(
            f"With σ = {sigma:g}, the privacy loss exceeds ε = 1 with probability "
            f"{number(chance)}. Only a part of this probability counts toward δ, which is "
            f"{number(delta)}.",
            exit_at=exit_at,
            chance=chance,
            delta=delta,
        )

    return draw
