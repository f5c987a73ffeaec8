-- Which launches should have a task in the device's log. These need none: one from before
-- collection began, as in a warm-up; one that was still queued when it stopped; one for a graph,
-- which may never be replayed; and one of a type that the device does not log.
-- Grain: one row per device that the host launched a task on.
-- Key: capture_id, device_id.
-- Storage: temporary.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/edges.sql' as edges %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set DEVICE = 'capture_id, device_id' %}
{# Real logs of the 910B have every task of these types. #}
{% set LOGGED = (
  'EVENT_RECORD', 'EVENT_WAIT', 'FFTS_PLUS', 'KERNEL_AICPU', 'MEMCPY_ASYNC', 'STARS_COMMON'
) %}
WITH
  launches AS NOT MATERIALIZED (
    SELECT
      {{ DEVICE }}, stream_id, task_id, track_index, task_type,
      {{ ticks.to_ns('submission.tick', 'host') }} AS submitted_ns,
      is_captured OR is_unaging OR model_load.type IS NOT NULL AS is_of_graph,
      NOT is_of_graph AND submitted_ns < coalesce(device.start_ns, host.start_ns) AS is_early
    FROM {{ ref('sources.msprof.host.submissions') }} AS submission
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
    LEFT JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING ({{ DEVICE }})
    LEFT JOIN (
      SELECT capture_id, type, type AS model_type
      FROM {{ ref('sources.msprof.metadata.type_names') }}
      WHERE level = {{ codes.MODEL_LEVEL }} AND name = 'ModelLoad'
    ) AS model_load USING (capture_id, model_type)
  ),

  types AS (
    SELECT
      {{ DEVICE }}, task_type, count(*) AS launch_count, count(*) FILTER (is_early) AS early_count,
      (sum(early_count) OVER (PARTITION BY {{ DEVICE }}))::BIGINT AS warm_up_count
    FROM launches
    GROUP BY {{ DEVICE }}, task_type
  ),

  -- What was launched before such a call returned has run.
  synchronised AS (
    SELECT capture_id, max(start_ns) AS synchronised_ns
    FROM {{ ref('core.calls') }} AS api_call
    SEMI JOIN (
      FROM {{ ref('core.call_kinds') }}
      WHERE role = 'synchronize' AND starts_with(name, 'aclrtSynchronizeDevice')
    ) AS kind USING (capture_id, call_kind_id)
    GROUP BY ALL
  ),

  stops AS (
    SELECT DISTINCT {{ DEVICE }}, host_stop_ns
    FROM {{ ref('sources.msprof.completeness.stream_spans') }}
  ),

  taskless AS (
    SELECT
      launch.*,
      submitted_ns < coalesce(first_submitted_ns, {{ 2 ** 62 }})
        -- The last piece of a warm-up's log is dropped just after the start is stamped.
        AND submitted_ns
          < coalesce(device.start_ns, 0) + sign(warm_up_count) * {{ edges.MARGIN_NS }}
        OR is_early AND device.start_ns IS NULL AS is_before_start,
      submitted_ns >= greatest(last_submitted_ns, synchronised_ns, 0) AND coalesce(
        is_busy_at_stop OR submitted_ns >= stops.host_stop_ns - {{ edges.MARGIN_NS }}, false
      ) AS is_after_stop,
      -- Its task is there, and `ambiguous_task_ids` tells of it.
      ambiguous.task_id IS NOT NULL AS is_ambiguous
    FROM (
      FROM launches ANTI JOIN {{ ref('sources.msprof.matching.matches') }} AS task
        USING (capture_id, track_index)
    ) AS launch
    JOIN types USING ({{ DEVICE }}, task_type)
    LEFT JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING ({{ DEVICE }})
    LEFT JOIN {{ ref('sources.msprof.completeness.stream_spans') }} AS stream
      USING ({{ DEVICE }}, stream_id)
    LEFT JOIN stops USING ({{ DEVICE }})
    LEFT JOIN synchronised USING (capture_id)
    LEFT JOIN (
      SELECT DISTINCT {{ DEVICE }}, stream_id, task_id
      FROM {{ ref('sources.msprof.matching.matches') }}
      WHERE is_ambiguous
    ) AS ambiguous USING ({{ DEVICE }}, stream_id, task_id)
  ),

  outcomes AS (
    SELECT
      {{ DEVICE }},
      task_type,
      count(*) AS taskless_count,
      count(*) FILTER (NOT (is_of_graph OR is_before_start OR is_after_stop OR is_ambiguous))
        AS due_count
    FROM taskless
    GROUP BY ALL
  )

SELECT
  types.capture_id,
  types.device_id,
  -- The launches that have a task.
  sum(launch_count - coalesce(taskless_count, 0))::BIGINT AS found_count,
  -- Those that should have one, and have none.
  coalesce(sum(due_count) FILTER (
    names.core_type <> 'AI_CPU'
      OR device.scheduler = 'stars' AND names.runtime_type IN {{ LOGGED }}
      OR taskless_count < launch_count
  ), 0)::BIGINT AS lost_count,
  -- Those from before collection began.
  max(warm_up_count) AS warm_up_count
FROM types
LEFT JOIN outcomes USING ({{ DEVICE }}, task_type)
LEFT JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING ({{ DEVICE }})
LEFT JOIN {{ ref('sources.msprof.metadata.runtime_types') }} AS names USING (capture_id, task_type)
GROUP BY ALL
