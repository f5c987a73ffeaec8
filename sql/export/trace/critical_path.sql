-- The parts of the critical paths, on a lane of the device that each is for. Two clocks or two
-- steps can make parts overlap, which a viewer does not allow.
-- Grain: one row per part.
-- Key: none.
-- Storage: temporary.
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/critical_path.sql' as paths %}
WITH
  parts AS (
    SELECT
      *,
      start_ns + duration_ns AS end_ns,
      greatest(
        start_ns, {{ intervals.reach('capture_id, device_id', 'start_ns', 'end_ns', 'position') }}
      ) AS from_ns
    FROM {{ ref('core.replayed_parts') }}
  )

SELECT
  capture_id, is_framework, pid, 100::BIGINT AS tid, 'Critical path' AS thread_name,
  CASE WHEN cause IN {{ paths.OP_CAUSES }} THEN coalesce(op, title) ELSE title END AS name,
  to_json(name)::VARCHAR AS name_json,
  greatest(from_ns, origin_ns) AS start_ns,
  end_ns - greatest(from_ns, origin_ns) AS duration_ns,
  json_object('cause', cause, 'op', op, 'stream', stream_id, 'thread', thread_id)::VARCHAR AS args
FROM parts
JOIN {{ ref('data.path_causes') }} AS causes USING (cause)
JOIN {{ ref('derived.trace.processes') }} AS process USING (capture_id, device_id)
JOIN {{ ref('derived.trace.origins') }} AS origin USING (capture_id)
WHERE process = 'Overlap Analysis' AND end_ns > greatest(from_ns, origin_ns)
