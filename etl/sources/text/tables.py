"""Reading CSV files by the names of their columns.

A file is checked whole before any of it is stored, so a refusal leaves the transaction as it was.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opprof.etl.engine.quoting import literal
from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Issue, Target
from opprof.etl.sources.text import cells
from opprof.etl.sources.text.columns import Column, TextLayout, column
from opprof.etl.sources.text.dialects import (
    DecimalMark,
    Dialect,
    decimal_mark,
    dialect_of,
    plain_name,
)
from opprof.etl.sources.text.whole_rows import MOST_ROW_BYTES, Scratch, line_of_row, whole_rows

Files = CaptureFile | Sequence[CaptureFile]
"""Many small files are read much sooner together than one by one."""

_MOST_COLUMNS = 1000
_TOTALS = "(?i)(grand |sub)?totals?:?|合计|总计|汇总"
_ADVICE = "Send or load the original file, as the profiler wrote it."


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
        batches = _checked(target, files, layout.columns, scratch)
        for batch in batches:
            values = [f"{value} AS {each.name}" for each, value in batch.values.items()]
            select = f"SELECT {', '.join(['file_id', 'row_index', *values])} FROM {batch.rows}"
            target.insert(layout.table, select)
    for batch in batches:
        yield from batch.losses
        yield BytesRead(sum(file.size for file in batch.files))


def read_numbers(target: Target, files: Files, table: str, names: Sequence[str]) -> None:
    """Each number in these columns, as `row_index`, `name` and `value`.

    It is for files that `read_table` reads too, which tells of their losses.
    """
    if not names:
        return
    with Scratch() as scratch:
        for batch in _checked(target, files, [column(name, "number") for name in names], scratch):
            numbers = f"""
                SELECT
                  file_id,
                  row_index,
                  unnest([{", ".join(literal(each.name) for each in batch.values)}]) AS name,
                  unnest([{", ".join(batch.values.values())}]) AS value
                FROM {batch.rows}
            """
            if batch.values:
                target.insert(table, f"FROM ({numbers}) WHERE value IS NOT NULL")


@dataclass
class _Batch:
    """Files that are written alike. Cell `n` is `cn` as it stands, and `tn` when tidied."""

    dialect: Dialect
    mark: DecimalMark | None
    places: dict[Column, int]
    files: list[CaptureFile] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    losses: list[Issue] = field(default_factory=list)

    @property
    def width(self) -> int:
        return len(self.dialect.header)

    @property
    def values(self) -> dict[Column, str]:
        return {each: cells.value(f"t{n}", each) for n, each in enumerate(self.places)}

    @property
    def rows(self) -> str:
        """Without empty rows and repeats of the header. A cell that its row lacks is NULL."""
        texts = [
            f"{cells.tidied(f'c{place}', each, self.mark)} AS t{n}"
            for n, (each, place) in enumerate(self.places.items())
        ]
        read = sorted({0, self.width - 1, *self.places.values()})
        is_empty = " AND ".join(f"coalesce(trim(c{n}, ' \t'), '') = ''" for n in read)
        is_header = " AND ".join(
            f"trim(c{n}, ' \t\ufeff') = {literal(self.dialect.header[n])}" for n in read
        )
        # The first test spares nearly all rows the others, which are slow.
        first = self.dialect.header[0]
        is_usual = f"c0 > ' ~' AND NOT contains(c0, {literal(first)})" if first else "false"
        return f"""(
            SELECT {", ".join(["*", *texts])}
            FROM {self._numbered}
            WHERE CASE WHEN {is_usual} THEN true ELSE ({is_empty} OR {is_header}) IS NOT true END
        )"""

    @property
    def _numbered(self) -> str:
        # One cell more than the header has shows a row that is too long.
        columns = {f"c{n}": "VARCHAR" for n in range(self.width + 1)}
        row_bytes = min(MOST_ROW_BYTES, 2 * max(file.size for file in self.files) + 1024)
        rows = f"""
            SELECT
              {[file.file_id for file in self.files]}[file_index::BIGINT + 1] AS file_id,
              row_number() OVER () - 1 AS row_index,
              *
            FROM read_csv(
              [{", ".join(map(literal, self.paths))}], columns = {columns}, header = true,
              delim = '{self.dialect.delimiter}', quote = '"', escape = '"', nullstr = '\x01',
              auto_detect = false, strict_mode = false, null_padding = true, parallel = false,
              max_line_size = {row_bytes}, buffer_size = {2 * row_bytes},
              compression = 'uncompressed', hive_partitioning = false
            )
        """
        in_file = "row_index - min(row_index) OVER (PARTITION BY file_id) AS row_index"
        return f"(SELECT * REPLACE ({in_file}) FROM ({rows}))" if self.files[1:] else f"({rows})"


def _checked(
    target: Target, files: Files, columns: Sequence[Column], scratch: Scratch
) -> list[_Batch]:
    batches: dict[object, _Batch] = {}
    for file in [files] if isinstance(files, CaptureFile) else files:
        dialect = dialect_of(file.path)
        key = dialect, decimal_mark(file.path, dialect.delimiter)
        if key not in batches:
            batches[key] = _Batch(*key, _places(file.path, dialect.header, columns))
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
    """`{}` stands for the cell."""
    error: type[CaptureError] = CaptureError
    is_of_all: bool = False
    """Whether it is one only if `test` fails for no row."""


def _faults(batch: _Batch) -> Iterator[_Fault]:
    """The likeliest cause first: a row of the wrong length has wrong cells too."""
    last, extra = f"c{batch.width - 1}", f"c{batch.width}"
    yield _Fault(f"{last} IS NULL", "c0", "the row that begins with {} has too few cells.")
    yield _Fault(f"trim({extra}, ' \t') <> ''", extra, "the cell {} is beyond the last column.")
    has_gap = " OR ".join(f"trim(c{n}) = ''" for n in {batch.width - 1, *batch.places.values()})
    is_totals = f"CASE WHEN regexp_full_match(c0, '{_TOTALS}') THEN {has_gap} END"
    yield _Fault(is_totals, "c0", "the row {} holds totals, which someone has added.")
    for n, (each, place) in enumerate(batch.places.items()):
        cell, text = f"c{place}", f"t{n}"
        named = batch.dialect.header[place].replace("{}", "") + " is {}"
        if each.type == "instant":
            rounded = f"{named}. A spreadsheet has rounded the times."
            yield _Fault(cells.is_shortened(text), cell, rounded, RoundedTimes)
            yield _Fault(cells.is_round(cell, text), cell, rounded, RoundedTimes, is_of_all=True)
        if each.type != "text":
            wanted = "an exact whole number" if each.type == "integer" else "a plain number"
            yield _Fault(cells.is_wrong(text, each), cell, f"{named}, which is not {wanted}.")


def _check(target: Target, batch: _Batch) -> None:
    faults = list(_faults(batch))
    tests = (f"bool_{'and' if each.is_of_all else 'or'}({each.test})" for each in faults)
    found = target.connection.sql(f"""
        SELECT file_id, {", ".join(tests)} FROM {batch.rows} GROUP BY file_id ORDER BY file_id
    """)
    for file_id, *are_there in found.fetchall():
        for fault in (each for each, is_there in zip(faults, are_there, strict=True) if is_there):
            raise _refusal(target, batch, file_id, fault)


def _refusal(target: Target, batch: _Batch, file_id: int, fault: _Fault) -> CaptureError:
    ((row_index, cell),) = target.connection.sql(f"""
        SELECT min(row_index), arg_min(left(trim({fault.cell}, ' \t'), 60), row_index)
        FROM {batch.rows}
        WHERE file_id = {file_id} AND {fault.test}
    """).fetchall()
    path = next(file.path for file in batch.files if file.file_id == file_id)
    line = line_of_row(path, batch.dialect, row_index)
    place = f"line {line}" if line else f"row {row_index + 1}"
    message = fault.message.replace("{}", repr(cell))
    return fault.error(f"{path}, {place}: {message} {_ADVICE}")
