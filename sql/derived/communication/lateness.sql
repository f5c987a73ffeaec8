-- How long each device keeps the others waiting in collectives, measured against the median of its
-- groups. Only durations on one device are compared, so the clocks need not agree.
-- Grain: one row per device that has laps.
-- Key: capture_id, device_id.
-- Scope: run.
{% import 'macros/statistics.sql' as statistics %}
{% from 'macros/thresholds.sql' import threshold %}
{% set DEVICE = 'capture_id, device_id' %}
{% set MATCH = 'team_id, match_number, signature' %}
WITH
  laps AS MATERIALIZED (
    FROM {{ ref('derived.communication.laps') }}
  ),

  -- A rank with nothing to do is always early, and is no measure for the others.
  members AS MATERIALIZED (
    SELECT
      {{ DEVICE }}, team_id,
      'lacks_kernels' NOT IN capabilities AS lists_kernels,
      CASE WHEN lists_kernels THEN
        coalesce(work.kernel_count, 0) / op_count < max(work.kernel_count / op_count) OVER (
          PARTITION BY team_id
        ) * {{ threshold('slow_rank', 'idle_ratio') }} IS TRUE
      END AS is_idle
    FROM (SELECT {{ DEVICE }}, team_id, count(*) AS op_count FROM laps GROUP BY ALL) AS member
    JOIN {{ ref('derived.totals.devices') }} AS device USING ({{ DEVICE }})
    LEFT JOIN {{ ref('derived.communication.workloads') }} AS work USING ({{ DEVICE }})
  ),

  norms AS (
    SELECT
      {{ MATCH }},
      {{ statistics.upper_median('duration_ns') }} FILTER (is_idle IS NOT TRUE) AS usual_ns,
      quantile_disc(approach_ns, 0.5) FILTER (is_idle IS NOT TRUE) AS usual_approach_ns
    FROM laps
    JOIN members USING ({{ DEVICE }}, team_id)
    GROUP BY ALL
    HAVING count(*) > 1
  ),

  -- A rank is late only as far as it both took longer to get there and spent less time inside.
  memberships AS (
    SELECT
      {{ DEVICE }}, team_id, is_idle,
      sum(lap_ns) AS compared_ns,
      count(*) AS compared_count,
      sum(is_last::INTEGER) AS last_count,
      sum(duration_ns - wait_ns) AS transfer_ns,
      sum(wait_ns) AS waited_ns,
      sum(greatest(least(usual_ns - duration_ns, approach_ns - usual_approach_ns), 0)) AS late_ns,
      sum(held_ns) / nullif(sum(lap_ns), 0) AS held_ratio,
      sum(work_ns) FILTER (lists_kernels) / nullif(sum(lap_ns), 0) AS work_ratio
    FROM laps
    JOIN members USING ({{ DEVICE }}, team_id)
    JOIN norms USING ({{ MATCH }})
    GROUP BY ALL
  ),

  standings AS (
    SELECT
      *,
      compared_ns * (
        {{ statistics.upper_median('held_ratio') }} FILTER (is_idle IS NOT TRUE) OVER team
          - held_ratio
      ) AS spared_ns,
      compared_ns * (
        work_ratio - quantile_disc(work_ratio, 0.5) FILTER (is_idle IS NOT TRUE) OVER team
      ) AS more_work_ns
    FROM memberships
    WINDOW team AS (PARTITION BY team_id)
  )

SELECT
  {{ DEVICE }},
  {% for amount in ('compared_count', 'last_count', 'transfer_ns') %}
  sum({{ amount }}) AS {{ amount }},
  {% endfor %}
  sum(waited_ns) AS wait_ns,
  max(compared_ns) AS compared_ns,
  bool_and(is_idle) AS is_idle,
  -- A rank that is held up as much as its peers only passes a delay on, or takes turns with them.
  CASE
    WHEN bool_and(standings.is_idle) THEN 0
    ELSE least(sum(late_ns), greatest(round(max(spared_ns)), 0))
  END AS own_delay_ns,
  -- The part of that which comes of having more to do.
  least(own_delay_ns, greatest(round(max(more_work_ns)), 0)) AS extra_work_ns
FROM standings
GROUP BY {{ DEVICE }}
