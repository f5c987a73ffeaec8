"""The numbers that stand for names in records."""

from __future__ import annotations

from functools import cache

from opprof.etl.engine.reference import reference_table

NONE = 2**32 - 1

RECORD_TYPES = {
    "task_track": ("runtime", 802),
    "memcpy_info": ("runtime", 801),
    "expand_stream_spec": ("runtime", 804),
    "node_basic_info": ("node", 0),
    "node_attr_info": ("node", 9),
    "hccl_op_info": ("node", 10),
    "tensor_info": ("node", 1),
    "fusion_op_info": ("node", 2),
    "context_id_info": ("node", 4),
    "graph_id_map": ("model", 0),
    "hccl_info": ("communication", 0),
}
"""The usual level and type number of each kind of compact and additional record."""


@cache
def code(enum: str, name: str) -> int:
    codes = {
        row["name"]: row["code"] for row in reference_table("enums") if row["enum_name"] == enum
    }
    return int(codes[name])


@cache
def known_type(name: str) -> int | None:
    """The number that every release gives this API, record or task type, if they agree on one."""
    types = {row["name"]: int(row["type"]) for row in reference_table("known_types")}
    return RECORD_TYPES[name][1] if name in RECORD_TYPES else types.get(name)


@cache
def runtime_type(core: str) -> str:
    return next(
        r["runtime_type"] for r in reference_table("kernel_task_types") if r["core_type"] == core
    )
