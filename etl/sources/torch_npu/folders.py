"""What belongs to a `*_ascend_pt` folder, and what in it or beside it is not read."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from opprof.etl.files import why_unreadable
from opprof.etl.sources.msprof.folders import is_capture
from opprof.etl.sources.msprof.streams import is_clutter
from opprof.etl.sources.source import Skipped
from opprof.etl.sources.text.traces import is_exported_object
from opprof.etl.sources.torch_npu.metadata import has_documents, info_files
from opprof.etl.wording import listed

FRAMEWORK = "FRAMEWORK"
KEEP_RAW_DATA = (
    "Older releases of torch_npu delete raw data once they have parsed it. To keep it, profile "
    "with experimental_config=torch_npu.profiler._ExperimentalConfig(data_simplification=False)."
)
FRAMEWORK_OUTPUT = "ASCEND_PROFILER_OUTPUT"


def parts_at(folder: Path) -> list[Path]:
    # MindSpore's profiler writes JSON files of the same names.
    if folder.name.endswith("_ascend_ms"):
        return []
    is_named = folder.name.endswith("_ascend_pt")
    framework = [folder / FRAMEWORK] if framework_files(folder) else []
    if not (framework or is_named or has_documents(folder)):
        return []
    if parts := framework + system_captures_in(folder)[:1]:
        return parts
    is_emptied = is_named or (folder / FRAMEWORK_OUTPUT).is_dir()
    infos = info_files(folder) if is_emptied else []
    return [path for path in infos if not is_exported_object(path)]


def system_captures_in(folder: Path) -> list[Path]:
    children = (child for child in folder.iterdir() if not child.name.startswith("."))
    return sorted(filter(_is_system_capture, children))


def framework_files(root: Path) -> list[Path]:
    """Those that hold something."""
    paths = (root / FRAMEWORK).glob("torch.*")
    readable = (path for path in paths if not why_unreadable(path) and path.is_file())
    return sorted(path for path in readable if path.stat().st_size)


def unread_framework_files(folder: Path, is_read: bool) -> Skipped | None:
    if folder.name != FRAMEWORK:
        return None
    read = framework_files(folder.parent) if is_read else []
    names = [
        path.name
        for path in sorted(folder.glob("[!.]*"))
        if path not in read and not is_clutter(path) and os.path.isfile(path)
        if path.stat().st_size
    ]
    # MindSpore's operators come from the trace that it makes of these.
    is_parsed = any((folder.parent / FRAMEWORK_OUTPUT).glob("trace_view.json*"))
    if not names or (is_parsed and any(folder.glob("mindspore.*"))):
        return None
    shown = listed(names, 3, rest=", ...")
    return Skipped(
        folder,
        f"has files that were not read ({shown}), so their operators and steps are missing. opprof "
        "reads only the raw files of torch_npu's profiler. For MindSpore, run its profiler's "
        "analysis first, which writes trace_view.json.",
    )


def framework_beside(given: Path) -> Skipped | None:
    if not (framework_files(given.parent) and _is_system_capture(given)):
        return None
    return Skipped(
        given.with_name(FRAMEWORK),
        f"was not read, so there are no operators. Load {given.parent} to include it.",
    )


def _is_system_capture(path: Path) -> bool:
    """The search says why a folder cannot be read."""
    with suppress(OSError):
        return is_capture(path)
    return False
