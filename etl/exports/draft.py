"""The scratch file that each report is written to, before it is put in place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.quoting import literal
from opprof.etl.exports.options import Format

Drafted = Iterator[tuple[str, int]]
"""For each file, while the draft holds it: its name in the capture's folder, and its row count."""


@dataclass(frozen=True)
class Draft:
    connection: DuckDBPyConnection
    evaluator: Evaluator
    """That of one capture."""
    path: Path
    stamp: str
    format: Format = "csv"
    gzip: bool = False

    def copy(self, template: str, copy_options: str, **options: object) -> int:
        query = self.evaluator.select(template, **options)
        copy = f"COPY (\n{query}\n) TO {literal(self.path)} ({copy_options})"
        return int(self.connection.execute(copy).fetchall()[0][0])

    def texts(self, template: str, row_count: str = "1") -> Drafted:
        """For a template that gives the `path` and the `text` of each file."""
        query = f"SELECT path, text, {row_count} FROM (\n{self.evaluator.select(template)}\n)"
        files = self.connection.execute(query)
        while file := files.fetchone():
            self.path.write_bytes(file[1].encode())
            yield file[0], file[2]
