"""`load` and `upgrade`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from opprof.etl.database.connection import (
    DEFAULT_DB,
    OpenDatabase,
    StrPath,
)
from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import (
    UpgradeResult,
)
from opprof.etl.errors import CaptureError, UsageError
from opprof.etl.files import scratch_in
from opprof.etl.loading.inputs import Database, inputs_at
from opprof.etl.loading.label_pattern import LabelPattern
from opprof.etl.loading.loader import LoadResult
from opprof.etl.loading.options import LoadOptions
from opprof.etl.loading.routes import Route, changing, claiming, loading, replay, upgraded
from opprof.etl.progress import Progress, no_progress
from opprof.etl.sources.registry import (
    SOURCES,
    MemoryVendor,
    ReplayMode,
    options_among,
    parse_options,
)


class LoadError(CaptureError):
    """Some captures could not be loaded.

    `failures` has the error messages, and `result` has the captures that were loaded.
    """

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
    """Load all captures in the given folders, files, archives and databases into `db`.

    `db` is created if it does not exist. If a capture fails, none of its data is stored, the other
    captures are still loaded, and `LoadError` is raised at the end.

    The keyword arguments are the options of `opprof load`. The arguments from `aic_metrics` to
    `block_dim` apply only to operator captures. The templates in the folder `views` replace your
    own views. A `label_pattern` such as `{op}/{impl}_b{batch}` reads labels from the names of the
    folders that contain each capture.
    """
    of_sources = options_among(locals())
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given:
        raise UsageError("Give at least one path to load.")
    if jobs is not None and scheduler is not None:
        raise UsageError(
            "Give --jobs or --scheduler, not both. With --scheduler, the Dask cluster determines "
            "the number of workers."
        )
    as_text = {str(key): str(value) for key, value in (labels or {}).items()}
    pattern = None if label_pattern is None else LabelPattern.of(label_pattern, as_text)
    by_source = parse_options(of_sources)
    options = LoadOptions(run, as_text, strict, replace, step_marker, by_source, pattern)
    on_cluster = None if scheduler is None else (scheduler, Limits.of(memory_limit, threads or 1))
    route = Route(Limits.of(memory_limit, threads), jobs, on_cluster, swap, views)
    result, failures = LoadResult(Path(db), [], [], []), list[str]()
    if inputs := inputs_at([Path(path) for path in given], options, result, failures):
        with loading(inputs, options, route, result, failures, progress):
            pass
    if result.captures:
        are_merged = any(isinstance(each, Database) for each in inputs)
        result.warnings.extend(dict.fromkeys(_unused_options(options, result, are_merged)))
    if pattern:
        result.warnings.extend(pattern.warnings([each.capture for each in result.captures]))
    if failures:
        raise LoadError(failures, result)
    return result


@contextmanager
def loaded_for_now(
    paths: list[Path],
    *,
    run: str | None,
    step_marker: str | None,
    replays: bool,
    memory_limit: str | None,
    threads: int | None,
    progress: Progress,
) -> Iterator[tuple[LoadResult, OpenDatabase]]:
    """A load that lasts as long as the block. It fails if any capture does."""
    options = LoadOptions(run, {}, False, False, step_marker, parse_options({}))
    route = Route(Limits.of(memory_limit, threads), replays=replays, is_kept=False)
    with scratch_in() as scratch:
        result, failures = LoadResult(scratch / DEFAULT_DB, [], [], []), list[str]()
        inputs = inputs_at(paths, options, result, failures)
        if not failures:
            with loading(inputs, options, route, result, failures, progress) as connection:
                if not failures:
                    yield result, OpenDatabase(connection, " ".join(map(str, paths)))
    if failures:
        raise LoadError(failures, result)


def upgrade(
    db: StrPath = DEFAULT_DB,
    *,
    views: StrPath | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> UpgradeResult:
    """Upgrade a database that another version of opprof wrote, and rebuild its views.

    The templates in the folder `views` replace your own views.
    """
    warnings: list[str] = []
    limits = Limits.of(memory_limit, threads)
    with claiming(db, warnings) as path, changing(path, limits, warnings) as connection:
        result = upgraded(connection, views)
        warnings.extend(replay(connection, limits, []))
    return UpgradeResult(result.was_upgraded, result.warnings + warnings)


def _unused_options(options: LoadOptions, result: LoadResult, are_merged: bool) -> Iterator[str]:
    kinds = {loaded.capture.kind for loaded in result.captures}
    taken = {name for each in SOURCES if each.kind in kinds for name in options.own(each)}
    for source in SOURCES:
        own = options.by_source[source.name]
        is_taken = taken.issuperset(own)
        if own and (are_merged or not is_taken):
            names = ", ".join(f"--{name.replace('_', '-')}" for name in own)
            why = (
                "and not to captures that are already in a database"
                if is_taken
                else "and no such capture was loaded"
            )
            yield f"{names} can apply only to {source.kind} captures, {why}."
