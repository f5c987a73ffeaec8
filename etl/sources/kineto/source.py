"""The source `kineto`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.kineto import files
from opprof.etl.sources.source import Group, InFiles, Options, Source

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table


def _open(group: Group, _: Options) -> Capture:
    from opprof.etl.sources.kineto.capture import KinetoCapture

    return KinetoCapture(group.root)


def _tables() -> Iterator[Table]:
    from opprof.etl.sources.kineto.layouts import raw_tables

    return raw_tables()


KINETO = Source(
    name="kineto",
    kind="pytorch",
    in_files=InFiles(files.form_of, _open, "a trace of torch.profiler", files.gather),
    tables=_tables,
)
