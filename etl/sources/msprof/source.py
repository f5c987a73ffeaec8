"""The source `msprof`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.msprof.folders import FOLDER_NAME, has_records, is_capture
from opprof.etl.sources.msprof.privacy import forget_secrets
from opprof.etl.sources.source import InFolder, Options, Skipped, Source

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table


def _open(root: Path, _: Options) -> Capture:
    from opprof.etl.sources.msprof.capture import SystemCapture

    return SystemCapture(root)


def _tables() -> Iterator[Table]:
    from opprof.etl.sources.msprof.layouts import raw_tables

    return raw_tables()


def _stray_records(folder: Path, is_read: bool) -> Skipped | None:
    if is_read or not has_records(folder):
        return None
    return Skipped(
        folder, "contains raw records, but only folders named host or device_N are read."
    )


MSPROF = Source(
    name="msprof",
    kind="system",
    in_folder=InFolder(
        parts_at=lambda folder: [folder] if is_capture(folder) else [],
        open=_open,
        names=r"PROF_.+",
        raw_folders=FOLDER_NAME.pattern,
        description="a PROF_* folder with host/ or device_*/ inside",
        unread_in=_stray_records,
    ),
    tables=_tables,
    migrated_tables=("folder_metadata", "hash_dic", "type_info_dic", "hccs"),
    uncounted_tables=("hash_dic", "type_info_dic"),
    counted_in={
        "hash_dic": "sources.msprof.metadata.strings",
        "type_info_dic": "sources.msprof.metadata.type_names",
    },
    forget_secrets=forget_secrets,
)
