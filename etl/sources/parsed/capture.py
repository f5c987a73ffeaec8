"""A capture's parsed files, from the best of them to rows for the raw tables."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import (
    CaptureFile,
    Decoded,
    Issue,
    Reading,
    Target,
    file_fingerprints,
)
from opprof.etl.sources.parsed import forms, layouts, sqlite_layouts
from opprof.etl.sources.parsed.communication import read_communication
from opprof.etl.sources.parsed.databases import LEAST_ROW_BYTES, read_database
from opprof.etl.sources.parsed.documents import documents_in, keep_listed_settings, rows_of
from opprof.etl.sources.source import Group
from opprof.etl.sources.text.tables import header_of, read_numbers, read_table
from opprof.etl.sources.text.traces import most_events, read_events
from opprof.etl.sources.torch_npu.metadata import read_documents

_LEAST_KEYS = 1024
_LEAST_LINE_BYTES = 8
_COUNTS_IF = {
    layouts.EVENTS.table: "phase <> 'M'",
    layouts.COLLECTIVE_TIMES.table: "start_ns > 0",
    layouts.OPS.table: "(start_ns IS NOT NULL OR bare_start NOT ILIKE '%e%')",
}


class ParsedCapture:
    def __init__(self, group: Group) -> None:
        self.root = group.root
        self._folder = group.root if group.root.is_dir() else group.root.parent
        self._completes = group.completes is not None
        self._unreadable = [path for path, form in group.forms.items() if form == forms.UNREADABLE]
        self.files: list[CaptureFile] = []
        self.key_count = _LEAST_KEYS
        for path in _needed(group):
            self._add_file(path, group.forms[path])
        self.fingerprints = file_fingerprints(self.files)
        # Or else the capture that it completes reads them.
        is_described = group.root.is_dir() and group.completes != group.root
        self._documents = documents_in(group.root) if is_described else {}
        for document in self._documents.values():
            self._add_file(document.path, None)

    def decode(self) -> Iterator[Decoded]:
        for path in self._unreadable:
            yield Issue.unreadable(self._relative(path), forms.why_unreadable(path))
        yield from rows_of(self._documents, self.files)
        yield Reading(self._read_all)

    def _add_file(self, path: Path, form: str | None) -> None:
        """Its `stream_offset` is the first of the indexes that its rows have."""
        size, offset = path.stat().st_size, self.key_count
        file = CaptureFile(path, self._relative(path), size, len(self.files), offset, form=form)
        self.files.append(file)
        least_bytes = LEAST_ROW_BYTES if form and form.startswith("sqlite") else _LEAST_LINE_BYTES
        self.key_count += most_events(file) if form == forms.TRACE else size // least_bytes + 1

    def _relative(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()

    def _read_all(self, target: Target) -> Iterator[Decoded]:
        """A table or a document that is refused costs only itself, if another file has work."""
        refusals, has_work = [], False
        for file in filter(lambda file: file.form, self.files):
            try:
                yield from self._read(target, file)
                has_work |= file.form in forms.WITH_WORK or self._completes
            except CaptureError as error:
                # A part of these may be stored already.
                if not str(file.form).startswith(("csv", "json")):
                    raise
                refusals.append((file, error))
        for file, refusal in refusals:
            if not has_work:
                raise refusal
            message = str(refusal).replace(f"{self._folder}{os.sep}", "")
            yield Issue(
                "data_loss",
                "file_unreadable",
                f"The file was skipped. {message}",
                file.relative_path,
            )
        if not self._completes:
            _require_one_recording(target, self.root)
        elif self._records_host() and not _has_rows(
            target, ["parsed_events", "sqlite_pytorch_api"]
        ):
            message = "Neither a FRAMEWORK folder nor the parsed files have the operators."
            yield Issue("data_loss", "framework_missing", message, self.files[0].relative_path)

    def _records_host(self) -> bool:
        return not read_documents(self._folder)[0].lacks_mindspore_activity("CPU")

    def _read(self, target: Target, file: CaptureFile) -> Iterator[Decoded]:
        form = str(file.form)
        if form == forms.TRACE and self._completes:
            yield from read_events(target, file, layouts.EVENTS, layouts.FRAMEWORK_EVENTS)
        elif form == forms.TRACE:
            kept, readings = layouts.KEPT_EVENTS, layouts.READINGS.table
            yield from read_events(target, file, layouts.EVENTS, kept, readings=readings)
        elif form == forms.ANALYSIS_DB:
            yield from read_database(target, file, sqlite_layouts.OF_ANALYSIS)
        elif form in forms.TIMELINES:
            whole = (*sqlite_layouts.OF_TIMELINE, *sqlite_layouts.sampled_tables())
            tables = sqlite_layouts.OF_FRAMEWORK if self._completes else whole
            yield from read_database(target, file, tables)
            keep_listed_settings(target, file)
        elif form in (forms.COLLECTIVES, forms.LINKS):
            yield from read_communication(target, file)
        else:
            yield from read_table(target, file, layouts.TABLES[form])
        if form == forms.OPS:
            names = [name for name in header_of(file.path) if layouts.is_counter(name)]
            read_numbers(target, file, layouts.OP_COUNTERS.table, names)


def _needed(group: Group) -> list[Path]:
    """Of each form the best file and its other slices, unless a better form has all that it has."""
    first: dict[str, Path] = {}
    for path, form in group.forms.items():
        first.setdefault(forms.TRACE if form in forms.TIMELINES else form, path)
    spared = {forms.UNREADABLE}
    if forms.TRACE in first:
        spared.add(forms.TASKS)
        if group.forms[first[forms.TRACE]] == forms.FRAMEWORK_DB:
            spared.update(forms.WITH_MEMORY)
    if {forms.COLLECTIVES, forms.LINKS, forms.STEP_TOTALS} <= first.keys():
        spared.add(forms.ANALYSIS_DB)
    elif forms.ANALYSIS_DB in first:
        spared.update((forms.COLLECTIVES, forms.LINKS, forms.STEP_TOTALS))
    kept = {
        (group.forms[path], _series(path)) for form, path in first.items() if form not in spared
    }
    return [path for path, form in group.forms.items() if (form, _series(path)) in kept]


def _series(path: Path) -> str:
    """What the slices of a file share, and its parts for each device or iteration."""
    return re.sub(
        r"\d+", "", path.relative_to(path.parents[min(2, len(path.parents) - 1)]).as_posix()
    )


def _has_rows(target: Target, tables: Iterable[str]) -> bool:
    tests = (
        f"EXISTS (FROM opprof_raw.{table} WHERE capture_id = {target.capture_id}"
        f" AND {_COUNTS_IF.get(table, 'true')})"
        for table in tables
    )
    return bool(target.connection.sql(f"SELECT {' OR '.join(tests)}").fetchall()[0][0])


def _require_one_recording(target: Target, root: Path) -> None:
    if not _has_rows(target, layouts.TIMED + sqlite_layouts.TIMED):
        raise CaptureError(f"{root} has no task, call or operator with a time.")
    ((program_count,),) = target.connection.sql(f"""
        SELECT count(DISTINCT pid) FROM opprof_raw.{layouts.EVENTS.table}
        WHERE capture_id = {target.capture_id} AND name = 'process_name' AND value LIKE '%CANN%'
    """).fetchall()
    if program_count > 1:
        raise CaptureError(
            f"{root} combines the traces of {program_count} processes. Load the original files of "
            "each process instead."
        )
