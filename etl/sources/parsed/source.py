"""The source `parsed`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.source import Group, InFiles, Options, Skipped, Source

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table

BESIDE_RAW_DATA = ("summary", "timeline")
"""Where releases before CANN 7.0 put their output, inside `device_<d>/`."""


def _form_of(path: Path) -> str | None:
    from opprof.etl.sources.parsed.forms import form_of

    return form_of(path)


def _gather(forms: Mapping[Path, str], folders: Collection[Path]) -> Iterator[Group | Skipped]:
    from opprof.etl.sources.parsed.gathering import gather

    return gather(forms, folders)


def _open(group: Group, _: Options) -> Capture:
    from opprof.etl.sources.parsed.capture import ParsedCapture

    return ParsedCapture(group)


def _tables() -> Iterator[Table]:
    from opprof.etl.sources.parsed import layouts, sqlite_layouts

    yield from (layout.raw_table for layout in layouts.ALL)
    yield from (table.layout.raw_table for table in sqlite_layouts.OF_TIMELINE)
    yield sqlite_layouts.SAMPLES.raw_table


def _parts(completes: bool) -> Iterator[list[str]]:
    from opprof.etl.sources.parsed import forms, layouts, sqlite_layouts

    # A SQLite file's tables share its ids.
    of_sqlite = sqlite_layouts.OF_FRAMEWORK if completes else sqlite_layouts.OF_TIMELINE
    sampled = [] if completes else [sqlite_layouts.SAMPLES.table]
    yield [*(table.layout.table for table in of_sqlite), *sampled]
    if completes:
        memory = (layouts.TABLES[form] for form in (forms.MEMORY_RECORDS, forms.OPERATOR_MEMORY))
        yield from ([layout.table] for layout in (layouts.EVENTS, *memory))
    else:
        pairs = ((layouts.OPS, layouts.OP_COUNTERS), (layouts.EVENTS, layouts.READINGS))
        yield from ([each.table for each in pair] for pair in pairs)
        yield from ([each.table] for each in layouts.ALL if not any(each in p for p in pairs))


PARSED = Source(
    name="parsed",
    kind="system",
    in_files=InFiles(
        _form_of,
        _open,
        description="the parsed output of msprof or torch_npu, such as trace_view.json, "
        "kernel_details.csv, op_summary.csv or a .db file",
        gather=_gather,
        beside_raw_data=BESIDE_RAW_DATA,
        completes=("msprof", "torch_npu"),
        mends=("framework_missing",),
        parts=_parts,
    ),
    counted_in={"operators": "core.ranges"},
    tables=_tables,
)
