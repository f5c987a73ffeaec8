-- What a device's communication mostly is, and whom it waits for, in words for the findings.
-- Grain: one row per device, for the ops between the stages of a pipeline and for the others.
-- Key: capture_id, device_id, spans_stages.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
{% set SIDE = 'capture_id, device_id, spans_stages' %}
WITH
  totals AS MATERIALIZED (
    SELECT
      {{ SIDE }}, last_rank, role,
      coalesce(op_type, regexp_replace(name, '_\d+_\d+_\d+$', '')) AS op,
      sum(duration_ns) AS op_ns,
      sum(wait_ns) AS waited_ns,
      sum(wait_ns) FILTER (is_first) AS first_ns
    FROM {{ ref('derived.communication.timings') }}
    WHERE NOT is_inner
    GROUP BY ALL
  ),

  ops AS (
    SELECT {{ SIDE }}, max({'ns': op_ns, 'op': op, 'role': role}) AS longest
    FROM (SELECT {{ SIDE }}, op, role, sum(op_ns) AS op_ns FROM totals GROUP BY ALL)
    GROUP BY ALL
  ),

  waits AS (
    SELECT
      {{ SIDE }},
      sum(waited_ns) AS all_waits_ns,
      sum(first_ns) AS first_wait_ns,
      arg_max(last_rank, (waited_ns, -last_rank)) AS awaited_rank,
      max(waited_ns) FILTER (last_rank IS NOT NULL) AS awaited_ns
    FROM (
      SELECT {{ SIDE }}, last_rank, sum(waited_ns) AS waited_ns, sum(first_ns) AS first_ns
      FROM totals
      GROUP BY ALL
    )
    GROUP BY ALL
  ),

  jobs AS MATERIALIZED (
    SELECT DISTINCT capture_id, device_id, run, job_number, rank
    FROM {{ ref('derived.communication.groups') }}
  ),

  loaded AS (
    SELECT DISTINCT run, job_number, rank AS awaited_rank, true AS is_loaded FROM jobs
  )

SELECT
  {{ SIDE }},
  longest.ns AS op_ns,
  longest.op || coalesce(' (' || longest.role || ')', '') AS op,
  -- Empty unless one rank accounts for much of the waiting.
  CASE WHEN awaited_ns
    >= nullif(all_waits_ns, 0) * {{ threshold('exposed_communication', 'rank_ratio') }}
  THEN format(
    ' Including overlapped time, this rank''s collectives waited {} for rank {}{}.',
    {{ wording.time('awaited_ns') }}, awaited_rank,
    CASE WHEN is_loaded THEN '' ELSE ', which is not loaded' END
  ) ELSE '' END
  || CASE WHEN first_wait_ns
    >= nullif(all_waits_ns, 0) * {{ threshold('exposed_communication', 'first_ratio') }}
  THEN format(
    ' {} of the waiting is in the first collective, where it can also mean that the profilers '
      || 'started at different times.',
    {{ wording.percent('first_wait_ns / all_waits_ns') }}
  ) ELSE '' END AS waiting
FROM ops
JOIN waits USING ({{ SIDE }})
JOIN jobs USING (capture_id, device_id)
LEFT JOIN loaded USING (run, job_number, awaited_rank)
