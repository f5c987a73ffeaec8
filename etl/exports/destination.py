"""Keeping exports out of captures."""

from __future__ import annotations

import os
from pathlib import Path

from opprof.etl.errors import ExportError


def require_no_capture(folder: Path) -> None:
    """Reports would replace the vendor's, which it can make only on the device."""
    if folder.is_dir() and _is_capture(folder):
        raise ExportError(f"{folder} is a capture, which is never written to. Choose another -o.")


def require_outside_captures(output: Path) -> None:
    """Whoever works in a capture's folder, and so has the database there, may export there too."""
    require_no_capture(output)
    real = output.resolve()
    for folder in real.parents:
        is_raw_data = _is_raw_data(real.relative_to(folder).parts[0])
        if (is_raw_data or not Path.cwd().is_relative_to(folder)) and _is_parent_capture(folder):
            raise ExportError(
                f"{output} is inside the capture {folder}, which is never written to. "
                "Choose another -o."
            )


def _is_raw_data(name: str) -> bool:
    return name in ("host", "dump", "FRAMEWORK") or name.startswith("device_")


def _is_parent_capture(folder: Path) -> bool:
    """By a glance first, since a search below each parent can be slow, and take it for one."""
    if not (folder.is_dir() and os.access(folder, os.R_OK)):
        return False
    is_named = folder.name.startswith("OPPROF_") or folder.name.endswith("_ascend_pt")
    has_raw_data = any(_is_raw_data(path.name) for path in folder.iterdir())
    return (is_named or has_raw_data) and _is_capture(folder)


def _is_capture(folder: Path) -> bool:
    from opprof.etl.sources.discovery import (
        is_capture,  # It needs numpy, which most exports do without.
    )

    return is_capture(folder)
