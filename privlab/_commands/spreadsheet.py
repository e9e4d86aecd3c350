"""Write a CSV file whose words stay text when a spreadsheet opens it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from privlab._utils.files import atomic_write

if TYPE_CHECKING:
    import pandas as pd

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_RISKY = re.compile(rf"\W|\d|(true|false)$|{_MONTH}\W?\d+$", re.I)


def write_spreadsheet(table: "pd.DataFrame", path: Path) -> None:
    # Mapping a column of whole numbers with gaps would turn them into fractions.
    words = table.select_dtypes(exclude="number")
    guarded = table.assign(**{column: words[column].map(_as_text) for column in words})
    with atomic_write(path) as draft:
        # Excel needs the byte-order mark to read UTF-8.
        guarded.rename(columns=_as_text).to_csv(draft, index=False, encoding="utf-8-sig")


def _as_text(value: object) -> object:
    """Put an apostrophe before what a spreadsheet would read as a formula, number or date."""
    is_risky = isinstance(value, str) and _RISKY.match(value)
    return f"'{value}" if is_risky else value
