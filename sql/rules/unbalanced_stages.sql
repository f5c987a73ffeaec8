-- The stages of a pipeline that have more to compute than the others. One that is slower at the
-- same work is `slow_rank`'s. A dimension that the lightest stage hardly has shows the extra work.
-- Grain: one row per device.
-- Key: capture_id, device_id, lack.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  loads AS MATERIALIZED (
    SELECT
      capture_id, device_id, run, job_number, stage_name, device.rank, window_ns, compute_ns,
      compute_ns / nullif(window_ns, 0) AS compute_ratio,
      compute_ratio / coalesce(slowness, 1) AS work_ratio,
      avg(work_ratio) OVER same_job AS mean_ratio,
      min(work_ratio) OVER same_job AS least_ratio,
      count(work_ratio) OVER same_job > 1
        AND (min(stage) OVER same_job < max(stage) OVER same_job) IS NOT FALSE AS has_peers,
      is_partial
    FROM {{ ref('derived.communication.stages') }} AS stage
    JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
    LEFT JOIN {{ ref('derived.communication.workloads') }} AS work USING (capture_id, device_id)
    WINDOW same_job AS (PARTITION BY run, job_number)
  ),

  -- Of those that are about as light, one whose kernels are listed.
  lightest AS (
    SELECT
      run, job_number, capture_id AS light_capture_id, device_id AS light_device_id,
      rank AS light_rank, compute_ratio AS light_ratio, window_ns AS light_window_ns
    FROM loads
    WHERE work_ratio <= least_ratio * 1.05
    QUALIFY row_number() OVER (
      PARTITION BY run, job_number ORDER BY is_partial, work_ratio, rank
    ) = 1
  ),

  heavy AS MATERIALIZED (
    FROM loads
    JOIN lightest USING (run, job_number)
    WHERE has_peers
      AND work_ratio - mean_ratio >= {{ threshold('unbalanced_stages', 'time_ratio') }}
  ),

  dimensions AS MATERIALIZED (
    SELECT capture_id, device_id, dimension, sum(total_ns) AS dimension_ns
    FROM (
      SELECT
        capture_id, device_id, total_ns,
        unnest(list_distinct(
          regexp_extract_all(concat(kind.input_shapes, ';', output_shapes), '\d+')
        )) AS dimension
      FROM {{ ref('derived.totals.kernels') }} AS kernel
      SEMI JOIN loads USING (capture_id, device_id)
      JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
      WHERE computes
    )
    GROUP BY ALL
  ),

  distinctive AS (
    SELECT
      heavy.capture_id, heavy.device_id,
      max({'ns': own.dimension_ns, 'size': TRY_CAST(own.dimension AS BIGINT)}) AS telling
    FROM heavy
    JOIN dimensions AS own USING (capture_id, device_id)
    SEMI JOIN dimensions AS listed ON light_capture_id = listed.capture_id
    LEFT JOIN dimensions AS other
      ON light_capture_id = other.capture_id
      AND light_device_id = other.device_id
      AND own.dimension = other.dimension
    WHERE coalesce(other.dimension_ns, 0) / light_window_ns <= own.dimension_ns / window_ns / 4
      AND own.dimension_ns >= (compute_ratio - light_ratio) * window_ns / 2
      AND len(own.dimension) > 2
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  (work_ratio - mean_ratio) * window_ns AS at_stake_ns,
  CASE
    WHEN telling.size >= {{ threshold('unbalanced_stages', 'vocabulary_size') }} THEN 'vocabulary'
  END AS variant,
  format(
    '{} computes for {}, compared with {} on {}.', stage_name, {{ wording.time('compute_ns') }},
    {{ wording.time('light_ratio * window_ns') }}, coalesce('rank ' || light_rank, 'another device')
  ) || coalesce(format(
    ' This stage spends {} in operators with a dimension of {:,}{}.',
    {{ wording.time('telling.ns') }}, telling.size,
    CASE WHEN variant IS NULL THEN '' ELSE ', which is probably the vocabulary size' END
  ), '') AS evidence
FROM heavy
LEFT JOIN distinctive USING (capture_id, device_id)
UNION ALL BY NAME
SELECT capture_id, device_id, 'stages' AS lack FROM loads WHERE NOT has_peers
