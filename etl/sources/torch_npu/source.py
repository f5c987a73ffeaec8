"""The source `torch_npu`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.source import InFolder, Options, Source
from opprof.etl.sources.torch_npu import folders
from opprof.etl.sources.torch_npu.privacy import forget_secrets

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table


def _open(root: Path, _: Options) -> Capture:
    from opprof.etl.sources.torch_npu.capture import PyTorchCapture

    return PyTorchCapture(root)


def _tables() -> Iterator[Table]:
    from opprof.etl.sources.torch_npu.layouts import raw_tables

    return raw_tables()


TORCH_NPU = Source(
    name="torch_npu",
    kind="pytorch",
    contains=("msprof",),
    in_folder=InFolder(
        parts_at=folders.parts_at,
        open=_open,
        names=r".+_ascend_(pt|ms)",
        raw_folders=folders.FRAMEWORK,
        description=f"a *_ascend_pt folder with {folders.FRAMEWORK}/",
        searches_raw_folders=True,
        unread_in=folders.unread_framework_files,
        unread_beside=folders.framework_beside,
    ),
    tables=_tables,
    migrated_tables=("torch_metadata", "torch_texts", "torch_descriptors"),
    uncounted_tables=("torch_texts", "torch_descriptors"),
    forget_secrets=forget_secrets,
)
