"""The reports of one `OPPROF_*` folder, from files to rows for the raw tables."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import (
    CaptureFile,
    Decoded,
    Issue,
    Reading,
    Rows,
    Target,
    fingerprint,
)
from opprof.etl.sources.charts import Charts, Kind, text
from opprof.etl.sources.kernel_code.listings import decode_listings
from opprof.etl.sources.msprof_op.folders import natural_order
from opprof.etl.sources.msprof_op.options import unused_options
from opprof.etl.sources.op_reports import layouts
from opprof.etl.sources.op_reports.chart_cells import cells_of, launch_of
from opprof.etl.sources.op_reports.forms import (
    BLOCK_COLUMNS,
    CHARTS,
    INFO,
    NO_LAUNCH_REASON,
    REPORTS,
    metric_columns,
)
from opprof.etl.sources.source import Group, Options
from opprof.etl.sources.text.dialects import first_rows, plain_name
from opprof.etl.sources.text.tables import header_of, read_apart, read_numbers, read_table
from opprof.etl.wording import listed

_MOST_DEVICES = 1024
_USED_OPTIONS = {"soc_version", "cores", "kernel_name", "core_id"}
_IDENTIFYING_COLUMNS = {plain_name(name) for name in ("Op Name", "Task Duration(us)", "Pid")}
_IDENTIFYING_ROWS = 3
_NUMBER = re.compile(r"([\d.,\s]+)([eE][+-]?\d+)?")


class OperatorReports:
    def __init__(self, group: Group, options: Options) -> None:
        self.root, self._options = group.root, options
        self._top = group.root.parent if group.root in group.forms else group.root
        self.files: list[CaptureFile] = []
        self._folders: dict[Path, list[CaptureFile]] = defaultdict(list)
        for path, form in sorted(group.forms.items(), key=_order):
            name = path.relative_to(self._top).as_posix()
            file = CaptureFile(path, name, path.stat().st_size, len(self.files), 0, form=form)
            if form == CHARTS and self._folders[path.parent]:
                # Beside the reports it adds only the chip and the code.
                file.form = None
            self.files.append(file)
            self._folders[path.parent].append(file)
        self._infos = [file for file in self.files if file.form == INFO]
        self._reports = [file for file in self.files if file.form in REPORTS[1:]]
        self.fingerprints = self._fingerprints()
        most_launches = sum(file.size for file in self._infos) + len(self.files)
        self.key_count = max(most_launches, _MOST_DEVICES)

    def decode(self) -> Iterator[Decoded]:
        headers = {file.file_id: header_of(file.path) for file in self._reports}
        known = metric_columns()
        read = {
            file_id: [known[name] for name in map(plain_name, header) if name in known]
            for file_id, header in headers.items()
        }
        yield Rows(layouts.FILES.name, list(self._file_rows(read)))
        names = sorted({name for header in read.values() for name in header})
        yield Reading(lambda target: self._read(target, names))
        for file in self.files:
            if file.form in (CHARTS, None):
                yield from self._decode_charts(file)

        ids = set(map(plain_name, BLOCK_COLUMNS))
        found = {name for header in headers.values() for name in header if name}
        if unread := sorted(name for name in found if plain_name(name) not in {*known, *ids}):
            message = f"opprof does not know the column(s) {listed(unread, 4)}."
            yield Issue("info", "columns_not_read", message)
        yield from unused_options(self._options, _USED_OPTIONS)

    def _decode_charts(self, file: CaptureFile) -> Iterator[Decoded]:
        charts, own = Charts(file.path), {"file_id": file.file_id}
        described = charts.document(Kind.LAUNCH)
        yield Rows(layouts.CHART_CHIPS.name, [{**own, "soc": text(described.get("soc"))}])
        if file.form:
            yield Rows(layouts.LAUNCHES.table, [{**own, "row_index": 0, **launch_of(described)}])
            cells = [{**own, **cell} for cell in cells_of(charts, described)]
            yield Rows(layouts.CHART_CELLS.name, cells)
        yield from decode_listings(charts, file, self._path_of(file.path.parent))
        yield from charts.issues(file.relative_path)

    def _path_of(self, folder: Path) -> str:
        return folder.relative_to(self._top).as_posix()

    def _file_rows(self, headers: Mapping[int, list[str]]) -> Iterator[dict[str, object]]:
        for number, (folder, files) in enumerate(self._folders.items()):
            for file in files:
                yield {
                    "file_id": file.file_id,
                    "folder_number": number,
                    "path": self._path_of(folder),
                    "report": (file.form or CHARTS).removeprefix("csv/"),
                    "headers": " ".join(headers.get(file.file_id, ())),
                }

    def _read(self, target: Target, names: list[str]) -> Iterator[Decoded]:
        yield from read_table(target, self._infos, layouts.LAUNCHES)

        def read_cells(files: list[CaptureFile]) -> Iterable[Decoded]:
            read_numbers(target, files, layouts.CELLS.name, names)
            return ()

        refused = [
            each for each in read_apart(self._reports, read_cells) if isinstance(each, Issue)
        ]
        yield from refused
        lost = {issue.path for issue in refused}
        left = [file for file in self._reports if file.relative_path not in lost]
        yield from read_apart(left, lambda files: read_table(target, files, layouts.BLOCKS))

    def _fingerprints(self) -> list[int]:
        """Two launches can last equally long, but their counts differ.

        So those that have no counts are known only all together.
        """
        counted, others = [], []
        for info, *rest in self._folders.values():
            if info.form == CHARTS:
                counted.append(_chart_fingerprint(info.path))
                continue
            reports = [file for file in rest if file.form]
            launches = _values(info.path, _IDENTIFYING_COLUMNS)
            counts = _values(reports[0].path, set(metric_columns())) if reports else []
            if launches and counts:
                counted.append(fingerprint("operator reports", launches, counts))
            else:
                others += launches
        if not counted and not others:
            raise CaptureError(f"{self._infos[0].path} has no row, so it describes no launch.")
        return list(dict.fromkeys(counted)) or [fingerprint("operator reports", others)]


def _order(file: tuple[Path, str]) -> tuple[list[str | int], int]:
    return natural_order(file[0].parent.as_posix()), [*REPORTS, CHARTS].index(file[1])


def _chart_fingerprint(path: Path) -> int:
    """Its description of the launch has the time of every block."""
    described = Charts(path).document(Kind.LAUNCH)
    if not text(described.get("name")):
        raise CaptureError(f"{path} {NO_LAUNCH_REASON}")
    return fingerprint("operator charts", sorted(described.items()))


def _values(path: Path, names: set[str]) -> list[list[tuple[str, str]]]:
    """Some of its first rows' cells, in a form that saving it from a spreadsheet leaves alone."""
    rows = first_rows(path, _IDENTIFYING_ROWS)
    return [sorted((name, _value(row[name])) for name in names & row.keys()) for row in rows]


def _value(cell: str) -> str:
    """Of a number, its significant digits."""
    number = _NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", number[1]).strip("0") if number else cell.replace("N/A", "NA")
