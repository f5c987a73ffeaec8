-- The FLOPs of the first device that has any, by the family of its ops.
{% import 'commands/macros/job.sql' as this with context %}
{% import 'macros/efficiency.sql' as efficiency %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, coalesce(family, 'other') AS family,
      bool_or(flops_source = 'padded_shapes') IS TRUE AS has_padding,
      bool_or(flops_source = 'causal_shapes') IS TRUE AS assumes_causal,
      {{ efficiency.totals() }}
    FROM {{ ref('derived.kernels.efficiency') }}
    WHERE {{ this.has_device() }}
    GROUP BY ALL
  ),

  shares AS (
    SELECT *, covered_ns / nullif(sum(totals.kernel_ns) OVER same_device, 0) AS kernel_ratio
    FROM totals
    WINDOW same_device AS (PARTITION BY capture_id, device_id)
  )

SELECT
  worker AS device, family, total_flops AS flops,
  total_flops / nullif(covered_ns, 0) / 1000 AS tflop_per_s,
  at_peak_ns / nullif(with_peak_ns, 0) AS peak_ratio,
  at_peak_ns / nullif(window_ns, 0) AS mfu_ratio,
  kernel_ratio,
  has_padding,
  assumes_causal
FROM shares
JOIN {{ ref('derived.jobs.workers') }} AS workers USING (capture_id, device_id)
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE total_flops > 0
QUALIFY dense_rank() OVER (ORDER BY workers.rank, device_id, capture_id) = 1
ORDER BY flops DESC, family
