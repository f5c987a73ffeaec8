-- The range that asked for the tasks of each connection. In a file without CANN's calls, only that
-- ties the two together.
-- Grain: one row per connection of a range.
-- Key: capture_id, connection_id.
-- Needs: raw.sqlite_connection_ids.
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
SELECT
  span.capture_id,
  connected.connection_id,
  arg_max({{ sqlite.THREAD_ID }}, (start_ns, global_tid)) AS request_thread_id,
  max(start_ns) AS request_ns
FROM {{ ref('raw.sqlite_pytorch_api') }} AS span
ANTI JOIN (SELECT DISTINCT capture_id FROM {{ ref('raw.sqlite_cann_api') }}) AS better
  USING (capture_id)
JOIN {{ ref('raw.sqlite_connection_ids') }} AS connected
  ON span.capture_id = connected.capture_id AND span.connection_id = connected.id
WHERE start_ns >= 0 AND {{ sqlite.THREAD_ID }} < {{ 2 ** 30 }}
GROUP BY span.capture_id, connected.connection_id
