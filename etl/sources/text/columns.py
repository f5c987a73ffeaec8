"""Declarations of what is read from a text file. The raw table follows from them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table

Type = Literal["text", "integer", "number", "us", "instant"]
"""`us` is a time or a duration in microseconds, which is stored in whole nanoseconds.

So is an `instant`, which counts from the epoch, and so has more digits than a spreadsheet keeps.
"""

_STORED_AS = {"text": "S1", "integer": "i8", "number": "f8", "us": "i8", "instant": "i8"}


class Column(NamedTuple):
    name: str
    type: Type
    spellings: tuple[str, ...]
    """Its headers in a CSV file, or its keys in an event, such as `args.Task Id`."""

    def converted(self, text: str) -> str:
        """SQL for its value, from SQL for its text. What is no number becomes NULL."""
        return {
            "text": text,
            "integer": f"TRY_CAST({text} AS BIGINT)",
            "number": f"TRY_CAST({text} AS DOUBLE)",
            "us": f"TRY_CAST(TRY_CAST({text} AS DECIMAL(24, 3)) * 1000 AS BIGINT)",
        }["us" if self.type == "instant" else self.type]


def column(name: str, type: Type, *spellings: str) -> Column:
    return Column(name, type, spellings or (name,))


@dataclass(frozen=True)
class TextLayout:
    """Nothing else of a file is stored."""

    table: str
    doc: str
    columns: tuple[Column, ...]

    @property
    def raw_table(self) -> Table:
        # It imports numpy, which the search for captures does without.
        from opprof.etl.sources.records.layout import CAPTURE_ID, FILE_ID, Field, Table

        row_index = Field("row_index", "i8", 0, "Its place in the file, from 0.")
        fields = (Field(c.name, _STORED_AS[c.type], 0, c.spellings[0]) for c in self.columns)
        return Table(self.table, self.doc, (CAPTURE_ID, FILE_ID, row_index, *fields))
