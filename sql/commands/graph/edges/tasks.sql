-- What a task needs before it can begin: the one before it on its stream, its launch, its graph's
-- start, and its event. A stream's first may have been behind work that is not in the graph.
{% import 'commands/graph/macros/graph.sql' as graph %}
{% from 'macros/thresholds.sql' import threshold %}
{% set TARGET = 'target_id, device_key, has_launches, waited_ns' %}
{% set SHORT_NS = threshold('idle_gaps', 'short_ns') %}
WITH
  tasks AS NOT MATERIALIZED (
    SELECT
      task.*, from_ns, released_ns - start_ns AS waited_ns,
      CASE
        WHEN wait_ns IS NULL THEN {{ graph.node('end', 'task_number') }}
        ELSE {{ graph.node('arrival', 'task_number') }}
      END AS target_id
    FROM {{ ref('commands.graph.tasks') }} AS task
    LEFT JOIN {{ ref('commands.graph.collectives') }} AS op USING (task_number)
    JOIN {{ ref('commands.graph.legs') }} AS leg USING (leg_id)
  ),

  needs AS (
    SELECT
      {{ TARGET }}, 'stream' AS link,
      {{ graph.node('end', '(task_number - 1)') }} AS source_id,
      released_ns - previous_end_ns AS gap_ns, 0 AS least_ns
    FROM tasks
    WHERE previous_end_ns IS NOT NULL
    UNION ALL
    SELECT
      {{ TARGET }}, 'launch', {{ graph.node('submission', 'task_number') }},
      released_ns - submitted_ns - skew_ns, lag_ns - skew_ns
    FROM tasks
    WHERE is_launched
    UNION ALL
    SELECT
      {{ TARGET }}, 'event', {{ graph.node('end', 'graph.task_number') }},
      released_ns - graph.end_ns, 0
    FROM tasks
    WHERE graph IS NOT NULL
    {% if facts.has_streams %}
    UNION ALL
    SELECT
      {{ TARGET }}, 'event', {{ graph.node('end', 'signal_number') }},
      released_ns - signal_ns, 0
    FROM tasks
    JOIN {{ ref('commands.graph.edges.events') }} AS event USING (task_number)
    {% endif %}
    UNION ALL
    SELECT {{ TARGET }}, 'origin', NULL, waited_ns, 0
    FROM tasks
    WHERE previous_end_ns IS NULL AND (start_ns = from_ns OR submitted_ns + lag_ns < from_ns)
  )

SELECT
  * EXCLUDE (has_launches, waited_ns),
  CASE link WHEN 'launch' THEN link ELSE 'dispatch' END AS cause,
  CASE
    WHEN link = 'origin' THEN 'earlier'
    WHEN has_launches THEN 'unexplained'
    ELSE 'gap'
  END AS long_cause,
  -- A task can be slow to start. But a wait that lasted was for something.
  CASE
    WHEN waited_ns > {{ SHORT_NS }} OR NOT has_launches THEN {{ SHORT_NS }}
    ELSE {{ threshold('replay', 'latency_ns') }}
  END AS long_ns
FROM needs
