"""What the paths that `load` was given stand for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opprof.etl.database.connection import is_database_file
from opprof.etl.database.filling import BATCH_COUNT, SMALL_BYTES, in_batches
from opprof.etl.errors import UsageError
from opprof.etl.loading.loader import LoadResult
from opprof.etl.loading.options import LoadOptions
from opprof.etl.sources.archives import is_archive
from opprof.etl.sources.discovery import Search, find_captures, find_in_files, known_file
from opprof.etl.sources.found import Found


@dataclass(frozen=True)
class Archive:
    path: Path


@dataclass(frozen=True)
class Database:
    path: Path


Input = Found | Archive | Database


def batches_of(inputs: Sequence[Input], most: int = BATCH_COUNT) -> list[list[Input]]:
    """An archive or a database is a batch by itself, as a large capture is."""

    def size_of(given: Input) -> int:
        return given.size if isinstance(given, Found) else SMALL_BYTES + 1

    return list(in_batches(inputs, size_of, most))


def inputs_at(
    paths: Sequence[Path], options: LoadOptions, result: LoadResult, failures: list[str]
) -> list[Input]:
    """Files are looked at together, since several can make one capture."""
    is_known = {path: bool(known_file(path)) for path in paths}
    others = (path for path in paths if not is_known[path])
    inputs = [each for path in others for each in _inputs_at(path, options, result, failures)]
    search = find_in_files([path for path in paths if is_known[path]])
    note_search(search, options, result, failures)
    return [*inputs, *search.found]


def _inputs_at(
    path: Path, options: LoadOptions, result: LoadResult, failures: list[str]
) -> list[Input]:
    if is_database_file(path):
        if result.db.exists() and path.samefile(result.db):
            raise UsageError(
                f"{path} cannot be merged into itself. Select another database with --db."
            )
        return [Database(path.absolute())]
    if is_archive(path):
        return [Archive(path.absolute())]
    search = find_captures(path)
    note_search(search, options, result, failures)
    return list(search.found)


def note_search(
    search: Search,
    options: LoadOptions,
    result: LoadResult,
    failures: list[str],
    unpacked: tuple[Path, Path] | None = None,
) -> None:
    """Pass on what was amiss. `unpacked` is the folder that was searched, and its archive."""

    def as_given(text: object) -> str:
        return str(text).replace(str(unpacked[0]), str(unpacked[1])) if unpacked else str(text)

    failures.extend(map(as_given, search.failures))
    for each in search.skipped:
        if each.path.name != result.db.name or each.path.resolve() != result.db.resolve():
            result.skipped.append(as_given(each.path))
            is_failure = (each.is_lost and options.strict) or not search.found
            (failures if is_failure else result.warnings).append(as_given(each))
