"""What a source tells the rest of opprof. Each has one such record, which `registry.py` lists.

A record must be light, since every command imports it. Its functions import the decoders.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from opprof.etl.sources.capture import Capture

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table

Options = Mapping[str, Any]
"""Those of a source's options that were given, as they are stored: in JSON's types."""


@dataclass(frozen=True)
class Skipped:
    """What looks like a capture or a part of one, and is not read."""

    path: Path
    reason: str
    """It follows the path in a sentence."""
    is_lost: bool = False
    """Whether a capture was there and is not to be had, which `--strict` refuses."""

    def __str__(self) -> str:
        return f"{self.path} {self.reason}"


@dataclass(frozen=True)
class InFolder:
    """How to find a capture that is a folder, and what to say when that fails."""

    parts_at: Callable[[Path], list[Path]]
    """What belongs to the capture in a folder; nothing if it is none. People rename folders."""
    open: Callable[[Path, Options], Capture]
    names: str
    """A pattern for the names that the profiler gives it."""
    raw_folders: str
    """A pattern for its children that hold raw data. Exports stay out of them."""
    description: str
    """It follows "A capture is"."""
    searches_raw_folders: bool = False
    unread_in: Callable[[Path, bool], Skipped | None] = lambda folder, is_read: None
    """Asked of each folder. If it answers, and no capture reads the folder, the search ends."""
    unread_beside: Callable[[Path], Skipped | None] = lambda given: None
    """Asked of the path that the user gave."""


@dataclass(frozen=True)
class Group:
    """The files that make one capture."""

    root: Path
    """Its folder, or its only file."""
    forms: Mapping[Path, str]
    """What each file is, from the best to the least."""
    replaces: tuple[Path, ...] = ()
    """The folders that look like captures, but have lost their raw data."""
    completes: Path | None = None
    """The capture in a folder that lacks what these files have. It is loaded with them."""


@dataclass(frozen=True)
class InFiles:
    """How to find a capture that is files of any name, wherever they lie."""

    form_of: Callable[[Path], str | None]
    """Any file may be asked about, so read only its start. None if it is not this source's."""
    open: Callable[[Group, Options], Capture]
    description: str
    """It follows "A capture is"."""
    gather: Callable[[Mapping[Path, str], Collection[Path]], Iterable[Group | Skipped]] = (
        lambda forms, folders: (Group(path, {path: form}) for path, form in forms.items())
    )
    """Takes all the files of a search, and the folders in which it found captures."""
    beside_raw_data: tuple[str, ...] = ()
    """The folders that are searched even inside those of raw data."""
    completes: tuple[str, ...] = ()
    """The sources whose captures a group can complete."""
    mends: tuple[str, ...] = ()
    """The codes of their issues that then no longer hold."""
    parts: Callable[[bool], Iterable[Collection[str]]] | None = None
    """The sets of raw tables that two copies of a recording can each give one capture, by
    `file_id`. It is told whether that capture has raw data."""


@dataclass(frozen=True)
class Source:
    name: str
    """That of its folder, here and in `sql/sources/`."""
    kind: str
    """What the view `captures` calls its captures."""
    in_folder: InFolder | None = None
    in_files: InFiles | None = None
    contains: tuple[str, ...] = ()
    """The sources whose raw tables it fills too, the innermost first."""

    tables: Callable[[], Iterable[Table]] = tuple
    """The raw tables that are created from their declarations in Python."""
    migrated_tables: tuple[str, ...] = ()
    """The raw tables that a migration creates."""
    uncounted_tables: tuple[str, ...] = ()
    """Those in which a better copy, or other options, can give `--replace` fewer values."""
    counted_in: Mapping[str, str] = field(default_factory=dict)
    """For such a table, a stored template whose values `--replace` counts instead."""
    forget_secrets: Callable[[DuckDBPyConnection], None] = lambda connection: None
    """Takes out of its tables what an earlier format kept, and a load no longer does."""

    option_names: tuple[str, ...] = ()
    """The parameters of `load` that are its own."""
    parse_options: Callable[..., Options] = dict
    """Takes those that were given, by name, and raises `UsageError` for a bad one."""
    takes_step_marker: bool = True

    @property
    def with_contained(self) -> list[str]:
        return [*self.contains, self.name]

    @property
    def table_names(self) -> list[str]:
        return [*self.migrated_tables, *(table.name for table in self.tables())]
