"""Keeping exports out of captures."""

from __future__ import annotations

import os
from pathlib import Path

from opprof.etl.errors import ExportError
from opprof.etl.sources.discovery import is_capture, is_plainly_capture, is_raw_folder


def require_no_capture(folder: Path) -> None:
    """Reports would replace the vendor's, which it can make only on the device."""
    if is_capture(folder):
        raise ExportError(f"{folder} is a capture, which is never written to. Choose another -o.")


def require_outside_captures(output: Path) -> None:
    """Whoever works in a capture's folder, and so has the database there, may export there too."""
    require_no_capture(output)
    real = output.resolve()
    for folder in real.parents:
        is_raw_data = is_raw_folder(real.relative_to(folder).parts[0])
        if (is_raw_data or not Path.cwd().is_relative_to(folder)) and _is_parent_capture(folder):
            raise ExportError(
                f"{output} is inside the capture {folder}, which is never written to. "
                "Choose another -o."
            )


def _is_parent_capture(folder: Path) -> bool:
    return folder.is_dir() and os.access(folder, os.R_OK) and is_plainly_capture(folder)
