"""`load` and `upgrade`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.blank import blank_database
from opprof.etl.database.connection import (
    DEFAULT_DB,
    StrPath,
    claimed,
    is_vacant,
    log_of,
    set_log_aside,
    transaction,
    writing,
)
from opprof.etl.database.drafting import drafting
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
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.engine.runners import side_by_side
from opprof.etl.errors import CaptureError, UsageError
from opprof.etl.files import scratch_in
from opprof.etl.loading.cluster import dask_workers
from opprof.etl.loading.inputs import Database, inputs_at
from opprof.etl.loading.label_pattern import LabelPattern
from opprof.etl.loading.loader import Loader, LoadResult
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.queue import Queue, is_one_pass
from opprof.etl.loading.runs import run_warnings
from opprof.etl.loading.workers import job_count, local_workers
from opprof.etl.progress import Progress, no_progress
from opprof.etl.replay.storing import refresh_replays
from opprof.etl.sources.registry import (
    SOURCES,
    MemoryVendor,
    ReplayMode,
    options_among,
    parse_options,
    raw_tables,
)


class LoadError(CaptureError):
    """Some captures could not be loaded. `result` has the others, which were."""

    def __init__(self, failures: list[str], result: LoadResult) -> None:
        super().__init__(failures, result)
        self.failures = failures
        self.result = result

    def __str__(self) -> str:
        return "\n".join(self.failures)


def load(
    paths: StrPath | Iterable[StrPath],
    *,
    db: StrPath = DEFAULT_DB,
    run: str | None = None,
    labels: Mapping[str, str] | None = None,
    label_pattern: str | None = None,
    strict: bool = False,
    replace: bool = False,
    step_marker: str | None = None,
    views: StrPath | None = None,
    swap: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    aic_metrics: str | Iterable[str] | None = None,
    replay_mode: ReplayMode | None = None,
    soc_version: str | None = None,
    kernel_name: str | None = None,
    launch_count: int | None = None,
    launch_skip_before_match: int | None = None,
    core_id: str | Iterable[int] | None = None,
    custom_input: StrPath | None = None,
    plan: str | None = None,
    core_mhz: float | None = None,
    cores: int | None = None,
    tick_khz: float | None = None,
    memory_vendor: MemoryVendor | None = None,
    block_dim: int | None = None,
    progress: Progress = no_progress,
) -> LoadResult:
    """Load every capture in these folders, archives and databases into `db`, new or not.

    A capture that fails leaves nothing behind and does not stop the others. The options from
    `aic_metrics` to `block_dim` apply to operator captures alone. The templates in the folder
    `views` replace the user's own views. A `label_pattern` such as `{op}/{impl}_b{batch}` reads
    labels from the folders above each capture.
    """
    of_sources = options_among(locals())
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given:
        raise UsageError("Give at least one path to load.")
    if "" in (run, step_marker, *(labels or {})):
        raise UsageError("A run's name, a label's key and a step marker cannot be empty.")
    if jobs is not None and scheduler is not None:
        raise UsageError("Give --jobs or --scheduler, not both. A cluster decides its own size.")
    as_text = {str(key): str(value) for key, value in (labels or {}).items()}
    pattern = None if label_pattern is None else LabelPattern.of(label_pattern, as_text)
    by_source = parse_options(of_sources)
    options = LoadOptions(run, as_text, strict, replace, step_marker, by_source, pattern)
    limits, result = Limits.of(memory_limit, threads), LoadResult(Path(db), [], [], [])
    failures: list[str] = []
    inputs = inputs_at([Path(path) for path in given], options, result, failures)
    count = job_count(jobs, limits, inputs)
    if inputs:
        with ExitStack() as stack:
            workers = None
            if scheduler is not None:
                each = Limits.of(memory_limit, threads or 1)
                workers = stack.enter_context(dask_workers(scheduler, each))
            elif count > 1:
                limits = limits.shared(count)
            batches_small = jobs is None and scheduler is None
            path = stack.enter_context(_claimed(db, result.warnings, may_be_new=True))
            # A longer load keeps the captures that it has finished, even if it is killed.
            is_draft = is_vacant(path) and not workers and is_one_pass(inputs, batches_small)
            connection = stack.enter_context(
                drafting(path, blank_database(), limits, lambda: bool(result.captures))
                if is_draft
                else _changing(path, limits, result.warnings, swap)
            )
            if views is not None:
                result.warnings.extend(_upgrade(connection, views).warnings)
            scratch = stack.enter_context(scratch_in(Path(db).resolve().parent))
            if not workers and count > 1:
                workers = stack.enter_context(local_workers(count, limits, result.warnings))
            loader = Loader(connection, options, result, failures, is_draft)
            Queue(loader, workers, limits, scratch, batches_small).run(inputs, progress)
            changed = [each for each in result.captures if each.status != "unchanged"]
            result.warnings.extend(_replay(connection, [c.capture.capture_id for c in changed]))
            runs = list(dict.fromkeys(loaded.capture.run for loaded in result.captures))
            result.warnings.extend(run_warnings(connection, runs, are_named=run is not None))
    if result.captures:
        are_merged = any(isinstance(each, Database) for each in inputs)
        result.warnings.extend(_unused_options(options, result, are_merged))
    if pattern:
        result.warnings.extend(pattern.warnings([each.capture for each in result.captures]))
    if failures:
        raise LoadError(failures, result)
    return result


def upgrade(
    db: StrPath = DEFAULT_DB,
    *,
    views: StrPath | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> UpgradeResult:
    """Rebuild the views of a database that another version of opprof wrote, from its raw tables.

    The templates in the folder `views` replace the user's own views.
    """
    warnings: list[str] = []
    limits = Limits.of(memory_limit, threads)
    with _claimed(db, warnings) as path, _changing(path, limits, warnings) as connection:
        result = _upgrade(connection, views)
        warnings.extend(_replay(connection, []))
    return UpgradeResult(result.was_upgraded, result.warnings + warnings)


@contextmanager
def _claimed(db: StrPath, warnings: list[str], may_be_new: bool = False) -> Iterator[Path]:
    with claimed(db, may_be_new) as path:
        if is_vacant(path) and (log := set_log_aside(path)):
            warnings.append(
                f"The log of an earlier {path.name} was there, and is now {log}. It can hold "
                "captures: if you moved that file, put the log beside it as <its name>.wal."
            )
        yield path


@contextmanager
def _changing(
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
            f"Some of the changes are only in {log_of(path)}. Is the disk full? "
            f"Keep that file beside {path}, and in any copy, until a later load takes it in."
        )
    elif is_migrated:
        # What a migration takes out must not stay in the file's free blocks.
        warnings.extend(shrink(path, limits))


def _unused_options(options: LoadOptions, result: LoadResult, are_merged: bool) -> Iterator[str]:
    kinds = {loaded.capture.kind for loaded in result.captures}
    taken = {name for each in SOURCES if each.kind in kinds for name in options.own(each)}
    for source in SOURCES:
        own = options.by_source[source.name]
        is_taken = taken.issuperset(own)
        if own and (are_merged or not is_taken):
            names = ", ".join(f"--{name.replace('_', '-')}" for name in own)
            why = "not those in a database" if is_taken else "and there is none"
            yield f"Only {source.kind} captures take {names}, {why}."


def _upgrade(connection: DuckDBPyConnection, views: StrPath | None) -> UpgradeResult:
    with transaction(connection):
        mark_stale_if_incomplete(connection)
        return bring_up_to_date(connection, default_catalogue(), raw_tables(), views)


def _replay(connection: DuckDBPyConnection, changed: list[int]) -> Iterator[str]:
    """The captures are in by now, so a failure costs only the critical paths. Yields warnings."""
    try:
        if is_current(connection):
            with side_by_side(connection) as runner:
                refresh_replays(runner, changed)
    except (duckdb.DataError, duckdb.OutOfMemoryException, MemoryError) as error:
        cause = str(error).partition("\n")[0] or "out of memory"
        yield f"The critical paths were not found: {cause}. `opprof upgrade` tries again."
