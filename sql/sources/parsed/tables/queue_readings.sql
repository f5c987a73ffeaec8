-- The rows of `dp.csv` and `aicpu_mi.csv`. The latter has no time that can be placed. In the former
-- the vendor takes ticks for nanoseconds, so its times are believed only if they meet the tasks'.
-- Grain: one row per reading.
-- Key: capture_id, reading_index.
-- Storage: temporary.
-- Needs: raw.parsed_pipeline or raw.parsed_input_waits.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
WITH
  task_spans AS (
    SELECT capture_id, min(start_ns) AS first_ns, max(start_ns + duration_ns) AS last_ns
    FROM {{ ref('sources.parsed.merging.executions') }}
    GROUP BY ALL
  ),

  buffers AS (
    SELECT
      reading.* REPLACE (
        CASE
          WHEN bool_or(at_ns BETWEEN first_ns AND last_ns) OVER (PARTITION BY capture_id, device_id)
            THEN {{ parsed.id('at_ns', 2 ** 62) }}
        END AS at_ns
      ),
      false AS is_wait
    FROM {{ parsed.rows('parsed_pipeline') }} AS reading
    LEFT JOIN task_spans USING (capture_id)
  ),

  judged_waits AS (
    SELECT *, begin_us BETWEEN 1 AND end_us AND end_us < {{ 2 ** 53 }} AS is_sound
    FROM {{ parsed.rows('parsed_input_waits') }} AS reading
  ),

  waits AS (
    SELECT
      * REPLACE (CASE WHEN is_sound THEN item_count END AS item_count),
      CASE WHEN is_sound THEN begin_us END AS own_start_us,
      CASE WHEN is_sound THEN (end_us - begin_us) * 1000 END AS wait_ns,
      true AS is_wait
    FROM judged_waits
  )

SELECT
  capture_id,
  row_index AS reading_index,
  {{ parsed.device() }} AS device_id,
  is_wait,
  {{ parsed.known('name') }} AS name,
  {{ parsed.known('action') }} AS action,
  at_ns,
  {{ parsed.id('item_count', 2 ** 31 - 1) }} AS item_count,
  wait_ns,
  own_start_us
FROM (FROM buffers UNION ALL BY NAME FROM waits) AS reading
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
