"""What a database keeps of a capture's metadata. `docs/reference/privacy.md` tells users.

The files can hold the program's arguments and environment, MAC addresses, and whatever a user
added. So each source keeps them by a list of what is needed, and not by one of what is secret.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

_MOST_DEPTH = 4


@dataclass(frozen=True)
class Kept:
    """Patterns for paths in a JSON document, such as `config/level`."""

    whole: str
    switches: str = ""
    """Kept if the value is a number, true or false, or on or off."""

    def of(self, document: dict[str, Any], above: tuple[str, ...] = ()) -> dict[str, Any]:
        kept = {}
        for key, value in document.items():
            path = "/".join(place := (*above, key))
            is_switch = isinstance(value, int | float) or value in ("on", "off")
            if re.fullmatch(self.whole, path) or (is_switch and re.fullmatch(self.switches, path)):
                kept[key] = value
            elif isinstance(value, dict) and len(place) < _MOST_DEPTH:
                kept |= {key: inner} if (inner := self.of(value, place)) else {}
        return kept


def rewrite_documents(
    connection: DuckDBPyConnection, table: str, column: str, kept: Callable[[dict[str, Any]], str]
) -> None:
    stored = f"SELECT DISTINCT {column} FROM opprof_raw.{table} WHERE {column} IS NOT NULL"
    new = {text: kept(json.loads(text)) for (text,) in connection.sql(stored).fetchall()}
    rewrite(connection, table, column, new)


def rewrite(connection: DuckDBPyConnection, table: str, column: str, new: dict[str, str]) -> None:
    if new:
        connection.execute(
            f"""
            UPDATE opprof_raw.{table} SET {column} = change.new
            FROM (SELECT unnest(?) AS old, unnest(?) AS new) AS change
            WHERE {column} = change.old
            """,
            [list(new), list(new.values())],
        )
