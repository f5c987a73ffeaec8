"""Moving to a capture the parsed files of its twin, where they have more than its own."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from duckdb import DuckDBPyConnection

from opprof.etl.database import raw
from opprof.etl.engine.evaluator import Row
from opprof.etl.sources.registry import source_named


def donate(connection: DuckDBPyConnection, donor: Row, keeper: Row, wins_ties: bool) -> Row:
    """Both are rows of `opprof_raw.captures`. Returns what changes in the keeper's."""
    source = source_named(donor["sources"][-1])
    files = source.in_files
    if not (files and files.parts):
        return {}
    completes = keeper["sources"] != [source.name]
    if completes and not (
        keeper["sources"][0] in files.completes
        and _has_operators(connection, donor)
        and not _has_operators(connection, keeper)
    ):
        return {}
    tables = [
        table
        for part in files.parts(completes)
        if (count := value_count(connection, donor, part))
        and count + wins_ties > value_count(connection, keeper, part)
        for table in part
    ]
    if not tables:
        return {}
    own = f"WHERE capture_id = {keeper['capture_id']}"
    outdone = _file_ids(connection, keeper, tables)
    for table in tables:
        connection.execute(f"DELETE FROM opprof_raw.{table} {own}")
    unused = outdone - _file_ids(connection, keeper, source.table_names)
    connection.execute(f"""
        DELETE FROM opprof_raw.issues {own} AND (
          path IN (SELECT path {_files(keeper, unused)}) OR list_contains({list(files.mends)}, code)
        );
        DELETE {_files(keeper, unused)}
    """)
    _move(connection, donor, keeper, tables)
    return {
        "sources": list(dict.fromkeys([*keeper["sources"], source.name])),
        "key_count": keeper["key_count"] + donor["key_count"],
    }


def value_count(connection: DuckDBPyConnection, capture: Row, tables: Iterable[str]) -> int:
    names = (f"opprof_raw.{table}" for table in tables)
    return sum(raw.value_counts(connection, names, capture["capture_id"]).values())


def _move(connection: DuckDBPyConnection, donor: Row, keeper: Row, tables: list[str]) -> None:
    """Its files and the indexes of their rows come after the keeper's own."""
    files = _files(donor, _file_ids(connection, donor, tables))
    ((first_id,),) = connection.sql(f"""
        SELECT coalesce(max(file_id) + 1, 0) FROM opprof_raw.files
        WHERE capture_id = {keeper["capture_id"]}
    """).fetchall()
    owner, given = f"{keeper['capture_id']} AS capture_id", f"capture_id = {donor['capture_id']}"
    ids = f"{owner}, file_id + {first_id} AS file_id"
    for table in tables:
        rows = f"SELECT * REPLACE ({ids}) FROM opprof_raw.{table} AS own WHERE own.{given}"
        connection.execute(f"INSERT INTO opprof_raw.{table} {rows}")
    connection.execute(f"""
        INSERT INTO opprof_raw.issues
        SELECT * REPLACE ({owner}) FROM opprof_raw.issues AS own
        WHERE own.{given} AND path IN (SELECT path {files});
        INSERT INTO opprof_raw.files
        SELECT * REPLACE ({ids}, stream_offset + {keeper["key_count"]} AS stream_offset) {files}
    """)


def _files(capture: Row, ids: Collection[int]) -> str:
    return f"""
        FROM opprof_raw.files AS file
        WHERE file.capture_id = {capture["capture_id"]} AND list_contains({list(ids)}, file.file_id)
    """


def _file_ids(connection: DuckDBPyConnection, capture: Row, tables: Iterable[str]) -> set[int]:
    query = (
        f"SELECT DISTINCT file_id FROM opprof_raw.{{}} WHERE capture_id = {capture['capture_id']}"
    )
    return {row[0] for row in connection.sql(" UNION ".join(map(query.format, tables))).fetchall()}


def _has_operators(connection: DuckDBPyConnection, capture: Row) -> bool:
    query = f"FROM opprof_core.ranges WHERE capture_id = {capture['capture_id']} LIMIT 1"
    return bool(connection.sql(query).fetchall())
