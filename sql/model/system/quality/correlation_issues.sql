-- What was decoded but could not be used, or only in part.
-- Grain: one row per kind of trouble in a capture's folder.
-- Key: capture_id, code, path.
-- Storage: stored.
{% import 'macros/clock.sql' as clock %}
{% import 'macros/codes.sql' as codes %}
{% macro counted(code, source, device='device_id') -%}
SELECT capture_id, {{ device }}::INTEGER AS device_id, '{{ code }}' AS code, count(*) AS record_count
    FROM {{ source }}
    GROUP BY ALL
{%- endmacro %}
WITH
  untimed_calls AS (
    SELECT capture_id
    FROM {{ ref('raw.api_event') }} AS record
    JOIN {{ ref('model.hosts') }} AS host USING (capture_id)
    -- A call that was running when collection began has no beginning, which is no fault.
    WHERE record.begin_tick <> 0 AND NOT (
      {{ clock.is_plausible('record.begin_tick', 'host') }}
      AND (record.end_tick = -1 OR record.end_tick BETWEEN record.begin_tick AND host.last_tick)
    )
    UNION ALL
    SELECT capture_id
    FROM {{ ref('raw.task_track') }} AS record
    JOIN {{ ref('model.hosts') }} AS host USING (capture_id)
    WHERE NOT {{ clock.is_plausible('record.tick', 'host') }}
  ),

  unpaired_events AS (
    FROM {{ ref('model.paired_events') }} WHERE end_tick IS NULL
  ),

  unnamed_hashes AS (
    FROM (
      SELECT capture_id, kernel_name_hash AS hash FROM {{ ref('raw.task_track') }}
      UNION
      SELECT capture_id, unnest([op_name_hash, op_type_hash]) FROM {{ ref('raw.node_basic_info') }}
      UNION
      SELECT capture_id, item_id FROM {{ ref('model.call_names') }} WHERE type_name = 'launch'
    ) AS used
    ANTI JOIN {{ ref('model.strings') }} AS known USING (capture_id, hash)
    WHERE hash <> 0
  ),

  unnamed_types AS (
    FROM (SELECT DISTINCT capture_id, level, type FROM {{ ref('model.call_names') }}) AS used
    ANTI JOIN {{ ref('model.type_names') }} AS known USING (capture_id, level, type)
    SEMI JOIN {{ ref('model.calls') }} AS timed USING (capture_id, level, type)
  ),

  log_records AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS record_count,
      count(*) FILTER (
        head & 63 IN ({{ codes.TASK_START }}, {{ codes.TASK_END }}, {{ codes.SUBTASK_START }}, {{ codes.SUBTASK_END }})
      ) AS edge_count
    FROM {{ ref('raw.stars_soc') }}
    GROUP BY ALL
  ),

  paired AS (
    SELECT capture_id, device_id, count(*) AS execution_count FROM {{ ref('model.executions') }} GROUP BY ALL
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

  other_counter_records AS (
    FROM {{ ref('raw.ffts_profile') }}
    WHERE head & 63 NOT IN ({{ codes.TASK_COUNTERS }}, {{ codes.BLOCK_COUNTERS }})
  ),

  overflowed_counters AS (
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
  ),

  counts AS (
    FROM device_counts
    {% for code, source, device in (
      ('garbled_times', 'untimed_calls', 'NULL'),
      ('unpaired_events', 'unpaired_events', 'NULL'),
      ('unknown_names', 'unnamed_hashes', 'NULL'),
      ('unknown_types', 'unnamed_types', 'NULL'),
      ('counter_records_not_used', 'other_counter_records', 'device_id'),
      ('counter_overflow', 'overflowed_counters', 'device_id'),
      ('zero_frequency', 'zero_frequencies', 'device_id'),
    ) %}
    UNION ALL
    {{ counted(code, source, device) }}
    {% endfor %}
  )

SELECT
  counts.capture_id,
  -- `info`, `warning` or `data_loss`.
  issue.severity,
  -- The kind of trouble.
  code,
  -- The folder that has it.
  coalesce('device_' || counts.device_id, 'host') AS path,
  -- How many records it touches.
  counts.record_count,
  -- What happened.
  counts.record_count || ' ' || issue.message AS message
FROM counts
JOIN {{ ref('data.issue_codes') }} AS issue USING (code)
WHERE counts.record_count > 0
