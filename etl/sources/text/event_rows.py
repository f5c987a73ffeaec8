"""The queries that turn the pieces of a trace into rows."""

from __future__ import annotations

import glob
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.sources.capture import Target
from opprof.etl.sources.text.columns import Column, TextLayout
from opprof.etl.sources.text.pieces import INDEX_BASE, INDEX_KEY, Batch

_ARGS = "args."
_INDEX = f"{identifier(INDEX_KEY)} - {INDEX_BASE}"
_READ_AS = {"text": "VARCHAR", "integer": "BIGINT"}
_TIMES = ("us", "instant")


class EventRows:
    """An error would end the load's transaction. So DuckDB passes over flaws, and counts them."""

    def __init__(self, target: Target, file_id: int, layout: TextLayout, where: str) -> None:
        self._target, self._file_id, self._layout, self._where = target, file_id, layout, where
        keys = (key for column in layout.columns for key in column.spellings)
        names = dict.fromkeys(key.removeprefix(_ARGS) for key in keys)
        folded = [name.lower() for name in names]
        self.aliases = {
            name: f"{folded[:number].count(name.lower())}{name[1:]}"
            for number, name in enumerate(names)
            if name.lower() in folded[:number]
        }
        """DuckDB cannot read two keys that differ only in case, so the pieces rename them."""

    def insert(self, pieces: Sequence[Path], has_long_fractions: bool) -> int:
        """Returns how many events could not be parsed."""
        connection, types = self._target.connection, self._types(has_long_fractions)
        values = ", ".join(
            f"{self._value(column, types)} AS {identifier(column.name)}"
            for column in self._layout.columns
        )
        connection.execute("CREATE OR REPLACE TEMPORARY SEQUENCE flaws")
        self._target.insert(
            self._layout.table,
            f"""
            FROM (
              SELECT {self._file_id} AS file_id, {_INDEX} AS row_index, {values}
              FROM {_events(pieces, types)}
            )
            WHERE CASE WHEN row_index IS NULL THEN nextval('flaws') < 0 ELSE ({self._where}) END
            """,
        )
        return int(connection.execute("SELECT nextval('flaws') - 1").fetchall()[0][0])

    def insert_readings(self, table: str, pieces: Sequence[Path]) -> None:
        """A pass of its own, since each key that `insert` reads would slow down all events."""
        events = _events(pieces, {INDEX_KEY: "BIGINT", "ph": "VARCHAR", "args": "JSON"})
        self._target.insert(
            table,
            f"""
            SELECT
              {self._file_id} AS file_id, row_index, entry.key AS name,
              TRY_CAST(entry.value AS DOUBLE) AS value
            FROM (
              SELECT
                {_INDEX} AS row_index,
                unnest(map_entries(json_transform(args, '"MAP(VARCHAR, VARCHAR)"'))) AS entry
              FROM {events}
              WHERE ph = 'C'
            )
            """,
        )

    def unread(self, batch: Batch) -> list[int]:
        """The indexes of the events that cannot be parsed."""
        rows = self._target.connection.execute(f"""
            FROM range({batch.first_index}, {batch.first_index + batch.count})
            EXCEPT SELECT {_INDEX} FROM {_events(batch.paths, {INDEX_KEY: "BIGINT"})}
        """)
        return [index for (index,) in rows.fetchall()]

    def _keys(self, column: Column) -> Iterator[str]:
        for key in column.spellings:
            name = key.removeprefix(_ARGS)
            yield key.removesuffix(name) + self.aliases.get(name, name)

    def _types(self, has_long_fractions: bool) -> dict[str, str]:
        """What each key is read as. A number is quicker to read than its text."""
        types = {INDEX_KEY: "BIGINT"}
        for column in self._layout.columns:
            for key in self._keys(column):
                is_exact = column.type in _TIMES and has_long_fractions and key != "dur"
                type = "VARCHAR" if is_exact else _READ_AS.get(column.type, "DOUBLE")
                types[key] = type if types.get(key, type) == type else "VARCHAR"
        return types

    def _value(self, column: Column, types: Mapping[str, str]) -> str:
        values = []
        for key in self._keys(column):
            member = f"event.args.{_name(key)}" if key.startswith(_ARGS) else f"event.{_name(key)}"
            if types[key] != "VARCHAR":
                values.append(_ns_of_number(member) if column.type in _TIMES else member)
            elif column.type in _TIMES:
                values.append(_ns_of_text(column, member))
            else:
                values.append(column.converted(member))
        return f"coalesce({', '.join(values)})"


def _name(key: str) -> str:
    return identifier(key.removeprefix(_ARGS))


def _ns_of_number(us: str) -> str:
    """The whole product would be rounded."""
    ns = f"floor({us})::BIGINT * 1000 + (({us} - floor({us})) * 1000)::BIGINT"
    return f"CASE WHEN abs({us}) < {2**53} THEN {ns} END"


def _ns_of_text(column: Column, text: str) -> str:
    """A cast to a wide DECIMAL is slow, so the vendor's usual spelling goes round it."""
    return f"""CASE
        WHEN strlen({text}) = 20 AND strpos({text}, '.') = 17 AND starts_with({text}, '1')
          THEN TRY_CAST(replace({text}, '.', '') AS BIGINT)
        ELSE {column.converted(text)}
    END"""


def _events(pieces: Sequence[Path], types: Mapping[str, str]) -> str:
    columns = {key: type for key, type in types.items() if not key.startswith(_ARGS)}
    if args := [f"{_name(key)} {type}" for key, type in types.items() if key not in columns]:
        columns["args"] = f"STRUCT({', '.join(args)})"
    return f"""read_json(
        [{", ".join(literal(glob.escape(str(piece))) for piece in pieces)}],
        format = 'newline_delimited', records = true, ignore_errors = true,
        hive_partitioning = false,
        columns = {{{", ".join(f"{literal(key)}: {literal(t)}" for key, t in columns.items())}}}
    ) AS event"""
