"""The source `simulator`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.msprof_op.source import MSPROF_OP
from opprof.etl.sources.simulator.forms import form_of
from opprof.etl.sources.simulator.gathering import gather
from opprof.etl.sources.source import Group, InFiles, Options, Source

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table


def _open(group: Group, options: Options) -> Capture:
    from opprof.etl.sources.simulator.capture import SimulatorRun

    return SimulatorRun(group, options)


def _tables() -> Iterable[Table]:
    from opprof.etl.sources.simulator.layouts import TABLES

    return TABLES


SIMULATOR = Source(
    name="simulator",
    kind="operator",
    in_files=InFiles(form_of, _open, "the output of msprof op simulator", gather),
    contains=("kernel_code",),
    tables=_tables,
    # A trace is not read where there are logs.
    uncounted_tables=("simulator_events",),
    counted_in={"timelines": "sources.simulator.cores"},
    option_names=MSPROF_OP.option_names,
    parse_options=MSPROF_OP.parse_options,
    takes_step_marker=False,
)
