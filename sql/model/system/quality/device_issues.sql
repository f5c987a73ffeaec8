-- Device records that could not be used, or only in part.
-- Grain: one row per device and kind of trouble.
-- Key: capture_id, device_id, code.
{% import 'macros/codes.sql' as codes %}
WITH
  log_records AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS record_count,
      count(*) FILTER (head & 63 IN {{ codes.EDGES }}) AS edge_count
    FROM {{ ref('raw.stars_soc') }}
    GROUP BY ALL
  ),

  paired AS (
    SELECT capture_id, device_id, count(*) AS execution_count
    FROM {{ ref('model.executions') }}
    GROUP BY ALL
  ),

  matched AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS match_count,
      count(*) FILTER (is_ambiguous) AS ambiguous_count,
      count(*) FILTER (start_ns < submitted_ns) AS early_count
    FROM {{ ref('model.matches') }}
    GROUP BY ALL
  ),

  device_counts AS (
    UNPIVOT (
      SELECT
        capture_id,
        device_id::INTEGER AS device_id,
        record_count - edge_count AS log_records_not_used,
        edge_count - 2 * coalesce(execution_count, 0) AS unpaired_task_logs,
        execution_count - coalesce(match_count, 0) AS tasks_before_collection,
        ambiguous_count AS ambiguous_task_ids,
        early_count AS tasks_before_launch
      FROM log_records
      LEFT JOIN paired USING (capture_id, device_id)
      LEFT JOIN matched USING (capture_id, device_id)
    )
    ON COLUMNS(* EXCLUDE (capture_id, device_id))
    INTO NAME code VALUE record_count
  ),

  other_functions AS (
    FROM {{ ref('raw.ffts_profile') }}
    WHERE head & 63 NOT IN ({{ codes.TASK_COUNTERS }}, {{ codes.BLOCK_COUNTERS }})
  ),

  overflows AS (
    FROM {{ ref('model.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('model.core_counters') }} WHERE has_overflowed) AS counters
      USING (capture_id, task_index)
  ),

  zero_frequencies AS (
    SELECT capture_id, device_id FROM {{ ref('raw.lpm_freq_item') }} WHERE value = 0
    UNION ALL
    SELECT capture_id, device_id
    FROM {{ ref('raw.lpm_info_item') }} AS item
    JOIN {{ ref('raw.lpm_info') }} AS record USING (capture_id, device_id, stream_offset)
    WHERE record.kind = 0 AND item.value = 0
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  -- The kind of trouble.
  'counter_records_not_used' AS code,
  -- How many records it touches.
  count(*) AS record_count
FROM other_functions
GROUP BY ALL
UNION ALL
SELECT capture_id, device_id, 'counter_overflow', count(*) FROM overflows GROUP BY ALL
UNION ALL
SELECT capture_id, device_id, 'zero_frequency', count(*) FROM zero_frequencies GROUP BY ALL
UNION ALL
FROM device_counts
