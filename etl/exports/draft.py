"""The scratch file that each report is written to, before it is put in place."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from opprof.etl.exports.batch import Batch
from opprof.etl.exports.options import Format

Drafted = Iterator[tuple[str, int]]
"""For each file, while the draft holds it: its name in the capture's folder, and its row count."""


@dataclass(frozen=True)
class Draft:
    evaluator: Batch
    """It has other captures too only if the report's template is split by capture."""
    capture_id: int
    path: Path
    stamp: str
    format: Format = "csv"
    gzip: bool = False

    def copy(self, template: str, copy_options: str, **options: object) -> Future[int]:
        return self.evaluator.copy(template, self.capture_id, self.path, copy_options, **options)

    def texts(self, template: str, row_count: str = "1") -> Drafted:
        """For a template that gives the `path` and the `text` of each file."""
        query = f"SELECT path, text, {row_count} FROM (\n{self.evaluator.select(template)}\n)"
        files = self.evaluator.connection.execute(query)
        while file := files.fetchone():
            self.path.write_bytes(file[1].encode())
            yield file[0], file[2]
