-- What each op was. The replays of a graph's task share its `global_task_id`.
-- Grain: one row per task that is an op.
-- Key: capture_id, global_task_id.
-- Storage: temporary.
-- Needs: raw.sqlite_task.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{% set NAMES = ['name', 'op_type', 'task_type'] %}
{% set TEXTS = [
  'op_state', 'attributes',
  'input_data_types', 'input_formats', 'output_data_types', 'output_formats',
] %}
WITH
  described AS (
    FROM {{ sqlite.rows(
      'compute_task_info', NAMES + TEXTS + ['hf32', 'input_shapes', 'output_shapes']
    ) }} AS computing
    UNION ALL BY NAME
    FROM {{ sqlite.rows('communication_schedule_task_info', NAMES) }} AS scheduling
  )

SELECT
  capture_id,
  global_task_id,
  block_count,
  mix_block_count,
  {% for text in NAMES + TEXTS + ['hf32'] %}
  {{ parsed.known(text) }} AS {{ text }},
  {% endfor %}
  {{ parsed.shapes('input_shapes') }} AS input_shapes,
  {{ parsed.shapes('output_shapes') }} AS output_shapes
FROM described
QUALIFY row_index = min(row_index) OVER (PARTITION BY capture_id, global_task_id)
