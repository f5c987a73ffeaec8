-- How late each rank came to each collective, and how long it waited there for the last. A rank is
-- late only as far as it both took longer to get there and spent less time inside, so ops that were
-- paired wrongly blame nobody.
-- Grain: one row per execution of an op on a device that another device's can be compared with.
-- Key: capture_id, device_id, team_id, match_number.
-- Scope: run.
{% import 'macros/statistics.sql' as statistics %}
{% from 'macros/thresholds.sql' import threshold %}
{% set MATCH = 'team_id, match_number, signature' %}
WITH
  matched AS MATERIALIZED (
    FROM {{ ref('derived.communication.matched_collectives') }} WHERE approach_ns IS NOT NULL
  ),

  workloads AS (
    SELECT capture_id, device_id, sum(execution_count)::BIGINT AS kernel_count
    FROM {{ ref('derived.totals.kernels') }}
    WHERE computes
    GROUP BY ALL
  ),

  unlisted AS (
    SELECT capture_id, true AS lacks_kernels
    FROM {{ ref('core.capabilities') }}
    WHERE capability = 'lacks_kernels'
  ),

  -- A rank with nothing to do is always early, and is no measure for the others.
  members AS (
    SELECT
      capture_id, device_id,
      team_id,
      CASE WHEN lacks_kernels IS NULL THEN
        coalesce(kernel_count, 0) / op_count < max(kernel_count / op_count) OVER (
          PARTITION BY team_id
        ) * {{ threshold('slow_rank', 'idle_ratio') }} IS TRUE
      END AS is_idle
    FROM (
      SELECT capture_id, device_id, team_id, count(*) AS op_count FROM matched GROUP BY ALL
    ) AS member
    LEFT JOIN workloads USING (capture_id, device_id)
    LEFT JOIN unlisted USING (capture_id)
  ),

  attendances AS NOT MATERIALIZED (
    FROM matched JOIN members USING (capture_id, device_id, team_id)
  ),

  norms AS (
    SELECT
      {{ MATCH }},
      min(duration_ns) AS shortest_ns,
      max(approach_ns) AS longest_approach_ns,
      {{ statistics.upper_median('duration_ns') }} FILTER (is_idle IS NOT TRUE) AS usual_ns,
      quantile_disc(approach_ns, 0.5) FILTER (is_idle IS NOT TRUE) AS usual_approach_ns
    FROM attendances
    GROUP BY ALL
    HAVING count(*) > 1
  )

SELECT
  capture_id, device_id,
  team_id,
  match_number,
  is_idle,
  start_ns - approach_ns AS set_out_ns,
  start_ns + duration_ns AS end_ns,
  duration_ns,
  duration_ns = shortest_ns AS is_last,
  greatest(least(duration_ns - shortest_ns, longest_approach_ns - approach_ns), 0) AS wait_ns,
  greatest(least(usual_ns - duration_ns, approach_ns - usual_approach_ns), 0) AS late_ns
FROM attendances
JOIN norms USING ({{ MATCH }})
