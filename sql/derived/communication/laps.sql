-- What a device did from the end of one op of a group to the end of the next. A group's first op
-- has no lap, and nor have groups whose ranks are at different stages of a pipeline.
-- Grain: one row per execution of an op on a device that another device's can be compared with.
-- Key: capture_id, device_id, team_id, match_number.
-- Scope: run.
{% set DEVICE = 'capture_id, device_id' %}
WITH
  attendances AS MATERIALIZED (
    FROM {{ ref('derived.communication.arrivals') }} AS arrival
    SEMI JOIN (FROM {{ ref('derived.communication.groups') }} WHERE NOT spans_stages) AS team
      USING ({{ DEVICE }}, group_id)
    WHERE approach_ns IS NOT NULL
  ),

  prices AS (
    SELECT
      {{ DEVICE }}, slowness, CASE WHEN is_shared THEN usual_ns END AS usual_ns,
      unnest(task_kind_ids) AS task_kind_id
    FROM {{ ref('derived.communication.usual_times') }} AS op
    SEMI JOIN attendances USING ({{ DEVICE }})
    JOIN {{ ref('derived.communication.workloads') }} AS work USING ({{ DEVICE }})
  ),

  -- A lap's totals are the running totals at its end, less those at its start.
  events AS (
    SELECT
      {{ DEVICE }}, team_id, match_number,
      unnest([start_ns - approach_ns, start_ns + duration_ns]) AS at_ns, unnest([-1, 1]) AS sign
    FROM attendances
    UNION ALL BY NAME
    SELECT {{ DEVICE }}, start_ns AS at_ns, duration_ns AS held_ns
    FROM {{ ref('derived.communication.ops') }} AS op
    SEMI JOIN attendances USING ({{ DEVICE }})
    WHERE NOT is_inner
    UNION ALL BY NAME
    SELECT
      {{ DEVICE }}, start_ns AS at_ns,
      round(coalesce(usual_ns, duration_ns / slowness))::BIGINT AS work_ns
    FROM {{ ref('core.tasks') }} AS task
    JOIN prices USING ({{ DEVICE }}, task_kind_id)
  ),

  readings AS (
    SELECT
      {{ DEVICE }}, team_id, match_number,
      {% for name in ('held_ns', 'work_ns') %}
      sign * coalesce(sum({{ name }}) OVER so_far, 0)::BIGINT AS {{ name }},
      {% endfor %}
    FROM events
    WINDOW so_far AS (
      PARTITION BY {{ DEVICE }} ORDER BY at_ns, sign IS NULL ROWS UNBOUNDED PRECEDING
    )
    QUALIFY sign IS NOT NULL
  ),

  totals AS (
    SELECT
      {{ DEVICE }}, team_id, match_number,
      sum(held_ns)::BIGINT AS held_ns,
      sum(work_ns)::BIGINT AS work_ns
    FROM readings
    GROUP BY ALL
  )

SELECT
  attendances.*,
  approach_ns + duration_ns AS lap_ns,
  -- The time of all the communication that began in it. Any op can hold a rank up.
  held_ns,
  -- What the kernels that began in it would take on a quick device.
  work_ns
FROM attendances
JOIN totals USING ({{ DEVICE }}, team_id, match_number)
