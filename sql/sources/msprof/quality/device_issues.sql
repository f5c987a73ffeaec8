-- Device records that could not be used, or only in part.
-- Grain: one row per device and kind of trouble.
-- Key: capture_id, device_id, code.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/counters.sql' as counters %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set is_collected = ticks.is_during_collection('end_tick', 'device') %}
WITH
  matched AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS match_count,
      count(*) FILTER (is_repaired) AS repaired_count,
      count(*) FILTER (start_ns < submitted_ns) AS early_count
    FROM {{ ref('sources.msprof.matching.matches') }}
    GROUP BY ALL
  ),

  counter_records AS (
    SELECT
      capture_id,
      device_id,
      count(*) FILTER (is_main AND {{ is_collected }} IS NOT FALSE) AS task_record_count,
      bool_or(end_tick IS NULL) AS are_untimed,
      count(*) FILTER (NOT is_known) AS other_record_count
    FROM (
      SELECT
        capture_id, device_id, end_tick, head & 63 = {{ codes.TASK_COUNTERS }} AS is_main,
        head & 63 IN ({{ codes.TASK_COUNTERS }}, {{ codes.BLOCK_COUNTERS }}) AS is_known
      FROM {{ ref('raw.ffts_profile') }}
      UNION ALL
      SELECT
        capture_id, device_id, end_tick,
        head & 63 = {{ codes.WIDE_TASK_COUNTERS }} AND flags & 1 > 0,
        head & 63 IN ({{ codes.WIDE_TASK_COUNTERS }}, {{ codes.BLOCK_COUNTERS }})
      FROM {{ ref('raw.wide_ffts_profile') }}
      UNION ALL
      SELECT capture_id, device_id, NULL, true, true FROM {{ ref('raw.aicore') }}
    ) AS record
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    GROUP BY ALL
  ),

  counted AS (
    SELECT
      capture_id,
      device_id,
      count(*) FILTER (is_main) AS counted_count,
      count(*) FILTER (is_main AND mhz IS NULL) AS unclocked_count,
      count(DISTINCT task_index) FILTER (has_overflowed) AS overflow_count,
      count(DISTINCT task_index) FILTER (
        cycles > {{ counters.most_cycles('task.duration_ns') }} AND has_overflowed IS NOT TRUE
      ) AS impossible_count
    FROM {{ ref('sources.msprof.counters.core_counters') }} AS counters
    JOIN {{ ref('core.tasks') }} AS task USING (capture_id, task_index)
    GROUP BY ALL
  ),

  soc_records AS (
    SELECT capture_id, device_id, count(*) AS unread_count
    FROM {{ ref('sources.msprof.counters.memory_counters') }}
    WHERE is_soc_pmu AND request_count IS NULL AND fault_count IS NULL
    GROUP BY ALL
  ),

  zero_frequencies AS (
    SELECT capture_id, device_id, count(*) AS zero_count
    FROM {{ ref('sources.msprof.samples.logged_readings') }}
    WHERE series = 'core_frequency' AND value = 0
    GROUP BY ALL
  ),

  counts AS (
    SELECT
      capture_id,
      device_id,
      other_count AS log_records_not_used,
      execution_count - coalesce(match_count, 0) AS tasks_before_collection,
      repaired_count AS batches_repaired,
      early_count AS tasks_before_launch,
      other_record_count AS counter_records_not_used,
      task_record_count - coalesce(counted_count, 0)
        - CASE WHEN are_untimed THEN coalesce(warm_up_count, 0) ELSE 0 END
        AS counters_without_kernel,
      unread_count AS soc_records_not_used,
      overflow_count AS counter_overflow,
      impossible_count AS impossible_counters,
      unclocked_count AS unknown_frequency,
      zero_count AS zero_frequency
    FROM (SELECT capture_id, device_id FROM {{ ref('sources.msprof.metadata.devices') }}) AS device
    LEFT JOIN {{ ref('sources.msprof.completeness.launch_outcomes') }} AS launches
      USING (capture_id, device_id)
    LEFT JOIN {{ ref('sources.msprof.completeness.log_counts') }} AS log
      USING (capture_id, device_id)
    {% for totals in 'matched', 'counter_records', 'counted', 'soc_records', 'zero_frequencies' %}
    LEFT JOIN {{ totals }} USING (capture_id, device_id)
    {% endfor %}
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  -- The kind of trouble.
  code,
  -- How many records it touches.
  record_count
FROM (
  UNPIVOT counts ON COLUMNS(* EXCLUDE (capture_id, device_id)) INTO NAME code VALUE record_count
)
