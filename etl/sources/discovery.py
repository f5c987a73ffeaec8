"""Finding the captures at or below a path."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from opprof.etl.files import why_unreadable
from opprof.etl.locks import is_database
from opprof.etl.sources import archives, skipped
from opprof.etl.sources.found import Found
from opprof.etl.sources.registry import SOURCES, in_files, in_folders
from opprof.etl.sources.skipped import is_capture_name
from opprof.etl.sources.source import Skipped, Source

_MOST_DEPTH = 64
_CLUTTER = ("__MACOSX", "lost+found")


KnownFile = tuple[Source, str]
"""The source that reads a file, and the form that it has."""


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


def known_file(path: Path) -> KnownFile | None:
    if why_unreadable(path) or not path.is_file():
        return None
    # Opening a database would drop this process's lock on it.
    if path.suffix == ".duckdb" or is_database(path):
        return None
    forms = ((source, source.in_files.form_of(path)) for source in SOURCES if source.in_files)
    return next(((source, form) for source, form in forms if form), None)


def find_in_files(paths: Sequence[Path]) -> Search:
    """The captures that these files make. Each must be a `known_file`."""
    files = {path: known for path in map(_absolute, paths) if (known := known_file(path))}
    return _gather(files, Search([], []), None)


def find_captures(path: Path, is_unpacked: bool = False) -> Search:
    """Every capture at or below `path`, in name order, and each thing that is amiss."""
    top = _absolute(path)
    if not os.path.lexists(top):
        return Search(
            [], [f"{path} does not exist. Give a capture, or a folder that contains captures."]
        )
    if known_file(top):
        return find_in_files([top])
    if not os.path.isdir(top):
        return Search([], [_why_no_folder(path)])
    walk = _Walk(is_unpacked)
    walk.visit(top, depth=0)
    in_folders_alone = [Found(source, root, top) for source, root in walk.found]
    search = _gather(walk.files, Search(in_folders_alone, walk.failures, walk.skipped), top)
    if not search.found:
        return Search([], search.failures or _why_nothing(top, search.skipped))
    search.skipped.extend(filter(None, (each.unread_beside(top) for each in in_folders())))
    return search


def _absolute(path: Path) -> Path:
    """Not resolved: a link's own name is the one that the user chose."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _gather(files: Mapping[Path, KnownFile], search: Search, top: Path | None) -> Search:
    """Adds the captures that are made of `files`. Without `top`, the user named each of those."""
    found, passed_over = list(search.found), list(search.skipped)
    folders = {each.root for each in found}
    for source in SOURCES:
        forms = {path: form for path, (owner, form) in files.items() if owner is source}
        for group in source.in_files.gather(forms, folders) if source.in_files and forms else ():
            if isinstance(group, Skipped):
                passed_over.append(group)
                continue
            under = top or Path(os.path.commonpath(list(group.forms)))
            root = group.root if group.root.is_relative_to(under) else under
            place = Found(source, root, under, group=group)
            if group.completes:
                at = next(n for n, each in enumerate(found) if each.root == group.completes)
                found[at] = replace(found[at], supplement=place)
            else:
                found = [each for each in found if each.root not in group.replaces] + [place]
    # A named folder that has no raw data is no loss if it is a part of a group.
    roots = [each.group.root for each in found if each.group]
    kept = [
        each
        for each in passed_over
        if not any(each == skipped.failed_run(each.path) and each.path.parent == r for r in roots)
    ]
    return Search(sorted(found, key=lambda each: each.root.parts), search.failures, kept)


class _Walk:
    """It goes on around and inside a capture, since people keep one inside another."""

    def __init__(self, is_unpacked: bool) -> None:
        self.found: list[tuple[Source, Path]] = []
        self.files: dict[Path, KnownFile] = {}
        self.failures: list[str] = []
        self.skipped: list[Skipped] = []
        self._is_unpacked = is_unpacked
        self._seen: set[Path] = set()
        self._claimed: set[Path] = set()

    def visit(self, folder: Path, depth: int) -> None:
        if depth > _MOST_DEPTH:
            self.failures.append(
                f"{folder} is nested more than {_MOST_DEPTH} folders deep. Load it separately."
            )
        elif (real := folder.resolve()) not in self._seen:
            self._seen.add(real)
            try:
                self._search(folder, depth)
            except OSError as error:
                # A capture tells of its own parts.
                if self._claimed.isdisjoint((folder, *folder.parents)):
                    self.failures.append(f"Cannot read {error.filename}: {error.strerror}.")

    def _search(self, folder: Path, depth: int) -> None:
        count = self._count()
        is_read = folder in self._claimed or self._claim(folder)
        unread = list(filter(None, (each.unread_in(folder, is_read) for each in in_folders())))
        self.skipped += unread
        if unread and not is_read:
            return
        for child in sorted(folder.iterdir()):
            is_raw = is_read and _is_left_to_decoder(child.name)
            if child.name in _CLUTTER:
                continue
            if is_raw and os.path.exists(child):
                inner = (child / name for each in in_files() for name in each.beside_raw_data)
                for output in filter(os.path.isdir, inner):
                    self.visit(output, depth + 2)
            elif child.name.startswith("."):
                self._note_hidden(child)
            elif os.path.isdir(child):
                self.visit(child, depth + 1)
            else:
                self._note_file(child)
        if is_capture_name(folder.name) and not is_read and self._count() == count:
            self.skipped.append(skipped.failed_run(folder))

    def _count(self) -> int:
        return sum(map(len, (self.found, self.files, self.failures, self.skipped)))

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
        elif known := known_file(path):
            self.files[path] = known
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
    return f"{path} is not a capture, a zip or tar archive, or a database. {_what_a_capture_is()}"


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
    return list(map(str, passed_over)) or [f"{top} contains no capture. {_what_a_capture_is()}"]


def _what_a_capture_is() -> str:
    ways = [each.description for each in in_folders()] + [each.description for each in in_files()]
    return f"A capture is {'; '.join(ways[:-1])}; or {ways[-1]}."
