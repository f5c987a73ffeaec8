"""The files that `export` can write."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Format = Literal["csv", "json", "parquet"]
Arrows = Literal["host_to_device", "acl_to_npu"]

_TABLE_OPTIONS = {
    "csv": "FORMAT csv, HEADER true, NULLSTR 'N/A'",
    "json": "FORMAT json, ARRAY true",
    "parquet": "FORMAT parquet",
}


@dataclass(frozen=True)
class Report:
    """A table, in the chosen format."""

    name: str

    @property
    def template(self) -> str:
        return f"export.{self.name}"

    def file_name(self, stamp: str, format: Format) -> str:
        return f"{self.name}_{stamp}.{format}"

    def copy_options(self, format: Format) -> str:
        return _TABLE_OPTIONS[format]


@dataclass(frozen=True)
class Trace(Report):
    """A JSON array, from a template that gives each event's text."""

    def file_name(self, stamp: str, format: Format) -> str:
        return f"msprof_{stamp}.json"

    def copy_options(self, format: Format) -> str:
        # The CSV writer only joins the lines. FORCE_QUOTE spares it the search for what to quote.
        return (
            "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', FORCE_QUOTE *, "
            "PREFIX '[\n', NEW_LINE ',\n', SUFFIX '\n]\n'"
        )


REPORTS = (
    Report("op_summary"),
    Report("op_statistic"),
    Report("task_time"),
    Report("api_statistic"),
    Report("communication_statistic"),
    Report("l2_cache"),
    Trace("trace"),
)
