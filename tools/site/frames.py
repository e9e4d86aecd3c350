"""Run a lesson's solutions, and store what each explorer draws at each of its settings.

An explorer's folder holds `background.webp`, `still.png`, and a file for each frame, named by its
controls' positions. That is a line of JSON, and then its layer as a PNG or WebP picture.
"""

import json
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from math import prod
from pathlib import Path
from typing import Any

import ipywidgets
import nbformat
import numpy as np

from privlab._drawing.explorer import Explorer
from privlab._drawing.field import Field
from tools import reveals
from tools.editions import learner_path, solutions_path
from tools.lesson_run import ShownExplorer, run_in_this_process
from tools.site.pictures import as_webp

MOST_FRAMES = 2500
NEVER_THINNED = ("decimals", "norm_ball", "two_worlds")
SHARP = 2  # pixels for each CSS pixel, as on a dense screen
MOST_SHARP_FRAMES = 400  # A sharp frame takes three times as long to draw and store.


@dataclass(frozen=True)
class Recorded:
    settings: int
    kept: int  # none, if it needs a kernel or has no controls
    needs_kernel: bool
    alt: str
    still: bytes  # at the first setting or, if it needs a kernel, the revealed one
    answer: bytes | None  # the still in the folded answer below it
    folder: str = ""  # inside the site's folder of frames
    described: dict[str, Any] = field(default_factory=dict)


def record_lesson(source: Path, frames: Path) -> list[Recorded]:
    cells = nbformat.read(learner_path(source), 4).cells
    answers = [reveals.expression(b) for a, b in pairwise(cells) if reveals.shows_explorer(a)]
    run = run_in_this_process(solutions_path(source))
    recorded = []
    for place, (shown, reveal) in enumerate(zip(run.explorers, answers, strict=True)):
        folder = f"{source.name[:2]}/{place}"
        recorded.append(replace(_record(shown, reveal, frames / folder), folder=folder))
    return recorded


def _record(shown: ShownExplorer, reveal: str | None, folder: Path) -> Recorded:
    explorer, is_whole = shown.explorer, shown.name in NEVER_THINNED
    view, counts = explorer._view, [len(c.options) for c in explorer.controls.values()]
    takes_typing = any(isinstance(control, Field) for control in explorer.controls.values())
    needs_kernel = takes_typing or any(g["presses"] for pad in view.pads for g in pad["grips"])
    start, still = _positions(explorer), explorer.still(SHARP, footnote="")
    scope = shown.variables_after | {"explorer": explorer}
    answer = eval(reveal, scope).still(SHARP, footnote="") if reveal else None
    if needs_kernel or not counts:
        return Recorded(prod(counts), 0, needs_kernel, explorer.alt, answer or still, answer)
    wanted = [{a, b} for a, b in zip(start, _positions(explorer), strict=True)]
    shortcuts = _shortcuts(explorer, counts)
    for moves in shortcuts.values():
        for control, position in moves.items():
            wanted[control].add(position)
    is_slider = [isinstance(c, ipywidgets.SelectionSlider) for c in explorer.controls.values()]
    grid = thinned(counts, wanted, is_slider, prod(counts) if is_whole else MOST_FRAMES)
    kept = prod(map(len, grid))
    if is_whole or kept <= MOST_SHARP_FRAMES:
        view.scale = SHARP
    folder.mkdir(parents=True)
    (folder / "still.png").write_bytes(still)
    _store_frames(explorer, grid, folder)
    _move(explorer, start)
    described = _described(explorer, grid, start, shortcuts)
    return Recorded(prod(counts), kept, False, explorer.alt, still, answer, described=described)


def _store_frames(explorer: Explorer, grid: list[list[int]], folder: Path) -> None:
    view = explorer._view
    (folder / "background.webp").write_bytes(as_webp(view.background))
    for shown in product(*(range(len(kept)) for kept in grid)):
        _move(explorer, [kept[place] for kept, place in zip(grid, shown, strict=True)])
        # Converting takes longer than drawing, so it pays only for the large layers.
        layer = view.frame["layer"]
        layer = as_webp(layer, effort=1) if view.scale == SHARP else layer
        file = folder / f"{'-'.join(map(str, shown))}.frame"
        file.write_bytes(json.dumps(_words(explorer)).encode() + b"\n" + layer)


def _words(explorer: Explorer) -> dict[str, Any]:
    return {name: explorer._view.frame[name] for name in ("corner", "sentence", "tokens")}


def thinned(
    counts: list[int], wanted: list[set[int]], is_slider: list[bool], most: int
) -> list[list[int]]:
    """Each control's positions: its ends, those wanted, and evenly spaced ones between."""

    def spread(count: int, needed: set[int], room: int) -> list[int]:
        even = set(np.linspace(0, count - 1, min(room, count)).round().astype(int).tolist())
        for position in needed - even:  # takes the place of its nearest neighbor
            if spare := even - needed - {0, count - 1}:
                even.remove(min(spare, key=lambda each: abs(each - position)))
        return sorted(even | needed)

    for room in range(max(counts), 1, -1):
        rooms = [room if slides else count for count, slides in zip(counts, is_slider, strict=True)]
        grid = list(map(spread, counts, wanted, rooms))
        if prod(map(len, grid)) <= most:
            return grid
    return grid


def _positions(explorer: Explorer) -> list[int]:
    """A field may have no index, but then its explorer gets no frames."""
    return [control.index or 0 for control in explorer.controls.values()]


def _move(explorer: Explorer, positions: list[int]) -> None:
    explorer._is_held = True  # so that `at` draws once
    for control, position in zip(explorer.controls.values(), positions, strict=True):
        control.index = position
    explorer.at()


def _shortcuts(explorer: Explorer, counts: list[int]) -> dict[str, dict[int, int]]:
    """Where each button puts the controls that end alike from two opposite corners."""
    found = {}
    for label, button in explorer.buttons.items():
        ends = []
        for corner in ([0] * len(counts), [count - 1 for count in counts]):
            _move(explorer, corner)
            button.click()
            ends.append(_positions(explorer))
        found[label] = {i: a for i, (a, b) in enumerate(zip(*ends, strict=True)) if a == b}
        if not found[label]:
            raise ValueError(f"the button {label!r} sets no control, so no frames can stand for it")
    return found


def _described(
    explorer: Explorer,
    grid: list[list[int]],
    start: list[int],
    shortcuts: dict[str, dict[int, int]],
) -> dict[str, Any]:
    """What player.js needs, with every position counted along the thinned controls."""
    controls = []
    for control, kept, first in zip(explorer.controls.values(), grid, start, strict=True):
        is_slider = isinstance(control, ipywidgets.SelectionSlider)
        labels = [option[0] if is_slider else option for option in control.options]
        controls.append(
            {
                "name": control.description,
                "isSlider": is_slider,
                "labels": [labels[position] for position in kept],
                "start": kept.index(first),
            }
        )

    def thin(axis: dict[str, Any]) -> dict[str, Any]:
        return axis | {"places": [axis["places"][position] for position in grid[axis["control"]]]}

    view = explorer._view
    return {
        "alt": view.alt,
        "size": view.size,
        "firstFrame": _words(explorer),
        "sequence": view.sequence,
        "controls": controls,
        "pads": [
            pad | {"grips": [{a: thin(g[a]) for a in "xy" if a in g} for g in pad["grips"]]}
            for pad in view.pads
        ],
        "buttons": {
            label: {control: grid[control].index(position) for control, position in moves.items()}
            for label, moves in shortcuts.items()
        },
    }
