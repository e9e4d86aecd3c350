"""Draw a result table. Each figure needs nothing else, so it serves any size of run."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from privlab._files import whole_file
from privlab.explorers._style import BASELINE, number, styled
from privlab.reproduce._tidy import select

# These tell series apart, and carry none of the meanings that colors have in the lessons.
_COLORS = ["#332288", "#88CCEE", "#117733", "#DDCC77", "#882255", "#999933", "#AA4499", "#44AA99"]
_COLORS += ["#CC6677"]
_MARKERS = "osD^vPX"

Figures = Iterator[tuple[str, Figure]]


def save_figures(name: str, table: pd.DataFrame, stem: Path) -> list[Path]:
    paths = []
    with styled():
        for topic, figure in _DRAW[name](table):
            paths.append(stem.with_name(f"{stem.name}-{topic}.png"))
            with whole_file(paths[-1]) as draft:
                figure.savefig(draft, metadata={"Software": None})
    return paths


def _sheet(title: str, count: int, columns: int = 3) -> tuple[Figure, list[Axes]]:
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure(figsize=(12, 1.4 + 3 * rows), dpi=80, layout="constrained")
    figure.suptitle(title, fontweight="bold")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def _curves(
    axes: Axes,
    rows: pd.DataFrame,
    x: str,
    series: str,
    order: Any = None,
    log: str = "",
    **text: str,
) -> None:
    """The median over all else, in a band from the lowest value to the highest."""
    rows = rows[np.isfinite(rows["value"])]
    if "y" in log:
        rows = rows.assign(value=rows["value"].clip(lower=1e-16))
    for place, name in enumerate(rows[series].unique() if order is None else order):
        spread = rows[rows[series] == name].groupby(x)["value"].agg(["median", "min", "max"])
        if len(spread):
            color, marker = _COLORS[place % len(_COLORS)], _MARKERS[place % len(_MARKERS)]
            axes.plot(spread["median"], color=color, marker=marker, markersize=5, label=name)
            axes.fill_between(spread.index, spread["min"], spread["max"], color=color, alpha=0.15)
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if name in log:
            axes.set(**{f"{name}scale": "log"})
            axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
            axis.set_minor_locator(NullLocator())
    if len(ticks := sorted(rows[x].unique())) <= 6:
        axes.set_xticks(ticks)
    axes.set(**text)
    axes.grid(True)


def _with_legend(figure: Figure) -> Figure:
    entries = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    named = {label: line for label, line in entries.items() if not label.startswith("_")}
    figure.legend(named.values(), named, loc="outside lower center", ncols=min(len(named), 6))
    return figure


def _stealing(table: pd.DataFrame) -> Figures:
    tight = {"solver": "tight", "scaling": "unit rows"}
    errors = select(table, "error", **tight)
    datasets, learners = errors["dataset"].unique(), errors["learner"].unique()
    for topic, title, rows, x, label in [
        ("errors", "How close is the stolen λ?", errors, "lam", "λ"),
        (
            "rounding",
            "How far does rounding push it off?",
            select(table, "rounded_error", **tight),
            "decimals",
            "decimals kept",
        ),
    ]:
        figure, panels = _sheet(title, len(datasets))
        for axes, dataset in zip(panels, datasets, strict=True):
            own, log = rows[rows["dataset"] == dataset], "xy" if x == "lam" else "y"
            _curves(axes, own, x, "learner", learners, log, title=dataset, xlabel=label)
            axes.set_ylabel("relative error")
        yield topic, _with_legend(figure)

    runs = table[table["part"] == "train-steal-retrain"]
    wide = runs.pivot(index=["dataset", "records", "run"], columns="measure", values="value")
    figure, panels = _sheet("What does Train-Steal-Retrain save, and at what cost?", 3)
    excess = {m: 100 * (wide[f"{m}_test_error"] / wide["m1_test_error"] - 1) for m in ("m2", "m3")}
    for axes, (label, value) in zip(
        panels,
        {
            "M3's speed-up over M1": wide["m1_seconds"] / wide["m3_seconds"],
            "M2's extra test error (%)": excess["m2"],
            "M3's extra test error (%)": excess["m3"],
        }.items(),
        strict=True,
    ):
        rows = value.rename("value").reset_index()
        _curves(axes, rows, "records", "dataset", xlabel="training records", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(4))
    yield "speed-up", _with_legend(figure)


def _extraction(table: pd.DataFrame) -> Figures:
    kinds = np.where(table["norm"].isin([1, np.inf]), "ℓ1 or ℓ∞, ", "smooth norm, ")
    table = table.assign(series=kinds + table["attack"].astype(str) + " attack")
    figure, panels = _sheet("What does a copy cost, and how exact is it?", 3)
    for axes, (measure, label) in zip(
        panels,
        {
            "most_counterfactuals": "counterfactuals",
            "most_labels": "labels",
            "worst_error": "worst error",
        }.items(),
        strict=True,
    ):
        rows = select(table, measure)
        _curves(axes, rows, "features", "series", log="xy", xlabel="features", ylabel=label)
    yield "queries", _with_legend(figure)


def _tradeoff(table: pd.DataFrame) -> Figures:
    victims = table[table["part"] == "victims"]
    measures = {
        "accuracy_loss": "accuracy loss",
        "yeom_advantage": "Yeom's advantage",
        "shokri_advantage": "Shokri's advantage",
        "attribute_advantage": "attribute advantage",
    }
    figure, panels = _sheet("What does each ε cost, and what does it leak?", 8, columns=4)
    cells = [(model, measure) for model in victims["model"].unique() for measure in measures]
    for axes, (model, measure) in zip(panels, cells, strict=True):
        rows = select(victims, measure, model=model)
        private = rows[rows["formula"] != "none"]
        _curves(axes, private, "epsilon", "formula", log="x", title=model, xlabel="ε")
        plain = rows.loc[rows["formula"] == "none", "value"].median()
        axes.axhline(plain, color=BASELINE, linestyle=":", label="no privacy")
        axes.set_ylabel(measures[measure])
    yield "budgets", _with_legend(figure)

    figure, panels = _sheet("Does accusing only the repeat suspects help? (Rényi noise)", 2)
    for axes, model in zip(panels, victims["model"].unique(), strict=True):
        where = {"formula": ["rdp", "none"], "epsilon": [1, 10, 100, 1000, np.inf]}
        rows = select(table, "yeom_ppv", part="overlap", model=model, **where)
        rows = rows.assign(series=[f"ε = {number(value)}" for value in rows["epsilon"]])
        _curves(axes, rows, "votes", "series", title=model, ylabel="PPV")
        axes.set_xlabel("runs that must accuse the record")
    yield "overlap", _with_legend(figure)


def _per_example(table: pd.DataFrame) -> Figures:
    order = select(table, "class_accuracy").groupby("label")["value"].mean().sort_values().index
    table = table.assign(
        place=table["label"].map({label: place for place, label in enumerate(order)}),
        series=table["model"].fillna(table["clip"].map(lambda clip: f"clip {clip:g}")),
    )
    names = select(table, "mean_epsilon")["series"].unique().tolist() + ["plain", "private"]
    figure, panels = _sheet("Which classes pay most? (least accurate first)", 2)
    for axes, (measure, label) in zip(
        panels, {"mean_epsilon": "mean ε", "lira_auc": "LiRA's AUC"}.items(), strict=True
    ):
        _curves(axes, select(table, measure), "place", "series", names, ylabel=label)
        axes.set_xticks(range(len(order)), order, rotation=45, ha="right")
    yield "classes", _with_legend(figure)


def _leave_one_out(table: pd.DataFrame) -> Figures:
    dataset = table["dataset"].iloc[0]
    figure, panels = _sheet(f"Does the activation change the leak? ({dataset})", 3)
    for axes, (measure, title, label) in zip(
        panels,
        [
            ("median_kl", "kernels", "median KL"),
            ("effective_rank", "kernels", "effective rank"),
            ("mean_auc", "trained networks", "the attack's AUC"),
        ],
        strict=True,
    ):
        rows = select(table, measure, dataset=dataset)
        _curves(axes, rows, "depth", "activation", title=title, xlabel="depth", ylabel=label)
    yield "activations", _with_legend(figure)


_DRAW: dict[str, Callable[[pd.DataFrame], Figures]] = {
    "stealing": _stealing,
    "extraction": _extraction,
    "dp-tradeoff": _tradeoff,
    "per-example": _per_example,
    "leave-one-out": _leave_one_out,
}
