"""The one writer of a load. It adds each capture in a transaction, in the order they were found."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.database.connection import transaction
from opprof.etl.database.inspection import CaptureInfo, describe_capture
from opprof.etl.database.schema import bring_up_to_date
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.errors import CaptureError
from opprof.etl.loading.identity import earlier_copy, no_less_whole, require_same
from opprof.etl.loading.merging import captures_in
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.storing import blamed_on, store
from opprof.etl.progress import Progress
from opprof.etl.sources.capture import Recording
from opprof.etl.sources.discovery import Found, raw_tables

Status = Literal["loaded", "replaced", "unchanged"]


@dataclass(frozen=True)
class LoadedCapture:
    status: Status
    capture: CaptureInfo


@dataclass(frozen=True)
class LoadResult:
    db: Path
    captures: list[LoadedCapture]
    warnings: list[str]
    """About the database and the paths. A capture's own are in its `issues`."""
    skipped: list[str]
    """The paths that look like a capture or a part of one, and were not read."""


@dataclass(frozen=True)
class Loader:
    connection: DuckDBPyConnection
    options: LoadOptions
    result: LoadResult
    failures: list[str]

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        """One bad capture does not stop the others."""
        try:
            yield
        except CaptureError as error:
            self.failures.append(str(error))

    def add(self, place: Found, progress: Progress) -> None:
        connection, options = self.connection, self.options
        with self.noting_failure(), blamed_on(place):
            capture = place.open(options.for_operators)
            self._admit(
                capture,
                options.run_of(place),
                options.stored_with(capture),
                lambda number: store(connection, place, capture, options, number, progress),
            )

    def merge(self, source: Path, progress: Progress) -> None:
        with transaction(self.connection):
            upgraded = bring_up_to_date(self.connection, default_catalogue(), raw_tables())
        self.result.warnings.extend(upgraded.warnings)
        with captures_in(self.connection, source, self.options) as captures:
            for done, capture in enumerate(captures):
                progress(f"Adding {capture.root.name}", done / len(captures))
                with self.noting_failure():
                    copy = partial(capture.copy, self.connection)
                    self._admit(capture, capture.run, capture.options, copy)

    def loaded_fingerprints(self) -> frozenset[int]:
        """Of the captures that this load leaves as they are."""
        rows = self.connection.sql("SELECT unnest(fingerprints) FROM opprof_raw.captures")
        return frozenset(() if self.options.replace else (row[0] for row in rows.fetchall()))

    def _admit(
        self, capture: Recording, run: str, options: dict[str, object], write: Callable[[int], None]
    ) -> None:
        """`write` adds the capture's rows, given its place in the order of loading."""
        connection, capture_id = self.connection, capture.fingerprints[0]
        status: Status
        with transaction(connection):
            upgraded = bring_up_to_date(connection, default_catalogue(), raw_tables())
            earlier = earlier_copy(connection, capture)
            if not earlier:
                status = "loaded"
                last = connection.sql("SELECT max(load_number) FROM opprof_raw.captures")
                write((last.fetchall()[0][0] or 0) + 1)
            elif self.options.replace:
                status = "replaced"
                with no_less_whole(connection, earlier, capture):
                    raw.delete_capture(connection, earlier.capture_id)
                    write(earlier.load_number)
            else:
                status, capture_id = "unchanged", earlier.capture_id
                require_same(connection, earlier, capture, run, options)
            described = describe_capture(connection, capture_id)
            if self.options.strict:
                _require_whole(described)
        # A checkpoint rewrites the end of every table, so the captures that follow share theirs.
        connection.execute("SET checkpoint_threshold = '256MB'")
        self.result.captures.append(LoadedCapture(status, described))
        self.result.warnings.extend(upgraded.warnings)


def _require_whole(capture: CaptureInfo) -> None:
    if losses := [issue for issue in capture.issues if issue.severity == "data_loss"]:
        first = f"{losses[0].path}: {losses[0].message}" if losses[0].path else losses[0].message
        raise CaptureError(
            f"{capture.path} has lost data in {len(losses)} place(s). {first} "
            "Leave out --strict to load what is there."
        )
