-- The work of graphs, with the replay that each execution is in. Counting a task's runs would mix
-- replays as soon as one lacks a task, so a stream's replay ends where its task ids begin again.
-- Grain: one row per execution of a graph's kernel, copy, communication task, or task around some.
-- Key: capture_id, task_index.
-- Storage: temporary.
-- Needs: sources.msprof.matching.matches(is_of_graph=true).
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
{% set GRAPH = 'capture_id, device_id, graph_id' %}
{% set STREAM = GRAPH ~ ', stream_id, batch_id' %}
WITH
  -- Waits are left out, since some log several starts and ends under one id.
  replayed AS (
    SELECT
      task.capture_id, device_id, stream_id, batch_id, task_id, task.context_id, task_index,
      start_ns, end_ns, occurrence, is_kernel,
      coalesce(model_id, -1 - stream_id) AS graph_id,
      task.context_id = {{ codes.NONE }} AS is_whole
    FROM (FROM {{ ref('sources.msprof.matching.matches') }} WHERE is_of_graph) AS task
    JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS kind
      ON {{ rows.same_facts('task', 'kind', facts.EXECUTION) }}
    WHERE role <> 'wait'
  ),

  marked AS (
    SELECT
      *,
      is_whole AND task_id <= lag(CASE WHEN is_whole THEN task_id END IGNORE NULLS) OVER in_order
        AS begins_again
    FROM replayed
    WINDOW in_order AS (PARTITION BY {{ STREAM }} ORDER BY start_ns, NOT is_whole, task_id)
  ),

  counted AS MATERIALIZED (
    SELECT
      *,
      1 + sum(coalesce(begins_again, false)::INTEGER) OVER (
        PARTITION BY {{ STREAM }} ORDER BY start_ns, NOT is_whole, task_id ROWS UNBOUNDED PRECEDING
      )::BIGINT AS pass
    FROM marked
  ),

  passes AS MATERIALIZED (
    SELECT
      {{ STREAM }}, pass,
      min(start_ns) AS start_ns,
      max(end_ns) AS end_ns,
      count(*) OVER same_stream AS pass_count,
      -- If not, the ids do not show the order of this stream's tasks.
      bool_and(count(*) = count(DISTINCT (task_id, context_id))) OVER same_stream
        AND pass_count <= 1.5 * max(max(occurrence)) OVER same_stream AS is_in_order,
      min(min(occurrence)) OVER (PARTITION BY {{ GRAPH }}) - 1 AS earlier_count
    FROM counted
    GROUP BY {{ STREAM }}, pass
    WINDOW same_stream AS (PARTITION BY {{ STREAM }})
  ),

  -- A stream that was in fewer replays takes the numbers of the stream that was in the most.
  guides AS (
    SELECT
      {{ GRAPH }}, pass, start_ns, end_ns, pass_count,
      lead(start_ns) OVER (PARTITION BY {{ STREAM }} ORDER BY pass) AS next_start_ns,
      CASE pass WHEN 1 THEN 0 ELSE start_ns END AS from_ns
    FROM passes
    QUALIFY dense_rank() OVER (
      PARTITION BY {{ GRAPH }} ORDER BY is_in_order DESC, pass_count DESC, stream_id, batch_id
    ) = 1
  ),

  guided AS (
    SELECT
      own.*,
      CASE WHEN own.pass_count < guide.pass_count THEN guide.pass + coalesce(
        guide.next_start_ns - own.end_ns < own.start_ns - guide.end_ns, false
      )::INTEGER ELSE own.pass END AS guided_pass
    FROM passes AS own
    ASOF JOIN guides AS guide
      ON {{ rows.same('own', 'guide', GRAPH.split(', ')) }}
      AND own.start_ns >= guide.from_ns
  ),

  numbered AS (
    SELECT
      {{ STREAM }}, pass, is_in_order,
      -- A model's id is used again once the model is gone, and then its streams are no guide.
      earlier_count + CASE
        WHEN count(DISTINCT guided_pass) OVER (PARTITION BY {{ STREAM }}) = pass_count
          THEN guided_pass
        ELSE pass
      END AS run_number
    FROM guided
  )

SELECT
  {{ STREAM }}, task_id, context_id, task_index, start_ns, is_kernel, is_in_order,
  -- Which replay it is in, from 1.
  CASE WHEN is_in_order THEN run_number ELSE occurrence END::INTEGER AS run_number
FROM counted
JOIN numbered USING ({{ STREAM }}, pass)
