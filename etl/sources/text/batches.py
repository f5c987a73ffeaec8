"""SQL for the rows of CSV files that are written alike."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from opprof.etl.engine.quoting import literal
from opprof.etl.sources.capture import CaptureFile, Issue
from opprof.etl.sources.text import cells
from opprof.etl.sources.text.columns import Column, column
from opprof.etl.sources.text.dialects import DecimalMark, Dialect
from opprof.etl.sources.text.whole_rows import MOST_ROW_BYTES

_TOTALS = "(?i)(grand |sub)?totals?:?|合计|总计|汇总"


class Cell(NamedTuple):
    """Where `rows` has a column's cell. All but `column` are SQL."""

    column: Column
    header: str
    written: str
    tidied: str

    @property
    def value(self) -> str:
        return cells.value(self.tidied, self.column)


@dataclass
class Batch:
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
    def cells(self) -> list[Cell]:
        return [
            Cell(each, literal(self.dialect.header[place]), f"c{place}", f"t{n}")
            for n, (each, place) in enumerate(self.places.items())
        ]

    @property
    def rows(self) -> str:
        """With `file_id`, `row_index`, `is_totals`, and `c0`, `c1`..., NULL past a row's end."""
        texts = [
            f"{cells.tidied(cell.written, cell.column, self.mark)} AS {cell.tidied}"
            for cell in self.cells
        ]
        return f"(SELECT {', '.join(['*', *texts])} FROM {self._source})"

    @property
    def _source(self) -> str:
        """Without empty rows and repeats of the header."""
        header = self.dialect.header
        read = ", ".join(f"c{n}" for n in sorted({0, self.width - 1, *self.places.values()}))
        is_empty = f"trim(concat({read}), ' \t') = ''"
        is_header = " AND ".join(
            f"trim(c{n}, ' \t\ufeff') = {literal(header[n])}" for n in (0, self.width - 1)
        )
        # This spares nearly all rows the other tests, which are slow.
        is_usual = f"c0 > ' ~' AND NOT contains(c0, {literal(header[0])})"
        return f"""(
            SELECT
              *,
              CASE WHEN regexp_full_match(c0, '{_TOTALS}') THEN list_contains([{read}], '') END
                AS is_totals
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


class NumberBatch(Batch):
    """Has a row for each cell, with its `name`. So many columns are as quick to plan as one."""

    @property
    def cells(self) -> list[Cell]:
        return [Cell(column("value", "number"), "name", "cell", "text")]

    @property
    def _source(self) -> str:
        names = ", ".join(literal(each.name) for each in self.places)
        written = ", ".join(f"c{place}" for place in self.places.values())
        return f"""(
            SELECT *, unnest([{names}]::VARCHAR[]) AS name, unnest([{written}]::VARCHAR[]) AS cell
            FROM {super()._source}
        )"""
