-- Host records that come after the end of a stream that kept pace with them until then. That is the
-- only trace of last slices that are gone with their `.done` files.
-- Grain: one row per capture that has such records.
-- Key: capture_id.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{# What goes on, what ends, and how many can follow its end on one thread. A call can be under way
   when collection stops, and a few need no task, or have none to describe. #}
{% set PAIRS = [
  ('detailed_launches', 'ops', 1), ('ops', 'returns', 1), ('launches', 'submissions', 8),
  ('communications', 'hccl_tasks', 8),
] %}
{# How many can be without a stream that is gone altogether. #}
{% set MOST_ALONE = 8 %}
WITH
  launches AS NOT MATERIALIZED (
    SELECT capture_id, thread_id, begin_tick AS tick
    FROM {{ ref('sources.msprof.completeness.launch_calls') }}
  ),

  returns AS (
    SELECT capture_id, end_tick AS tick FROM {{ ref('sources.msprof.completeness.launch_calls') }}
  ),

  -- At level 0 only communication describes its ops.
  detailed_launches AS (
    FROM launches
    SEMI JOIN (FROM {{ ref('sources.msprof.metadata.hosts') }} WHERE profiling_level > 0) AS host
      USING (capture_id)
  ),

  ops AS NOT MATERIALIZED (
    SELECT capture_id, thread_id, tick FROM {{ ref('raw.node_basic_info') }}
  ),

  nodes AS (
    SELECT capture_id FROM {{ ref('raw.api_event') }} WHERE level = {{ codes.NODE_LEVEL }}
  ),

  submissions AS (
    SELECT capture_id, tick FROM {{ ref('raw.task_track') }}
  ),

  communications AS (
    SELECT capture_id, thread_id, begin_tick AS tick
    FROM {{ ref('raw.api_event') }}
    WHERE level = {{ codes.COMMUNICATION_LEVEL }}
  ),

  hccl_tasks AS (
    SELECT capture_id, tick FROM {{ ref('raw.hccl_info') }}
  ),

  counts AS (
    {% for going_on, ending, most in PAIRS %}
    {{ 'UNION ALL\n    ' if not loop.first -}}
    SELECT capture_id, count(*) FILTER (tick > last_tick) AS later_count
    FROM {{ going_on }}
    JOIN (
      SELECT capture_id, max(tick) AS last_tick, count(*) AS own_count
      FROM {{ ending }}
      GROUP BY ALL
    ) AS ending USING (capture_id)
    GROUP BY capture_id, own_count
    HAVING own_count * 2 > count(*) - later_count
      AND later_count > {{ most }} * count(DISTINCT thread_id) FILTER (tick > last_tick)
    {% endfor %}
    {# What goes on, what is gone, and the share of it that the stream that never ages can leave. #}
    {% for going_on, gone, rest in (('detailed_launches', 'ops', 0), ('ops', 'nodes', 0.25)) %}
    UNION ALL
    SELECT capture_id, count(*) - coalesce(own_count, 0) AS lone_count
    FROM {{ going_on }}
    LEFT JOIN (SELECT capture_id, count(*) AS own_count FROM {{ gone }} GROUP BY ALL) AS gone
      USING (capture_id)
    GROUP BY capture_id, own_count
    HAVING lone_count > {{ MOST_ALONE }} AND coalesce(own_count, 0) <= {{ rest }} * count(*)
    {% endfor %}
  )

SELECT
  capture_id,
  -- How many ops are affected.
  max(later_count) AS record_count
FROM counts
GROUP BY ALL
