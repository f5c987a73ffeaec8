-- The streams on which the two sides may count batches differently: their flips' numbers disagree,
-- or one side has lost records, as when ageing removes its oldest slices.
-- Grain: one row per such stream.
-- Key: capture_id, device_id, stream_id.
-- Storage: temporary.
{% import 'macros/codes.sql' as codes %}
{% import 'macros/task_ids.sql' as ids %}
{% set stream = ids.STREAM | join(', ') %}
WITH
  on_host AS (
    SELECT {{ stream }}, list(flip_number ORDER BY tick) AS numbers
    FROM {{ ref('model.tracks') }}
    WHERE is_flip
    GROUP BY ALL
  ),

  on_device AS (
    SELECT {{ stream }}, list(flip_number ORDER BY tick) AS numbers
    FROM {{ ref('raw.ts_flip') }}
    GROUP BY ALL
  ),

  damaged AS (
    SELECT DISTINCT capture_id, true AS has_losses
    FROM {{ ref('raw.issues') }}
    WHERE severity = 'data_loss' AND regexp_matches(path, 'task_track|ts_track')
  )

SELECT capture_id, device_id::INTEGER AS device_id, stream_id::INTEGER AS stream_id
FROM on_host
FULL JOIN on_device USING ({{ stream }})
SEMI JOIN (FROM {{ ref('model.hosts') }} WHERE has_flips) AS host USING (capture_id)
LEFT JOIN damaged USING (capture_id)
WHERE has_losses
  OR on_host.numbers IS DISTINCT FROM on_device.numbers
  OR on_host.numbers[1] BETWEEN 2 AND {{ codes.DESTROYED_STREAM_FLIP - 1 }}
