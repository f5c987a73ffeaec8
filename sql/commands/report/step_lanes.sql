-- One step op by op, on the devices that have most of its critical path. Time counts from the start
-- of the path. A device's clock is set by its parts of the path, or else by the collectives that it
-- shares with the device where the path ends, or else by the step's end.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/intervals.sql' as intervals %}
WITH
  parts AS MATERIALIZED (
    FROM {{ ref('core.replayed_parts') }}
    JOIN {{ ref('data.path_causes') }} USING (cause)
    WHERE path_id = {{ path_id }}
  ),

  steps AS MATERIALIZED (
    FROM {{ ref('core.replayed_steps') }} WHERE path_id = {{ path_id }}
  ),

  shares AS (
    SELECT
      capture_id, device_id, sum(duration_ns) AS path_ns,
      quantile_disc(start_ns - offset_ns, 0.5) AS path_origin_ns
    FROM parts
    GROUP BY ALL
  ),

  ends AS MATERIALIZED (
    SELECT capture_id, device_id, is_timed, team_id, match_number, start_ns + duration_ns AS at_ns
    FROM {{ ref('derived.communication.matched_collectives') }} AS op
    JOIN steps USING (capture_id, device_id)
    WHERE at_ns BETWEEN end_ns - step_ns AND end_ns
  ),

  leads AS (
    SELECT own.capture_id, own.device_id, quantile_disc(own.at_ns - timed.at_ns, 0.5) AS lead_ns
    FROM ends AS own
    JOIN (FROM ends WHERE is_timed) AS timed USING (team_id, match_number)
    GROUP BY ALL
  ),

  devices AS MATERIALIZED (
    SELECT
      capture_id, device_id, rank, {{ this.worker('workers', 'device_id') }} AS device, length_ns,
      coalesce(path_origin_ns, timed_end_ns + lead_ns - length_ns, end_ns - length_ns) AS origin_ns
    FROM (SELECT *, {{ columns.key('device', 'steps', 'device_id') }} AS device_key FROM steps)
    JOIN (SELECT capture_id, device_id, rank FROM {{ ref('derived.owners') }}) AS owner
      USING (capture_id, device_id)
    CROSS JOIN (SELECT end_ns AS timed_end_ns, step_ns AS length_ns FROM steps WHERE is_timed)
    LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
    LEFT JOIN shares USING (capture_id, device_id)
    LEFT JOIN leads USING (capture_id, device_id)
    WHERE {{ this.has_device() }}
    ORDER BY path_ns DESC NULLS LAST, rank, device_key
    LIMIT {{ most_devices }}
  ),

  spans AS NOT MATERIALIZED (
    SELECT
      capture_id, device_id, 'Stream' AS lane, stream_id::BIGINT AS number, start_ns, duration_ns,
      CASE WHEN is_kernel THEN {{ columns.op('op_type', 'op_name') }} ELSE task_type END AS name,
      role AS kind
    FROM {{ ref('core.tasks') }} AS task
    JOIN {{ ref('core.task_kinds') }} AS kinds USING (capture_id, task_kind_id)
    WHERE role <> 'helper'
    UNION ALL
    SELECT
      capture_id, op.device_id, 'Stream', stream_id, op.start_ns, op.duration_ns, op_type,
      'communication'
    FROM {{ ref('core.tasks') }} AS task
    JOIN (SELECT *, collective_index AS task_index FROM {{ ref('core.collectives') }}) AS op
      USING (capture_id, task_index)
    UNION ALL
    SELECT
      capture_id, NULL, 'Thread', thread_id, start_ns, duration_ns,
      CASE WHEN name = 'launch' THEN coalesce(item, name) ELSE name END,
      CASE role WHEN 'synchronize' THEN 'wait' ELSE 'call' END
    FROM {{ ref('core.calls') }} AS api_call
    JOIN {{ ref('core.call_kinds') }} AS kinds USING (capture_id, call_kind_id)
    UNION ALL
    SELECT
      op.capture_id, NULL, 'PyTorch', thread_id, start_ns, end_ns - start_ns, text, 'operator'
    FROM {{ ref('core.ranges') }} AS op
    JOIN {{ ref('core.texts') }} AS names
      ON op.capture_id = names.capture_id AND name_id = text_id
    WHERE kind IN ('operator', 'backward')
  ),

  outermost AS (
    SELECT
      device, lane, number, name, kind, start_ns - origin_ns AS offset_ns, duration_ns,
      offset_ns + duration_ns AS until_ns
    FROM spans
    JOIN devices USING (capture_id)
    WHERE coalesce(spans.device_id = devices.device_id, true)
      AND start_ns < origin_ns + length_ns AND start_ns + duration_ns > origin_ns
    QUALIFY lane = 'Stream' OR offset_ns >= {{ intervals.reach(
      'device, lane, number', 'offset_ns', 'until_ns', 'name'
    ) }}
  ),

  kept AS (
    SELECT *, count(*) OVER () > {{ most_spans }} AS is_thinned
    FROM outermost
    QUALIFY row_number() OVER (ORDER BY duration_ns DESC, device, lane, number, offset_ns)
      <= {{ most_spans }}
  ),

  lanes AS (
    SELECT
      device, lane, number, any_value(is_thinned) AS is_thinned,
      list([offset_ns, duration_ns] ORDER BY offset_ns, until_ns, name) AS times,
      list(left(name, 100) ORDER BY offset_ns, until_ns, name) AS names,
      string_agg(
        CASE kind WHEN 'compute' THEN 'k' WHEN 'communication' THEN 't' WHEN 'copy' THEN 'm'
        ELSE kind[1] END, '' ORDER BY offset_ns, until_ns, name
      ) AS kinds
    FROM kept
    GROUP BY device, lane, number
  ),

  -- Parts that follow each other on a lane make one mark.
  placed_parts AS (
    SELECT
      device, offset_ns, duration_ns,
      CASE WHEN thread_id IS NULL AND cause <> 'host' THEN 'Stream' ELSE 'Thread' END AS lane,
      coalesce(thread_id, stream_id) AS number,
      position - row_number() OVER (PARTITION BY device, lane, number ORDER BY position) AS mark
    FROM parts
    JOIN devices USING (capture_id, device_id)
  ),

  marks AS (
    SELECT device, lane, number, list([from_ns, mark_ns] ORDER BY from_ns) AS marks
    FROM (
      SELECT device, lane, number, min(offset_ns) AS from_ns, sum(duration_ns)::BIGINT AS mark_ns
      FROM placed_parts
      GROUP BY device, lane, number, mark
    )
    GROUP BY ALL
  )

SELECT
  device, concat_ws(' ', lane, number) AS name, length_ns,
  coalesce(times, []) AS times,
  coalesce(names, []) AS names,
  coalesce(kinds, '') AS kinds,
  coalesce(marks, []) AS marks,
  is_thinned IS TRUE AS is_thinned
FROM (
  SELECT device, lane, number, max(COLUMNS(* EXCLUDE (device, lane, number)))
  FROM (FROM lanes UNION ALL BY NAME FROM marks)
  GROUP BY device, lane, number
) AS both_sides
JOIN devices USING (device)
-- A graph can have hundreds of streams.
QUALIFY row_number() OVER (
  PARTITION BY device ORDER BY marks IS NULL, len(times) DESC, lane, number
) <= {{ most_lanes }}
ORDER BY rank, device, lane = 'Stream', number, lane
