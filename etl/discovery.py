"""Finding the captures at or below a path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opprof.etl.capture import Capture
from opprof.etl.errors import CaptureError
from opprof.etl.records.layout import Table
from opprof.etl.system.capture import SystemCapture

KINDS = (SystemCapture,)

_VENDOR_OUTPUT = re.compile(
    r"(op_summary|op_statistic|task_time|api_statistic|kernel_details).*\.csv|msprof.*\.(db|json)"
)


@dataclass(frozen=True)
class Found:
    kind: type[SystemCapture]
    root: Path
    under: Path
    """The path that the user gave."""

    def open(self) -> Capture:
        return self.kind(self.root)


def raw_tables() -> list[Table]:
    """The record tables of every kind of capture."""
    return [table for kind in KINDS for table in kind.raw_tables()]


def find_captures(path: Path) -> list[Found]:
    """Every capture at or below `path`, in name order. Finding none is an error."""
    # Not resolved: a link's own name is the one that the user chose.
    top = Path(os.path.abspath(path))  # noqa: PTH100
    try:
        if not top.exists():
            raise CaptureError(f"{path} does not exist. Give a capture, or a folder above some.")
        if not top.is_dir():
            raise CaptureError(
                f"{path} is a file. Give a capture's folder; unpack an archive first."
            )
        reports: list[Path] = []
        found = [Found(kind, root, top) for kind, root in _walk(top, set(), reports)]
        if not found:
            raise CaptureError(_why_nothing(top, reports))
    except OSError as error:
        raise CaptureError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return found


def _walk(
    folder: Path, seen: set[Path], reports: list[Path]
) -> Iterator[tuple[type[SystemCapture], Path]]:
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    if kind := next((kind for kind in KINDS if kind.is_at(folder)), None):
        yield kind, folder
        return
    for child in sorted(folder.iterdir()):
        if child.name.startswith(".") or child.name in ("__MACOSX", "lost+found"):
            continue
        if child.is_dir():
            yield from _walk(child, seen, reports)
        elif _VENDOR_OUTPUT.fullmatch(child.name):
            reports.append(child)


def _why_nothing(top: Path, reports: list[Path]) -> str:
    for parent in top.parents[:2]:
        if os.access(parent, os.R_OK) and any(kind.is_at(parent) for kind in KINDS):
            return f"{top} is only part of a capture. Load {parent} instead."
    if reports:
        return (
            f"{top} holds the vendor's reports ({reports[0].name}) but no raw data. "
            "Copy the whole PROF_* folder, with its host/ and device_*/ folders."
        )
    return f"{top} holds no capture. A capture is a PROF_* folder with host/ or device_*/ inside."
