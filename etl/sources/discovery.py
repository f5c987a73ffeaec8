"""Finding the captures at or below a path."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from opprof.etl.files import size_below, why_unreadable
from opprof.etl.sources import archives, skipped
from opprof.etl.sources.capture import Capture
from opprof.etl.sources.msprof.capture import SystemCapture
from opprof.etl.sources.msprof.folders import FOLDER_NAME, has_records
from opprof.etl.sources.msprof.streams import is_clutter
from opprof.etl.sources.msprof_op.capture import OperatorCapture
from opprof.etl.sources.msprof_op.options import OperatorOptions
from opprof.etl.sources.records.layout import Table
from opprof.etl.sources.skipped import CAPTURE_NAME, REPORT_NAME, Skipped
from opprof.etl.sources.torch_npu import capture as pytorch
from opprof.etl.sources.torch_npu import layouts as pytorch_layouts

_MOST_DEPTH = 64
_CLUTTER = ("__MACOSX", "lost+found")


@dataclass(frozen=True)
class Kind:
    parts_at: Callable[[Path], list[Path]]
    """What belongs to the capture in a folder; nothing if the folder is none of this kind."""
    open: Callable[[Path, OperatorOptions], Capture]
    raw_tables: Callable[[], Iterable[Table]]


def _system_captures_in(folder: Path) -> list[Path]:
    children = (child for child in folder.iterdir() if not child.name.startswith("."))
    return sorted(filter(_is_system_capture, children))


def _is_system_capture(path: Path) -> bool:
    """The walk says why a folder cannot be read."""
    with suppress(OSError):
        return bool(SystemCapture.parts_at(path))
    return False


KINDS = (
    Kind(SystemCapture.parts_at, lambda root, _: SystemCapture(root), SystemCapture.raw_tables),
    Kind(OperatorCapture.parts_at, OperatorCapture, OperatorCapture.raw_tables),
    Kind(
        lambda folder: pytorch.parts_at(folder, _system_captures_in),
        lambda root, _: pytorch.PyTorchCapture(root, _system_captures_in(root), SystemCapture),
        pytorch_layouts.raw_tables,
    ),
)


@dataclass(frozen=True)
class Found:
    kind: Kind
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

    def open(self, options: OperatorOptions) -> Capture:
        return self.kind.open(self.root, options)


@dataclass(frozen=True)
class Search:
    found: list[Found]
    failures: list[str]
    skipped: list[Skipped] = field(default_factory=list)


def raw_tables() -> list[Table]:
    """The record tables of every kind of capture."""
    return [table for kind in KINDS for table in kind.raw_tables()]


def is_capture(folder: Path) -> bool:
    return folder.is_dir() and any(kind.parts_at(folder) for kind in KINDS)


def find_captures(path: Path, is_unpacked: bool = False) -> Search:
    """Every capture at or below `path`, in name order, and each thing that is amiss."""
    # Not resolved: a link's own name is the one that the user chose.
    top = Path(os.path.abspath(path))  # noqa: PTH100
    if not os.path.lexists(top):
        return Search([], [f"{path} does not exist. Give a capture, or a folder above some."])
    if not os.path.isdir(top):
        return Search([], [_why_no_folder(path)])
    walk = _Walk(is_unpacked)
    walk.visit(top, depth=0, is_in_capture=False)
    if not walk.found:
        return Search([], walk.failures or _why_nothing(top, walk.skipped))
    if pytorch.framework_files(top.parent) and _is_system_capture(top):
        walk.skipped.append(skipped.framework_beside(top))
    # An export is named after its capture, and a name with a time stamp is no other's.
    names = {root.name for _, root in walk.found if re.search(r"\d{14}", root.name)}
    others = [each for each in walk.skipped if each.is_lost or each.path.name not in names]
    return Search([Found(kind, root, top) for kind, root in walk.found], walk.failures, others)


class _Walk:
    """It goes on around and inside a capture, since people keep one inside another."""

    def __init__(self, is_unpacked: bool) -> None:
        self.found: list[tuple[Kind, Path]] = []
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
        is_named = bool(CAPTURE_NAME.fullmatch(folder.name))
        if not is_read and has_records(folder):
            self.skipped.append(skipped.stray_records(folder))
            return
        if folder.name == pytorch.FRAMEWORK:
            self._note_framework_files(folder)
        for child in sorted(folder.iterdir()):
            is_raw = is_read and (child.name == "dump" or FOLDER_NAME.fullmatch(child.name))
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
        for kind in KINDS:
            if parts := set(kind.parts_at(folder)) - self._claimed:
                self._claimed |= parts
                self.found.append((kind, folder))
        return len(self.found) > count

    def _note_file(self, path: Path) -> None:
        if not os.path.exists(path):
            self.skipped.append(skipped.bad_link(path))
        elif REPORT_NAME.fullmatch(path.name):
            self._reports.append(path)
        elif unopened := skipped.unopened_file(path, self._is_unpacked):
            self.skipped.append(unopened)

    def _note_hidden(self, path: Path) -> None:
        """One that is not finished, or that is kept as a backup, must not be loaded unasked."""
        with suppress(OSError):
            names = [path.name, *os.listdir(path)]  # noqa: PTH208
            if any(map(CAPTURE_NAME.fullmatch, names)) or _is_system_capture(path):
                self.skipped.append(skipped.hidden_captures(path))

    def _note_framework_files(self, folder: Path) -> None:
        read = pytorch.framework_files(folder.parent) if folder in self._claimed else []
        unread = [
            path.name
            for path in sorted(folder.glob("[!.]*"))
            if path not in read and not is_clutter(path) and os.path.isfile(path)
            if path.stat().st_size
        ]
        if unread:
            self.skipped.append(skipped.unread_framework_files(folder, unread))


def _why_no_folder(path: Path) -> str:
    if why := why_unreadable(path):
        return f"{path} is {why}."
    if archives.has_other_suffix(path):
        return f"{path} was not opened. {archives.OTHER_FORMAT}"
    return f"{path} is a file. Give a capture's folder, a zip or tar archive, or a database."


def _why_nothing(top: Path, passed_over: list[Skipped]) -> list[str]:
    for parent in top.parents[:2]:
        parts = [
            part for kind in KINDS if os.access(parent, os.R_OK) for part in kind.parts_at(parent)
        ]
        if any(top.is_relative_to(part) for part in parts):
            return [f"{top} is only part of a capture. Load {parent} instead."]
    return list(map(str, passed_over)) or [
        f"{top} holds no capture. A capture is a PROF_* folder with host/ or device_*/ inside, "
        "an OPPROF_* folder with dump/, or a *_ascend_pt folder with FRAMEWORK/."
    ]
