"""Making one capture of two that are the same recording, so that a parsed copy never counts twice.

A parser's files have nothing that names their recording, so this goes by what is in the core.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.database.filling import correlate
from opprof.etl.engine.evaluator import Evaluator, Row, fetch
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.scopes import Captures
from opprof.etl.errors import CaptureError
from opprof.etl.loading.donating import donate, value_count
from opprof.etl.loading.identity import require_free_keys
from opprof.etl.loading.storing import register
from opprof.etl.sources.registry import source_named


@dataclass(frozen=True)
class Joined:
    kept_id: int
    dropped_id: int
    has_changed: bool
    """Whether the database holds anything else than before the later of the two came."""


def join_twins(
    connection: DuckDBPyConnection, new_ids: Sequence[int], may_change_options: bool
) -> Iterator[Joined]:
    """`new_ids` are correlated, and so is what remains of them."""
    any_parsed = "FROM opprof_raw.files WHERE form <> 'raw' LIMIT 1"
    if not new_ids or not connection.sql(any_parsed).fetchall():
        return
    heirs: dict[int, int] = {}

    def heir(capture_id: int) -> int:
        return heir(heirs[capture_id]) if capture_id in heirs else capture_id

    ids = ", ".join(map(str, new_ids))
    for row in Evaluator(connection).rows("commands.load.possible_twins", ids=ids):
        own_id, other_ids = heir(row["capture_id"]), dict.fromkeys(map(heir, row["other_ids"]))
        evaluator = Evaluator(connection, Captures([own_id, *other_ids]))
        query = "commands.load.twin_launches" if row["has_launches"] else "commands.load.twins"
        twins = {each["twin_id"] for each in evaluator.rows(query, capture_id=own_id)}
        for other_id in filter(twins.__contains__, other_ids):
            earlier, later = _row_of(connection, heir(other_id)), _row_of(connection, heir(own_id))
            if not (earlier["is_raw"] and later["is_raw"]):
                joined = _join(connection, earlier, later, may_change_options)
                heirs[joined.dropped_id] = joined.kept_id
                yield joined


def take_options(
    connection: DuckDBPyConnection,
    capture_id: int,
    path: str,
    given: dict[str, Any],
    may_change: bool,
) -> bool:
    """For a copy that has nothing new but its options. Returns whether they change anything."""
    earlier = _row_of(connection, capture_id)
    options = _both_options(earlier, {"path": path, "options": given}, may_change)
    if options == earlier["options"]:
        return False
    _rewrite(connection, earlier, {"options": options, "run": options["run"] or earlier["run"]})
    return True


def _join(connection: DuckDBPyConnection, earlier: Row, later: Row, may_change: bool) -> Joined:
    options = _both_options(earlier, later, may_change)
    is_later_kept = _is_better(connection, later, earlier)
    kept, dropped = (later, earlier) if is_later_kept else (earlier, later)
    # One rank's file must not take that rank out of the run of its job.
    fullest = max(kept, dropped, key=lambda each: (each["is_raw"], _work_count(connection, each)))
    in_job = [each for each in (fullest, kept, dropped) if each["relative_path"] != "."]
    changes = {}
    if not _is_mere_export(connection, dropped, kept):
        changes = donate(connection, dropped, kept, wins_ties=may_change and not is_later_kept)
    has_changed = is_later_kept or bool(changes) or options != earlier["options"]
    place, named = ((in_job or [fullest])[0], fullest) if has_changed else (kept, kept)
    raw.delete_capture(connection, dropped["capture_id"])
    _rewrite(
        connection,
        kept,
        {
            **changes,
            "load_number": min(earlier["load_number"], later["load_number"]),
            "run": options["run"] or place["run"],
            "relative_path": place["relative_path"],
            "name": named["name"],
            "path": named["path"],
            "options": kept["options"] | options,
            # So that it is known next time without being read.
            "fingerprints": list(dict.fromkeys(kept["fingerprints"] + dropped["fingerprints"])),
        },
    )
    return Joined(kept["capture_id"], dropped["capture_id"], has_changed)


def _is_better(connection: DuckDBPyConnection, later: Row, earlier: Row) -> bool:
    """Raw data wins. Two that can be put together stay under the first one's id."""
    if later["is_raw"] or earlier["is_raw"]:
        return bool(later["is_raw"])
    if _is_mere_export(connection, earlier, later):
        return True
    source = source_named(earlier["sources"][-1])
    if later["sources"] != earlier["sources"] or (source.in_files and source.in_files.parts):
        return False
    counts = [value_count(connection, each, source.table_names) for each in (later, earlier)]
    return counts[0] > counts[1]


def _is_mere_export(connection: DuckDBPyConnection, capture: Row, other: Row) -> bool:
    """opprof's own files spell out more than the vendor's that they were made from."""
    exported = connection.sql(f"""
        SELECT capture_id FROM opprof_core.capabilities
        WHERE capability = 'exported'
          AND capture_id IN ({capture["capture_id"]}, {other["capture_id"]})
    """).fetchall()
    return exported == [(capture["capture_id"],)] and (
        _work_count(connection, capture) <= _work_count(connection, other)
    )


def _work_count(connection: DuckDBPyConnection, capture: Row) -> int:
    counts = (
        f"(SELECT count(*) FROM opprof_core.{table} WHERE capture_id = {capture['capture_id']})"
        for table in ("tasks", "calls", "ranges")
    )
    return int(connection.sql(f"SELECT {' + '.join(counts)}").fetchall()[0][0])


def _both_options(earlier: Row, later: Row, may_change: bool) -> dict[str, Any]:
    """What either was given. Those of a source go with its own files."""
    before, after = earlier["options"], later["options"]
    given = {key: after[key] for key in ("run", "step_marker") if after.get(key)}
    pairs = ((before, given), (before["labels"], after["labels"]))
    if not may_change and any(
        old.get(key) not in (None, new[key]) for old, new in pairs for key in new
    ):
        raise CaptureError(
            f"{later['path']} is already loaded, with other options ({json.dumps(before)}), from "
            f"{earlier['path']}. Use --replace to load it again."
        )
    return {**before, **given, "labels": before["labels"] | after["labels"]}


def _rewrite(connection: DuckDBPyConnection, row: Row, changes: Row) -> None:
    capture_id, new = row["capture_id"], row | changes
    for table in ("captures", "labels"):
        connection.execute(f"DELETE FROM opprof_raw.{table} WHERE capture_id = {capture_id}")
    register(connection, {key: value for key, value in new.items() if key != "is_raw"})
    require_free_keys(connection, new["path"], capture_id, new["key_count"], capture_id)
    markers = {each["options"].get("step_marker") for each in (row, new)}
    if "key_count" in changes or len(markers) > 1:
        raw.delete_capture(connection, capture_id, keeps_raw=True)
        correlate(Runner(connection), [capture_id])


def _row_of(connection: DuckDBPyConnection, capture_id: int) -> Row:
    own = f"WHERE capture_id = {capture_id}"
    is_raw = f"EXISTS (FROM opprof_raw.files {own} AND form = 'raw')"
    (row,) = fetch(connection, f"SELECT *, {is_raw} AS is_raw FROM opprof_raw.captures {own}")
    return row | {"options": json.loads(row["options"])}
