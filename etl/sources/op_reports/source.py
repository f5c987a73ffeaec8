"""The source `op_reports`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.msprof_op.source import MSPROF_OP
from opprof.etl.sources.op_reports.forms import form_of
from opprof.etl.sources.op_reports.gathering import gather
from opprof.etl.sources.source import Group, InFiles, Options, Source

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table


def _open(group: Group, options: Options) -> Capture:
    from opprof.etl.sources.op_reports.capture import OperatorReports

    return OperatorReports(group, options)


def _tables() -> Iterable[Table]:
    from opprof.etl.sources.op_reports.layouts import TABLES

    return TABLES


OP_REPORTS = Source(
    name="op_reports",
    kind="operator",
    in_files=InFiles(
        form_of=form_of,
        open=_open,
        gather=gather,
        description="the CSV files or the visualize_data.bin of msprof op",
    ),
    contains=("kernel_code",),
    tables=_tables,
    option_names=MSPROF_OP.option_names,
    parse_options=MSPROF_OP.parse_options,
    takes_step_marker=False,
)
