"""Taking a load from its paths to its database: in a draft, directly, or through workers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.blank import blank_database
from opprof.etl.database.connection import (
    StrPath,
    claimed,
    configure,
    is_vacant,
    log_of,
    set_log_aside,
    transaction,
    writing,
)
from opprof.etl.database.drafting import drafting, write_out
from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import (
    FORMAT_VERSION,
    UpgradeResult,
    bring_up_to_date,
    is_current,
    mark_stale_if_incomplete,
    stored_format,
)
from opprof.etl.database.swapping import shrink, swapped
from opprof.etl.engine.runners import side_by_side
from opprof.etl.files import scratch_in
from opprof.etl.loading.cluster import dask_workers
from opprof.etl.loading.inputs import Input, batches_of
from opprof.etl.loading.loader import Loader, LoadResult
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.queue import Queue
from opprof.etl.loading.runs import run_warnings
from opprof.etl.loading.workers import batch_count, job_count, local_workers
from opprof.etl.progress import Progress
from opprof.etl.replay.storing import refresh_replays
from opprof.etl.sources.found import Found


@dataclass(frozen=True)
class Route:
    """The options that decide how the captures get into the database, and what follows."""

    limits: Limits
    jobs: int | None = None
    cluster: tuple[str, Limits] | None = None
    """Its scheduler's address, and the limits of each of its workers."""
    swap: bool = False
    views: StrPath | None = None
    replays: bool = True
    is_kept: bool = True
    """If not, the database is read only through the load's own connection."""


@contextmanager
def loading(
    inputs: list[Input],
    options: LoadOptions,
    route: Route,
    result: LoadResult,
    failures: list[str],
    progress: Progress,
) -> Iterator[DuckDBPyConnection]:
    """Adds the captures to `result.db`, which is still open in the block."""
    limits = shared = route.limits
    count, workers = job_count(route.jobs, limits, inputs), None
    with ExitStack() as stack:
        if route.cluster:
            workers = stack.enter_context(dask_workers(*route.cluster))
        elif count > 1:
            shared = limits.shared(count)
        is_asked = route.jobs is not None or workers is not None
        most = batch_count(inputs, workers.count if workers else count, is_asked)
        path = stack.enter_context(claiming(result.db, result.warnings, may_be_new=True))
        # A longer load keeps the captures that it has finished, even if it is killed.
        is_one_pass = isinstance(inputs[0], Found) and len(batches_of(inputs, most)) == 1
        is_draft = is_vacant(path) and is_one_pass and not workers
        kept = result.captures if route.is_kept else []
        connection = stack.enter_context(
            drafting(path, blank_database(), shared, is_sound=lambda: bool(kept))
            if is_draft
            else changing(path, shared, result.warnings, route.swap)
        )
        if route.views is not None:
            result.warnings.extend(upgraded(connection, route.views).warnings)
        with scratch_in(path.parent) as scratch, ExitStack() as jobs:
            if not workers and count > 1:
                workers = jobs.enter_context(local_workers(count, shared, result.warnings))
            loader = Loader(connection, options, result, failures, is_draft, shared)
            Queue(loader, workers, scratch, most).run(inputs, progress)
        if shared != limits:
            configure(connection, **limits.settings)
        changed = [c.capture.capture_id for c in result.captures if c.status != "unchanged"]
        if route.replays:
            is_early = is_draft and bool(kept) and limits.statements_at_once > 1
            meanwhile = write_out if is_early else None
            result.warnings.extend(replay(connection, limits, changed, meanwhile))
        if route.is_kept:
            runs = list(dict.fromkeys(loaded.capture.run for loaded in result.captures))
            result.warnings.extend(run_warnings(connection, runs, options.run is not None))
        yield connection


@contextmanager
def claiming(db: StrPath, warnings: list[str], may_be_new: bool = False) -> Iterator[Path]:
    with claimed(db, may_be_new) as path:
        if is_vacant(path) and (log := set_log_aside(path)):
            warnings.append(
                f"The write-ahead log of an earlier {path.name} was found, and was renamed to "
                f"{log}. The log can contain captures. If you moved the earlier database, put the "
                "log next to it as <database name>.wal."
            )
        yield path


@contextmanager
def changing(
    path: Path, limits: Limits, warnings: list[str], swap: bool = False
) -> Iterator[DuckDBPyConnection]:
    with (
        swapped(path) if swap and not is_vacant(path) else nullcontext(path) as target,
        writing(target, blank_database, limits) as connection,
    ):
        is_older = stored_format(connection)[0] < FORMAT_VERSION
        yield connection
        is_migrated = is_older and stored_format(connection)[0] == FORMAT_VERSION
    # DuckDB says nothing when the checkpoint that closes a file fails.
    if log_of(path).exists():
        warnings.append(
            f"Some of the changes are only in {log_of(path)}. Is the disk full? Keep that file "
            f"next to {path}, and next to any copy of the database, until a later load has merged "
            "it."
        )
    elif is_migrated:
        # What a migration takes out must not stay in the file's free blocks.
        warnings.extend(shrink(path, limits))


def upgraded(connection: DuckDBPyConnection, views: StrPath | None) -> UpgradeResult:
    with transaction(connection):
        mark_stale_if_incomplete(connection)
        return bring_up_to_date(connection, views)


def replay(
    connection: DuckDBPyConnection,
    limits: Limits,
    changed: list[int],
    meanwhile: Callable[[DuckDBPyConnection], None] | None = None,
) -> Iterator[str]:
    """The captures are in by now, so a failure costs only the critical paths. Yields warnings.

    The replay keeps one core busy, which leaves another for the work `meanwhile`.
    """
    try:
        if is_current(connection):
            with side_by_side(connection, limits.statements_at_once) as runner:
                if meanwhile:
                    runner.start(meanwhile)
                refresh_replays(runner, changed)
    except (duckdb.DataError, duckdb.OutOfMemoryException, MemoryError) as error:
        cause = str(error).partition("\n")[0] or "out of memory"
        yield (
            f"The critical paths could not be calculated: {cause}. Run `opprof upgrade` to try "
            "again."
        )
