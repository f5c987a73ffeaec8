-- How long each process of a rank keeps the others waiting in collectives. Only durations on one
-- device are compared, so the clocks need not agree. It is measured against the median of its
-- groups.
-- Grain: one row per process and rank.
-- Key: process_id, rank.
-- Scope: run.
{% import 'macros/statistics.sql' as statistics %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  memberships AS MATERIALIZED (
    SELECT
      capture_id, device_id,
      team_id,
      bool_and(is_idle) AS is_idle,
      min(set_out_ns) AS first_ns,
      max(end_ns) AS last_ns,
      count(*) AS compared_count,
      sum(is_last::INTEGER) AS last_count,
      sum(duration_ns - wait_ns) AS transfer_ns,
      sum(wait_ns) AS wait_ns,
      sum(late_ns) AS late_ns
    FROM {{ ref('derived.communication.arrivals') }}
    GROUP BY ALL
  ),

  totals AS MATERIALIZED (
    SELECT
      capture_id, device_id,
      bool_and(is_idle) AS is_idle,
      max(last_ns) - min(first_ns) AS compared_ns,
      {% for amount in 'compared_count', 'last_count', 'transfer_ns', 'wait_ns', 'late_ns' %}
      sum({{ amount }}) AS {{ amount }},
      {% endfor %}
      sum(wait_ns) / nullif(compared_ns, 0) AS wait_ratio
    FROM memberships
    GROUP BY capture_id, device_id
  ),

  norms AS (
    SELECT team_id, {{ statistics.upper_median('totals.wait_ratio') }} AS wait_ratio
    FROM memberships AS member
    JOIN totals USING (capture_id, device_id)
    WHERE member.is_idle IS NOT TRUE
    GROUP BY team_id
  ),

  peers AS (
    SELECT capture_id, device_id, max(norms.wait_ratio) AS peers_wait_ratio
    FROM memberships
    JOIN norms USING (team_id)
    GROUP BY ALL
  ),

  -- A rank that waits as much as its peers only passes a delay on, or takes turns with them.
  delays AS (
    SELECT
      *,
      CASE
        WHEN is_idle THEN 0
        ELSE least(late_ns, greatest(round(peers_wait_ratio * compared_ns - wait_ns), 0))
      END AS delay_ns
    FROM totals
    LEFT JOIN peers USING (capture_id, device_id)
  )

SELECT
  run,
  job_number,
  process_id,
  rank,
  min(worker) AS worker,
  {% for amount in (
    'compared_count', 'compared_ns', 'last_count', 'transfer_ns', 'wait_ns', 'delay_ns'
  ) %}
  sum({{ amount }})::BIGINT AS {{ amount }},
  {% endfor %}
  bool_and(is_idle) AS is_idle,
  sum(delay_ns) / nullif(sum(compared_ns), 0) AS delay_ratio,
  -- NULL if too few collectives could be compared.
  CASE
    WHEN sum(compared_count) >= {{ threshold('slow_rank', 'least_count') }}
      THEN delay_ratio >= {{ threshold('slow_rank', 'delay_ratio') }}
  END AS is_slow
FROM {{ ref('derived.jobs.workers') }} AS workers
LEFT JOIN delays USING (capture_id, device_id)
WHERE rank IS NOT NULL
GROUP BY run, job_number, process_id, rank
