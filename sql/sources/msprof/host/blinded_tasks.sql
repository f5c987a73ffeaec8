-- The submissions at a time when their thread's calls may be lost.
-- Grain: one row per submission.
-- Key: capture_id, track_index.
-- Needs: sources.msprof.quality.losses.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/losses.sql' as losses %}
SELECT task.capture_id, task.track_index, true AS is_blinded
FROM {{ losses.only_with(ref('sources.msprof.host.tracks'), ['api_event']) }} AS task
ASOF JOIN {{ ref('sources.msprof.host.lost_call_windows') }} AS spot
  ON {{ rows.same('task', 'spot', ['capture_id', 'thread_id']) }}
  AND task.tick > spot.after_tick
WHERE NOT is_flip AND task.tick <= spot.until_tick
