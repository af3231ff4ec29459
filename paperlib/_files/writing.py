"""Outputs that are whole or absent, and never in the input's place."""

import csv
import io
import json
import math
import os
import re
import secrets
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from paperlib._files.features import Features
from paperlib._files.formats import EXACT_IN_EXCEL, PARQUET
from paperlib._files.table import Table, listed

TABLES = (".csv", ".tsv", ".txt", ".xlsx", *PARQUET)
ROWS_AT_ONCE = 10_000  # as Python objects, which are large
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
EXCEL_FIRST_DAY = date(1900, 3, 1)  # it has no earlier years, and takes 1900 for a leap year
TIMES = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
# A sign or @ alone starts a phone number or a handle; it takes a call, a link or a sum to compute.
FORMULA = re.compile(r"\s*(=.|[-+@].*([a-z]\s*\(|\||!\$?[a-z]|(?<!\de)[+*^&]))", re.I | re.S)


def check_outputs(source: Path, out: Path | None, report: Path | None) -> None:
    """Refuse before the work what could not be saved after it."""
    for path, suffixes in ((out, TABLES), (report, (".html", ".htm"))):
        if path is None:
            continue
        if path.exists() and path.samefile(source):
            raise ValueError(f"{path} is the input, which is never overwritten. Give another name.")
        if path.suffix.lower() not in suffixes or path.is_dir():
            raise ValueError(f"{path} must be a file whose name ends in {' or '.join(suffixes)}.")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise ValueError(f"Cannot write {path}: its folder is missing or read-only.")
        if path.exists() and not os.access(path, os.W_OK):
            raise ValueError(f"Cannot write {path}: it is read-only.")
        if path.suffix.lower() == ".xlsx" and path.exists() and path.stat().st_size:
            _check_only_sheet(path)


def _check_only_sheet(path: Path) -> None:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = book.sheet_names
    except CalamineError as error:
        raise ValueError(f"{path} exists and cannot be opened. Give another name.") from error
    if len(sheets) > 1:
        raise ValueError(
            f"{path} has the sheets {listed(sheets)}, which would be lost. Give another name."
        )


def check_fits(out: Path | None, table: Table) -> None:
    """Refuse before the work a table that the output's format cannot hold."""
    suffix = out.suffix.lower() if out else ""
    rows, width = table.cells.shape
    if suffix in PARQUET and not table.cells.columns.is_unique:
        raise ValueError("Parquet cannot hold two columns of one name. Write .csv instead.")
    if suffix == ".xlsx" and (rows >= EXCEL_ROWS or width >= EXCEL_COLUMNS):
        raise ValueError(
            f"A workbook holds {EXCEL_ROWS:,} rows of {EXCEL_COLUMNS:,} columns; the output has "
            f"{rows + 1:,} of {width + 1:,}. Write .csv or .parquet instead."
        )


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of ``path`` only once it is complete."""
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}{path.suffix}")
    try:
        draft.touch(path.stat().st_mode if path.exists() else 0o666)
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # name the file the user knows
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_clusters(path: Path, table: Table, features: Features, labels: NDArray[Any]) -> list[str]:
    """Write every record with its cluster, empty if the row was left out. Returns notes."""
    taken = {name.lower() for name in table.names}
    options = ("cluster", *(f"cluster_{i}" for i in range(2, len(taken) + 2)))
    name = next(option for option in options if option not in taken)
    cells = table.cells.copy()
    cells[name] = features.by_record(labels).array
    notes = [f"Wrote {path}, with the clusters in column {name!r}."]
    suffix = path.suffix.lower()
    with atomic(path) as draft:
        if suffix in (".xlsx", *PARQUET):  # formats with types: the features are numbers there
            for j in features.columns:
                if not pd.api.types.is_numeric_dtype(cells.dtypes.iloc[j]):
                    cells.isetitem(j, table.numbers[:, j])
            write = _write_workbook if suffix == ".xlsx" else _write_parquet
            write(draft, cells)
        elif guarded := _write_text(draft, cells, table, features.columns):
            notes.append(
                f"Put ' before {guarded:,} cell(s) that a spreadsheet would run as a formula. "
                "An .xlsx or .parquet output keeps them as they are."
            )
    return notes


def _values(column: "pd.Series[Any]") -> list[Any]:
    """Python's own values: None for a gap, and JSON text for a list or a mapping."""
    in_arrow = isinstance(column.dtype, pd.ArrowDtype)
    cells = pa.array(column).to_pylist() if in_arrow else column.tolist()
    for i, cell in enumerate(cells):
        if isinstance(cell, list | dict):
            cells[i] = json.dumps(cell, ensure_ascii=False, default=str)
        elif not isinstance(cell, str) and pd.isna(cell):
            cells[i] = None
    return cells


def _records(cells: pd.DataFrame) -> Iterator[list[Any]]:
    yield list(cells.columns)
    for start in range(0, len(cells), ROWS_AT_ONCE):
        part = cells.iloc[start : start + ROWS_AT_ONCE]
        yield from map(list, zip(*(_values(column) for _, column in part.items()), strict=True))


def _write_text(path: Path, cells: pd.DataFrame, table: Table, numeric: list[int]) -> int:
    """Write in the input's own dialect, and count the cells that had to be guarded."""
    own = table.delimiter if table.delimiter in ",;|" else ","
    tabs = path.suffix.lower() == ".tsv"
    guarded, others = 0, sorted({*range(cells.shape[1])} - {*numeric})
    with path.open("w", newline="", encoding=table.encoding) as file:
        file.write(table.mark)
        writer = csv.writer(file, delimiter="\t" if tabs else own)
        if tabs and not table.quoted:
            writer = csv.writer(file, delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None)
        for i, record in enumerate(_records(cells)):
            for j in others if i > 0 else range(len(record)):  # any name in the header is text
                cell, record[j] = record[j], as_text(record[j])
                guarded += record[j] is not cell
            writer.writerow(record)
    return guarded


def as_text(cell: Any) -> Any:
    """Keep a spreadsheet that opens a CSV file from running this cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _write_workbook(path: Path, cells: pd.DataFrame) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    content = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(content, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet()
        styles = {kind: book.add_format({"num_format": code}) for kind, code in TIMES.items()}
        for i, record in enumerate(_records(cells)):
            for j, cell in enumerate(record):
                if cell is None or cell == "":
                    continue
                if _excel_holds(cell):
                    style = next((styles[kind] for kind in TIMES if isinstance(cell, kind)), None)
                    sheet.write(i, j, cell, style)
                elif len(str(cell)) <= EXCEL_CHARACTERS:
                    sheet.write_string(i, j, str(cell))  # never taken for a formula
                else:
                    raise ValueError(
                        f"Row {i + 1}, column {j + 1} is longer than the {EXCEL_CHARACTERS:,} "
                        "characters of a workbook's cell. Write .csv or .parquet instead."
                    )
        try:
            book.close()
        except FileCreateError as error:
            cause: OSError = error.args[0]
            traceback.clear_frames(cause.__traceback__)  # closes the zip file before its buffer
            raise cause from None
    path.write_bytes(content.getvalue())


def _excel_holds(cell: Any) -> bool:
    """Whether a workbook can hold this as a number or a time. Anything else is kept as text."""
    if getattr(cell, "tzinfo", None):
        return False
    if isinstance(cell, date):
        return cell.toordinal() >= EXCEL_FIRST_DAY.toordinal()
    if isinstance(cell, timedelta):
        return cell >= timedelta(0)
    if isinstance(cell, int):
        return abs(cell) < EXACT_IN_EXCEL
    if isinstance(cell, Decimal):
        return Decimal(f"{float(cell):.15g}") == cell
    return isinstance(cell, time) or (isinstance(cell, float) and math.isfinite(cell))


def _write_parquet(path: Path, cells: pd.DataFrame) -> None:
    import pyarrow.parquet

    columns = [pa.array(_of_one_type(column), from_pandas=True) for _, column in cells.items()]
    pyarrow.parquet.write_table(pa.table(columns, names=list(cells.columns)), path)


def _of_one_type(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A workbook's column can mix types: an empty cell has none, and a midnight is a date."""
    if column.dtype != object or pd.api.types.infer_dtype(column) == "string":
        return column
    column = column.mask(column == "")
    kinds = set(map(type, column.dropna()))
    if kinds == {date, datetime}:
        return pd.to_datetime(column)
    return column.astype("string") if len(kinds) > 1 and kinds != {int, float} else column
