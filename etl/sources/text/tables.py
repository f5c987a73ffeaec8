"""Reading a CSV file by the names of its columns."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.engine.quoting import literal
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Target

if TYPE_CHECKING:
    from opprof.etl.sources.text.columns import TextLayout

_HEAD_BYTES = 2**16


def header_of(path: Path) -> list[str]:
    """The names of its columns. Any file may be asked about."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).decode("utf-8-sig", "replace").replace("\0", "")
    return [name.strip() for name in next(csv.reader(head.splitlines()), [])]


def read_table(target: Target, file: CaptureFile, layout: TextLayout) -> Iterator[Decoded]:
    """A column that the file lacks is NULL, and so is an empty cell or `N/A`."""
    header = header_of(file.path)
    values = [
        f"{column.converted(_cell(header.index(name)))} AS {column.name}"
        for column in layout.columns
        for name in [name for name in column.spellings if name in header][:1]
    ]
    select = f"SELECT {file.file_id} AS file_id, row_index, {', '.join(values)}"
    target.insert(layout.table, f"{select} FROM {_rows(file.path, len(header))}")
    yield BytesRead(file.size)


def read_numbers(target: Target, file: CaptureFile, table: str, names: Sequence[str]) -> None:
    """Each cell of these columns that is a number, as `row_index`, `name` and `value`."""
    header = header_of(file.path)
    values = ", ".join(f"TRY_CAST({_cell(header.index(name))} AS DOUBLE)" for name in names)
    cells = f"""
        SELECT
          {file.file_id} AS file_id,
          row_index,
          unnest([{", ".join(map(literal, names))}]) AS name,
          unnest([{values}]) AS value
        FROM {_rows(file.path, len(header))}
    """
    if names:
        target.insert(table, f"FROM ({cells}) WHERE value IS NOT NULL")


def _cell(number: int) -> str:
    return f"nullif(nullif(trim(c{number}, ' \t'), ''), 'N/A')"


def _rows(path: Path, width: int) -> str:
    columns = {f"c{number}": "VARCHAR" for number in range(width)}
    return f"""(
        SELECT row_number() OVER () - 1 AS row_index, *
        FROM read_csv({literal(path)}, columns = {columns}, header = true, auto_detect = false)
    )"""
