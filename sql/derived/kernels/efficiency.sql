-- Each kernel's costs, and the time that they would take at its device's peaks.
-- Grain: one row per execution of a kernel that computes.
-- Key: capture_id, task_index.
WITH
  peaks AS MATERIALIZED (
    FROM {{ ref('derived.kernels.peaks') }}
  ),

  memories AS (
    SELECT capture_id, device_id, max(peak_bytes_per_ns) AS peak_bytes_per_ns
    FROM peaks
    GROUP BY ALL
  ),

  kinds AS (
    SELECT capture_id, task_kind_id, family, costs.* EXCLUDE (capture_id, task_kind_id)
    FROM {{ ref('derived.kernels.kinds') }} AS op
    LEFT JOIN {{ ref('derived.kernels.costs') }} AS costs USING (capture_id, task_kind_id)
    WHERE computes
  ),

  costed AS (
    SELECT
      capture_id, device_id, task_index, task_kind_id, step_index, start_ns, duration_ns,
      only_moves, is_expert,
      launched.flops_source = 'recorded' OR kinds.flops IS NULL AS is_from_host,
      {% for name in ('flops', 'flops_source') %}
      CASE WHEN is_from_host THEN launched.{{ name }} ELSE kinds.{{ name }} END AS {{ name }},
      {% endfor %}
      coalesce(kinds.size_bytes, launched.size_bytes) AS size_bytes,
      coalesce(kinds.precision, launched.precision) AS precision,
      coalesce(family, CASE WHEN launched.size_bytes IS NOT NULL THEN 'product' END) AS family
    FROM {{ ref('derived.tasks') }} AS task
    JOIN kinds USING (capture_id, task_kind_id)
    LEFT JOIN {{ ref('derived.kernels.launched_costs') }} AS launched USING (capture_id, task_index)
  )

SELECT
  capture_id, device_id, task_index, task_kind_id, step_index, start_ns, duration_ns, family,
  size_bytes,
  -- Experts can have more rows than tokens, which a rate above the peak gives away.
  (is_expert AND costed.flops > peak_flops_per_ns * duration_ns) IS TRUE AS is_padded,
  CASE WHEN NOT is_padded THEN costed.flops END AS flops,
  CASE WHEN NOT is_padded THEN costed.flops_source END AS flops_source,
  CASE WHEN NOT is_padded THEN costed.flops / peak_flops_per_ns END AS peak_compute_ns,
  size_bytes / memories.peak_bytes_per_ns AS peak_memory_ns,
  -- The least time that the roofline allows.
  CASE
    WHEN only_moves OR peak_compute_ns IS NOT NULL THEN greatest(peak_compute_ns, peak_memory_ns)
  END AS roof_ns
FROM costed
LEFT JOIN peaks USING (capture_id, device_id, precision)
LEFT JOIN memories USING (capture_id, device_id)
