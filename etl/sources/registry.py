"""Every source. Nothing else imports a source's folder to load its captures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from opprof.etl.sources.kernel_code.source import KERNEL_CODE
from opprof.etl.sources.kineto.source import KINETO
from opprof.etl.sources.msprof.source import MSPROF

# For the signature of `load`.
from opprof.etl.sources.msprof_op.metrics import ReplayMode as ReplayMode
from opprof.etl.sources.msprof_op.options import MemoryVendor as MemoryVendor
from opprof.etl.sources.msprof_op.source import MSPROF_OP
from opprof.etl.sources.op_reports.source import OP_REPORTS
from opprof.etl.sources.parsed.source import PARSED
from opprof.etl.sources.simulator.source import SIMULATOR
from opprof.etl.sources.source import InFiles, InFolder, Options, Source
from opprof.etl.sources.torch_npu.source import TORCH_NPU

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table

SOURCES = [MSPROF, KERNEL_CODE, MSPROF_OP, TORCH_NPU, SIMULATOR, KINETO, OP_REPORTS, PARSED]
"""Of two that would read the same file or folder, the first does."""


def source_named(name: str) -> Source:
    return next(source for source in SOURCES if source.name == name)


def in_folders() -> list[InFolder]:
    return [source.in_folder for source in SOURCES if source.in_folder]


def in_files() -> list[InFiles]:
    return [source.in_files for source in SOURCES if source.in_files]


def raw_tables() -> Iterator[Table]:
    """Those that no migration creates. Going through them imports every source's layouts."""
    return (table for source in SOURCES for table in source.tables())


def forget_secrets(connection: DuckDBPyConnection) -> None:
    for source in SOURCES:
        source.forget_secrets(connection)


def options_among(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `load`'s arguments that belong to a source, and were given."""
    names = (name for source in SOURCES for name in source.option_names)
    return {name: arguments[name] for name in names if arguments[name] is not None}


def parse_options(given: Mapping[str, Any]) -> dict[str, Options]:
    """Each source's own, by its name."""
    return {
        source.name: source.parse_options(
            **{name: given[name] for name in source.option_names if name in given}
        )
        for source in SOURCES
    }
