"""The source `msprof_op`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.msprof_op.folders import parts_at
from opprof.etl.sources.msprof_op.options import OperatorOptions, parse_options
from opprof.etl.sources.source import InFolder, Options, Source

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table


def _open(root: Path, options: Options) -> Capture:
    from opprof.etl.sources.msprof_op.capture import OperatorCapture

    return OperatorCapture(root, OperatorOptions.from_stored(options))


def _tables() -> Iterator[Table]:
    from opprof.etl.sources.msprof_op.capture import raw_tables

    return raw_tables()


_WORKED_OUT = ("launches", "launch_files", "launch_assumptions", "launch_issues", "subset_passes")

MSPROF_OP = Source(
    name="msprof_op",
    kind="operator",
    in_folder=InFolder(
        parts_at=parts_at,
        open=_open,
        names=r"OPPROF_.+",
        raw_folders="dump",
        description="an OPPROF_* folder with dump/",
    ),
    contains=("kernel_code",),
    tables=_tables,
    migrated_tables=(
        *_WORKED_OUT,
        *("launch_info", "vendor_cells", "basic_block_lines", "basic_block_files"),
    ),
    uncounted_tables=_WORKED_OUT,
    option_names=tuple(field.name for field in fields(OperatorOptions)),
    parse_options=parse_options,
    takes_step_marker=False,
)
