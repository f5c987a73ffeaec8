-- All of each device's time, by step and by the rows of data/causes.csv.
-- Grain: one row per device, step and cause that took any time.
-- Key: capture_id, device_id, step_index, cause.
-- Scope: run.
{% set STEP = 'capture_id, device_id, step_index' %}
WITH
  parts AS MATERIALIZED (
    FROM {{ ref('derived.totals.time_parts') }} WHERE whole_ns IS NOT NULL
  ),

  exposed AS MATERIALIZED (
    FROM {{ ref('derived.communication.exposed_parts') }}
  ),

  -- These have the profiler's totals, and no timeline.
  stated AS (
    FROM parts WHERE start_ns IS NULL
  ),

  listed_ops AS (
    SELECT
      op.capture_id, op.device_id, placed.step_index,
      sum(duration_ns)::BIGINT AS all_ns,
      sum(CASE WHEN spans_stages THEN 0 ELSE coalesce(wait_ns, 0) END)::BIGINT AS peer_wait,
      sum(CASE
        WHEN NOT spans_stages THEN 0
        WHEN is_point_to_point AND transfer_ns IS NULL THEN duration_ns
        ELSE coalesce(wait_ns, 0)
      END)::BIGINT AS pipeline_bubble,
      sum(coalesce(transfer_ns, 0))::BIGINT AS transfer
    FROM {{ ref('derived.communication.timings') }} AS op
    SEMI JOIN stated USING (capture_id, device_id)
    LEFT JOIN {{ ref('derived.steps.task_steps') }} AS placed
      ON op.capture_id = placed.capture_id AND op.op_index = placed.task_index
    GROUP BY ALL
  ),

  -- Their ops can stand for the total only if nothing hid any of them.
  stated_ops AS (
    SELECT
      stated.capture_id, stated.device_id, stated.step_index,
      unnest(['peer_wait', 'pipeline_bubble', 'transfer']) AS cause,
      floor(unnest([peer_wait, pipeline_bubble, transfer]) * least(exposed_ns / all_ns, 1))::BIGINT
        AS duration_ns
    FROM stated
    JOIN listed_ops AS op
      ON stated.capture_id = op.capture_id
      AND stated.device_id = op.device_id
      AND stated.step_index IS NOT DISTINCT FROM op.step_index
    WHERE all_ns > 0 AND exposed_ns >= all_ns * 0.99
  ),

  amounts AS (
    SELECT
      {{ STEP }}, unnest(['computing', 'copy']) AS cause,
      unnest([compute_ns + overlapped_ns, copy_ns]) AS duration_ns
    FROM parts
    UNION ALL
    SELECT {{ STEP }}, cause, duration_ns FROM exposed
    UNION ALL
    SELECT {{ STEP }}, 'computing', -duration_ns FROM exposed WHERE is_in_kernel
    UNION ALL
    SELECT {{ STEP }}, cause, duration_ns FROM {{ ref('derived.totals.idle_causes') }}
    UNION ALL
    SELECT
      {{ STEP }}, unnest(['unsplit_communication', 'unexplained']), unnest([exposed_ns, idle_ns])
    FROM stated
    UNION ALL
    SELECT {{ STEP }}, unnest([cause, 'unsplit_communication']), unnest([duration_ns, -duration_ns])
    FROM stated_ops
  )

SELECT {{ STEP }}, cause, sum(duration_ns)::BIGINT AS duration_ns
FROM amounts
GROUP BY ALL
HAVING sum(amounts.duration_ns) > 0
