"""What the paths that `load` was given stand for."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from opprof.etl.errors import UsageError
from opprof.etl.files import why_unreadable
from opprof.etl.loading.loader import LoadResult
from opprof.etl.loading.options import LoadOptions
from opprof.etl.locks import is_database
from opprof.etl.sources.archives import is_archive
from opprof.etl.sources.discovery import Found, Search, find_captures, source_of_file


@dataclass(frozen=True)
class Archive:
    path: Path


@dataclass(frozen=True)
class Database:
    path: Path


Input = Found | Archive | Database


def inputs_at(
    path: Path, options: LoadOptions, result: LoadResult, failures: list[str]
) -> list[Input]:
    if not why_unreadable(path) and path.is_file() and is_database(path):
        if result.db.exists() and path.samefile(result.db):
            raise UsageError(f"{path} cannot be merged into itself. Name another with --db.")
        return [Database(path.absolute())]
    if not source_of_file(path) and is_archive(path):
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
