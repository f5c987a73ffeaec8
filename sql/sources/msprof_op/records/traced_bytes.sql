-- What MemoryChart.bin saw move between global memory and a core.
-- Grain: one row per block and core that the file has.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
-- Needs: raw.memory_transfers.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set SPACES = {'l1': 0, 'l0a': 1, 'l0b': 2, 'ub': 4, 'gm': 6} %}
WITH
  sums AS (
    SELECT
      {% for source, target in ('gm', 'l1'), ('gm', 'l0a'), ('gm', 'l0b'), ('ub', 'gm') %}
      sum(source_bytes::DOUBLE) FILTER (
        source_space = {{ SPACES[source] }} AND target_space = {{ SPACES[target] }}
      ) AS {{ source }}_to_{{ target }},
      {% endfor %}
      {{ blocks.LAUNCH }},
      block_id AS traced_block
    FROM {{ ref('raw.memory_transfers') }} AS transfer
    JOIN {{ ref('raw.launch_files') }} AS file USING (capture_id, file_id)
    GROUP BY ALL
  ),

  recorded AS (
    SELECT DISTINCT {{ blocks.BLOCK }} FROM {{ ref('sources.msprof_op.records.block_passes') }}
  ),

  -- A5 numbers three to a core: its two vector cores, and then its cube core.
  numbered AS (
    SELECT
      {{ blocks.BLOCK }},
      CASE
        WHEN launch.family <> 'A5' THEN block_id
        WHEN core = 'cube' THEN 3 * block_id + 2
        WHEN bool_or(core = 'cube') OVER same_launch THEN 3 * block_id + sub_block_id
        ELSE 3 * (block_id // 2) + block_id % 2
      END AS traced_block
    FROM recorded
    JOIN {{ ref('raw.launches') }} AS launch USING ({{ blocks.LAUNCH }})
    WINDOW same_launch AS (PARTITION BY {{ blocks.LAUNCH }})
  )

SELECT * EXCLUDE (traced_block)
FROM numbered
JOIN sums USING ({{ blocks.LAUNCH }}, traced_block)
