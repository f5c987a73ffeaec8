"""What the vendor's parser left beside a `dump/`. It gives away what the dump does not store."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path

from opprof.etl.sources.charts import NAME, Charts, Kind
from opprof.etl.sources.msprof_op.folders import files_in
from opprof.etl.sources.msprof_op.metrics import REPORT_GROUPS

_REPORT = re.compile(rf"(OpBasicInfo|{'|'.join(REPORT_GROUPS)})(_\d{{17}})?\.csv")
_TELLING_COLUMNS = {
    "OpBasicInfo": re.compile(r".+"),
    "PipeUtilization": re.compile(r"ai[cv]_(time|scalar_time|scalar_ratio)\b.*"),
    "Memory": re.compile(r"(ai[cv]_time|ai[cv]_main_mem_read_bw|read_main_memory|GM_to_).*"),
}
_TELLING_ROWS = 6
_CHART_GROUPS = {Kind.OCCUPANCY: "Occupancy", Kind.ROOFLINE: "Roofline"}


class VendorFiles:
    def __init__(self, folder: Path, info: Mapping[str, str]) -> None:
        """They are passed over if `info`, from op_basic_info.txt, is of another launch."""
        self._files: dict[str, Path] = {}
        with suppress(OSError):
            self._files = files_in(folder)
        named = ((_REPORT.fullmatch(name), path) for name, path in self._files.items())
        self.reports = {name[1]: path for name, path in named if name}
        stated = self.first_row("OpBasicInfo")
        self.are_foreign = any(
            key in info and stated.get(key, info[key]).lstrip("'") != info[key].lstrip("'")
            for key in ("Op Name", "Pid")
        )
        if self.are_foreign:
            self._files, self.reports = {}, {}

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(group for group in REPORT_GROUPS if group in self.reports)

    def first_row(self, report: str) -> dict[str, str]:
        headers, *rows = self._first_rows(report) or [[]]
        cells = rows[0][: len(headers)] if rows else []
        return dict(zip_longest(headers, cells, fillvalue="NA"))

    def telling_cells(self) -> Iterator[tuple[str, int, str, str]]:
        """The report, row, header and text of the few cells that SQL works settings out from."""
        for report, is_telling in _TELLING_COLUMNS.items():
            headers, *rows = self._first_rows(report) or [[]]
            telling = [at for at, header in enumerate(headers) if is_telling.fullmatch(header)]
            for number, row in enumerate(rows):
                for at in telling:
                    if at < len(row) and row[at] not in ("NA", "N/A", ""):
                        yield report, number, headers[at], row[at]

    @cached_property
    def chart_groups(self) -> set[str] | None:
        """Which of Occupancy and Roofline `visualize_data.bin` has, if it is there and whole."""
        with suppress(KeyError, OSError):
            charts = Charts(self._files[NAME])
            if charts.blocks and not charts.damage:
                return {group for kind, group in _CHART_GROUPS.items() if kind in charts.kinds}
        return None

    def _first_rows(self, report: str) -> list[list[str]]:
        """A report that cannot be read is only evidence that is missing."""
        with (
            suppress(KeyError, OSError, csv.Error),
            self.reports[report].open(encoding="utf-8-sig", errors="replace", newline="") as file,
        ):
            return list(islice(filter(None, csv.reader(file)), 1 + _TELLING_ROWS))
        return []
