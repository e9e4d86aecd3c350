"""Read a file into rows of text, keyed by line number."""

import codecs
import csv
import gzip
import io
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from privlab.datasets._values import END, EXACT, SEPARATOR

MOST_BYTES = 200_000_000
MOST_CELLS = 100_000_000
_MOST_COLUMNS = 10_000
_TOO_LARGE = f"over the limit of {MOST_BYTES / 1e6:.0f} MB. Save a sample of its rows"
_TOO_WIDE = f"over {_MOST_COLUMNS:,} columns. Save fewer, or give the data to membership.audit"
# On a tie the earlier one wins, because the later ones are likelier to be part of a value.
_SEPARATORS = "\t;|, "
_THEN_AUDIT = "and give the table to report.audit_table"
_UNSUPPORTED = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as plain CSV or xlsx",
    rb"\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd": "compressed, but not with gzip. Unpack it",
    rb"<stata_dta>|[f-s][\1\2]\x01": f"a Stata file. Read it with pandas.read_stata, {_THEN_AUDIT}",
    rb"\$FL[23]@": f"an SPSS file. Read it with pandas.read_spss, {_THEN_AUDIT}",
    # joblib compresses with zlib, whose first bytes could also begin a header such as x^2.
    rb"\x80[\2-\5]|x[\1^\x9c\xda].{0,999}[\0-\x08]": "a joblib or pickle file. If it is a model "
    "that you trust, open it with joblib.load, and give it to membership.audit_fitted",
}
# The cells of each row are joined by SEPARATOR.
Rows = dict[int, str]


def contents(source: str | os.PathLike[str] | BinaryIO) -> bytes:
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            return contents(file)
    if not hasattr(source, "read") or not isinstance(data := source.read(MOST_BYTES + 1), bytes):
        raise TypeError(f"path must be a path or a file opened in binary mode, not {source!r}")
    if len(data) > MOST_BYTES:
        raise ValueError(f"it is {_TOO_LARGE}")
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"it is a damaged gzip file ({error})") from None
        if len(data) > MOST_BYTES:
            raise ValueError(f"unpacked, it is {_TOO_LARGE}")
    if not data:
        raise ValueError("it is empty")
    for start, kind in _UNSUPPORTED.items():
        if re.match(start, data, re.DOTALL):
            raise ValueError(f"it is {kind}")
    return data


def parquet_table(data: bytes) -> pd.DataFrame:
    try:
        table = pd.read_parquet(io.BytesIO(data), engine="pyarrow")
    except ImportError:
        raise ValueError("it is a Parquet file, which needs `pip install pyarrow`") from None
    except Exception as error:
        # pyarrow has no single error for a damaged file.
        raise ValueError(f"it is a damaged Parquet file ({error})") from None
    if table.shape[1] > _MOST_COLUMNS:
        raise ValueError(f"it has {_TOO_WIDE}")
    table = table.reset_index([name for name in table.index.names if name and name not in table])
    return table.set_axis(range(1, len(table) + 1))


def _filled_rows(lines: Iterable[tuple[int, str]]) -> Rows:
    rows = {}
    for number, row in lines:
        # Python counts the separator as a space, so this strips empty cells too.
        if filled := row.rstrip():
            if len(filled) >= _MOST_COLUMNS and filled.count(SEPARATOR) >= _MOST_COLUMNS:
                raise OverflowError(f"line {number} has {_TOO_WIDE}")
            rows[number] = row
    return rows


def workbook_rows(data: bytes, sheet: str | None) -> Rows:
    # This is imported late, because it takes memory and no lesson needs it.
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > MOST_BYTES:
            raise OverflowError(f"unpacked, it is {_TOO_LARGE}")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        wanted = [worksheet for worksheet in book.worksheets if sheet in (None, worksheet.title)]
        sheets = {worksheet.title: _filled_rows(_sheet_lines(worksheet)) for worksheet in wanted}
    except OverflowError:
        raise
    except Exception as error:
        # openpyxl has no single error for a file that is not a workbook.
        raise ValueError(f"it is a damaged workbook, or no readable xlsx file ({error})") from None
    if not sheets:
        raise ValueError(f"sheet must be one of {book.sheetnames}, not {sheet!r}")
    tables = [name for name in sheets if sum(SEPARATOR in row for row in sheets[name].values()) > 1]
    if len(tables) > 1:
        raise ValueError(f"it has several sheets with tables, {tables}. Choose one with `sheet`")
    return sheets[[*tables, *sheets][0]]


def _sheet_lines(sheet: Any) -> Iterator[tuple[int, str]]:
    # Otherwise one stray cell would pad every row out to its column.
    sheet.reset_dimensions()
    cells = 0
    for number, row in enumerate(sheet.values, 1):
        if (cells := cells + len(row)) > MOST_CELLS / 4:
            raise OverflowError("its cells lie too far apart: delete stray ones on the right")
        yield number, SEPARATOR.join("" if cell is None else _as_text(cell) for cell in row)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e18 else f"{EXACT}{cell}"
    return cell if isinstance(cell, str) else str(cell).removesuffix(" 00:00:00")


def decoded(data: bytes, encoding: str | None, notes: list[str]) -> str:
    try:
        wanted = codecs.lookup(encoding or "utf-8").name
    except LookupError:
        raise ValueError(f"encoding must be one like 'cp1251', not {encoding!r}") from None
    text, used = _text_and_encoding(data, wanted)
    if used != wanted and not used.startswith("utf"):
        notes.append(f"The file is not {wanted}, so it was read as {used}. Or give its `encoding`.")
    if any(chr(control) in text for control in range(9)):
        raise ValueError(
            "it is not text, or is UTF-16 without a byte-order mark. Save it as CSV (UTF-8) or xlsx"
        )
    text = re.sub(r"\r\r*\n?", "\n", text) if "\r" in text else text
    return text.rstrip("\x1a").replace(SEPARATOR, " ").replace(END, " ")


def _text_and_encoding(data: bytes, wanted: str) -> tuple[str, str]:
    if wanted == "utf-8":
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig"), wanted
    # This is imported late, because it takes memory and few files need it.
    from bs4 import UnicodeDammit

    decoding = UnicodeDammit(data, user_encodings=[wanted, "windows-1252"])
    return decoding.unicode_markup or "", decoding.original_encoding or wanted


def text_rows(text: str) -> tuple[Rows, str]:
    """Return the records, keyed by the line on which each starts, and the separator."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))
    lines = text.split("\n")
    # Excel may name the separator on the first line.
    if hint := re.match(r'"?sep=(.)"?\n', text):
        lines[0] = ""
        separator = hint[1]
    else:
        first = text[:2_000_000].split("\n", 1000)[:1000]
        separator = max(_SEPARATORS, key=lambda candidate: _agreeing_lines(first, candidate))
    return _filled_rows(_text_lines(lines, separator, strict=True)), separator


def _text_lines(lines: list[str], separator: str, strict: bool) -> Iterator[tuple[int, str]]:
    dialect = csv.reader([], delimiter=separator, skipinitialspace=True, strict=strict).dialect
    numbered = enumerate(map(str.rstrip, lines) if separator == " " else lines, 1)
    # A quoted cell may continue into these lines.
    later = (f"{line}\n" for _, line in numbered)
    for number, line in numbered:
        if separator != " " and '"' not in line:
            # Without quotation marks, the CSV reader would only cost time.
            yield number, line.replace(separator, SEPARATOR)
            continue
        try:
            yield number, SEPARATOR.join(next(csv.reader(chain([f"{line}\n"], later), dialect)))
        except csv.Error as error:
            raise ValueError(f"line {number} has a misplaced quotation mark ({error})") from None


def _agreeing_lines(lines: list[str], separator: str) -> int:
    """Count the first lines that this separator splits into the same number of fields."""
    rows = islice(_text_lines(lines, separator, strict=False), 300)
    widths = [row.count(SEPARATOR) + 1 for _, row in rows if row] or [0]
    if separator == " ":
        # Spaces must split every line alike, although R writes its header one field short.
        width = widths[-1]
        is_table = width >= 2 and widths[0] <= width and set(widths[1:]) <= {width}
        return len(widths) if is_table else 0
    return max(Counter(width for width in widths if width > 1).values(), default=0)
