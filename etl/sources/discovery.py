"""Finding the captures at or below a path."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from opprof.etl.files import size_below, why_unreadable
from opprof.etl.locks import is_database
from opprof.etl.sources import archives, skipped
from opprof.etl.sources.capture import Capture
from opprof.etl.sources.registry import SOURCES, in_folders
from opprof.etl.sources.skipped import is_capture_name, is_report_name
from opprof.etl.sources.source import Options, Skipped, Source

_MOST_DEPTH = 64
_CLUTTER = ("__MACOSX", "lost+found")


@dataclass(frozen=True)
class Found:
    source: Source
    root: Path
    under: Path
    """The path that the user gave, or where that was unpacked."""
    archive: Path | None = None

    @cached_property
    def size(self) -> int:
        """Roughly, in bytes, and without opening it."""
        return size_below(self.root)

    def as_given(self, text: object) -> str:
        """With the archive in the place of the folder that it was unpacked to."""
        return str(text).replace(str(self.under), str(self.archive or self.under))

    def open(self, options: Options) -> Capture:
        return self.source.open(self.root, options)


@dataclass(frozen=True)
class Search:
    found: list[Found]
    failures: list[str]
    skipped: list[Skipped] = field(default_factory=list)


def is_capture(folder: Path) -> bool:
    return folder.is_dir() and any(each.parts_at(folder) for each in in_folders())


def is_plainly_capture(folder: Path) -> bool:
    """By a glance first, since a search below any folder can be slow, and take it for one."""
    has_raw_data = any(is_raw_folder(path.name) for path in folder.iterdir())
    return (is_capture_name(folder.name) or has_raw_data) and is_capture(folder)


def is_raw_folder(name: str) -> bool:
    return any(re.fullmatch(each.raw_folders, name) for each in in_folders())


def source_of_file(path: Path) -> Source | None:
    """The source that reads this file as a whole capture, if any does."""
    tests = [(source, source.is_file) for source in SOURCES if source.is_file]
    if not tests or why_unreadable(path) or not path.is_file():
        return None
    # Opening a database would drop this process's lock on it.
    if path.suffix == ".duckdb" or is_database(path):
        return None
    return next((source for source, is_file in tests if is_file(path)), None)


def find_captures(path: Path, is_unpacked: bool = False) -> Search:
    """Every capture at or below `path`, in name order, and each thing that is amiss."""
    # Not resolved: a link's own name is the one that the user chose.
    top = Path(os.path.abspath(path))  # noqa: PTH100
    if not os.path.lexists(top):
        return Search([], [f"{path} does not exist. Give a capture, or a folder above some."])
    if source := source_of_file(top):
        return Search([Found(source, top, top)], [])
    if not os.path.isdir(top):
        return Search([], [_why_no_folder(path)])
    walk = _Walk(is_unpacked)
    walk.visit(top, depth=0, is_in_capture=False)
    if not walk.found:
        return Search([], walk.failures or _why_nothing(top, walk.skipped))
    walk.skipped += filter(None, (each.unread_beside(top) for each in in_folders()))
    # An export is named after its capture, and a name with a time stamp is no other's.
    names = {root.name for _, root in walk.found if re.search(r"\d{14}", root.name)}
    others = [each for each in walk.skipped if each.is_lost or each.path.name not in names]
    return Search([Found(source, root, top) for source, root in walk.found], walk.failures, others)


class _Walk:
    """It goes on around and inside a capture, since people keep one inside another."""

    def __init__(self, is_unpacked: bool) -> None:
        self.found: list[tuple[Source, Path]] = []
        self.failures: list[str] = []
        self.skipped: list[Skipped] = []
        self._is_unpacked = is_unpacked
        self._reports: list[Path] = []
        self._seen: set[Path] = set()
        self._claimed: set[Path] = set()

    def visit(self, folder: Path, depth: int, is_in_capture: bool) -> None:
        """`is_in_capture` says whether a folder above is one, or is named like one."""
        if depth > _MOST_DEPTH:
            self.failures.append(
                f"{folder} is more than {_MOST_DEPTH} folders down. Load it apart."
            )
        elif (real := folder.resolve()) not in self._seen:
            self._seen.add(real)
            try:
                self._search(folder, depth, is_in_capture)
            except OSError as error:
                # A capture tells of its own parts.
                if self._claimed.isdisjoint((folder, *folder.parents)):
                    self.failures.append(f"Cannot read {error.filename}: {error.strerror}.")

    def _search(self, folder: Path, depth: int, is_in_capture: bool) -> None:
        counts = len(self.found), len(self.failures), len(self.skipped)
        first_report = len(self._reports)
        is_read = folder in self._claimed or self._claim(folder)
        is_named = is_capture_name(folder.name)
        unread = list(filter(None, (each.unread_in(folder, is_read) for each in in_folders())))
        self.skipped += unread
        if unread and not is_read:
            return
        for child in sorted(folder.iterdir()):
            is_raw = is_read and _is_left_to_decoder(child.name)
            if child.name in _CLUTTER or (is_raw and os.path.exists(child)):
                continue
            if child.name.startswith("."):
                self._note_hidden(child)
            elif os.path.isdir(child):
                self.visit(child, depth + 1, is_in_capture or is_read or is_named)
            else:
                self._note_file(child)
        is_explained = is_read or counts != (len(self.found), len(self.failures), len(self.skipped))
        reports = self._reports[first_report:]
        if is_named and not is_explained:
            self.skipped.append(
                skipped.only_reports(folder, reports[0]) if reports else skipped.failed_run(folder)
            )
        elif reports and not (is_in_capture or is_read or is_named):
            self.skipped.append(skipped.only_reports(folder, reports[0]))
        if is_read or is_named or not is_in_capture:
            del self._reports[first_report:]

    def _claim(self, folder: Path) -> bool:
        count = len(self.found)
        for source in SOURCES:
            parts = source.in_folder.parts_at(folder) if source.in_folder else []
            if unclaimed := set(parts) - self._claimed:
                self._claimed |= unclaimed
                self.found.append((source, folder))
        return len(self.found) > count

    def _note_file(self, path: Path) -> None:
        if not os.path.exists(path):
            self.skipped.append(skipped.bad_link(path))
        elif path not in self._claimed and (source := source_of_file(path)):
            self.found.append((source, path))
        elif is_report_name(path.name):
            self._reports.append(path)
        elif unopened := skipped.unopened_file(path, self._is_unpacked):
            self.skipped.append(unopened)

    def _note_hidden(self, path: Path) -> None:
        """One that is not finished, or that is kept as a backup, must not be loaded unasked."""
        with suppress(OSError):
            names = [path.name, *os.listdir(path)]  # noqa: PTH208
            if any(map(is_capture_name, names)) or is_plainly_capture(path):
                self.skipped.append(skipped.hidden_captures(path))


def _is_left_to_decoder(name: str) -> bool:
    unsearched = (each for each in in_folders() if not each.searches_raw_folders)
    return any(re.fullmatch(each.raw_folders, name) for each in unsearched)


def _why_no_folder(path: Path) -> str:
    if why := why_unreadable(path):
        return f"{path} is {why}."
    if archives.has_other_suffix(path):
        return f"{path} was not opened. {archives.OTHER_FORMAT}"
    return f"{path} is a file. Give a capture's folder, a zip or tar archive, or a database."


def _why_nothing(top: Path, passed_over: list[Skipped]) -> list[str]:
    for parent in top.parents[:2]:
        parts = [
            part
            for each in in_folders()
            if os.access(parent, os.R_OK)
            for part in each.parts_at(parent)
        ]
        if any(top.is_relative_to(part) for part in parts):
            return [f"{top} is only part of a capture. Load {parent} instead."]
    *others, last = (each.description for each in in_folders())
    return list(map(str, passed_over)) or [
        f"{top} holds no capture. A capture is {', '.join(others)}, or {last}."
    ]
