"""Which rows of a database a template sees."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from opprof.etl.engine.catalogue import Catalogue
from opprof.etl.engine.templates import SCHEMAS, layer_of, qualified


class Scope(Protocol):
    def relation(self, name: str, catalogue: Catalogue) -> str | None:
        """The SQL that reads it from the database, or None if its template must be evaluated."""

    def lacks(self, source: str) -> bool:
        """Whether no capture in the scope has rows of this source."""

    def keeps(self, name: str, catalogue: Catalogue) -> bool:
        """Whether a view is worked out once, into a temporary table."""


class WholeDatabase:
    """Every capture, through the views that the database has."""

    def relation(self, name: str, catalogue: Catalogue) -> str | None:
        is_held = layer_of(name) in ("raw", "data", "user") or name in catalogue.held
        return qualified(name) if is_held else None

    def lacks(self, source: str) -> bool:
        return False

    def keeps(self, name: str, catalogue: Catalogue) -> bool:
        return False


@dataclass(frozen=True)
class Captures:
    """Some captures, at a cost that the others do not change.

    DuckDB does not push a filter through every window and ASOF join. So views are written out in
    full, with the filter on every table.
    """

    ids: Sequence[int]
    sources: Collection[str] | None = None
    """None stands for all."""

    def relation(self, name: str, catalogue: Catalogue) -> str | None:
        layer = layer_of(name)
        if layer == "data":
            return qualified(name)
        if layer != "raw" and not (layer in SCHEMAS and _is_table(name, catalogue)):
            return None
        table = f"{qualified(name)} AS every WHERE every.capture_id"
        if self._has_real_ids:
            return f"(FROM {table} IN ({', '.join(map(str, self.ids))}))"
        return f"(SELECT * REPLACE (0::TINYINT AS capture_id) FROM {table} = {self._only_id})"

    def lacks(self, source: str) -> bool:
        return self.sources is not None and source not in self.sources

    def keeps(self, name: str, catalogue: Catalogue) -> bool:
        return False

    @property
    def _has_real_ids(self) -> bool:
        """The id leads the key of every sort and join, so a lone capture gets one of a byte."""
        return len(self.ids) > 1

    @property
    def _only_id(self) -> str:
        return str(self.ids[0]) if self.ids else "NULL"

    def with_real_ids(self, query: str) -> str:
        real = "capture_id" if len(self.ids) != 1 else self._only_id
        return f"SELECT * REPLACE ({real}::BIGINT AS capture_id) FROM (\n{query}\n)"


class WholeJobs(Captures):
    """All captures of some jobs. What compares them is worked out once."""

    def keeps(self, name: str, catalogue: Catalogue) -> bool:
        return is_comparison(name, catalogue)

    @property
    def _has_real_ids(self) -> bool:
        return True


def is_comparison(name: str, catalogue: Catalogue) -> bool:
    """Whether it is a derived view that compares captures, and so is too dear to repeat."""
    return layer_of(name) == "derived" and catalogue.compares_captures(name)


def _is_table(name: str, catalogue: Catalogue) -> bool:
    header = catalogue.header(name)
    return header.storage == "stored" and not header.into
