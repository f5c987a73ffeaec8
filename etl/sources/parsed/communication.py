"""Reading `communication.json` and `communication_matrix.json`, whose keys are data."""

from __future__ import annotations

import json
from collections.abc import Iterator

from opprof.etl.errors import CaptureError
from opprof.etl.sources.capture import BytesRead, CaptureFile, Decoded, Target
from opprof.etl.sources.parsed import forms
from opprof.etl.sources.parsed.layouts import COLLECTIVE_TIMES, LINKS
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


def read_communication(target: Target, file: CaptureFile) -> Iterator[Decoded]:
    """Step, `p2p` or `collective`, and `name@group` lead to an op's times, or to its links."""
    text = head_of(file.path, _MOST_BYTES + 1)
    if len(text) > _MOST_BYTES:
        raise CaptureError(f"{file.path} is larger than {_MOST_BYTES // 2**20} MiB.")
    if Outline(text.encode()).depths.max(initial=0) > MOST_DEPTH:
        raise CaptureError(f"{file.path} nests more than {MOST_DEPTH} levels deep.")
    if not target.connection.execute("SELECT json_valid(?)", [text]).fetchall()[0][0]:
        raise CaptureError(f"{file.path} is not valid JSON. It may have been cut off.")
    if not forms.BY_STEP.match(text):
        text = f'{{"step": {{"collective": {text}}}}}'
    is_links = file.form == forms.LINKS
    layout = LINKS if is_links else COLLECTIVE_TIMES
    keys = {c.name: c.spellings[0] for c in layout.columns if c.spellings[0][0].isupper()}
    facts = "STRUCT(" + ", ".join(f'"{key}" VARCHAR' for key in keys.values()) + ")"
    timed = f'STRUCT("{_TIMES}" {facts}, "{_SIZES}" MAP(VARCHAR, STRUCT("{_SIZE}" VARCHAR)))'
    of_op = f"MAP(VARCHAR, {facts})" if is_links else timed
    within = "facts" if is_links else f'facts."{_TIMES}"'
    values = (
        column.converted(f'{within}."{keys[column.name]}"' if column.name in keys else column.name)
        + f" AS {column.name}"
        for column in layout.columns
    )
    select = f"""
        SELECT {file.file_id} AS file_id, row_number() OVER () - 1 AS row_index, {", ".join(values)}
        FROM ({_LINKS if is_links else _SIZED_OPS}) AS listed
    """
    structure = json.dumps(f"MAP(VARCHAR, MAP(VARCHAR, MAP(VARCHAR, {of_op})))")
    target.insert(layout.table, select, text, structure)
    yield BytesRead(file.size)
