"""Finding the captures at or below a path."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from opprof.etl.archives import is_archive
from opprof.etl.capture import Capture
from opprof.etl.operator.capture import OperatorCapture
from opprof.etl.operator.options import OperatorOptions
from opprof.etl.pytorch import capture as pytorch
from opprof.etl.pytorch import layouts as pytorch_layouts
from opprof.etl.records.layout import Table
from opprof.etl.system.capture import SystemCapture

_MOST_DEPTH = 64
_VENDOR_OUTPUT = re.compile(
    r"(op_summary|op_statistic|task_time|api_statistic|kernel_details|OpBasicInfo).*\.csv"
    r"|msprof.*\.(db|json)|visualize_data\.bin"
)


@dataclass(frozen=True)
class Kind:
    parts_at: Callable[[Path], list[Path]]
    """What belongs to the capture in a folder; nothing if the folder is none of this kind."""
    open: Callable[[Path, OperatorOptions], Capture]
    raw_tables: Callable[[], Iterable[Table]]


def _system_captures_in(folder: Path) -> list[Path]:
    children = (child for child in folder.iterdir() if not child.name.startswith("."))
    return sorted(child for child in children if child.is_dir() and SystemCapture.parts_at(child))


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

    def as_given(self, text: object) -> str:
        """With the archive in the place of the folder that it was unpacked to."""
        return str(text).replace(str(self.under), str(self.archive or self.under))

    def open(self, options: OperatorOptions) -> Capture:
        return self.kind.open(self.root, options)


@dataclass(frozen=True)
class Search:
    found: list[Found]
    failures: list[str]
    warnings: list[str] = field(default_factory=list)


def raw_tables() -> list[Table]:
    """The record tables of every kind of capture."""
    return [table for kind in KINDS for table in kind.raw_tables()]


def find_captures(path: Path) -> Search:
    """Every capture at or below `path`, in name order, and a message for each thing amiss."""
    # Not resolved: a link's own name is the one that the user chose.
    top = Path(os.path.abspath(path))  # noqa: PTH100
    if not os.path.lexists(top):
        return Search([], [f"{path} does not exist. Give a capture, or a folder above some."])
    if os.path.isfile(top):  # noqa: PTH113
        return Search([], [f"{path} is a file. Give a capture's folder, .zip, .tar or .tar.gz."])
    walk = _Walk()
    found = [Found(kind, root, top) for kind, root in walk.captures(top)]
    if not found:
        return Search([], walk.failures or [_why_nothing(top, walk)])
    unopened = [f"{archive} was not opened. To load it, name it." for archive in walk.archives]
    return Search(found, walk.failures, unopened)


class _Walk:
    def __init__(self) -> None:
        self.reports: list[Path] = []
        self.archives: list[Path] = []
        self.databases: list[Path] = []
        self.failures: list[str] = []
        self._seen: set[Path] = set()
        self._claimed: set[Path] = set()

    def captures(self, folder: Path, depth: int = 0) -> Iterator[tuple[Kind, Path]]:
        if depth > _MOST_DEPTH:
            self.failures.append(
                f"{folder} is more than {_MOST_DEPTH} folders down. Load it apart."
            )
            return
        try:
            yield from self._captures(folder, depth)
        except OSError as error:
            self.failures.append(f"Cannot read {error.filename}: {error.strerror}.")

    def _captures(self, folder: Path, depth: int) -> Iterator[tuple[Kind, Path]]:
        """It goes on around a capture's parts, since people keep one capture inside another."""
        if folder in self._claimed or (real := folder.resolve()) in self._seen:
            return
        self._seen.add(real)
        for kind in KINDS:
            if parts := set(kind.parts_at(folder)) - self._claimed:
                self._claimed |= parts
                yield kind, folder
        if folder in self._claimed:
            return
        for child in sorted(folder.iterdir()):
            if child.name.startswith(".") or child.name in ("__MACOSX", "lost+found"):
                continue
            if child.is_dir():
                yield from self.captures(child, depth + 1)
            elif is_archive(child):
                self.archives.append(child)
            elif child.suffix == ".duckdb":
                self.databases.append(child)
            elif _VENDOR_OUTPUT.fullmatch(child.name):
                self.reports.append(child)


def _why_nothing(top: Path, walk: _Walk) -> str:
    for parent in top.parents[:2]:
        parts = [
            part for kind in KINDS if os.access(parent, os.R_OK) for part in kind.parts_at(parent)
        ]
        if any(top.is_relative_to(part) for part in parts):
            return f"{top} is only part of a capture. Load {parent} instead."
    if walk.archives:
        return (
            f"{top} holds archives but no folder of a capture. Name them, as in {walk.archives[0]}."
        )
    if (reports := walk.reports) and reports[0].parent.name == pytorch.VENDOR_OUTPUT:
        return f"{top} holds PyTorch's reports but no raw data. {pytorch.KEEP_RAW_DATA}"
    if reports:
        return (
            f"{top} holds the vendor's reports ({reports[0].name}) but no raw data. Copy the whole "
            "PROF_* folder with its host/ and device_*/, or the OPPROF_* folder with its dump/."
        )
    if walk.databases:
        pattern = walk.databases[0].with_name("*.duckdb")
        return f"{top} holds no capture's folder, but databases. To merge them, give {pattern}."
    return (
        f"{top} holds no capture. A capture is a PROF_* folder with host/ or device_*/ inside, "
        "an OPPROF_* folder with dump/, or a *_ascend_pt folder with FRAMEWORK/."
    )
