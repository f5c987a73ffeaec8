"""Writing the files of an export, each to a draft that is then put in place."""

from __future__ import annotations

import filecmp
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.database.filling import in_batches
from opprof.etl.database.limits import Limits
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.runners import Runner, side_by_side
from opprof.etl.exports.batch import Batch, UnlikeError
from opprof.etl.exports.cluster_trace import ClusterTraces
from opprof.etl.exports.destination import InputFiles, require_no_capture
from opprof.etl.exports.draft import Draft, Drafted
from opprof.etl.exports.empty_trace import why_nothing_is_left
from opprof.etl.exports.msprof_output import OUTPUT_REPORTS
from opprof.etl.exports.options import ExportOptions, Format
from opprof.etl.exports.parsed_files import (
    require_no_parsed_file,
    require_no_parsed_files,
    require_no_stale_databases,
)
from opprof.etl.exports.reports import CLUSTER_TRACE, REPORTS, LaunchReport, VendorReport
from opprof.etl.exports.selection import KeptRun, Selection
from opprof.etl.exports.view_files import write_view
from opprof.etl.files import put_in_place
from opprof.etl.progress import Progress, part_of
from opprof.etl.wording import listed

MOST_EVENTS_FOR_VIEWERS = 4_000_000
"""About a gigabyte of JSON. A browser gives a page two to four."""


@dataclass(frozen=True)
class ExportedFile:
    capture_id: int | None
    """None for a view or a cluster trace, because these files can cover many captures."""
    report: str
    path: Path
    row_count: int


@dataclass(frozen=True)
class ExportResult:
    output: Path
    files: list[ExportedFile]
    """The files that were written. No file is written for a report without rows."""
    warnings: list[str]


@dataclass(frozen=True)
class _Place:
    """A row of `export.folders`."""

    capture_id: int
    sources: list[str]
    size_bytes: int
    layouts: list[str]
    folder: str
    stamp: str

    def files(self, reports: Iterable[VendorReport], format: Format) -> dict[str, VendorReport]:
        """Its reports by their files. Some files, such as a GPU's one trace, have two names."""
        own = (report for report in reports if report.layout in self.layouts)
        return {report.file_name(self.stamp, format): report for report in own}


@dataclass(frozen=True)
class Exporter:
    connection: DuckDBPyConnection
    limits: Limits
    options: ExportOptions
    gzip: bool
    scratch: Path
    """On the same disk as the output, so that a finished file can be moved into place."""
    result: ExportResult
    inputs: InputFiles
    kept: KeptRun | None

    def write_reports(self, chosen: Selection, progress: Progress) -> None:
        if not chosen.reports:
            return
        places = [_Place(**row) for row in Evaluator(self.connection).rows("export.folders")]
        if self.kept:
            places = [place for place in places if place.capture_id in self.kept.capture_ids]
        for place in places:
            folder = self.result.output / place.folder
            require_no_capture(folder)
            tables = {
                folder / name: partial(self._is_as_written, place, report, folder / name)
                for name, report in place.files((*REPORTS, *OUTPUT_REPORTS), "csv").items()
                # `InputFiles` guards the reports of `msprof op`.
                if not isinstance(report, LaunchReport)
            }
            require_no_parsed_files(folder, place.stamp, tables)
            if not chosen.has_sqlite:
                require_no_stale_databases(folder, place.stamp)
        batches = list(_batches(places))
        with side_by_side(self.connection, self.limits.statements_at_once) as runner:
            for index, batch in enumerate(batches):
                reports = list(batch[0].files(chosen.reports, self.options.format).values())
                self._write(runner, batch, reports, part_of(progress, index, len(batches)))
        self._sort_files(places, chosen.reports)
        self.result.warnings.extend(self._why_unwritten(chosen.named, places))

    def write_cluster_traces(self, clusters: ClusterTraces, progress: Progress) -> None:
        for name, event_count in clusters.drafts(self._draft, progress):
            path = self.result.output / name
            self._keep(ExportedFile(None, CLUSTER_TRACE, path, event_count), self._draft)
            self._warn_if_too_large(self.result.files[-1], "--window, --steps, --ranks or --lanes")
        self.result.warnings.extend(clusters.warnings)

    def write_views(self, views: dict[str, str], progress: Progress) -> None:
        # Unlike the reports, views are written for a planner that chooses the order of joins.
        self.connection.execute("RESET disabled_optimizers")
        for done, (name, view) in enumerate(views.items()):
            progress(f"Writing {name}", done / len(views))
            rows = self.kept.rows_of(self.connection, name, view) if self.kept else view
            row_count = write_view(self.connection, rows, self.options.format, self._draft)
            path = self.result.output / f"{name}.{self.options.format}"
            require_no_parsed_file(path)
            self._keep(ExportedFile(None, name, path, row_count), self._draft)

    def _is_as_written(self, place: _Place, report: VendorReport, path: Path) -> bool:
        alone = Batch(Runner(self.connection), [place.capture_id], place.sources, ExportOptions())
        alone.copy(report.template, place.capture_id, self._draft, report.copy_options("csv"))
        alone.close()
        return filecmp.cmp(self._draft, path, shallow=False)

    def _why_unwritten(self, reports: list[VendorReport], places: list[_Place]) -> Iterator[str]:
        """A trace that a cut leaves nothing of has said so itself."""
        written = {(file.report, file.capture_id) for file in self.result.files}
        traces = {report.name for report in reports if report.takes_cut}
        for name in dict.fromkeys(report.name for report in reports if report.name not in traces):
            layouts = {report.layout for report in reports if report.name == name}
            lacking = [place for place in places if (name, place.capture_id) not in written]
            if empty := [place.folder for place in lacking if layouts & {*place.layouts}]:
                yield f"{name} is not written for {listed(empty)}: there is no data for it."
            if places and not any({*layouts, "gpu"} & {*place.layouts} for place in places):
                yield f"{name} is not written: this report needs another kind of capture."
            if gpus := [place.folder for place in lacking if "gpu" in place.layouts]:
                yield (
                    f"{name} is not written for {listed(gpus)}: Ascend reports are not available "
                    "for a GPU capture. Export its trace, or a view such as kernels."
                )

    def _write(
        self, runner: Runner, places: list[_Place], reports: list[VendorReport], progress: Progress
    ) -> None:
        """The reports that these captures cannot share are left to smaller groups of them."""
        by_id = {place.capture_id: place for place in places}
        batch = Batch(runner, list(by_id), places[0].sources, self.options)
        batch.look_into(default_catalogue().needed_tables(report.template for report in reports))
        begun: list[tuple[int, VendorReport, Draft, Drafted]] = []
        left: dict[tuple[int, ...], list[VendorReport]] = defaultdict(list)
        # The trace takes longest.
        for done, report in enumerate(sorted(reports, key=lambda report: not report.takes_cut)):
            progress(f"Writing the reports of {places[0].folder}", done / len(reports) / 2)
            try:
                if self._has_file(batch, places, report):
                    for place in places:
                        draft = self._draft_of(batch, place, len(begun))
                        begun.append((place.capture_id, report, draft, report.drafts(draft)))
            except UnlikeError as unlike:
                for group in unlike.groups:
                    left[tuple(group)].append(report)
        for done, (capture_id, report, draft, drafted) in enumerate(begun):
            doing = f"Writing {report.name} of {by_id[capture_id].folder}"
            progress(doing, (1 + done / len(begun)) / 2)
            self._keep_all(by_id[capture_id], report, draft, drafted)
        batch.close()
        for ids, own in left.items():
            alike = [by_id[capture_id] for capture_id in ids]
            self._write(runner, alike, own, lambda doing, _: progress(doing, 1))

    def _has_file(self, batch: Batch, places: list[_Place], report: VendorReport) -> bool:
        if batch.is_skipped(report.template):
            return False
        cut = self.options.cut if report.takes_cut else None
        if len(places) > 1 and (cut or not default_catalogue().header(report.template).is_split):
            raise UnlikeError([[place.capture_id] for place in places])
        if cut and (why := why_nothing_is_left(batch, cut)):
            self.result.warnings.append(f"No trace is written for {places[0].folder}: {why}.")
            return False
        return True

    def _draft_of(self, batch: Batch, place: _Place, number: int) -> Draft:
        path = self.scratch / f"report_{number}"
        return Draft(batch, place.capture_id, path, place.stamp, self.options.format, self.gzip)

    def _keep_all(
        self, place: _Place, report: VendorReport, draft: Draft, drafted: Drafted
    ) -> None:
        for name, row_count in drafted:
            path = self.result.output / place.folder / name
            if report.has_common_name:
                require_no_parsed_file(path)
            self._keep(ExportedFile(place.capture_id, report.name, path, row_count), draft.path)
            if report.smaller_with:
                self._warn_if_too_large(self.result.files[-1], report.smaller_with)

    def _keep(self, file: ExportedFile, draft: Path) -> None:
        if original := self.inputs.in_place_of(file.path, file.capture_id, file.report):
            self.result.files.append(replace(file, path=original))
            return
        file.path.parent.mkdir(parents=True, exist_ok=True)
        put_in_place(draft, file.path)
        self.result.files.append(file)

    def _sort_files(self, places: list[_Place], reports: list[VendorReport]) -> None:
        """As if they had been written one at a time."""
        order: dict[tuple[int | None, str], int] = {}
        for place in places:
            for report in place.files(reports, self.options.format).values():
                order.setdefault((place.capture_id, report.name), len(order))
        self.result.files.sort(key=lambda file: order[file.capture_id, file.report])

    def _warn_if_too_large(self, trace: ExportedFile, options: str) -> None:
        if trace.row_count > MOST_EVENTS_FOR_VIEWERS:
            self.result.warnings.append(
                f"{trace.path} has {trace.row_count:,} events, which is more than a browser can "
                f"open. Make it smaller with {options}."
            )

    @property
    def _draft(self) -> Path:
        return self.scratch / "report"


def _batches(places: list[_Place]) -> Iterator[list[_Place]]:
    def kind(place: _Place) -> tuple[list[str], list[str]]:
        return place.sources, place.layouts

    for _, alike in groupby(sorted(places, key=kind), kind):
        yield from in_batches(alike, size_of=lambda place: place.size_bytes)
