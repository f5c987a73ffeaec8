"""Reading CSV files by the names of their columns.

A file is checked whole before any of it is stored, so a refusal leaves the transaction as it was.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Issue, Target
from opprof.etl.sources.text import cells
from opprof.etl.sources.text.batches import Batch, NumberBatch
from opprof.etl.sources.text.columns import Column, TextLayout, column
from opprof.etl.sources.text.dialects import (
    decimal_mark,
    dialect_of,
    plain_name,
)
from opprof.etl.sources.text.whole_rows import Scratch, line_of_row, whole_rows

Files = CaptureFile | Sequence[CaptureFile]
"""Many small files are read much sooner together than one by one."""

_MOST_COLUMNS = 1000
_ADVICE = "Load the original file, as the profiler wrote it."


class RoundedTimes(CaptureError):
    """A spreadsheet has kept only the first digits of a file's instants."""


def header_of(path: Path) -> list[str]:
    """The names of its columns. Any file may be asked about."""
    try:
        return list(dialect_of(path).header)
    except OSError:
        return []


def has_columns(header: Iterable[str], *names: str) -> bool:
    """Whatever their case, spaces and underscores."""
    return set(map(plain_name, names)) <= set(map(plain_name, header))


def read_table(target: Target, files: Files, layout: TextLayout) -> Iterator[Decoded]:
    """A column that a file lacks is NULL, and so is a cell that is empty or says "none"."""
    with Scratch() as scratch:
        batches = _checked(target, files, layout.columns, Batch, scratch)
        for batch in batches:
            values = [f"{cell.value} AS {cell.column.name}" for cell in batch.cells]
            select = f"SELECT {', '.join(['file_id', 'row_index', *values])} FROM {batch.rows}"
            target.insert(layout.table, select)
    for batch in batches:
        yield from batch.losses
        yield BytesRead(sum(file.size for file in batch.files))


def read_numbers(target: Target, files: Files, table: str, names: Sequence[str]) -> None:
    """Each number in these columns, as `row_index`, `name` and `value`.

    It is for files that `read_table` reads too, which tells of their losses.
    """
    columns = [column(name, "number") for name in names]
    with Scratch() as scratch:
        for batch in _checked(target, files if names else (), columns, NumberBatch, scratch):
            (cell,) = batch.cells
            numbers = f"SELECT file_id, row_index, name, {cell.value} AS value FROM {batch.rows}"
            target.insert(table, f"FROM ({numbers}) WHERE value IS NOT NULL")


def read_apart(
    files: list[CaptureFile], read: Callable[[list[CaptureFile]], Iterable[Decoded]]
) -> Iterator[Decoded]:
    """Together, or else in halves, so that a file which is refused costs only itself."""
    try:
        yield from read(files)
    except CaptureError as error:
        if len(files) == 1:
            yield Issue.left_out(files[0], error)
        else:
            yield from read_apart(files[: len(files) // 2], read)
            yield from read_apart(files[len(files) // 2 :], read)


def _checked(
    target: Target, files: Files, columns: Sequence[Column], kind: type[Batch], scratch: Scratch
) -> list[Batch]:
    batches: dict[object, Batch] = {}
    for file in [files] if isinstance(files, CaptureFile) else files:
        dialect = dialect_of(file.path)
        key = dialect, decimal_mark(file.path, dialect.delimiter)
        if key not in batches:
            batches[key] = kind(*key, _places(file.path, dialect.header, columns))
        whole = whole_rows(file, dialect, scratch)
        batches[key].files.append(file)
        batches[key].paths.append(whole.path)
        batches[key].losses.extend(filter(None, [whole.loss]))
    for batch in batches.values():
        _check(target, batch)
    return list(batches.values())


def _places(path: Path, header: Sequence[str], columns: Sequence[Column]) -> dict[Column, int]:
    if not header:
        raise CaptureError(f"{path} has no header. {_ADVICE}")
    if len(header) > _MOST_COLUMNS:
        raise CaptureError(f"{path} has more than {_MOST_COLUMNS:,} columns. {_ADVICE}")
    named, places = defaultdict(list), {}
    for place, name in enumerate(header):
        named[plain_name(name)].append(place)
    for each in columns:
        found = next(filter(None, (named[plain_name(name)] for name in each.spellings)), [])
        if len(found) > 1:
            raise CaptureError(f"{path} has {len(found)} columns {header[found[0]]!r}. {_ADVICE}")
        if found:
            places[each] = found[0]
    return places


@dataclass(frozen=True)
class _Fault:
    test: str
    cell: str
    message: str
    """With `{cell}` and `{header}`. Those two and `test` are SQL."""
    header: str = "NULL"
    error: type[CaptureError] = CaptureError
    is_of_all: bool = False
    """Whether it is one only if `test` fails for no row."""


def _faults(batch: Batch) -> Iterator[_Fault]:
    """The likeliest cause first: a row of the wrong length has wrong cells too."""
    last, extra = f"c{batch.width - 1}", f"c{batch.width}"
    yield _Fault(f"{last} IS NULL", "c0", "the row that begins with {cell} has too few cells.")
    is_long = f"CASE WHEN {extra} <> '' THEN trim({extra}, ' \t') <> '' END"
    yield _Fault(is_long, extra, "the cell {cell} is beyond the last column.")
    yield _Fault("is_totals", "c0", "the row {cell} contains totals that someone has added.")
    for each, header, cell, text in batch.cells:
        if each.type == "instant":
            rounded = "{header} is {cell}. A spreadsheet has rounded the times."
            yield _Fault(cells.is_shortened(text), cell, rounded, header, RoundedTimes)
            yield _Fault(cells.is_round(cell, text), cell, rounded, header, RoundedTimes, True)
        if each.type != "text":
            wanted = "an exact whole number" if each.type == "integer" else "a plain number"
            message = "{header} is {cell}, which is not " + f"{wanted}."
            yield _Fault(cells.is_wrong(text, each), cell, message, header)


def _check(target: Target, batch: Batch) -> None:
    faults = list(_faults(batch))
    tests = (f"bool_{'and' if each.is_of_all else 'or'}({each.test})" for each in faults)
    found = target.connection.execute(f"""
        SELECT file_id, {", ".join(tests)} FROM {batch.rows} GROUP BY file_id ORDER BY file_id
    """)
    for file_id, *are_there in found.fetchall():
        for fault in (each for each, is_there in zip(faults, are_there, strict=True) if is_there):
            raise _refusal(target, batch, file_id, fault)


def _refusal(target: Target, batch: Batch, file_id: int, fault: _Fault) -> CaptureError:
    ((row_index, header, cell),) = target.connection.sql(f"""
        SELECT row_index, {fault.header} AS header, left(trim({fault.cell}, ' \t'), 60)
        FROM {batch.rows}
        WHERE file_id = {file_id} AND {fault.test}
        ORDER BY row_index, header
        LIMIT 1
    """).fetchall()
    path = next(file.path for file in batch.files if file.file_id == file_id)
    line = line_of_row(path, batch.dialect, row_index)
    place = f"line {line}" if line else f"row {row_index + 1}"
    message = fault.message.format(header=header, cell=repr(cell))
    return fault.error(f"{path}, {place}: {message} {_ADVICE}")
