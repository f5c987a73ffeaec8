-- Which kernels a graph's replays should have: all of a stream's, in each replay from its first to
-- its last. A graph with branches is exempt, as are the replays that the edges of collection cut.
-- Grain: one row per device that replayed a graph.
-- Key: capture_id, device_id.
-- Needs: sources.msprof.graphs.replayed_tasks.
{% import 'macros/rows.sql' as rows %}
{% set DEVICE = 'capture_id, device_id' %}
{% set STREAM = DEVICE ~ ', graph_id, stream_id, batch_id' %}
WITH
  kernels AS NOT MATERIALIZED (
    FROM {{ ref('sources.msprof.graphs.replayed_tasks') }} WHERE is_kernel AND is_in_order
  ),

  streams AS MATERIALIZED (
    SELECT
      {{ STREAM }},
      min(run_number) + (
        bool_or(is_busy_at_start) AND min(start_ns) < coalesce(min(first_execute_ns), {{ 2 ** 62 }})
      )::INTEGER AS first_run,
      max(run_number) - bool_or(is_busy_at_stop)::INTEGER AS last_run,
      count(DISTINCT (task_id, context_id)) AS kernel_count,
      min(task_id) AS first_task_id,
      max(task_id) AS last_task_id
    FROM kernels
    JOIN {{ ref('sources.msprof.completeness.stream_spans') }} AS stream
      USING ({{ DEVICE }}, stream_id)
    GROUP BY {{ STREAM }}
  ),

  launches AS MATERIALIZED (
    SELECT
      capture_id, device_id, stream_id, batch_id, task_id, runtime_type, core_type,
      coalesce(model_id, -1 - stream_id) AS graph_id
    FROM {{ ref('sources.msprof.host.submissions') }} AS submission
    JOIN {{ ref('sources.msprof.metadata.runtime_types') }} AS names USING (capture_id, task_type)
    WHERE is_captured OR is_unaging
  ),

  branching AS (
    FROM launches WHERE regexp_matches(runtime_type, 'SWITCH|LABEL|CONDITION')
  ),

  never_run AS (
    SELECT {{ STREAM }}, count(DISTINCT task_id) AS never_run_count
    FROM launches
    JOIN streams USING ({{ STREAM }})
    ANTI JOIN {{ ref('sources.msprof.graphs.replayed_tasks') }} AS task
      USING ({{ STREAM }}, task_id)
    WHERE core_type IS NOT NULL AND task_id BETWEEN first_task_id AND last_task_id
    GROUP BY ALL
  ),

  found AS (
    SELECT {{ STREAM }}, count(*) FILTER (run_number BETWEEN first_run AND last_run) AS found_count
    FROM kernels
    JOIN streams USING ({{ STREAM }})
    GROUP BY ALL
  ),

  totals AS (
    SELECT
      {{ DEVICE }},
      sum(found_count)::BIGINT AS found_count,
      sum(
        (kernel_count + coalesce(never_run_count, 0)) * greatest(last_run - first_run + 1, 0)
      )::BIGINT AS due_count
    FROM streams
    JOIN found USING ({{ STREAM }})
    LEFT JOIN never_run USING ({{ STREAM }})
    ANTI JOIN branching USING ({{ DEVICE }}, graph_id)
    GROUP BY ALL
  ),

  executes AS (
    SELECT
      {{ DEVICE }}, start_ns, is_busy_at_stop,
      lead(start_ns) OVER (PARTITION BY {{ DEVICE }}, stream_id ORDER BY start_ns) AS next_ns
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE starts_replay) AS kind
      USING (capture_id, task_kind_id)
    JOIN {{ ref('sources.msprof.completeness.stream_spans') }} AS stream
      USING ({{ DEVICE }}, stream_id)
    WHERE NOT is_replay
  ),

  -- A graph that was built before collection and ran once shows only as work without a launch.
  graph_work AS (
    SELECT {{ DEVICE }}, start_ns
    FROM {{ ref('sources.msprof.matching.matches') }}
    WHERE is_replay OR is_rerun OR track_index IS NULL
  ),

  empty_replays AS (
    SELECT
      execute.capture_id,
      execute.device_id,
      count(*) FILTER (
        CASE WHEN next_ns IS NULL THEN work.start_ns IS NULL AND NOT is_busy_at_stop
        ELSE coalesce(work.start_ns >= next_ns, true) END
      ) AS empty_count,
      count(*) - empty_count AS filled_count
    FROM executes AS execute
    ASOF LEFT JOIN graph_work AS work
      ON {{ rows.same('execute', 'work', DEVICE.split(', ')) }}
      AND execute.start_ns <= work.start_ns
    GROUP BY execute.capture_id, execute.device_id
  )

SELECT
  {{ DEVICE }},
  -- The executions of its graphs' kernels, in the replays that should be whole.
  found_count,
  -- Those that are missing. A replay of which nothing is left counts as one of the usual size.
  due_count - found_count
    + coalesce(empty_count * greatest(due_count // greatest(filled_count, 1), 1), 0) AS lost_count
FROM totals
LEFT JOIN empty_replays USING ({{ DEVICE }})
