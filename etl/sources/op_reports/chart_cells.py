"""The launch and the numbers in the `visualize_data.bin` of a device."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from opprof.etl.sources.charts import Charts, Kind, integer, items, number, objects, text

Cell = tuple[object, str, str, object, object, object]
"""Its block, its table, the core that it names, its row, its column and its value."""

_TABLE = re.compile(r"(\w+) ?(.*)", re.DOTALL)


def launch_of(described: dict[str, Any]) -> dict[str, object]:
    """As a row of OpBasicInfo.csv."""
    return {
        "name": text(described.get("name")),
        "kernel_type": text(described.get("op_type")),
        "duration_us": number(described.get("duration")) or None,
        **{key: integer(described.get(key)) for key in ("block_dim", "mix_block_dim")},
        **{key: integer(described.get(key)) for key in ("device_id", "pid")},
        "current_mhz": number(described.get("cur_freq")),
        "rated_mhz": number(described.get("rated_freq")),
    }


def cells_of(charts: Charts, described: dict[str, Any]) -> Iterator[dict[str, object]]:
    cells = (
        *_durations(described),
        *_loads(charts.document(Kind.LOAD_CHART), "origin_value"),
        *_loads(charts.document(Kind.LOAD_TABLE), "value"),
        *_paths(charts.document(Kind.MEMORY_CHART)),
        *_tables(charts.document(Kind.MEMORY_TABLES)),
    )
    for block, table, core, row, column, value in cells:
        if (found := number(value)) is not None:
            names = {"table_name": table, "row_name": str(row), "column_name": str(column)}
            yield {"block_id": integer(block), "core_name": core, **names, "value": found}


def _durations(described: dict[str, Any]) -> Iterator[Cell]:
    for table in objects([described.get("block_detail"), described.get("mix_block_detail")]):
        for row in objects(table.get("row")):
            headers = map(str, items(table.get("head_name")))
            cells = dict(zip(headers, items(row.get("value")), strict=False))
            for header, value in cells.items():
                if "Duration" in header:
                    core = header.partition("Duration")[0].strip()
                    yield cells.get("Block ID", 0), "Block", core, "Duration", "us", value


def _loads(document: dict[str, Any], key: str) -> Iterator[Cell]:
    for row in objects(document.get("subblock_detail")):
        core = str(row.get("block_type"))
        yield row.get("block_id"), "Load", core, row.get("name"), key, row.get(key)


def _paths(document: dict[str, Any]) -> Iterator[Cell]:
    for block in objects(document.get("core_memory_map")):
        for core in ("Cube", "Vector", "Vector1"):
            for unit in objects([block.get(core)]):
                for key in ("cycle", "total_cycles"):
                    row = core.removesuffix("1")
                    yield block.get("core_no"), "Unit", core, row, key, unit.get(key)
        for path in objects(block.get("memory_unit")):
            for key in ("bandwidth", "peak_ratio"):
                yield block.get("core_no"), "Path", "", path.get("memory_path"), key, path.get(key)


def _tables(document: dict[str, Any]) -> Iterator[Cell]:
    for block in objects(document.get("table_per_block")):
        for table in objects(block.get("table_detail")):
            if name := _TABLE.fullmatch(str(table.get("table_name"))):
                headers = items(table.get("header_name"))[1:]
                for row in objects(table.get("row")):
                    for header, value in zip(headers, items(row.get("value")), strict=False):
                        yield (
                            block.get("block_id"),
                            name[1],
                            name[2],
                            row.get("name"),
                            header,
                            value,
                        )
