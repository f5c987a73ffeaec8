"""Loading captures, each in a transaction of its own."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from dataclasses import replace as replace_fields
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.archives import is_archive, unpack
from opprof.etl.blank import blank_database
from opprof.etl.capture import Capture, Columns, Issue, Rows, TextLines
from opprof.etl.database import raw
from opprof.etl.database.catalogue import default_catalogue
from opprof.etl.database.connection import DEFAULT_DB, StrPath, scratch_beside, transaction, writing
from opprof.etl.database.limits import Limits
from opprof.etl.database.schema import UpgradeResult, bring_up_to_date
from opprof.etl.database.scope import CaptureScope
from opprof.etl.database.templates import qualified
from opprof.etl.discovery import Found, find_captures, raw_tables
from opprof.etl.errors import CaptureError, UsageError
from opprof.etl.identity import earlier_copy, require_same
from opprof.etl.inspection import CaptureInfo, describe_capture
from opprof.etl.operator.metrics import ReplayMode
from opprof.etl.operator.options import (
    MemoryVendor,
    OperatorOptions,
    parse_core_ids,
    parse_metrics,
    read_custom_input,
)
from opprof.etl.progress import Progress, no_progress, part_of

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
    """About the database. A capture's own are in its `issues`."""


class LoadError(CaptureError):
    """Some captures could not be loaded. `result` has the others, which were."""

    def __init__(self, failures: list[str], result: LoadResult) -> None:
        super().__init__(failures, result)
        self.failures = failures
        self.result = result

    def __str__(self) -> str:
        return "\n".join(self.failures)


@dataclass(frozen=True)
class _Options:
    run: str | None
    labels: dict[str, str]
    strict: bool
    replace: bool
    step_marker: str | None

    def stored_with(self, capture: Capture) -> dict[str, object]:
        """Those that decide what is stored."""
        has_steps = self.step_marker and capture.kind != "operator"
        steps = {"step_marker": self.step_marker} if has_steps else {}
        return {"run": self.run, "labels": self.labels, **steps, **capture.options}

    def run_of(self, place: Found) -> str:
        return self.run or place.under.name or str(place.under)


def load(
    paths: StrPath | Iterable[StrPath],
    *,
    db: StrPath = DEFAULT_DB,
    run: str | None = None,
    labels: Mapping[str, str] | None = None,
    strict: bool = False,
    replace: bool = False,
    step_marker: str | None = None,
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
    """Load every capture in these folders and archives into `db`, which is created if need be.

    A capture that fails leaves nothing behind and does not stop the others. The options from
    `aic_metrics` to `block_dim` apply to operator captures alone.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given:
        raise UsageError("Give at least one path to load.")
    if "" in (run, step_marker, *(labels or {})):
        raise UsageError("A run's name, a label's key and a step marker cannot be empty.")
    as_text = {str(key): str(value) for key, value in (labels or {}).items()}
    options = _Options(run, as_text, strict, replace, step_marker)
    for_operators = OperatorOptions(
        aic_metrics=parse_metrics(aic_metrics),
        replay_mode=replay_mode,
        soc_version=soc_version,
        kernel_name=kernel_name,
        launch_count=launch_count,
        launch_skip_before_match=launch_skip_before_match,
        core_id=parse_core_ids(core_id),
        custom_input=read_custom_input(custom_input),
        plan=plan,
        core_mhz=core_mhz,
        cores=cores,
        tick_khz=tick_khz,
        memory_vendor=memory_vendor,
        block_dim=block_dim,
    )
    limits, result = Limits.of(memory_limit, threads), LoadResult(Path(db), [], [])
    archives = [Path(path).absolute() for path in given if is_archive(Path(path))]
    searches = [find_captures(Path(path)) for path in given if not is_archive(Path(path))]
    found = [place for search in searches for place in search.found]
    failures = [message for search in searches for message in search.failures]
    result.warnings.extend(message for search in searches for message in search.warnings)
    if found or archives:
        with writing(db, blank_database, limits) as connection:
            loader = _Loader(connection, options, for_operators, result, failures)
            count = len(found) + len(archives)
            for index, place in enumerate(found):
                loader.add(place, part_of(progress, index, count))
            for index, archive in enumerate(archives, len(found)):
                loader.add_archive(archive, part_of(progress, index, count))
    kinds = {loaded.capture.kind for loaded in result.captures}
    if for_operators.stored and kinds and "operator" not in kinds:
        names = ", ".join(f"--{name.replace('_', '-')}" for name in for_operators.stored)
        result.warnings.append(f"Only operator captures take {names}, and there is none.")
    if failures:
        raise LoadError(failures, result)
    return result


def upgrade(
    db: StrPath = DEFAULT_DB, *, memory_limit: str | None = None, threads: int | None = None
) -> UpgradeResult:
    """Rebuild the views of a database that another version of opprof wrote, from its raw tables."""
    with (
        writing(db, limits=Limits.of(memory_limit, threads)) as connection,
        transaction(connection),
    ):
        return bring_up_to_date(connection, default_catalogue(), raw_tables())


@dataclass(frozen=True)
class _Loader:
    connection: DuckDBPyConnection
    options: _Options
    for_operators: OperatorOptions
    result: LoadResult
    failures: list[str]

    def add(self, place: Found, progress: Progress) -> None:
        connection, options = self.connection, self.options
        try:
            capture = place.open(self.for_operators)
            with transaction(connection):
                upgraded = bring_up_to_date(connection, default_catalogue(), raw_tables())
                status, capture_id = _load_one(connection, place, capture, options, progress)
                loaded = LoadedCapture(status, _checked(connection, capture_id, options))
        except CaptureError as error:
            self.failures.append(place.as_given(error))
        except OSError as error:
            self.failures.append(place.as_given(f"Cannot read {error.filename}: {error.strerror}."))
        except (duckdb.DataError, duckdb.InvalidInputException) as error:
            cause = str(error).splitlines()[0]
            self.failures.append(place.as_given(f"{place.root} has impossible values. {cause}"))
        else:
            self.result.captures.append(loaded)
            self.result.warnings.extend(upgraded.warnings)

    def add_archive(self, archive: Path, progress: Progress) -> None:
        progress(f"Unpacking {archive.name}", 0)
        with scratch_beside(self.result.db) as scratch:
            try:
                folder = unpack(archive, scratch)
            except CaptureError as error:
                self.failures.append(str(error))
                return
            search, paths = find_captures(folder), (str(folder), str(archive))
            self.failures.extend(text.replace(*paths) for text in search.failures)
            self.result.warnings.extend(text.replace(*paths) for text in search.warnings)
            for index, place in enumerate(search.found):
                share = part_of(progress, index, len(search.found))
                self.add(replace_fields(place, archive=archive), share)


def _load_one(
    connection: DuckDBPyConnection,
    place: Found,
    capture: Capture,
    options: _Options,
    progress: Progress,
) -> tuple[Status, int]:
    catalogue, capture_id, name = default_catalogue(), capture.fingerprints[0], place.root.name
    earlier = earlier_copy(connection, capture)
    if earlier and not options.replace:
        stored_options = options.stored_with(capture)
        require_same(connection, earlier, capture, options.run_of(place), stored_options)
        return "unchanged", earlier.capture_id
    if earlier:
        stored = [qualified(template.name) for template in catalogue.stored]
        raw.delete_capture(connection, earlier.capture_id, stored)
    _register(connection, place, capture, options, earlier.load_number if earlier else None)
    _decode(connection, capture, lambda _, share: progress(f"Decoding {name}", share / 2))
    CaptureScope(connection, catalogue, capture_id).fill(
        catalogue.stored_for(capture.kind),
        lambda share: progress(f"Correlating {name}", (1 + share) / 2),
    )
    return "replaced" if earlier else "loaded", capture_id


def _register(
    connection: DuckDBPyConnection,
    place: Found,
    capture: Capture,
    options: _Options,
    load_number: int | None,
) -> None:
    capture_id = capture.fingerprints[0]
    following = "SELECT coalesce(max(load_number), 0) + 1 FROM opprof_raw.captures"
    row = {
        "capture_id": capture_id,
        "load_number": load_number or connection.sql(following).fetchall()[0][0],
        "kind": capture.kind,
        "name": place.root.name,
        "run": options.run_of(place),
        "path": place.as_given(place.root),
        "relative_path": place.root.relative_to(place.under).as_posix(),
        "fingerprints": capture.fingerprints,
        "key_count": capture.key_count,
        "options": json.dumps(options.stored_with(capture), ensure_ascii=False),
        "opprof_version": version("opprof"),
    }
    raw.insert_rows(connection, "captures", [row])
    labels = [{"capture_id": capture_id, "key": k, "value": v} for k, v in options.labels.items()]
    raw.insert_rows(connection, "labels", labels)


def _decode(connection: DuckDBPyConnection, capture: Capture, progress: Progress) -> None:
    capture_id = capture.fingerprints[0]
    owner, issues = {"capture_id": capture_id}, []
    done, total = 0, sum(file.size for file in capture.files) or 1
    progress("", 0)
    for decoded in capture.decode():
        match decoded:
            case Columns():
                raw.insert_columns(connection, capture_id, decoded)
                done += decoded.bytes_read
                progress("", min(done / total, 1))
            case TextLines():
                raw.insert_lines(connection, capture_id, decoded)
            case Rows(table, rows):
                raw.insert_rows(connection, table, [{**owner, **row} for row in rows])
            case Issue():
                issues.append({**owner, **asdict(decoded)})
    raw.insert_rows(connection, "issues", issues)
    files = [
        {
            **owner,
            "file_id": file.file_id,
            "path": file.relative_path,
            "stream_offset": file.stream_offset,
            "size_bytes": file.size,
            "crc32": file.checksum,
        }
        for file in capture.files
    ]
    raw.insert_rows(connection, "files", files)


def _checked(connection: DuckDBPyConnection, capture_id: int, options: _Options) -> CaptureInfo:
    capture = describe_capture(connection, capture_id)
    losses = [issue for issue in capture.issues if issue.severity == "data_loss"]
    if options.strict and losses:
        first = f"{losses[0].path}: {losses[0].message}" if losses[0].path else losses[0].message
        raise CaptureError(
            f"{capture.path} has lost data in {len(losses)} place(s). {first} "
            "Leave out --strict to load what is there."
        )
    return capture
