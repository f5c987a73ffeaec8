"""The one writer of a load. It adds captures in transactions, in the order they were found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.database.connection import transaction
from opprof.etl.database.filling import correlate
from opprof.etl.database.inspection import CaptureInfo, describe_captures
from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import bring_up_to_date
from opprof.etl.engine.evaluator import delete_rows
from opprof.etl.engine.runners import Runner, side_by_side
from opprof.etl.errors import CaptureError
from opprof.etl.loading.identity import earlier_copy, no_less_whole, outdoes, require_same
from opprof.etl.loading.merging import Merged, StoredCapture, attached
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.storing import blamed_on, store
from opprof.etl.loading.twins import join_twins, take_options
from opprof.etl.progress import Progress, part_of
from opprof.etl.sources.capture import Recording, has_raw_data
from opprof.etl.sources.found import Found

Status = Literal["loaded", "replaced", "unchanged"]
_Outcome = tuple[int, Status]

_SPARES_THE_DATABASE = (
    *(CaptureError, OSError),
    *(duckdb.DataError, duckdb.InvalidInputException, duckdb.OperationalError),
)
"""The failures after which a transaction can be rolled back, and another begun."""


@dataclass(frozen=True)
class LoadedCapture:
    status: Status
    capture: CaptureInfo


@dataclass(frozen=True)
class LoadResult:
    db: Path
    captures: list[LoadedCapture]
    warnings: list[str]
    """Warnings about the database and the paths. The problems of a capture are in its `issues`."""
    skipped: list[str]
    """The paths that look like a capture or a part of a capture, but were not read."""


@dataclass(frozen=True)
class _Arrival:
    capture: Recording
    run: str
    options: dict[str, object]
    write: Callable[[Runner, int], None]
    """Adds the capture's rows, given its place in the order of loading."""
    is_deferred: bool = False
    """Whether `write` only registers it, so that its files are not there to compare."""


@dataclass(frozen=True)
class Loader:
    connection: DuckDBPyConnection
    options: LoadOptions
    result: LoadResult
    failures: list[str]
    is_draft: bool
    """Whether the database is new, and is thrown away unless `result` gets a capture."""
    limits: Limits

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        """One bad capture does not stop the others."""
        try:
            yield
        except CaptureError as error:
            self.failures.append(str(error))

    def add(self, places: Sequence[Found], progress: Progress) -> None:
        """In one pass. If that fails, one at a time, so that a bad capture costs only itself."""
        if len(places) > 1:
            with suppress(*_SPARES_THE_DATABASE):
                return self._decode_together(places, progress)
        for index, place in enumerate(places):
            with self.noting_failure(), blamed_on(place):
                self._decode_together([place], part_of(progress, index, len(places)))

    def merge(self, db: Path, progress: Progress) -> None:
        with transaction(self.connection):
            upgraded = bring_up_to_date(self.connection)
        self.result.warnings.extend(upgraded.warnings)
        with attached(self.connection, db, self.options) as merged:
            batches = list(merged.batches())
            for done, batch in enumerate(batches):
                progress(f"Adding {batch[0].root.name}", done / len(batches))
                if len(batch) > 1:
                    with suppress(*_SPARES_THE_DATABASE):
                        self._copy_together(merged, batch)
                        continue
                for capture in batch:
                    with self.noting_failure():
                        self._copy_together(merged, [capture])

    def loaded_fingerprints(self) -> frozenset[int]:
        """Of the captures that this load leaves as they are."""
        rows = self.connection.sql("SELECT unnest(fingerprints) FROM opprof_raw.captures")
        return frozenset(() if self.options.replace else (row[0] for row in rows.fetchall()))

    def _copy_together(self, merged: Merged, captures: Sequence[StoredCapture]) -> None:
        def complete(runner: Runner, new: list[int]) -> None:
            only_raw = captures[0].has_other_steps or merged.has_other_thresholds
            merged.copy(runner.connection, new, only_raw)
            if only_raw:
                correlate(runner, new)

        arrivals = [_Arrival(c, c.run, c.options, c.register, is_deferred=True) for c in captures]
        self._admit(arrivals, complete)

    def _decode_together(self, places: Sequence[Found], progress: Progress) -> None:
        decoding, correlating = part_of(progress, 0, 2), part_of(progress, 1, 2)
        options, arrivals = self.options, []
        for index, place in enumerate(places):
            capture = place.open(options.own(place.source))
            share = part_of(decoding, index, len(places))
            write = partial(store, place, capture, options, share)
            arrivals.append(
                _Arrival(capture, options.run_of(place), options.stored_with(place), write)
            )
        what = places[0].name if len(places) == 1 else f"{len(places)} captures"
        on_step = partial(correlating, f"Correlating {what}")
        self._admit(arrivals, partial(correlate, on_step=on_step))

    def _admit(
        self, arrivals: Sequence[_Arrival], complete: Callable[[Runner, list[int]], None]
    ) -> None:
        """All of them or none. `complete` adds the other rows of those that are new."""
        connection = self.connection
        with self._all_or_none() as runner:
            upgraded = bring_up_to_date(connection)
            new: list[int] = []
            with ExitStack() as checks:
                outcomes = [self._write(arrival, runner, new, checks) for arrival in arrivals]
                runner.finish()
                if new:
                    complete(runner, new)
            before, outcomes = self._without_twins(outcomes, new)
            described = describe_captures(connection, [capture_id for capture_id, _ in outcomes])
            if self.options.strict:
                for capture in described:
                    _require_whole(capture)
        # A checkpoint rewrites the end of every table, so the captures that follow share theirs.
        connection.execute("SET checkpoint_threshold = '256MB'")
        statuses = [status for _, status in outcomes]
        self.result.captures[:] = [*before, *map(LoadedCapture, statuses, described)]
        self.result.warnings.extend(upgraded.warnings)

    @contextmanager
    def _all_or_none(self) -> Iterator[Runner]:
        """A transaction is one connection's. An empty draft needs none, and so can use several."""
        if not self.is_draft or self.result.captures:
            with transaction(self.connection):
                yield Runner(self.connection)
            return
        try:
            with side_by_side(self.connection, self.limits.statements_at_once) as runner:
                yield runner
        except _SPARES_THE_DATABASE as error:
            try:
                delete_rows(self.connection, sorted(raw.capture_tables(self.connection)))
            except duckdb.Error:
                raise duckdb.FatalException(str(error)) from error
            raise

    def _without_twins(
        self, outcomes: list[_Outcome], new: list[int]
    ) -> tuple[list[LoadedCapture], list[_Outcome]]:
        """Joins them. The two become one outcome, also if one is among the results so far."""
        before = self.result.captures
        for joined in join_twins(self.connection, new, self.options.replace):
            both = (joined.kept_id, joined.dropped_id)
            known = [(each.capture.capture_id, each.status) for each in before] + outcomes
            so_far = [status for capture_id, status in known if capture_id in both]
            status: Status = (
                "replaced" if joined.has_changed or "replaced" in so_far else "unchanged"
            )
            if so_far.count("loaded") == len(both):
                status = "loaded"
            before = [each for each in before if each.capture.capture_id not in both]
            outcomes = [each for each in outcomes if each[0] not in both]
            outcomes.append((joined.kept_id, status))
        return before, outcomes

    def _write(
        self, arrival: _Arrival, runner: Runner, new: list[int], checks: ExitStack
    ) -> _Outcome:
        """`new` gets it if it has to be correlated, and `checks` what can be checked only then."""
        connection, capture = self.connection, arrival.capture
        earlier = earlier_copy(connection, capture)
        is_asked, is_raw = self.options.replace, has_raw_data(capture)
        # Files that another capture took in are read again, and joined to it as a twin.
        if not earlier or (
            is_asked and not is_raw and earlier.capture_id != capture.fingerprints[0]
        ):
            last = connection.sql("SELECT max(load_number) FROM opprof_raw.captures")
            arrival.write(runner, (last.fetchall()[0][0] or 0) + 1)
            new.append(capture.fingerprints[0])
            return capture.fingerprints[0], "loaded"
        in_own_batch = CaptureError(
            f"{capture.root} cannot be compared with a copy of it that is loaded in the same batch."
        )
        if earlier.capture_id in new and arrival.is_deferred:
            raise in_own_batch
        if not is_raw:
            if not outdoes(connection, earlier, capture, is_asked):
                path, options = str(capture.root), arrival.options
                is_changed = take_options(connection, earlier.capture_id, path, options, is_asked)
                return earlier.capture_id, "replaced" if is_changed else "unchanged"
        elif not is_asked:
            require_same(connection, earlier, capture, arrival.run, arrival.options)
            return earlier.capture_id, "unchanged"
        if earlier.capture_id in new:
            raise in_own_batch
        checks.enter_context(no_less_whole(connection, earlier, capture))
        raw.delete_capture(connection, earlier.capture_id)
        arrival.write(runner, earlier.load_number)
        new.append(capture.fingerprints[0])
        return capture.fingerprints[0], "replaced"


def _require_whole(capture: CaptureInfo) -> None:
    if losses := [issue for issue in capture.issues if issue.severity == "data_loss"]:
        first = f"{losses[0].path}: {losses[0].message}" if losses[0].path else losses[0].message
        raise CaptureError(
            f"{capture.path} has lost data in {len(losses)} place(s). {first} To load the "
            "remaining data, omit --strict."
        )
