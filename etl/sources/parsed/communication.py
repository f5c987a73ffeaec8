"""Reading `communication.json` and `communication_matrix.json`, whose keys are data."""

from __future__ import annotations

import json
from collections.abc import Iterator

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Target
from opprof.etl.sources.parsed import forms
from opprof.etl.sources.parsed.layouts import COLLECTIVE_TIMES, LINKS, PACKETS
from opprof.etl.sources.text.columns import TextLayout
from opprof.etl.sources.text.outline import Outline
from opprof.etl.sources.text.trace_file import MOST_DEPTH
from opprof.etl.sources.text.traces import head_of

_MOST_BYTES = 2**28

_OPS = """
    SELECT step, split_part(op.key, '@', 1) AS name, split_part(op.key, '@', 2) AS group_name,
      op.value AS facts
    FROM (
      SELECT step, unnest(map_entries(ops)) AS op
      FROM (
        SELECT step.key AS step, unnest(map_values(step.value)) AS ops
        FROM (SELECT unnest(map_entries(from_json(?, ?))) AS step)
      )
    )
    WHERE NOT regexp_matches(op.key, '^Total (Op Info|HCCL Operators)')
"""
_LINKS = f"""
    SELECT * EXCLUDE (link), link.value AS facts,
      split_part(link.key, '-', 1) AS source_rank, split_part(link.key, '-', 2) AS target_rank
    FROM (SELECT * EXCLUDE (facts), unnest(map_entries(facts)) AS link FROM ({_OPS}))
"""
_TIMES, _SIZES, _SIZE = (
    "Communication Time Info",
    "Communication Bandwidth Info",
    "Transit Size(MB)",
)
# SDMA is the sum of the links within a node, which are listed too.
_SIZED_OPS = f"""
    SELECT *, list_sum([
      TRY_CAST(facts."{_SIZES}"[way]."{_SIZE}" AS DOUBLE) FOR way IN ['SDMA', 'RDMA']
    ]) AS moved_mb
    FROM ({_OPS})
"""
_OF_TRANSPORT = f'''"{_SIZE}" VARCHAR, "Transit Time(ms)" VARCHAR, "Size Distribution" JSON'''
# A size leads to a count and a time, or in older files to a count alone.
_PACKETS = f"""
    SELECT
      *, packet.key AS packet_mb, packet.value ->> '$[1]' AS packet_ms,
      coalesce(packet.value ->> '$[0]', packet.value ->> '$') AS packet_count
    FROM (
      SELECT
        step, name, group_name, way.key AS transport, way.value."{_SIZE}" AS size_mb,
        way.value."Transit Time(ms)" AS transit_ms,
        unnest(list_resize(sizes, greatest(len(sizes), 1))) AS packet
      FROM (
        SELECT *, coalesce(
          map_entries(TRY_CAST(way.value."Size Distribution" AS MAP(VARCHAR, JSON))), []
        ) AS sizes
        FROM (SELECT * EXCLUDE (facts), unnest(map_entries(facts."{_SIZES}")) AS way FROM ({_OPS}))
      )
      WHERE len(sizes) > 0 OR TRY_CAST(size_mb AS DOUBLE) > 0
    )
"""


def read_communication(target: Target, file: CaptureFile) -> Iterator[Decoded]:
    """Step, `p2p` or `collective`, and `name@group` lead to an op's times, or to its links."""
    text = head_of(file.path, _MOST_BYTES + 1)
    if len(text) > _MOST_BYTES:
        raise CaptureError(f"{file.path} is larger than {_MOST_BYTES // 2**20} MiB.")
    if Outline(text.encode()).depths.max(initial=0) > MOST_DEPTH:
        raise CaptureError(f"{file.path} nests more than {MOST_DEPTH} levels deep.")
    if not target.connection.execute("SELECT json_valid(?)", [text]).fetchall()[0][0]:
        raise CaptureError(f"{file.path} is not valid JSON. It may be truncated.")
    if not forms.BY_STEP.match(text):
        text = f'{{"step": {{"collective": {text}}}}}'
    if file.form == forms.LINKS:
        _insert(target, file, LINKS, _LINKS, text, f"MAP(VARCHAR, {_struct(LINKS)})")
    else:
        sizes = f'"{_SIZES}" MAP(VARCHAR, STRUCT({_OF_TRANSPORT}))'
        of_op = f'STRUCT("{_TIMES}" {_struct(COLLECTIVE_TIMES)}, {sizes})'
        _insert(target, file, COLLECTIVE_TIMES, _SIZED_OPS, text, of_op, f'facts."{_TIMES}"')
        _insert(target, file, PACKETS, _PACKETS, text, of_op)
    yield BytesRead(file.size)


def _keys(layout: TextLayout) -> dict[str, str]:
    """The file's key for each column that has one."""
    return {c.name: c.spellings[0] for c in layout.columns if c.spellings[0][0].isupper()}


def _struct(layout: TextLayout) -> str:
    return "STRUCT(" + ", ".join(f'"{key}" VARCHAR' for key in _keys(layout).values()) + ")"


def _insert(
    target: Target,
    file: CaptureFile,
    layout: TextLayout,
    rows: str,
    text: str,
    of_op: str,
    within: str = "facts",
) -> None:
    keys = _keys(layout)
    values = (
        column.converted(f'{within}."{keys[column.name]}"' if column.name in keys else column.name)
        + f" AS {column.name}"
        for column in layout.columns
    )
    select = f"""
        SELECT {file.file_id} AS file_id, row_number() OVER () - 1 AS row_index, {", ".join(values)}
        FROM ({rows}) AS listed
    """
    structure = json.dumps(f"MAP(VARCHAR, MAP(VARCHAR, MAP(VARCHAR, {of_op})))")
    target.insert(layout.table, select, text, structure)
