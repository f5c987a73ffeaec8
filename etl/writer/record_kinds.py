"""The kinds of host record that a user can report, with their levels and fields."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from opprof.etl.engine.reference import reference_table
from opprof.etl.errors import UsageError, require_choice
from opprof.etl.sources.msprof.host_layouts import HOST_LAYOUTS, TASK_TRACK
from opprof.etl.sources.records.layout import Field, Layout
from opprof.etl.writer.checks import field_value, whole_number
from opprof.etl.writer.vocabulary import RECORD_TYPES, code

_FILLED_IN = {"level", "type", "thread_id", "tick", "count"}


def record_layouts(form: str) -> dict[str, Layout]:
    """The kinds that can be reported as `compact` or as `additional`."""
    return {
        layout.table: layout
        for layout in HOST_LAYOUTS
        if layout.table in RECORD_TYPES and layout.stream.startswith(form)
    }


def payload_fields(layout: Layout) -> list[Field]:
    """`data_length` means something only in a task_track."""
    filled_in = _FILLED_IN if layout is TASK_TRACK else {*_FILLED_IN, "data_length"}
    return [field for field in layout.fields if field.name not in filled_in]


def layout_of(form: str, kind: str) -> Layout:
    layouts = record_layouts(form)
    require_choice(f"{form} record", kind, layouts)
    return layouts[kind]


def checked_fields(owner: str, fields: Iterable[Field], given: Mapping[str, Any]) -> dict[str, Any]:
    types = {field.name: field.type for field in fields}
    for name in given.keys() - types.keys():
        raise UsageError(f"{owner} has no field {name!r}. Choose from {', '.join(types)}.")
    return {name: field_value(name, value, types[name]) for name, value in given.items()}


def level_number(level: str | int) -> int:
    if not isinstance(level, str):
        return whole_number("level", level, 0, 2**16 - 1)
    require_choice("level", level, enum_names("api_level"))
    return code("api_level", level)


def enum_names(enum: str) -> list[str]:
    return [row["name"] for row in reference_table("enums") if row["enum_name"] == enum]
