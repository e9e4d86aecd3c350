"""Controls with a finite list of settings, so that the tests can visit them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

import ipywidgets
from IPython import get_ipython
from IPython.display import display

from privlab.explorers._style import number

Control: TypeAlias = ipywidgets.SelectionSlider | ipywidgets.ToggleButtons
Item = TypeVar("Item")

_FULL_LABEL = {"description_width": "initial"}


def slider(
    label: str, values: Sequence[Any] | Any, start: float, text: Callable[[Any], str] = number
) -> Control:
    """A slider over `values` that starts at the one nearest to `start`."""
    return ipywidgets.SelectionSlider(
        description=label,
        options=[(text(value), value) for value in values],
        index=min(range(len(values)), key=lambda index: abs(values[index] - start)),
        style=_FULL_LABEL,
        layout={"width": "min(98%, 640px)"},
    )


def choice(label: str, names: Iterable[str]) -> Control:
    return ipywidgets.ToggleButtons(
        description=label, options=list(names), style=_FULL_LABEL | {"button_width": "auto"}
    )


def progress(items: Collection[Item], label: str) -> Iterator[Item]:
    """Yield the items behind a progress bar that leaves no trace in the notebook."""
    if get_ipython() is None:
        yield from items
        return
    bar = ipywidgets.IntProgress(max=len(items), description=label, style=_FULL_LABEL)
    bar.layout.width = "min(98%, 640px)"
    shown = display(bar, display_id=True)
    try:
        for item in items:
            yield item
            bar.value += 1
    finally:
        shown.update({}, raw=True)
        bar.close()
