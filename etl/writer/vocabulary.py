"""The numbers that stand for names in records."""

from __future__ import annotations

from functools import cache

from opprof.etl.reference import reference_table

NONE = 2**32 - 1


@cache
def code(enum: str, name: str) -> int:
    codes = {
        row["name"]: row["code"] for row in reference_table("enums") if row["enum_name"] == enum
    }
    return int(codes[name])


@cache
def known_type(name: str) -> int | None:
    """The number that every release gives this API or task type, if they agree on one."""
    types = {row["name"]: int(row["type"]) for row in reference_table("known_types")}
    return types.get(name)


@cache
def runtime_type(core: str) -> str:
    return next(
        r["runtime_type"] for r in reference_table("kernel_task_types") if r["core_type"] == core
    )
