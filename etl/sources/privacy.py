"""What a database keeps of a capture's metadata. `docs/privacy.md` tells users.

The files can hold the program's arguments and environment, MAC addresses, and whatever a user
added. So they are kept by a list of what is needed, and not by one of what is secret.
"""

from __future__ import annotations

import json
import re
from pathlib import PurePosixPath
from typing import Any

from duckdb import DuckDBPyConnection

_TIMES = r"collection(Time|Date)(Begin|End)|clockMonotonicRaw"
_CLOCKS = r"clock_\w+|cntvct\w*"
_KEPT = {
    "info": r"version|platform(_version)?|(drv|cann)Version|hostname|hostUid|OS|hwtype|upTime"
    r"|pid(_name)?|rank_id|jobInfo|devices|DeviceInfo|CPU|cpu(Nums|Cores)|sysClockFreq"
    r"|cycleToTime|memoryTotal|netCard(Nums)?",
    "sample": r"app|devices|prof_level|profLevel|(task|delay|duration)Time"
    r"|\w+_(events|metrics|profiling_mode)"
    r"|l2CacheTaskProfilingEvents|llc_profiling|aicScale|scale(Type|Name)|opType",
    "start_info": _TIMES,
    "end_info": _TIMES,
    "host_start": _CLOCKS,
    "dev_start": _CLOCKS,
    "profiler_info": r"start_info|end_info|rank_id|(torch_npu|cann)_version"
    r"|config/\w+/(activities|_profiler_level|_aic_metrics|_export_type|_host_sys)",
    "profiler_metadata": r"parallel_group_info/.*/(group_name|group_rank|global_ranks)"
    r"|distributed_args/(rank|world_size)",
}
"""By document: the paths whose values are kept whole."""
_SWITCHES = {
    "sample": r"\w+",
    "profiler_info": r"config/.*",
    "profiler_metadata": r"distributed_args/\w+_(size|parallel)",
}
"""The paths whose values are kept if they are a number, true or false, or on or off."""
_COLUMNS = {
    "folder_metadata": {
        name: name
        for name in ("info", "sample", "start_info", "end_info", "host_start", "dev_start")
    },
    "torch_metadata": {"info": "profiler_info", "metadata": "profiler_metadata"},
}
_MOST_DEPTH = 4

_MAC = r"[0-9a-f]{12}"
_CARD_NAMED_AFTER_MAC = re.compile(rf'"(enx|wlx){_MAC}"')
_MAC_LIST = rf"{_MAC}(?:-{_MAC})+|(?:[0-9a-f]{{2}}[:-]){{5,}}[0-9a-f]{{2}}"


def kept_json(name: str, document: dict[str, Any]) -> str:
    kept = _kept(name, document, ())
    if isinstance(program := kept.get("app"), str):
        # Variables can be set before it, with blanks in their values.
        first = program.strip().partition(" ")[0]
        kept["app"] = "" if "=" in first else PurePosixPath(first).name
    return _CARD_NAMED_AFTER_MAC.sub(r'"\1"', json.dumps(kept))


def without_mac_addresses(lines: str, host_uid: str) -> str:
    """One collector enters the host's addresses in `hash_dic`, under the host's id."""
    entry = rf"\d+:(?:{_MAC_LIST})" + (rf"|{host_uid}:{_MAC}" if host_uid.isdecimal() else "")
    return re.sub(rf"(?im)^\ufeff?(?:{entry})\r?$", "", lines)


def forget_secrets(connection: DuckDBPyConnection) -> None:
    """Apply the list to what an earlier format stored."""
    for table, columns in _COLUMNS.items():
        for column, name in columns.items():
            stored = f"SELECT DISTINCT {column} FROM opprof_raw.{table} WHERE {column} IS NOT NULL"
            texts = [text for (text,) in connection.sql(stored).fetchall()]
            kept = [kept_json(name, json.loads(text)) for text in texts]
            _update(connection, table, column, dict(zip(texts, kept, strict=True)))
    entries = connection.sql("""
        SELECT DISTINCT line, coalesce(info ->> '$.hostUid', '')
        FROM opprof_raw.hash_dic
        LEFT JOIN opprof_raw.folder_metadata USING (capture_id)
        WHERE regexp_matches(line, '(?i):[0-9a-f:-]{12,}\\s*$')
    """).fetchall()
    secret = {line: "" for line, host_uid in entries if not without_mac_addresses(line, host_uid)}
    _update(connection, "hash_dic", "line", secret)


def _kept(name: str, document: dict[str, Any], above: tuple[str, ...]) -> dict[str, Any]:
    kept = {}
    for key, value in document.items():
        path = "/".join(place := (*above, key))
        is_switch = isinstance(value, int | float) or value in ("on", "off")
        if re.fullmatch(_KEPT[name], path) or (
            is_switch and re.fullmatch(_SWITCHES.get(name, ""), path)
        ):
            kept[key] = value
        elif isinstance(value, dict) and len(place) < _MOST_DEPTH:
            kept |= {key: inner} if (inner := _kept(name, value, place)) else {}
    return kept


def _update(connection: DuckDBPyConnection, table: str, column: str, new: dict[str, str]) -> None:
    if new:
        connection.execute(
            f"""
            UPDATE opprof_raw.{table} SET {column} = change.new
            FROM (SELECT unnest(?) AS old, unnest(?) AS new) AS change
            WHERE {column} = change.old
            """,
            [list(new), list(new.values())],
        )
