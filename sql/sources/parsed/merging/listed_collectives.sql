-- The collectives that any file lists, each with every fact from the best file that has it.
-- Grain: one row per collective.
-- Key: capture_id, row_index.
-- Storage: temporary.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{% set TIMELINE, OPS, TIMES = 1, 2, 3 %}
WITH
  on_timeline AS (
    {{ parsed.best_of(['sqlite.collectives', 'trace.collectives']) }}
  ),

  listed AS (
    SELECT *, {{ TIMELINE }} AS preference FROM on_timeline
    UNION ALL BY NAME
    SELECT
      capture_id, row_index, device_id, name, op_type, model_id, step_id, start_ns, duration_ns,
      {{ OPS }} AS preference
    FROM {{ ref('sources.parsed.tables.op_rows') }} AS op
    ANTI JOIN {{ ref('sources.parsed.merging.foreign_ops') }} AS stranger USING (capture_id)
    WHERE has_time AND is_collective
    UNION ALL BY NAME
    SELECT *, {{ TIMES }} AS preference FROM {{ ref('sources.parsed.tables.collectives') }}
  ),

  turns AS (
    {{ parsed.numbered('listed', 'preference', parsed.COMMUNICATION_SLACK_NS) }}
  ),

  merged AS (
    SELECT
      capture_id,
      name,
      {% for column in (
        'row_index', 'device_id', 'op_type', 'start_ns', 'duration_ns', 'connection_id', 'model_id',
        'step_id', 'group_name', 'group_lane', 'is_fused', 'data_type', 'algorithm',
        'element_count', 'rank_count', 'is_relayed', 'is_retried', 'moved_bytes',
      ) %}
      arg_min({{ column }}, preference) AS {{ column }},
      {% endfor %}
      min(preference) < {{ TIMES }} AS is_exact,
      max(preference) = {{ TIMES }} AND max(duration_ns) - min(duration_ns) <= {{ parsed.SLACK_NS }}
        AS has_times
    FROM turns
    GROUP BY capture_id, name, run, turn
  )

SELECT
  merged.* EXCLUDE (is_exact, has_times)
    REPLACE (coalesce(device_id, usual_device_id) AS device_id),
  -- Whether it is from a communication file that shares no op with the other files.
  NOT is_exact AND bool_or(is_exact) OVER whole
    AND NOT bool_or(is_exact AND has_times) OVER whole AS is_foreign
FROM merged
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
WINDOW whole AS (PARTITION BY capture_id)
