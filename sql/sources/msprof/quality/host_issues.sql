-- Host records that could not be used, or only in part.
-- Grain: one row per kind of trouble.
-- Key: capture_id, code.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  untimed_calls AS (
    SELECT capture_id
    FROM {{ ref('raw.api_event') }} AS record
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    -- A call that was running when collection began has no beginning, which is no fault.
    WHERE record.begin_tick <> 0 AND NOT (
      {{ ticks.is_plausible('record.begin_tick', 'host') }}
      AND (record.end_tick = -1 OR record.end_tick BETWEEN record.begin_tick AND host.last_tick)
    )
    UNION ALL
    SELECT capture_id
    FROM {{ ref('raw.task_track') }} AS record
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    WHERE NOT {{ ticks.is_plausible('record.tick', 'host') }}
  ),

  unpaired_events AS (
    FROM {{ ref('sources.msprof.host.paired_events') }} WHERE end_tick IS NULL
  ),

  unnamed_hashes AS (
    FROM (
      SELECT capture_id, kernel_name_hash AS hash FROM {{ ref('raw.task_track') }}
      UNION
      SELECT capture_id, unnest([op_name_hash, op_type_hash]) FROM {{ ref('raw.node_basic_info') }}
      UNION
      SELECT capture_id, item_id
      FROM {{ ref('sources.msprof.host.call_names') }}
      WHERE type_name = 'launch'
    ) AS used
    ANTI JOIN {{ ref('sources.msprof.metadata.strings') }} AS known USING (capture_id, hash)
    WHERE hash <> 0
  )

SELECT
  capture_id,
  -- The kind of trouble.
  'garbled_times' AS code,
  -- How many records it touches.
  count(*) AS record_count
FROM untimed_calls
GROUP BY ALL
UNION ALL
SELECT capture_id, 'unpaired_events', count(*) FROM unpaired_events GROUP BY ALL
UNION ALL
SELECT capture_id, 'unknown_names', count(*) FROM unnamed_hashes GROUP BY ALL
UNION ALL
SELECT capture_id, 'unknown_types', count(DISTINCT (level, type))
FROM {{ ref('sources.msprof.host.calls') }} AS timed
SEMI JOIN {{ ref('sources.msprof.quality.unknown_types') }} AS unknown_type
  USING (capture_id, level, type)
GROUP BY ALL
UNION ALL
SELECT capture_id, 'stream_ends_early', record_count
FROM {{ ref('sources.msprof.completeness.cut_streams') }}
UNION ALL
SELECT capture_id, 'no_step_marked', 1
FROM {{ ref('core.captures') }} AS capture
ANTI JOIN {{ ref('derived.steps.marks') }} AS mark USING (capture_id)
WHERE step_marker IS NOT NULL
UNION ALL
SELECT capture_id, 'launches_without_device', sum(lost_count)::BIGINT
FROM {{ ref('sources.msprof.completeness.launch_outcomes') }} AS launches
ANTI JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
GROUP BY ALL
