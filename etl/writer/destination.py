"""The folder that a user asks to have captures written to."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.files import put_in_place

# `load` skips hidden folders, so it never meets a half-written capture.
_UNFINISHED = ".unfinished"


def require_unused(folder: Path) -> None:
    try:
        if folder.exists() and not folder.is_dir():
            raise CaptureError(f"{folder} is a file. Give a new or empty folder.")
        if folder.exists() and (first := min(folder.iterdir(), default=None)):
            raise CaptureError(
                f"{folder} already contains {first.name}, and opprof does not overwrite or add to "
                "existing files. Give a new or empty folder."
            )
    except OSError as error:
        raise _cannot_write(folder, error) from error


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """A place to write, whose content moves into `folder` if all goes well."""
    require_unused(folder)
    unfinished = folder / _UNFINISHED
    try:
        # Of two writers that found the folder empty, one fails here.
        unfinished.mkdir(parents=True)
        try:
            yield unfinished
            for child in list(unfinished.iterdir()):
                put_in_place(child, folder / child.name)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
    except OSError as error:
        raise _cannot_write(folder, error) from error


def _cannot_write(folder: Path, error: OSError) -> CaptureError:
    return CaptureError(f"Cannot write to {folder}: {error.strerror}.")
