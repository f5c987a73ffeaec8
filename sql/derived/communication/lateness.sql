-- How long each device keeps the others waiting in collectives, measured against the median of its
-- groups. Only durations on one device are compared, so the clocks need not agree. A group's first
-- op is left out, and so are groups whose ranks are at different stages of a pipeline.
-- Grain: one row per device that has such collectives.
-- Key: capture_id, device_id.
-- Scope: run.
{% import 'macros/statistics.sql' as statistics %}
{% from 'macros/thresholds.sql' import threshold %}
{% set DEVICE = 'capture_id, device_id' %}
{% set MATCH = 'team_id, match_number, signature' %}
WITH
  attendances AS MATERIALIZED (
    FROM {{ ref('derived.communication.arrivals') }} AS arrival
    SEMI JOIN (FROM {{ ref('derived.communication.groups') }} WHERE NOT spans_stages) AS team
      USING ({{ DEVICE }}, group_id)
    WHERE approach_ns IS NOT NULL
  ),

  -- A rank with nothing to do is always early, and is no measure for the others.
  members AS MATERIALIZED (
    SELECT
      {{ DEVICE }}, team_id,
      work_ns / nullif(window_ns, 0) AS work_ratio,
      CASE WHEN 'lacks_kernels' NOT IN capabilities THEN
        coalesce(work.kernel_count, 0) / op_count < max(work.kernel_count / op_count) OVER (
          PARTITION BY team_id
        ) * {{ threshold('slow_rank', 'idle_ratio') }} IS TRUE
      END AS is_idle
    FROM (
      SELECT {{ DEVICE }}, team_id, count(*) AS op_count FROM attendances GROUP BY ALL
    ) AS member
    JOIN {{ ref('derived.totals.devices') }} AS device USING ({{ DEVICE }})
    LEFT JOIN {{ ref('derived.communication.workloads') }} AS work USING ({{ DEVICE }})
  ),

  norms AS (
    SELECT
      {{ MATCH }},
      {{ statistics.upper_median('duration_ns') }} FILTER (is_idle IS NOT TRUE) AS usual_ns,
      quantile_disc(approach_ns, 0.5) FILTER (is_idle IS NOT TRUE) AS usual_approach_ns
    FROM attendances
    JOIN members USING ({{ DEVICE }}, team_id)
    GROUP BY ALL
    HAVING count(*) > 1
  ),

  -- A rank is late only as far as it both took longer to get there and spent less time inside.
  totals AS MATERIALIZED (
    SELECT
      {{ DEVICE }},
      min(start_ns - approach_ns) AS first_ns,
      max(start_ns + duration_ns) AS last_ns,
      last_ns - first_ns AS compared_ns,
      count(*) AS compared_count,
      sum(is_last::INTEGER) AS last_count,
      sum(duration_ns - wait_ns) AS transfer_ns,
      sum(wait_ns) AS waited_ns,
      sum(greatest(least(usual_ns - duration_ns, approach_ns - usual_approach_ns), 0)) AS late_ns
    FROM attendances
    JOIN norms USING ({{ MATCH }})
    GROUP BY {{ DEVICE }}
  ),

  -- Any op can hold a rank up, also one whose peers are not loaded.
  holdups AS MATERIALIZED (
    SELECT {{ DEVICE }}, sum(duration_ns) / nullif(compared_ns, 0) AS held_ratio
    FROM {{ ref('derived.communication.ops') }} AS op
    JOIN totals USING ({{ DEVICE }})
    WHERE start_ns >= first_ns AND start_ns < last_ns AND NOT is_inner
    GROUP BY {{ DEVICE }}, compared_ns
  ),

  teams AS (
    SELECT
      team_id,
      {{ statistics.upper_median('held_ratio') }} AS usual_held_ratio,
      quantile_disc(work_ratio, 0.5) AS usual_work_ratio
    FROM members
    JOIN holdups USING ({{ DEVICE }})
    WHERE is_idle IS NOT TRUE
    GROUP BY team_id
  ),

  standings AS (
    SELECT
      {{ DEVICE }},
      bool_and(is_idle) AS is_idle,
      max(usual_held_ratio) AS usual_held_ratio,
      greatest(max(work_ratio - usual_work_ratio), 0) AS extra_work_ratio
    FROM members
    LEFT JOIN teams USING (team_id)
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }}, compared_count, compared_ns, last_count, transfer_ns, waited_ns AS wait_ns, is_idle,
  -- A rank that is held up as much as its peers only passes a delay on, or takes turns with them.
  CASE
    WHEN is_idle THEN 0
    ELSE least(late_ns, greatest(round((usual_held_ratio - held_ratio) * compared_ns), 0))
  END AS own_delay_ns,
  -- The part of that which comes of having more to do.
  least(own_delay_ns, round(extra_work_ratio * compared_ns)) AS extra_work_ns
FROM totals
JOIN standings USING ({{ DEVICE }})
LEFT JOIN holdups USING ({{ DEVICE }})
