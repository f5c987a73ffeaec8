"""Keeping exports out of captures."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.errors import ExportError
from opprof.etl.sources.discovery import is_capture, is_plainly_capture, is_raw_folder


class InputFiles:
    """The loaded operator reports that lie under the output folder.

    An export looks just like the vendor's files, so neither is ever replaced once it is loaded.
    """

    def __init__(self, connection: DuckDBPyConnection, output: Path) -> None:
        self._reports: dict[tuple[Path, str], dict[int, str]] = defaultdict(dict)
        for row in Evaluator(connection).rows("export.vendor.op_reports.input_files"):
            # The user may have named a part of the capture, which a file's path then begins with.
            given = Path(row["capture_path"])
            paths = (folder / row["path"] for folder in (given, *given.parents))
            path = next(filter(os.path.isfile, (p for p in paths if p.is_relative_to(given))), None)
            if path and (folder := path.parent.resolve()).is_relative_to(output.resolve()):
                self._reports[folder, row["report"]][row["capture_id"]] = path.name

    def in_place_of(self, path: Path, capture_id: int | None, report: str) -> Path | None:
        """The capture's own file, if that is the report which would be written to `path`."""
        if not self._reports or path.suffix != ".csv":
            return None
        names = self._reports.get((path.parent.resolve(), report), {})
        if capture_id in names:
            return path.with_name(names[capture_id])
        if names:
            raise ExportError(
                f"{path.parent} contains the reports of another capture. Choose another folder "
                "with -o."
            )
        return None


def require_no_capture(folder: Path) -> None:
    """Reports would replace the vendor's, which it can make only on the device."""
    if is_capture(folder):
        raise ExportError(
            f"{folder} is a capture, and opprof never writes into a capture. Choose another folder "
            "with -o."
        )


def require_outside_captures(output: Path) -> None:
    """Whoever works in a capture's folder, and so has the database there, may export there too."""
    require_no_capture(output)
    real = output.resolve()
    for folder in real.parents:
        is_raw_data = is_raw_folder(real.relative_to(folder).parts[0])
        if (is_raw_data or not Path.cwd().is_relative_to(folder)) and _is_parent_capture(folder):
            raise ExportError(
                f"{output} is inside the capture {folder}, and opprof never writes into a capture. "
                "Choose another folder with -o."
            )


def _is_parent_capture(folder: Path) -> bool:
    return folder.is_dir() and os.access(folder, os.R_OK) and is_plainly_capture(folder)
