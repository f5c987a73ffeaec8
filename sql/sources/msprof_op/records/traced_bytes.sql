-- What MemoryChart.bin saw move between global memory and a core.
-- Grain: one row per block of that file.
-- Key: capture_id, launch_number, traced_block.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set SPACES = {'l1': 0, 'l0a': 1, 'l0b': 2, 'ub': 4, 'gm': 6} %}
SELECT
  {{ blocks.LAUNCH }},
  -- On A5, three times the core, plus 0 or 1 for its vector cores and 2 for its cube core.
  block_id AS traced_block,
  {% for source, target in ('gm', 'l1'), ('gm', 'l0a'), ('gm', 'l0b'), ('ub', 'gm') %}
  sum(source_bytes::DOUBLE) FILTER (
    source_space = {{ SPACES[source] }} AND target_space = {{ SPACES[target] }}
  ) AS {{ source }}_to_{{ target }},
  {% endfor %}
FROM {{ ref('raw.memory_transfers') }} AS transfer
JOIN {{ ref('raw.launch_files') }} AS file USING (capture_id, file_id)
GROUP BY ALL
