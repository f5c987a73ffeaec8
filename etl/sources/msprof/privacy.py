"""What a database keeps of a system capture's metadata."""

from __future__ import annotations

import json
import re
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from duckdb import DuckDBPyConnection

from opprof.etl.sources.privacy import Kept, rewrite, rewrite_documents

_TIMES = Kept(r"collection(Time|Date)(Begin|End)|clockMonotonicRaw")
_CLOCKS = Kept(r"clock_\w+|cntvct\w*")
_KEPT = {
    "info": Kept(
        r"version|platform(_version)?|(drv|cann)Version|hostname|hostUid|OS|hwtype|upTime"
        r"|pid(_name)?|rank_id|jobInfo|devices|DeviceInfo|CPU|cpu(Nums|Cores)|sysClockFreq"
        r"|cycleToTime|memoryTotal|netCard(Nums)?"
    ),
    "sample": Kept(
        r"app|devices|prof_level|profLevel|(task|delay|duration)Time"
        r"|\w+_(events|metrics|profiling_mode)"
        r"|(l2CacheTaskProfiling|npu|qos)Events|llc_profiling|aicScale|scale(Type|Name)|opType",
        switches=r"\w+",
    ),
    "start_info": _TIMES,
    "end_info": _TIMES,
    "host_start": _CLOCKS,
    "dev_start": _CLOCKS,
}
"""By column of `folder_metadata`."""

_MAC = r"[0-9a-f]{12}"
_CARD_NAMED_AFTER_MAC = re.compile(rf'"(enx|wlx){_MAC}"')
_MAC_LIST = rf"{_MAC}(?:-{_MAC})+|(?:[0-9a-f]{{2}}[:-]){{5,}}[0-9a-f]{{2}}"


def kept_json(name: str, document: dict[str, Any]) -> str:
    kept = _KEPT[name].of(document)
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
    for column in _KEPT:
        rewrite_documents(connection, "folder_metadata", column, partial(kept_json, column))
    entries = connection.sql("""
        SELECT DISTINCT line, coalesce(info ->> '$.hostUid', '')
        FROM opprof_raw.hash_dic
        LEFT JOIN opprof_raw.folder_metadata USING (capture_id)
        WHERE regexp_matches(line, '(?i):[0-9a-f:-]{12,}\\s*$')
    """).fetchall()
    secret = {line: "" for line, host_uid in entries if not without_mac_addresses(line, host_uid)}
    rewrite(connection, "hash_dic", "line", secret)
