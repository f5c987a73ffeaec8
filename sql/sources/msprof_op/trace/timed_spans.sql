-- Every span of every launch's trace, timed from that trace's origin.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Storage: temporary.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set LONGEST_NS = 10 ** 17 %}
WITH
  -- The AI Core trace begins its task at the origin, even if a block began earlier.
  tasks AS (
    SELECT
      {{ blocks.LAUNCH }},
      'AI CORE' AS process,
      'AI_CORE' AS lane,
      'AI_CORE' AS name,
      0 AS colour,
      CASE WHEN communication = 'LCCL' THEN task_start_tick ELSE origin_tick END AS start_tick,
      start_tick + ticks AS end_tick,
      '{}' AS args
    FROM {{ ref('sources.msprof_op.trace.traced_launches') }}
    WHERE communication IS DISTINCT FROM 'MC2'
  ),

  spans AS (
    FROM {{ ref('sources.msprof_op.trace.mc2_spans') }}
    UNION ALL BY NAME
    SELECT *, 'BLOCK' AS process FROM {{ ref('sources.msprof_op.trace.block_spans') }}
    UNION ALL BY NAME
    FROM tasks
  ),

  timed AS (
    SELECT
      spans.* EXCLUDE (start_tick, end_tick),
      {{ blocks.ns('origin_tick', 'start_tick', 'tick_khz') }} AS start_ns,
      {{ blocks.ns('origin_tick', 'end_tick', 'tick_khz') }} AS end_ns
    FROM spans
    JOIN {{ ref('sources.msprof_op.trace.traced_launches') }} AS launch
      USING ({{ blocks.LAUNCH }})
  )

SELECT
  * EXCLUDE (end_ns),
  end_ns - start_ns AS duration_ns,
  -- Numbers the spans in the order in which a viewer must read them: the outer one first.
  row_number() OVER (
    PARTITION BY capture_id
    ORDER BY launch_number, process, lane, start_ns, end_ns DESC, args NULLS FIRST, name
  ) AS span_id
FROM timed
WHERE start_ns >= 0 AND end_ns BETWEEN start_ns AND {{ LONGEST_NS }}
