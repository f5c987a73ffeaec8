-- The streams on which the two sides may count batches differently: their flips' numbers disagree,
-- or one side has lost records, as when ageing removes its oldest slices.
-- Grain: one row per such stream.
-- Key: capture_id, device_id, stream_id.
-- Storage: temporary.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set stream = ids.STREAM | join(', ') %}
WITH
  launched AS (
    SELECT {{ stream }}, max(tick) AS last_tick
    FROM {{ ref('sources.msprof.host.tracks') }}
    WHERE NOT is_flip
    GROUP BY ALL
  ),

  executed AS (
    SELECT {{ stream }}, max(start_tick) AS last_tick
    FROM {{ ref('sources.msprof.device.executions') }}
    GROUP BY ALL
  ),

  -- A flip after a stream's last task changes no batch.
  on_host AS (
    SELECT {{ stream }}, list(flip_number ORDER BY tick) AS numbers
    FROM (FROM {{ ref('sources.msprof.host.tracks') }} WHERE is_flip) AS flip
    JOIN launched USING ({{ stream }})
    WHERE tick < last_tick
    GROUP BY ALL
  ),

  on_device AS (
    SELECT {{ stream }}, list(flip_number ORDER BY tick) AS numbers
    FROM {{ ref('raw.ts_flip') }} AS flip
    JOIN executed USING ({{ stream }})
    WHERE tick < last_tick
    GROUP BY ALL
  )

SELECT {{ stream }}
FROM executed
SEMI JOIN launched USING ({{ stream }})
SEMI JOIN (
  FROM {{ ref('sources.msprof.metadata.hosts') }} WHERE has_flips AND NOT has_wide_ids
) AS host
  USING (capture_id)
LEFT JOIN on_host USING ({{ stream }})
LEFT JOIN on_device USING ({{ stream }})
WHERE {{ losses.has_any('executed', ['task_track', 'ts_track']) }}
  OR on_host.numbers IS DISTINCT FROM on_device.numbers
  OR on_host.numbers[1] BETWEEN 2 AND {{ codes.DESTROYED_STREAM_FLIP - 1 }}
