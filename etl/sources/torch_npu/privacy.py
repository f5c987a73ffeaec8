"""What a database keeps of `profiler_info.json` and `profiler_metadata.json`."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from duckdb import DuckDBPyConnection

from opprof.etl.sources.privacy import Kept, rewrite_documents

_KEPT = {
    "info": Kept(
        r"start_info/(syscnt_enable|freq|start_cnt|start_monotonic)"
        r"|end_info/(collection|Monotonic)TimeEnd|rank_id|(torch_npu|cann)_version"
        r"|config/\w+/(activities|_profiler_level|_aic_metrics|_export_type|_host_sys)"
        r"|ms_version|ms_profiler_info/rank_id|profiler_parameters/profiler_level",
        switches=r"config/.*",
    ),
    "metadata": Kept(
        r"parallel_group_info/.*/(group_name|group_rank|global_ranks)"
        r"|distributed_args/(rank|world_size)",
        switches=r"distributed_args/\w+_(size|parallel)",
    ),
}
"""By column of `torch_metadata`."""


def kept_json(name: str, document: dict[str, Any]) -> str:
    return json.dumps(_KEPT[name].of(document))


def forget_secrets(connection: DuckDBPyConnection) -> None:
    for column in _KEPT:
        rewrite_documents(connection, "torch_metadata", column, partial(kept_json, column))
