"""The memory that the graph engine plans for a graph, after `prof_common.h` in CANN's runtime."""

from __future__ import annotations

from opprof.etl.sources.msprof.host_layouts import additional
from opprof.etl.sources.records.layout import Field

STATIC_OP_MEM = additional(
    "static_op_mem",
    "A block that was planned for an op when its graph was compiled, or the graph's total.",
    Field("size_bytes", "i8", 24, "The block's size."),
    Field("op_name_hash", "u8", 32, "Hash of the op's name; 0 for the total."),
    Field("first_node", "u8", 40, "The first node during which the block is in use."),
    Field("last_node", "u8", 48, "The last such node; 4294967294 for the graph's end."),
    Field("graph_bytes", "u8", 56, "All that the graph is given."),
    Field("subgraph_hash", "u8", 64, "Hash of the name of a static subgraph's root, or 0."),
    Field("graph_id", "u4", 72, "The graph."),
)
